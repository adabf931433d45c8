//! The commonest values of a slot, in bounded memory.

use foldhash::HashMap;

/// The most values that are counted at once. A value that has been dropped makes up less than one
/// in this many, and so less than [`LISTED_SHARE`].
const CAPACITY: usize = 128;
/// Among more than [`CAPACITY`] values, those are listed that make up at least this share.
pub(super) const LISTED_SHARE: f64 = 0.01;
/// The most bytes that are kept of a value. Values that differ only later count as one.
const MAX_LENGTH: usize = 1000;

/// Misra and Gries's summary: when there are too many values, all counts fall alike.
///
/// Its counts then depend on the order of the values, but are never too low by more than `slack`.
/// So it names every value that may be common, and a second reading counts those exactly.
#[derive(Clone, Debug, Default)]
pub(super) struct Counter {
    counts: HashMap<Box<[u8]>, u64>,
    total: u64,
    slack: u64,
}

impl Counter {
    pub(super) fn add(&mut self, value: &[u8]) {
        self.total += 1;
        if !self.add_if_known(value) {
            self.counts.insert(kept(value).into(), 1);
            self.shrink();
        }
    }

    /// Counts `value` only if it is being counted, and says whether it is.
    pub(super) fn add_if_known(&mut self, value: &[u8]) -> bool {
        self.counts.get_mut(kept(value)).map(|count| *count += 1).is_some()
    }

    pub(super) fn merge(&mut self, other: Self) {
        (self.total, self.slack) = (self.total + other.total, self.slack + other.slack);
        other.counts.into_iter().for_each(|(value, n)| *self.counts.entry(value).or_default() += n);
        self.shrink();
    }

    /// The number of different values, if all were kept.
    pub(super) fn distinct(&self) -> Option<usize> {
        (self.slack == 0).then_some(self.counts.len())
    }

    /// The least count with which a value is listed.
    pub(super) fn least_listed(&self) -> u64 {
        if self.slack == 0 { 1 } else { (LISTED_SHARE * self.total as f64).ceil() as u64 }
    }

    /// If the counts are not exact: a counter at zero for each value that may have to be listed.
    pub(super) fn recounter(&self) -> Option<Self> {
        let may_be_listed = |(_, count): &(_, &u64)| *count + self.slack >= self.least_listed();
        let counts = self.counts.iter().filter(may_be_listed).map(|(value, _)| (value.clone(), 0));
        (self.slack > 0).then(|| Self { counts: counts.collect(), ..Self::default() })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// The values and their counts, the commonest first, and then in byte order.
    pub(super) fn sorted(&self) -> Vec<(Vec<u8>, u64)> {
        let mut counts: Vec<_> = self.counts.iter().map(|(v, &n)| (v.to_vec(), n)).collect();
        counts.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        counts
    }

    fn shrink(&mut self) {
        if self.counts.len() > CAPACITY {
            let mut counts: Vec<_> = self.counts.values().copied().collect();
            let cut = *counts.select_nth_unstable_by(CAPACITY, |a, b| b.cmp(a)).1;
            self.slack += cut;
            self.counts.retain(|_, count| {
                *count = count.saturating_sub(cut);
                *count > 0
            });
        }
    }
}

fn kept(value: &[u8]) -> &[u8] {
    &value[..value.len().min(MAX_LENGTH)]
}
