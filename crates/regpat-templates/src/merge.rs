//! Merges shapes into templates.
//!
//! Shapes with the same [words](wording) share a template at once. Then words are [cut](outline) out
//! of each template, those that are alike but for the holes meet in an [index], and a [score] says
//! whether what they have there are values. The best merges go first, and only the templates that
//! they give are cut anew.

mod align;
pub(crate) mod draft;
pub(crate) mod free_text;
mod header;
mod index;
mod outline;
mod score;
mod wording;

use std::borrow::Cow;

use foldhash::HashMap;

use crate::lex::token::{Kind, Token};
use crate::merge::draft::{join, normalised};
use crate::merge::header::Header;
use crate::merge::index::Index;
use crate::merge::outline::Outline;
use crate::merge::score::{Member, score, takes_any_message};
use crate::merge::wording::{wording, wording_without_keys};
use crate::tuning::{MAX_DISTINCT_LINES, MAX_ROUNDS, MIN_KEY_SETS, ROUND_SHARE, THRESHOLD};

/// Shapes that share a template.
pub(crate) struct Group<'t> {
    pub(crate) tokens: Cow<'t, [Token<'t>]>,
    /// The numbers of its shapes.
    pub(crate) shapes: Vec<usize>,
    /// How many different lines it has, as far as those were counted.
    lines: usize,
}

/// Merges shapes until no place scores as a variable.
///
/// Each comes as its tokens and the number of its different lines.
pub(crate) fn merge<'t>(shapes: impl Iterator<Item = (&'t [Token<'t>], usize)>) -> Vec<Group<'t>> {
    let group = |(number, (tokens, lines))| Group {
        tokens: Cow::Borrowed(tokens),
        shapes: vec![number],
        lines,
    };
    let mut groups: Vec<_> = shapes.enumerate().map(group).collect();
    free_text::mask(&mut groups);
    groups.iter_mut().for_each(Group::normalise);
    let groups = by_key(groups, wording).flat_map(join_same_words).collect();
    let groups: Vec<_> = by_key(groups, wording_without_keys).flat_map(join_key_sets).collect();

    let mut merger = Merger { index: Index::new(&groups), ..Merger::default() };
    merger.insert(groups);
    for round in 0..MAX_ROUNDS {
        let merges = merger.merges();
        tracing::debug!(round, merges = merges.len(), "merging");
        // Header fields go last, when the messages behind them have settled.
        let changed = if merges.is_empty() { merger.loosen_header() } else { merger.make(merges) };
        if changed.is_empty() && merger.index.pending.is_empty() {
            break;
        }
        merger.insert(changed);
    }
    merger.groups.into_iter().flatten().map(|(group, _)| group).collect()
}

#[derive(Default)]
struct Merger<'t> {
    /// A group that has changed leaves its place empty, and gets a new one.
    groups: Vec<Option<(Group<'t>, Outline)>>,
    /// The place of the group that last had each wording.
    wordings: HashMap<u64, usize>,
    index: Index,
    header: Header,
}

/// Groups, by their places, that are alike but for the holes that leave `key`.
struct Merge {
    key: u64,
    members: Vec<usize>,
    score: f64,
}

impl<'t> Merger<'t> {
    /// Adds `groups`, each joined to any other that has its words.
    fn insert(&mut self, groups: Vec<Group<'t>>) {
        for mut same in by_key(groups, wording) {
            let wording = wording(&same[0].tokens);
            let old = self.wordings.insert(wording, self.groups.len());
            same.splice(..0, old.and_then(|old| self.take(old)));
            for group in join_same_words(same) {
                let outline = Outline::new(&group.tokens);
                self.index.insert(self.groups.len(), &outline, &group.tokens);
                self.groups.push(Some((group, outline)));
            }
        }
    }

    fn take(&mut self, place: usize) -> Option<Group<'t>> {
        Some(self.groups[place].take()?.0)
    }

    /// The merges at the pending keys that score high enough, best first.
    fn merges(&mut self) -> Vec<Merge> {
        let mut merges = Vec::new();
        for key in self.index.take_pending() {
            let present = || {
                self.index
                    .cuts(key)
                    .filter_map(|(at, cut)| Some((at, self.groups[at].as_ref()?, cut)))
            };
            if present().nth(1).is_none()
                || !present().any(|(_, (_, outline), cut)| outline.takes_word(cut))
            {
                continue;
            }
            let members = present().filter_map(|(at, (group, outline), cut)| {
                Some((
                    Member::new(at, &group.tokens, group.lines, outline.holes(cut))?,
                    outline,
                    cut,
                ))
            });
            let members: Vec<_> = members.collect();
            self.header.note(&members);
            let mut members = members.into_iter().map(|(member, ..)| member).collect();
            let score = score(&mut members);
            if score >= THRESHOLD {
                merges.push(Merge {
                    key,
                    members: members.iter().rev().map(|member| member.place).collect(),
                    score,
                });
            }
        }
        merges.sort_by(|a, b| b.score.total_cmp(&a.score));
        merges
    }

    /// Makes the best of `merges` that do not overlap, and gives the groups that came of them.
    fn make(&mut self, merges: Vec<Merge>) -> Vec<Group<'t>> {
        let (least, mut made) = (merges[0].score * ROUND_SHARE, Vec::new());
        let mut is_taken = vec![false; self.groups.len()];
        for Merge { key, members, score } in merges {
            if score < least || members.iter().any(|&member| is_taken[member]) {
                self.index.pending.push(key);
            } else {
                let mut union = self.take(members[0]).expect("no other merge has taken it");
                for &member in &members[1..] {
                    self.groups[member].take_if(|(group, _)| union.absorb(group));
                }
                match union.shapes.len() > 1
                    && members[1..].iter().any(|&member| self.groups[member].is_none())
                {
                    true => made.push(union),
                    false => {
                        self.groups[members[0]] = Some(union).map(|group| {
                            let outline = Outline::new(&group.tokens);
                            (group, outline)
                        })
                    }
                }
            }
            // A group whose best merge must wait makes no worse one meanwhile.
            members.iter().for_each(|&member| is_taken[member] |= score >= least);
        }
        made
    }

    /// Takes out the groups that have a known field of the header, and gives them with a variable there.
    fn loosen_header(&mut self) -> Vec<Group<'t>> {
        let Some(fields) = self.header.fields() else { return Vec::new() };
        let mut changed = Vec::new();
        for place in &mut self.groups {
            let loosened =
                place.take_if(|(group, outline)| fields.loosen(&mut group.tokens, outline));
            changed.extend(loosened.map(|(group, _)| group));
        }
        changed.iter_mut().for_each(Group::normalise);
        changed
    }
}

