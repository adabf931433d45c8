//! The places where a template might have a variable, and the keys by which such templates meet.

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::HashMap;

use crate::lex::lexicon::Sense;
use crate::lex::token::{JOINERS, Kind, QUOTES, Token};
use crate::tuning::{MAX_ITEM_WORDS, MAX_PARTS, MAX_THRESHOLDS};

/// A template's words and values, read once for all the cuts that are tried in it.
pub(super) struct Outline {
    parts: Vec<Part>,
    /// Each part and each likely run of them, as first and last part, with its key once it was needed.
    runs: Vec<(u8, u8, OnceCell<u64>)>,
}

/// A word or a value, with the values joined to it, as in `eth0:80`.
struct Part {
    tokens: Range<usize>,
    /// The hash of its word.
    word: Option<u64>,
    /// Whether no cut may take it.
    is_fixed: bool,
    /// Whether it forms a compound with the part before, as in `zlib:arm64`.
    is_joined: bool,
    /// Whether nothing, a space or a joiner lies between it and the part before.
    is_near: bool,
}

/// The parts of a template that are taken out, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cut {
    /// Neighbours, which leave one hole.
    Run(u64),
    /// The rarest words, which leave a hole wherever they stand.
    Rare(u64),
}

/// How many templates hold each word, and the number of the last.
#[derive(Default)]
pub(super) struct Spread(HashMap<u64, (u32, u32)>);

impl Spread {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Counts `word` for a template. Templates come one after the other, numbered from 1.
    pub(super) fn add(&mut self, word: u64, template: u32) {
        let (count, last) = self.0.entry(word).or_default();
        *count += u32::from(std::mem::replace(last, template) != template);
    }
}

