//! The places where a template might have a variable, and the keys by which such templates meet.

use std::ops::Range;

use foldhash::HashMap;

use crate::lex::token::{JOINERS, Kind, QUOTES, Token};
use crate::tuning::{MAX_ITEM_WORDS, MAX_RUNS, MAX_THRESHOLDS};

/// How many templates hold each word.
pub(crate) type Spread = HashMap<u64, u32>;

/// A template's words and values, read once for all the cuts that are tried in it.
pub(crate) struct Outline<'a, 't> {
    tokens: &'a [Token<'t>],
    parts: Vec<Part>,
}

/// A word or a value, with the values joined to it, as in `rack-12` or `host:80`.
struct Part {
    tokens: Range<usize>,
    word: Option<Word>,
    /// Whether it forms a compound with the part before, as in `zlib:arm64`.
    is_joined: bool,
}

#[derive(Clone, Copy)]
struct Word {
    hash: u64,
    /// How many templates hold it. A fixed word counts as held by all, so it is never rare.
    spread: u32,
}

/// Which parts of a template are taken out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cut {
    /// The parts from one number to another, both included.
    Run(u32, u32),
    /// Every word that this many templates hold, or fewer.
    Rare(u32),
}

impl<'a, 't> Outline<'a, 't> {
    pub(crate) fn new(tokens: &'a [Token<'t>], spread: &Spread) -> Self {
        let mut parts: Vec<Part> = Vec::new();
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_content()) {
            let holders = || {
                if token.is_fixed {
                    u32::MAX
                } else {
                    spread.get(&token.word).copied().unwrap_or(0)
                }
            };
            let word =
                (token.kind == Kind::Word).then(|| Word { hash: token.word, spread: holders() });
            let is_joined = parts.last().is_some_and(|last| match &tokens[last.tokens.end..at] {
                [] => !tokens[at - 1].is_unspaced() && !token.is_unspaced(),
                [mark] => mark.is_mark(JOINERS),
                _ => false,
            });
            match parts.last_mut() {
                Some(last) if word.is_none() && is_joined => last.tokens.end = at + 1,
                _ => parts.push(Part { tokens: at..at + 1, word, is_joined }),
            }
        }
        Self { tokens, parts }
    }

    /// The cuts worth trying: each value, word and likely run of them, and the rarest words together.
    pub(crate) fn cuts(&self) -> Vec<Cut> {
        let numbered = || self.parts.iter().zip(0..);
        let mut words: Vec<_> =
            numbered().filter_map(|(part, number)| Some((part.word?.spread, number))).collect();
        words.retain(|&(spread, _)| spread < u32::MAX);
        words.sort_unstable();
        // What a cut leaves must be in another template too, so it takes every word that no other has.
        let own = &words[..words.partition_point(|&(spread, _)| spread <= 1)];
        let own = own.first().zip(own.last()).filter(|(first, _)| first.0 == 1);
        let takes_own =
            |&(first, last): &(u32, u32)| own.is_none_or(|(a, b)| first <= a.1 && b.1 <= last);
        let values = numbered().filter(|(part, _)| part.word.is_none()).map(|(_, at)| (at, at));
        let runs = self.compounds().chain(self.enclosures()).chain(self.assignments());
        let runs = runs.filter(|(first, last)| first < last).filter(takes_own);
        let singles =
            words.iter().map(|&(_, at)| (at, at)).take(MAX_RUNS).chain(values.take(MAX_RUNS));
        let mut spreads: Vec<_> = words.iter().skip(1).map(|&(spread, _)| spread).collect();
        spreads.dedup();

        let runs = singles.filter(takes_own).chain(runs.take(MAX_RUNS));
        let mut cuts: Vec<_> = runs.map(|(first, last)| Cut::Run(first, last)).collect();
        cuts.extend(spreads.into_iter().take(MAX_THRESHOLDS).map(Cut::Rare));
        cuts
    }

    /// The tokens of each of the first parts, and of each likely run of them.
    pub(crate) fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let singles = (0..self.parts.len().min(MAX_RUNS) as u32).map(|at| (at, at));
        let runs = self.compounds().chain(self.enclosures()).chain(self.assignments());
        let runs = singles.chain(runs.filter(|(first, last)| first < last).take(MAX_RUNS));
        runs.map(|(first, last)| {
            self.parts[first as usize].tokens.start..self.parts[last as usize].tokens.end
        })
    }

    /// Fills `holes` with the runs of tokens that `cut` takes out, and hashes what remains.
    ///
    /// The hash covers the other words, each hole's place among the values, and the marks around it.
    pub(crate) fn apply(&self, cut: Cut, holes: &mut Vec<Range<usize>>) -> u64 {
        holes.clear();
        let (mut key, mut values, mut after_hole) = (0, 0, false);
        for (part, number) in self.parts.iter().zip(0..) {
            let is_cut = match cut {
                Cut::Run(first, last) => (first..=last).contains(&number),
                Cut::Rare(most) => part.word.is_some_and(|word| word.spread <= most),
            };
            let runs_on = |hole: &Range<usize>| match self.tokens[hole.end..part.tokens.start] {
                _ if matches!(cut, Cut::Run(..)) => true,
                [] => true,
                [gap] => gap.kind == Kind::Space && !gap.is_tab() || gap.is_mark(JOINERS),
                _ => false,
            };
            match (holes.last_mut(), part.word) {
                (Some(hole), _) if is_cut && runs_on(hole) => hole.end = part.tokens.end,
                _ if is_cut => {
                    holes.push(part.tokens.clone());
                    (key, values, after_hole) = (mix(key, values + 1), 0, true);
                }
                (_, Some(word)) => {
                    key = mix(key, word.hash ^ if after_hole { values } else { 0 });
                    (values, after_hole) = (0, false);
                }
                (_, None) => values += 1,
            }
        }
        key = mix(key, if after_hole { values } else { 0 });
        let edges = holes.iter().flat_map(|hole| [hole.start.wrapping_sub(1), hole.end]);
        edges.fold(key, |key, at| {
            let mark = self.tokens.get(at).filter(|token| token.kind == Kind::Mark);
            mix(key, mark.map_or(0, |token| token.word))
        })
    }

    /// A hash of the words before `hole`.
    pub(crate) fn before(&self, hole: &Range<usize>) -> u64 {
        let parts = self.parts.iter().take_while(|part| part.tokens.end <= hole.start);
        parts.filter_map(|part| Some(part.word?.hash)).fold(0, mix)
    }

    /// The number of words after `hole`, and a hash of how they alternate with values.
    pub(crate) fn after(&self, hole: &Range<usize>) -> (u64, u64) {
        let parts = self.parts.iter().skip_while(|part| part.tokens.start < hole.end);
        let words = parts.map(|part| u64::from(part.word.is_some()));
        words.fold((0, 0), |(count, layout), word| (count + word, mix(layout, word)))
    }

    /// The first and last part of each compound, such as `zlib:arm64`.
    fn compounds(&self) -> impl Iterator<Item = (u32, u32)> {
        self.parts.chunk_by(|_, next| next.is_joined).scan(0, |next, compound| {
            let first = std::mem::replace(next, *next + compound.len() as u32);
            Some((first, *next - 1))
        })
    }

    /// The first and last part between each `=` and the next key.
    fn assignments(&self) -> impl Iterator<Item = (u32, u32)> {
        let is_sign = |at: usize| self.tokens.get(at).is_some_and(|token| token.is_mark(b"="));
        let mut first = None;
        self.parts.iter().zip(0..).filter_map(move |(part, number)| {
            if is_sign(part.tokens.end) {
                return first.take().map(|first| (first, number - 1));
            }
            if is_sign(part.tokens.start.wrapping_sub(1)) {
                first = Some(number);
            }
            None
        })
    }

    /// The first and last part inside each pair of quotes or square brackets.
    fn enclosures(&self) -> impl Iterator<Item = (u32, u32)> {
        let mut open = None;
        self.parts.iter().zip(0..).filter_map(move |(part, number)| {
            let before = self.tokens[..part.tokens.start].last();
            if let Some(mark) = before.filter(|mark| mark.is_mark(QUOTES) || mark.is_mark(b"[")) {
                open = Some((mark, number));
            }
            let after = self.tokens.get(part.tokens.end)?;
            open.take_if(|(mark, _)| mark.is_closed_by(after)).map(|(_, first)| (first, number))
        })
    }
}

/// A hash of a template's words, in which a list counts as one of its items.
///
/// A template without words has only its other constants to tell it by.
pub(crate) fn wording(tokens: &[Token]) -> u64 {
    let mut words = Vec::new();
    for token in tokens.iter().filter(|token| token.kind == Kind::Word) {
        words.push(token.word);
        let repeats = |&length: &usize| {
            let (earlier, item) = words.split_at(words.len() - length);
            earlier.ends_with(item)
        };
        let repeated = (1..=MAX_ITEM_WORDS.min(words.len())).find(repeats);
        words.truncate(words.len() - repeated.unwrap_or(0));
    }
    if words.is_empty() {
        let constants = tokens.iter().filter(|token| !token.varies && token.kind != Kind::Space);
        words.extend(constants.map(|token| token.word));
    }
    words.into_iter().fold(0, mix)
}

/// Extends a hash. It has no seed, so that ties break the same way in every run.
fn mix(hash: u64, next: u64) -> u64 {
    let product = u128::from(hash ^ next ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}
