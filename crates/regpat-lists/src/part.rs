//! The same stretch of many cells, and what nearly all of them agree on.

use std::hash::Hash;
use std::ops::RangeBounds;

use foldhash::HashMap;

use crate::position::{Groups, Position};

/// A stretch of the cells of one row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part<'r> {
    pub(crate) text: &'r [Position],
    /// The number of the cells.
    pub(crate) count: u64,
    /// About how many of them are different. A repeated cell is no more evidence of a rule.
    pub(crate) distinct: u64,
}

impl<'r> Part<'r> {
    pub(crate) fn whole(text: &'r [Position], count: u64) -> Self {
        let varies = text.iter().any(|position| position.byte().is_none());
        Self { text, count, distinct: if varies { count } else { 1 } }
    }

    pub(crate) fn cut(self, range: impl RangeBounds<usize>) -> Self {
        Self {
            text: &self.text[(range.start_bound().cloned(), range.end_bound().cloned())],
            ..self
        }
    }

    /// The bytes that all of its cells have.
    pub(crate) fn bytes(self) -> Option<Vec<u8>> {
        self.text.iter().map(|position| position.byte()).collect()
    }

    pub(crate) fn groups(self) -> Groups {
        self.text.iter().fold(0, |all, position| all | position.groups)
    }

    pub(crate) fn marks(self) -> impl Iterator<Item = u8> + use<'r> {
        self.text.iter().filter_map(|position| position.mark())
    }

    /// Its marks, as a set of bits.
    pub(crate) fn mark_set(self) -> u128 {
        self.marks().fold(0, |set, mark| set | 1 << (mark & 0x7F))
    }

    /// Its runs of digits, of letters, and of marks.
    pub(crate) fn runs(self) -> impl Iterator<Item = Self> + use<'r> {
        self.text.chunk_by(|a, b| a.kind() == b.kind()).map(move |text| Self { text, ..self })
    }
}

pub(crate) fn count(parts: &[Part]) -> u64 {
    parts.iter().map(|part| part.count).sum()
}

pub(crate) fn distinct(parts: &[Part]) -> u64 {
    parts.iter().map(|part| part.distinct).sum()
}

/// So large a share of the cells of `parts`, rounded down.
pub(crate) fn share_of(parts: &[Part], share: f64) -> u64 {
    (share * count(parts) as f64) as u64
}

/// The number of cells for each key, in the order of the keys.
pub(crate) fn counts_by<'r, K: Hash + Ord>(
    parts: &[Part<'r>],
    key: impl Fn(Part<'r>) -> K,
) -> Vec<(K, u64)> {
    let mut counts = HashMap::<K, u64>::default();
    parts.iter().for_each(|&part| *counts.entry(key(part)).or_default() += part.count);
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable();
    counts
}

/// The parts that have the commonest key, if all but the share `slack` of the cells do.
pub(crate) fn agreeing<'r, K: Hash + Ord>(
    parts: &[Part<'r>],
    slack: f64,
    key: impl Fn(Part<'r>) -> Option<K>,
) -> Option<Vec<Part<'r>>> {
    let (commonest, most) = counts_by(parts, &key).into_iter().max_by_key(|&(_, count)| count)?;
    (commonest.is_some() && most + share_of(parts, slack) >= count(parts))
        .then(|| parts.iter().copied().filter(|&part| key(part) == commonest).collect())
}

/// The bits that more than the share `slack` of the cells have in their `set`.
pub(crate) fn common_bits(parts: &[Part], slack: f64, set: impl Fn(Part) -> u128) -> u128 {
    let (counts, rare) = (counts_by(parts, set), share_of(parts, slack));
    let all = counts.iter().fold(0, |all, (set, _)| all | set);
    let holders =
        |bit: u128| counts.iter().filter(|(set, _)| set & bit != 0).map(|own| own.1).sum::<u64>();
    (0..u128::BITS).map(|at| 1 << at).filter(|&bit| all & bit != 0 && holders(bit) > rare).sum()
}