impl Outline {
    /// What follows the first [`MAX_PARTS`] parts is one more, which no cut takes.
    pub(super) fn new(tokens: &[Token]) -> Self {
        let mut parts: Vec<Part> = Vec::with_capacity(MAX_PARTS.min(tokens.len() / 2) + 1);
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_content()) {
            let word = (token.kind == Kind::Word).then_some(token.word);
            let (is_joined, is_near) =
                parts.last().map_or((false, false), |last| match &tokens[last.tokens.end..at] {
                    [] => (!tokens[at - 1].is_unspaced() && !token.is_unspaced(), true),
                    [gap] if gap.is_mark(JOINERS) => (true, true),
                    [gap] => (false, gap.kind == Kind::Space && !gap.is_tab()),
                    _ => (false, false),
                });
            let part =
                Part { tokens: at..at + 1, word, is_fixed: token.is_fixed, is_joined, is_near };
            let is_rest = parts.len() == MAX_PARTS;
            match parts.last_mut() {
                Some(last) if word.is_none() && is_joined => last.tokens.end = at + 1,
                _ if is_rest => {
                    parts.push(Part {
                        tokens: at..tokens.len(),
                        word: Some(wording(&tokens[at..])),
                        is_fixed: true,
                        ..part
                    });
                    break;
                }
                _ => parts.push(part),
            }
        }
        let mut outline = Self { parts, runs: Vec::new() };
        let singles = (0..outline.parts.len() as u8).map(|at| (at, at));
        let runs = outline
            .compounds()
            .chain(outline.enclosures(tokens))
            .chain(outline.assignments(tokens));
        let is_free = |&(first, last): &(u8, u8)| {
            outline.parts[first.into()..=last.into()].iter().all(|part| !part.is_fixed)
        };
        let runs = singles.chain(runs.filter(|(first, last)| first < last)).filter(is_free);
        outline.runs = runs.map(|(first, last)| (first, last, OnceCell::new())).collect();
        outline
    }

    pub(super) fn len(&self) -> usize {
        self.parts.len()
    }

    pub(super) fn words(&self) -> impl Iterator<Item = u64> {
        self.parts.iter().filter_map(|part| part.word)
    }

    /// Visits the cuts worth trying, each with its key and whether it takes a word: each value, word and
    /// likely run of them, and the rarest words together.
    pub(super) fn cuts(
        &self,
        tokens: &[Token],
        spread: &Spread,
        mut visit: impl FnMut(u64, Cut, bool),
    ) {
        let mut words = Vec::with_capacity(self.parts.len());
        for (number, part) in self.parts.iter().enumerate() {
            match part.word.map(|word| spread.0[&word].0) {
                Some(1) if part.is_fixed => return,
                Some(holders) if !part.is_fixed => words.push((holders, 1u64 << number)),
                _ => {}
            }
        }
        words.sort_unstable();
        let up_to = |most: u32| {
            words
                .iter()
                .take_while(|(holders, _)| *holders <= most)
                .fold(0, |all, (_, bit)| all | bit)
        };
        // What a cut leaves must be in another template too, so it takes every word that no other has.
        let (own, all) = (up_to(1), up_to(u32::MAX));
        for (taken, key) in self.runs.iter().map(|(first, last, key)| (bits(*first, *last), key)) {
            if own & !taken == 0 {
                visit(
                    *key.get_or_init(|| self.key(tokens, Cut::Run(taken))),
                    Cut::Run(taken),
                    all & taken != 0,
                );
            }
        }
        let thresholds = words.get(1..).unwrap_or_default().chunk_by(|a, b| a.0 == b.0);
        for cut in thresholds.take(MAX_THRESHOLDS).map(|same| Cut::Rare(up_to(same[0].0))) {
            visit(self.key(tokens, cut), cut, true);
        }
    }

    /// The tokens of each part, and of each likely run of them.
    pub(super) fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let tokens = |at: u8| &self.parts[usize::from(at)].tokens;
        self.runs.iter().map(move |&(first, last, _)| tokens(first).start..tokens(last).end)
    }

    /// The runs of tokens that `cut` takes out.
    pub(super) fn holes(&self, cut: Cut) -> Vec<Range<usize>> {
        let mut holes: Vec<Range<usize>> = Vec::new();
        for (part, role) in self.roles(cut) {
            match (role, holes.last_mut()) {
                (Role::Kept, _) => {}
                (Role::RunsOn, Some(hole)) => hole.end = part.tokens.end,
                _ => holes.push(part.tokens.clone()),
            }
        }
        holes
    }

    /// A hash of what `cut` leaves: the other words, each hole's place among the values, and the marks around it.
    fn key(&self, tokens: &[Token], cut: Cut) -> u64 {
        let mark = |at: usize| {
            tokens.get(at).filter(|token| token.kind == Kind::Mark).map_or(0, |token| token.word)
        };
        let (mut key, mut values, mut after_hole) = (0, 0, false);
        // The marks around the earlier holes and before the last, and where the last ends.
        let (mut edges, mut end) = (0, usize::MAX);
        for (part, role) in self.roles(cut) {
            match (role, part.word) {
                (Role::RunsOn, _) => end = part.tokens.end,
                (Role::Opens, _) => {
                    edges = mix(mix(edges, mark(end)), mark(part.tokens.start.wrapping_sub(1)));
                    (key, values, after_hole, end) =
                        (mix(key, values + 1), 0, true, part.tokens.end);
                }
                (Role::Kept, Some(word)) => {
                    key = mix(key, word ^ if after_hole { values } else { 0 });
                    (values, after_hole) = (0, false);
                }
                (Role::Kept, None) => values += 1,
            }
        }
        mix(mix(key, if after_hole { values } else { 0 }), mix(edges, mark(end)))
    }

    #[inline]
    fn roles(&self, cut: Cut) -> impl Iterator<Item = (&Part, Role)> {
        let (Cut::Run(taken) | Cut::Rare(taken)) = cut;
        self.parts.iter().enumerate().map(move |(number, part)| {
            let follows =
                (taken << 1) >> number & 1 == 1 && (part.is_near || matches!(cut, Cut::Run(_)));
            (
                part,
                if taken >> number & 1 == 0 {
                    Role::Kept
                } else if follows {
                    Role::RunsOn
                } else {
                    Role::Opens
                },
            )
        })
    }

    /// A hash of the words before `hole`.
    pub(super) fn before(&self, hole: &Range<usize>) -> u64 {
        let parts = self.parts.iter().take_while(|part| part.tokens.end <= hole.start);
        parts.filter_map(|part| part.word).fold(0, mix)
    }

    /// The number of words after `hole`, and a hash of how they alternate with values.
    pub(super) fn after(&self, hole: &Range<usize>) -> (u64, u64) {
        let parts = self.parts.iter().skip_while(|part| part.tokens.start < hole.end);
        let words = parts.map(|part| u64::from(part.word.is_some()));
        words.fold((0, 0), |(count, layout), word| (count + word, mix(layout, word)))
    }

    /// The first and last part of each compound, such as `zlib:arm64`.
    fn compounds(&self) -> impl Iterator<Item = (u8, u8)> {
        self.parts.chunk_by(|_, next| next.is_joined).scan(0, |next, compound| {
            let first = std::mem::replace(next, *next + compound.len() as u8);
            Some((first, *next - 1))
        })
    }

    /// The first and last part between each `=` and the next key.
    fn assignments(&self, tokens: &[Token]) -> impl Iterator<Item = (u8, u8)> {
        let is_sign = |at: usize| tokens.get(at).is_some_and(|token| token.is_mark(b"="));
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
    fn enclosures(&self, tokens: &[Token]) -> impl Iterator<Item = (u8, u8)> {
        let mut open = None;
        self.parts.iter().zip(0..).filter_map(move |(part, number)| {
            let before = tokens[..part.tokens.start].last();
            if let Some(mark) = before.filter(|mark| mark.is_mark(QUOTES) || mark.is_mark(b"[")) {
                open = Some((mark, number));
            }
            let after = tokens.get(part.tokens.end)?;
            open.take_if(|(mark, _)| mark.is_closed_by(after)).map(|(_, first)| (first, number))
        })
    }
}

