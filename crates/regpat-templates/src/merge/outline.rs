//! The places where a template might have a variable, and the keys under which it is indexed for each.

use std::ops::Range;

use crate::lex::token::{JOINERS, Kind, Token};
use crate::merge::signature::mix;
use crate::tuning::MAX_PARTS;

/// A template's words and values, read once for all the cuts that are tried in it.
pub(super) struct Outline {
    parts: Vec<Part>,
    /// Each part that a cut may take, and each likely run of them.
    runs: Vec<Cut>,
    /// The parts with nothing, a space or a joiner between them and the part before, a bit for each.
    near: u64,
}

/// A word or a value, with the values joined to it, as in `eth0:80`.
struct Part {
    tokens: Range<usize>,
    /// The hash of its word.
    word: Option<u64>,
    /// Whether no cut may take it.
    is_fixed: bool,
    /// Hashes of all the words before it, and of all after it. They make a key quick to find.
    before: u64,
    after: u64,
}

/// The parts of a template that are taken out, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cut {
    /// Neighbours, which leave one hole.
    Run(u64),
    /// The rarest words, which leave a hole wherever they stand.
    Rare(u64),
}

impl Cut {
    pub(super) fn taken(self) -> u64 {
        let (Self::Run(taken) | Self::Rare(taken)) = self;
        taken
    }
}

impl Outline {
    /// What follows the first [`MAX_PARTS`] parts is one more, which no cut takes.
    pub(super) fn new(tokens: &[Token]) -> Self {
        let mut parts: Vec<Part> = Vec::with_capacity(MAX_PARTS.min(tokens.len() / 2) + 1);
        let (mut near, mut before) = (0, 0);
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_content()) {
            let word = token.is_word().then_some(token.hash);
            let gap = parts.last().map(|last| &tokens[last.tokens.end..at]);
            let (is_joined, is_near) = match gap {
                Some([]) if token.kind == Kind::Unit => (true, true),
                Some([]) if token.is_spaced() => (false, !token.is_after_tab()),
                Some([]) => (!tokens[at - 1].is_unspaced() && !token.is_unspaced(), true),
                Some([mark]) if mark.joins(JOINERS, token) => (true, true),
                _ => (false, false),
            };
            if let Some(last) = parts.last_mut().filter(|_| word.is_none() && is_joined) {
                last.tokens.end = at + 1;
                continue;
            }
            let is_fixed = matches!(token.kind, Kind::Key | Kind::Fixed);
            let part = Part { tokens: at..at + 1, word, is_fixed, before, after: 0 };
            if parts.len() == MAX_PARTS {
                let words = tokens[at..].iter().filter(|token| token.is_word());
                let word = Some(words.map(|token| token.hash).fold(0, mix));
                parts.push(Part { tokens: at..tokens.len() - 1, word, is_fixed: true, ..part });
                break;
            }
            near |= u64::from(is_near) << parts.len();
            before = word.into_iter().fold(before, mix);
            parts.push(part);
        }
        let (mut after, mut fixed) = (0, 0);
        for part in parts.iter_mut().rev() {
            part.after = after;
            after = part.word.into_iter().fold(after, mix);
            fixed = fixed << 1 | u64::from(part.is_fixed);
        }
        let longer = enclosures(&parts, tokens).chain(assignments(&parts, tokens));
        let runs = (0..parts.len()).map(|at| (at, at)).chain(longer.filter(|run| run.0 < run.1));
        let runs = runs.map(|(first, last)| (u64::MAX >> (63 - last)) & (u64::MAX << first));
        let runs = runs.filter(|taken| taken & fixed == 0).map(Cut::Run).collect();
        Self { parts, runs, near }
    }

    /// Whether `cut` takes a word, and not only values.
    pub(super) fn takes_word(&self, cut: Cut) -> bool {
        self.parts_in_holes(cut).flatten().any(|part| self.parts[part].word.is_some())
    }

    /// The hash of each word, with the bit of its part, or no bit if no cut may take it.
    pub(super) fn words(&self) -> impl Iterator<Item = (u64, u64)> {
        let word = |(at, part): (usize, &Part)| Some((part.word?, u64::from(!part.is_fixed) << at));
        self.parts.iter().enumerate().filter_map(word)
    }

    /// The cuts of one value or word, and of each likely run of them.
    pub(super) fn runs(&self) -> &[Cut] {
        &self.runs
    }

    /// The runs of tokens that `cut` takes out.
    pub(super) fn holes(&self, cut: Cut) -> impl Iterator<Item = Range<usize>> + Clone {
        let tokens = |part: usize| &self.parts[part].tokens;
        self.parts_in_holes(cut).map(move |hole| tokens(hole.start).start..tokens(hole.end - 1).end)
    }

    /// A hash of what `cut` leaves: the other words, and each hole's place among the values.
    pub(super) fn key(&self, cut: Cut) -> u64 {
        let is_value = |part: &&Part| part.word.is_none();
        let (mut key, mut from) = (self.before(cut), cut.taken().trailing_zeros() as usize);
        for hole in self.parts_in_holes(cut) {
            key = self.parts[from..hole.start].iter().filter_map(|part| part.word).fold(key, mix);
            let before = self.parts[..hole.start].iter().rev().take_while(is_value).count();
            let after = self.parts[hole.end..].iter().take_while(is_value).count();
            from = hole.end;
            key = mix(key, (before << 8 | after) as u64);
        }
        mix(mix(key, 0), self.parts[from - 1].after)
    }

    /// A hash of the words before the first hole of `cut`.
    pub(super) fn before(&self, cut: Cut) -> u64 {
        self.parts[cut.taken().trailing_zeros() as usize].before
    }

    /// The number of words after the last hole of `cut`, and a hash of how they alternate with values.
    pub(super) fn after(&self, cut: Cut) -> (u64, u64) {
        let parts = &self.parts[cut.taken().ilog2() as usize + 1..];
        let words = parts.iter().fold(1, |words, part| words << 1 | u64::from(part.word.is_some()));
        (u64::from(words.count_ones() - 1), words)
    }

    fn parts_in_holes(&self, cut: Cut) -> impl Iterator<Item = Range<usize>> + Clone {
        let taken = cut.taken();
        let runs_on = taken & taken << 1 & if let Cut::Run(_) = cut { taken } else { self.near };
        let mut starts = taken & !runs_on;
        std::iter::from_fn(move || {
            let start = std::num::NonZero::new(starts)?.trailing_zeros() as usize;
            starts &= starts - 1;
            Some(start..start + 1 + (runs_on >> start >> 1).trailing_ones() as usize)
        })
    }
}

