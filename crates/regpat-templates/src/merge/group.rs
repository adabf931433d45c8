//! Shapes that share a template.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::lex::token::{Kind, Token};
use crate::merge::draft::{join, normalised};
use crate::merge::prior::is_event;
use crate::merge::score::takes_any_message;
use crate::tuning::{MAX_DISTINCT_LINES, MAX_UNIONS};

pub(crate) struct Group<'t> {
    pub(crate) tokens: Cow<'t, [Token<'t>]>,
    /// The numbers of its shapes.
    pub(crate) shapes: Vec<usize>,
    /// How many different lines it has, as far as those were counted.
    pub(super) lines: usize,
}

impl<'t> Group<'t> {
    pub(super) fn new(shape: usize, tokens: &'t [Token<'t>], lines: usize) -> Self {
        Self { tokens: tokens.into(), shapes: vec![shape], lines }
    }

    pub(super) fn normalise(&mut self) {
        self.tokens = normalised(std::mem::take(&mut self.tokens));
        self.find_parameters();
    }

    /// Takes the shapes of `other` in, unless the template would then take any message: merges that are
    /// each sound can add up to a header and then any words.
    pub(super) fn absorb(&mut self, other: &mut Self) -> bool {
        let tokens = join(&self.tokens, &other.tokens);
        let did_before = || takes_any_message(&self.tokens) || takes_any_message(&other.tokens);
        if takes_any_message(&tokens) && !did_before() {
            return false;
        }
        (self.tokens, self.lines) = (tokens.into(), self.lines + other.lines);
        self.shapes.append(&mut other.shapes);
        self.find_parameters();
        true
    }

    /// Takes the words that are joined to a value, as in `log.*`, `*:arm64` and `pod-"*"`, for parameters.
    fn find_parameters(&mut self) {
        for at in 2..self.tokens.len() {
            let [left, mark, right] = &self.tokens[at - 2..=at] else { continue };
            let place = match (left.is_variable(), right.is_variable()) {
                _ if mark.kind != Kind::Mark => continue,
                (false, true) if mark.joins(b"-.", right) => at - 2,
                (false, false) if mark.joins(b"-", right) && right.is_quote() => at - 2,
                (true, false) if mark.joins(b"-.:", right) => at,
                _ => continue,
            };
            let word = &self.tokens[place];
            if word.kind == Kind::Word && !word.is_unspaced() && !is_event(word) {
                self.tokens.to_mut()[place].kind = Kind::Parameter;
            }
        }
    }
}

/// The lists of `groups` that have the same key, in the order of their first groups.
pub(super) fn by_key<'t>(
    groups: Vec<Group<'t>>,
    key: fn(&[Token]) -> u64,
) -> impl Iterator<Item = Vec<Group<'t>>> {
    let mut places = HashMap::with_capacity_and_hasher(groups.len(), Default::default());
    let mut lists: Vec<Vec<Group>> = Vec::new();
    for group in groups {
        match *places.entry(key(&group.tokens)).or_insert(lists.len()) {
            place if place < lists.len() => lists[place].push(group),
            _ => lists.push(vec![group]),
        }
    }
    lists.into_iter()
}

/// As few groups as these, which have the same words, can be joined into.
pub(super) fn unite(groups: Vec<Group>) -> Vec<Group> {
    if groups.len() == 1 {
        return groups;
    }
    // Shapes that differ only in values and marks are one message, so their lines count no more than one shape's.
    let most = groups.iter().map(|group| group.lines).fold(MAX_DISTINCT_LINES, usize::max);
    let mut unions: Vec<Group> = Vec::new();
    for mut group in groups {
        if !unions.iter_mut().take(MAX_UNIONS).any(|union| union.absorb(&mut group)) {
            unions.push(group);
        }
    }
    unions.iter_mut().for_each(|group| group.lines = group.lines.min(most));
    unions
}
