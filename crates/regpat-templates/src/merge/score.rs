//! The one rule for merging: do the words that differ at a place look like values, or like events?
//!
//! The score is a sum of log odds. It rises with the number of different words at the place, with the
//! words around it that agree, and with the prior. It falls the more often each word recurs with other
//! values.

use foldhash::HashMap;
use regpat_core::SlotKind;

use crate::lex::holds::Holds;
use crate::lex::token::{JOINERS, Kind, Token};
use crate::merge::group::Group;
use crate::merge::outline::{Cut, Outline};
use crate::merge::prior::{Hole, is_verb};
use crate::merge::signature::signature;
use crate::tuning::{
    CONTEXT_TOKENS, FULL_CONTEXT, MAX_VALUE_WORDS, Prior, REPEATED_NAME, VARIABLE_AS_WORDS,
};

/// Scores the members' holes as variables: by the weakest hole, and the context.
///
/// A member whose own odds are below even is an event among values, and is dropped first.
pub(super) fn score(members: &mut Vec<Member>) -> f64 {
    let holes = 0..members.iter().map(|member| member.fillers.len()).min().unwrap_or(0);
    for hole in holes.clone() {
        let place = Place::new(members, hole);
        members.retain(|member| {
            member.fillers[hole].is_none_or(|words| place.odds(words.hash) + member.context >= 0.0)
        });
    }
    let weakest = holes.map(|hole| Place::new(members, hole).mean_odds()).reduce(f64::min);
    let context = members.iter().map(|member| member.context).sum::<f64>() / members.len() as f64;
    weakest.filter(|_| members.len() > 1).map_or(f64::NEG_INFINITY, |weakest| weakest + context)
}

/// What the members have in one hole.
struct Place {
    /// For each filler of words: its prior, and how many different lines have it.
    words: HashMap<u64, (Prior, usize)>,
    /// How many words a variable in the hole counts as; 0 if there is none.
    variable: usize,
}

impl Place {
    fn new(members: &[Member], hole: usize) -> Self {
        let (least, most) = VARIABLE_AS_WORDS;
        // A name may end as a verb does, so an ending counts in full only where most words look like events.
        let fillers = || members.iter().filter_map(|member| member.fillers[hole]);
        let events = fillers().filter(|words| words.is_verb || words.prior.is_unlikely()).count();
        let are_verbs = 3 * events >= 2 * fillers().count();
        let mut place = Self { words: HashMap::default(), variable: 0 };
        for member in members {
            match member.fillers[hole] {
                Some(Filler { hash, prior, is_verb }) => {
                    let prior = if is_verb { prior.of_verb(are_verbs) } else { prior };
                    place.words.entry(hash).or_insert((prior, 0)).1 += member.lines;
                }
                None => place.variable = place.variable.max(member.lines.clamp(least, most)),
            }
        }
        place
    }

    /// The log odds that one filler is a value.
    fn odds(&self, filler: u64) -> f64 {
        let (prior, lines) = self.words[&filler];
        let choices = (self.words.len() + self.variable) as f64;
        choices.ln() + prior.odds - prior.recurrence * (lines as f64).ln()
    }

    fn mean_odds(&self) -> f64 {
        if self.words.is_empty() || self.words.len() + self.variable < 2 {
            return f64::NEG_INFINITY;
        }
        // In the order of the fillers, so that the sum is the same in every run.
        let mut fillers: Vec<_> = self.words.keys().copied().collect();
        fillers.sort_unstable();
        fillers.into_iter().map(|filler| self.odds(filler)).sum::<f64>() / self.words.len() as f64
    }
}

/// A template with some holes cut in it: a candidate for a merge.
pub(super) struct Member<'a> {
    /// The template's place among all.
    pub(super) place: usize,
    pub(super) outline: &'a Outline,
    pub(super) cut: Cut,
    /// What it has in each hole; None for a variable.
    pub(super) fillers: Vec<Option<Filler>>,
    /// How many different lines it has.
    lines: usize,
    /// The evidence that lies in how much of the template the cut leaves.
    context: f64,
}

/// The words in a hole.
#[derive(Clone, Copy)]
pub(super) struct Filler {
    pub(super) hash: u64,
    pub(super) prior: Prior,
    is_verb: bool,
}