/// The first and last part between each `=` and the next key.
fn assignments(parts: &[Part], tokens: &[Token]) -> impl Iterator<Item = (usize, usize)> {
    let is_sign = |at: usize| tokens.get(at).is_some_and(|token| token.is_mark(b"="));
    let mut first = None;
    parts.iter().enumerate().filter_map(move |(number, part)| {
        if is_sign(part.tokens.end) {
            return first.take().map(|first| (first, number - 1));
        } else if is_sign(part.tokens.start.wrapping_sub(1)) {
            first = Some(number);
        }
        None
    })
}

/// The first and last part inside each pair of quotes or square brackets.
fn enclosures(parts: &[Part], tokens: &[Token]) -> impl Iterator<Item = (usize, usize)> {
    let mut open = None;
    parts.iter().enumerate().filter_map(move |(number, part)| {
        let before = tokens[..part.tokens.start].last();
        if let Some(mark) = before.filter(|mark| mark.is_quote() || mark.is_mark(b"[")) {
            open = Some((mark, number));
        }
        let after = tokens.get(part.tokens.end)?;
        open.take_if(|(mark, _)| mark.is_closed_by(after)).map(|(_, first)| (first, number))
    })
}

#[cfg(test)]
mod tests {
    use foldhash::HashMap;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::lex::tokenize::tokenize;
    use crate::shape::shape_of;

    /// What `cut` leaves, spelled out: the words, and each hole with the values beside it.
    fn left(outline: &Outline, cut: Cut) -> String {
        let is_taken = |at: usize| cut.taken() >> at & 1 == 1;
        let runs_on = |at: usize| {
            let is_near = matches!(cut, Cut::Run(_)) || outline.near >> at & 1 == 1;
            at > 0 && is_taken(at - 1) && is_taken(at) && is_near
        };
        let spell = |(at, part): (usize, &Part)| match part.word {
            _ if is_taken(at) => if runs_on(at) { "" } else { "H" }.into(),
            Some(word) => format!("|{word}|"),
            None => "v".into(),
        };
        let text: String = outline.parts.iter().enumerate().map(spell).collect();
        text.split('|')
            .map(|run| if run.starts_with('v') && !run.contains('H') { "" } else { run })
            .collect::<Vec<_>>()
            .join("|")
    }

    #[test]
    fn cuts_have_one_key_if_and_only_if_they_leave_the_same() {
        let rng = &mut rand_pcg::Pcg64Dxsm::seed_from_u64(1);
        let (mut keys, mut texts) = (HashMap::default(), HashMap::default());
        for _ in 0..2000 {
            let pieces = ["ada ", "bo ", "7 ", "[ada bo] ", "ada:bo ", "bo, "];
            let line: String = (0..4).map(|_| *pieces.choose(rng).unwrap()).collect();
            let shape = shape_of(line.as_bytes());
            let tokens = tokenize(&shape).all;
            let outline = Outline::new(&tokens);
            let words = outline.words().fold(0, |all, (_, bit)| all | bit) & rng.random::<u64>();
            for &cut in outline.runs().iter().chain((words != 0).then_some(&Cut::Rare(words))) {
                let (key, text) = (outline.key(cut), left(&outline, cut));
                assert_eq!(*keys.entry(text.clone()).or_insert(key), key, "{text}");
                assert_eq!(*texts.entry(key).or_insert(text.clone()), text);
            }
        }
    }
}
