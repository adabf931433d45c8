//! The places where a template might have a variable, and the keys by which such templates meet.

use std::ops::Range;

use foldhash::HashMap;

use crate::token::{Kind, Token};

/// The most single words, and the most single variables, that are tried in one template.
const MAX_SINGLES: usize = 32;
/// The most thresholds of rarity that are tried in one template.
const MAX_THRESHOLDS: usize = 6;

/// How many templates hold each word.
pub(crate) type Spread = HashMap<u64, u32>;

/// A template's words, read once for all the cuts that are tried in it.
pub(crate) struct Outline<'a, 't> {
    tokens: &'a [Token<'t>],
    /// Each token that is more than a separator: its place and, for a word, its hash and spread.
    parts: Vec<(usize, Option<(u64, u32)>)>,
}

/// Which tokens of a template are taken out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cut {
    /// The word or variable at this place.
    One(u32),
    /// Every word that this many templates hold, or fewer.
    Rare(u32),
}

impl<'a, 't> Outline<'a, 't> {
    pub(crate) fn new(tokens: &'a [Token<'t>], spread: &Spread) -> Self {
        let content = tokens.iter().enumerate().filter(|(_, token)| token.is_content());
        let parts = content.map(|(at, token)| {
            let word = (token.kind == Kind::Word).then(|| token.word());
            (at, word.map(|word| (word, spread.get(&word).copied().unwrap_or(0))))
        });
        Self { tokens, parts: parts.collect() }
    }

    /// The cuts worth trying: each variable, each word, and all the rarest words at once.
    pub(crate) fn cuts(&self) -> Vec<Cut> {
        let mut words: Vec<_> =
            self.parts.iter().filter_map(|&(at, word)| Some((word?.1, at as u32))).collect();
        words.sort_unstable();
        let variables = self.parts.iter().filter(|(at, _)| self.tokens[*at].is_variable());
        let mut cuts: Vec<_> =
            variables.take(MAX_SINGLES).map(|&(at, _)| Cut::One(at as u32)).collect();
        cuts.extend(words.iter().take(MAX_SINGLES).map(|&(_, at)| Cut::One(at)));
        let steps = words.windows(2).skip(1).filter(|pair| pair[0].0 < pair[1].0);
        cuts.extend(steps.take(MAX_THRESHOLDS).map(|pair| Cut::Rare(pair[0].0)));
        cuts
    }

    /// Fills `holes` with the runs of tokens that `cut` takes out, and hashes what remains.
    ///
    /// The hash covers the other words, each hole's place among them and the marks around it.
    pub(crate) fn apply(&self, cut: Cut, holes: &mut Vec<Range<usize>>) -> u64 {
        holes.clear();
        let (mut key, mut values, mut after_hole) = (0, 0, false);
        for &(at, word) in &self.parts {
            let is_cut = match cut {
                Cut::One(place) => at == place as usize,
                Cut::Rare(most) => word.is_some_and(|(_, spread)| spread <= most),
            };
            // A hole runs on over the next rare word, and over the number in `rack-12`.
            if let Some(hole) = holes.last_mut() {
                let runs_on = match &self.tokens[hole.end..at] {
                    [] => is_cut || word.is_none(),
                    [gap] if is_cut => gap.kind == Kind::Space,
                    [gap] => word.is_none() && gap.is_mark(b"-."),
                    _ => false,
                };
                if runs_on {
                    hole.end = at + 1;
                    continue;
                }
            }
            if is_cut {
                holes.push(at..at + 1);
                key = mix(key, values + 1);
                (values, after_hole) = (0, true);
            } else if let Some((word, _)) = word {
                key = mix(key, word ^ if after_hole { values } else { 0 });
                (values, after_hole) = (0, false);
            } else {
                values += 1;
            }
        }
        key = mix(key, if after_hole { values } else { 0 });
        let edges = holes.iter().flat_map(|hole| [hole.start.wrapping_sub(1), hole.end]);
        edges.fold(key, |key, at| {
            let mark = self.tokens.get(at).filter(|token| token.kind == Kind::Mark);
            mix(key, mark.map_or(0, Token::word))
        })
    }
}

/// A hash of a template's words, or of its marks if it has no words.
pub(crate) fn wording(tokens: &[Token]) -> u64 {
    let has_words = tokens.iter().any(|token| token.kind == Kind::Word);
    let kind = if has_words { Kind::Word } else { Kind::Mark };
    tokens.iter().filter(|token| token.kind == kind).map(Token::word).fold(0, mix)
}

/// Extends a hash. It has no seed, so that ties break the same way in every run.
fn mix(hash: u64, next: u64) -> u64 {
    let product = u128::from(hash ^ next ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}
