//! Languages with several patterns. Only an alphabet of two symbols has them: there `*01*` and
//! `*0*1*` match the same strings.

use regpat_core::Alphabet;

use super::hypothesis::{Element, Hypothesis, VARIABLE};
use crate::variables::idle_place;

/// How languages are written over one alphabet, so that a language does not compete with itself.
#[derive(Clone, Copy)]
pub(crate) struct Spelling {
    /// The symbols, if there are just two.
    pair: Option<[u8; 2]>,
}

impl Spelling {
    /// Every pattern as it is written.
    pub(crate) const LITERAL: Self = Self { pair: None };

    pub(crate) fn over(symbols: &[Element]) -> Self {
        Self { pair: <[Element; 2]>::try_from(symbols).ok().map(|pair| pair.map(|a| a as u8)) }
    }

    /// `hypothesis`, with its blocks split wherever that keeps the language.
    pub(crate) fn canonical(self, hypothesis: Hypothesis) -> Hypothesis {
        if hypothesis.blocks().all(|block| self.is_canonical(block)) {
            return hypothesis;
        }
        let mut elements = [hypothesis.prefix(), &[VARIABLE]].concat();
        for block in hypothesis.blocks() {
            let (left, right) = block.split_at(self.free_split(block).unwrap_or(0));
            elements.extend([left, &[VARIABLE], right, &[VARIABLE]].concat());
        }
        elements.extend(hypothesis.suffix());
        Hypothesis::new(elements)
    }

    #[inline]
    pub(crate) fn is_canonical(self, block: &[Element]) -> bool {
        self.free_split(block).is_none()
    }

    /// Whether a join can leave the language as it is, where two joins do not, as in `0*1*0`.
    pub(crate) fn has_idle_joins(self) -> bool {
        self.pair.is_some()
    }

    /// Whether two different hypotheses have one language.
    pub(crate) fn are_synonyms(self, a: &Hypothesis, b: &Hypothesis) -> bool {
        let alphabet = self.pair.and_then(|pair| Alphabet::new(pair).ok());
        alphabet.is_some_and(|alphabet| a.pattern().same_language(&b.pattern(), &alphabet))
    }

    /// Where `block` takes a variable and keeps its language.
    #[inline]
    fn free_split(self, block: &[Element]) -> Option<usize> {
        self.pair.and_then(|_| idle_place(block))
    }
}
