//! The lengths of a slot's values.

use std::collections::BTreeMap;

/// Lengths below this are counted in a table, which is quicker than a map.
const SHORT: usize = 256;

/// The usual lengths of a slot's values, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct UsualLengths {
    /// The 5th percentile.
    pub low: usize,
    /// The 50th percentile.
    pub median: usize,
    /// The 95th percentile.
    pub high: usize,
}

/// How often each length came.
///
/// ```
/// let mut counts = regpat_core::LengthCounts::default();
/// [8, 9, 8, 8, 1000].into_iter().for_each(|length| counts.add(length, 1));
/// assert!(counts.iter().eq([(8, 3), (9, 1), (1000, 1)]));
/// assert_eq!((counts.usual().median, counts.usual().high), (8, 1000));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LengthCounts {
    short: Vec<u64>,
    long: BTreeMap<usize, u64>,
}

impl LengthCounts {
    /// Counts `length` this many more times.
    #[inline]
    pub fn add(&mut self, length: usize, count: u64) {
        if length >= SHORT {
            *self.long.entry(length).or_default() += count;
            return;
        }
        if length >= self.short.len() {
            self.short.resize(length + 1, 0);
        }
        self.short[length] += count;
    }

    /// Adds the counts of `other`.
    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(length, count)| self.add(length, count));
    }

    /// Each length that came, rising, with its count.
    pub fn iter(&self) -> impl Iterator<Item = (usize, u64)> {
        let long = self.long.iter().map(|(&length, &count)| (length, count));
        self.short.iter().copied().enumerate().chain(long).filter(|&(_, count)| count > 0)
    }

    /// Their percentiles, which are 0 if there are none.
    pub fn usual(&self) -> UsualLengths {
        let total: u64 = self.iter().map(|(_, count)| count).sum();
        let [low, median, high] = [5, 50, 95].map(|percent| {
            let mut sum = 0;
            let reached = self.iter().find(|(_, count)| {
                sum += count;
                100 * sum >= percent * total
            });
            reached.map_or(0, |(length, _)| length)
        });
        UsualLengths { low, median, high }
    }
}