impl<'t> Group<'t> {
    fn normalise(&mut self) {
        self.tokens = normalised(std::mem::take(&mut self.tokens));
        loosen_compounds(&mut self.tokens);
    }

    /// Takes the shapes of `other` in, unless the template would then take any message: merges that are
    /// each sound can add up to a header and then any words.
    fn absorb(&mut self, other: &mut Self) -> bool {
        let tokens = join(&self.tokens, &other.tokens);
        if takes_any_message(&tokens)
            && !takes_any_message(&self.tokens)
            && !takes_any_message(&other.tokens)
        {
            return false;
        }
        (self.tokens, self.lines) = (tokens.into(), self.lines + other.lines);
        self.shapes.append(&mut other.shapes);
        loosen_compounds(&mut self.tokens);
        true
    }
}

/// The lists of `groups` that have the same key, in the order of their first groups.
fn by_key<'t>(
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

/// As few groups as `groups` can be joined into.
fn unite(mut groups: Vec<Group>) -> Vec<Group> {
    /// A bound on work: each group is offered to this many others.
    const TRIES: usize = 4;
    let mut kept = 1;
    for next in 1..groups.len() {
        let (unions, rest) = groups.split_at_mut(next);
        if !unions[..kept.min(TRIES)].iter_mut().any(|union| union.absorb(&mut rest[0])) {
            groups.swap(kept, next);
            kept += 1;
        }
    }
    groups.truncate(kept);
    groups
}

/// Joins groups that have the same words, whatever lies between them.
fn join_same_words(groups: Vec<Group>) -> Vec<Group> {
    // Other values and marks around the same words are no more evidence than one shape can give.
    let most = groups.iter().map(|group| group.lines).fold(MAX_DISTINCT_LINES, usize::max);
    let mut groups = unite(groups);
    groups.iter_mut().for_each(|group| group.lines = group.lines.min(most));
    groups
}

/// Joins the groups of one message, if its keys come and go. A few sets of keys keep their own slots.
fn join_key_sets(groups: Vec<Group>) -> Vec<Group> {
    if groups.len() >= MIN_KEY_SETS { join_same_words(groups) } else { groups }
}

/// Takes the words that are joined to a variable, as in `log.*` and `*:arm64`, for parameters.
///
/// A line that is one name has no other words to be told by.
fn loosen_compounds(tokens: &mut Cow<[Token]>) {
    let inner = tokens.get(1..tokens.len() - 1).unwrap_or_default();
    if crate::off("loosen")
        || !inner.iter().any(|token| token.is_spaced() || token.is_mark(b"\",;|"))
    {
        return;
    }
    for at in 2..tokens.len() {
        let [left, mark, right] = &tokens[at - 2..=at] else { continue };
        let word = match (left.is_variable(), right.is_variable()) {
            (false, true) if mark.joins(b"-.", right) => at - 2,
            (true, false) if mark.joins(b"-.:", right) => at,
            _ => continue,
        };
        if tokens[word].kind == Kind::Word
            && !tokens[word].is_unspaced()
            && !score::is_event(&tokens[word])
        {
            tokens.to_mut()[word].kind = Kind::Parameter;
        }
    }
}