impl<'a> Member<'a> {
    /// None if the holes take out too much to be values.
    pub(super) fn new(place: usize, group: &Group, outline: &'a Outline, cut: Cut) -> Option<Self> {
        let (tokens, mut taken, mut fillers) = (&*group.tokens, 0.0, Vec::new());
        for hole in outline.holes(cut) {
            let (before, after, inside) =
                (&tokens[..hole.start], &tokens[hole.end..], &tokens[hole]);
            let hole = Some(Hole { before, inside, after }).filter(|hole| !hole.is_barred())?;
            let size = if hole.is_enclosed() { 1.0 } else { size(inside) };
            let words = inside.iter().any(|token| token.kind == Kind::Word).then(|| Filler {
                hash: signature(inside),
                prior: hole.prior(),
                is_verb: !hole.is_enclosed() && inside.iter().any(is_verb),
            });
            if size > MAX_VALUE_WORDS || size > 1.0 && words.is_some_and(|w| w.prior.is_unlikely())
            {
                return None;
            }
            fillers.push(words);
            taken += (1.0 + size) / 2.0;
        }
        let (mut kept, mut from, taken) = (0.0, 0, f64::max(taken, 1.0));
        for hole in outline.holes(cut) {
            let before = &tokens[from.max(hole.start.saturating_sub(CONTEXT_TOKENS))..hole.start];
            (kept, from) = (kept + context(before, FULL_CONTEXT * taken - kept), hole.end);
        }
        let after = &tokens[from..tokens.len().min(from + CONTEXT_TOKENS)];
        kept += context(after, FULL_CONTEXT * taken - kept);
        let repeats = matches!(fillers[..], [Some(a), Some(b)] if a.hash == b.hash);
        let context =
            (kept / taken).min(FULL_CONTEXT).ln() / 2.0 + if repeats { REPEATED_NAME } else { 0.0 };
        // If only a header is left, it is no evidence that the variable of one template and the words of
        // another are the same thing.
        let is_bare =
            fillers.iter().any(Option::is_none) && (kept <= 1.0 || ends_with_level(tokens));
        let member = Self { place, outline, cut, fillers, lines: group.lines, context };
        (kept >= taken && !is_bare).then_some(member)
    }
}

/// Whether `tokens` are no more than a header, and then a variable for several words. Under such a
/// template, no short message could be new.
pub(super) fn takes_any_message(tokens: &[Token]) -> bool {
    let [header @ .., last, _] = tokens else { return false };
    let has = |holds| last.varies && last.holds.has(holds);
    (has(Holds::BARE_WORD | Holds::SPACE) || has(Holds::of(SlotKind::Text)))
        && !header.last().is_some_and(|sign| sign.is_mark(b"="))
        && (context(header, 2.0) <= 1.0 || ends_with_level(header))
}

fn ends_with_level(tokens: &[Token]) -> bool {
    let is_error = |token: &Token| token.kind == Kind::Fixed && token.meaning().level.is_some();
    let is_level = |token: &Token| token.holds.has(Holds::LEVEL) || is_error(token);
    tokens.iter().rfind(|token| token.is_word() || is_level(token)).is_some_and(is_level)
}

/// How much `tokens` say about their template: their words, and the delimiters of a record.
///
/// It counts no further than to `enough`.
fn context(tokens: &[Token], enough: f64) -> f64 {
    let mut sum = 0.0;
    for ((at, token), size) in tokens.iter().enumerate().zip(sizes(tokens)) {
        if sum >= enough {
            break;
        }
        let is_delimiter = token.is_after_tab()
            || token.is_mark(b",;|#^&") && tokens.get(at + 1).is_none_or(|next| !next.is_spaced());
        sum += size + f64::from(is_delimiter);
    }
    sum
}

/// How many words `tokens` hold. A compound is one, and so are two characters without spaces.
pub(super) fn size(tokens: &[Token]) -> f64 {
    sizes(tokens).sum()
}

/// What each token adds to the [`size`].
fn sizes(tokens: &[Token]) -> impl Iterator<Item = f64> {
    let mut is_counted = false;
    tokens.iter().map(move |token| {
        is_counted &= !token.is_spaced() && (token.is_content() || token.is_mark(JOINERS));
        match token.is_word() {
            true if token.is_unspaced() => 0.5,
            true => f64::from(!std::mem::replace(&mut is_counted, true)),
            false => 0.0,
        }
    })
}