/// What a cut does to a part.
#[derive(Clone, Copy)]
enum Role {
    Kept,
    Opens,
    /// It is in the same hole as the part before.
    RunsOn,
}

fn bits(first: u8, last: u8) -> u64 {
    (u64::MAX >> (63 - last)) & (u64::MAX << first)
}

/// A hash of a template's words, in which a list counts as one of its items.
///
/// A template without words has only its other constants to tell it by. One word may be no more than
/// the header's, so its marks count too: else every short message would share one wide slot.
pub(super) fn wording(tokens: &[Token]) -> u64 {
    let mut words = Vec::with_capacity(tokens.len() / 2 + 1);
    for token in tokens.iter().filter(|token| token.kind == Kind::Word) {
        words.push(token.word);
        let last = words.len() - 1;
        let repeats = |&length: &usize| {
            let (earlier, item) = words.split_at(words.len() - length);
            words[last - length] == token.word && earlier.ends_with(item)
        };
        let repeated = (1..=MAX_ITEM_WORDS.min(words.len() / 2)).find(repeats);
        words.truncate(words.len() - repeated.unwrap_or(0));
    }
    if words.is_empty() {
        let constants = tokens.iter().filter(|token| !token.varies && token.kind != Kind::Space);
        words.extend(constants.map(|token| token.word));
    }
    if words.len() == 1 && tokens.len() > 1 {
        let tells = |token: &&Token| {
            token.kind == Kind::Mark && !token.is_mark(b",") || token.sense == Sense::Level
        };
        words.extend(
            tokens
                .iter()
                .filter(tells)
                .map(|token| if token.kind == Kind::Mark { token.word } else { 0 }),
        );
        words.dedup();
    }
    words.into_iter().fold(0, mix)
}

/// Extends a hash. It has no seed, so that ties break the same way in every run.
#[inline]
pub(super) fn mix(hash: u64, next: u64) -> u64 {
    let product = u128::from(hash ^ next ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}
