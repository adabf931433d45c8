//! The weights of all ways to lay the first motifs of a layout, by where the last of them ends.

use std::ops::RangeInclusive;

use crate::model::GapLaw;

/// A weight for each place in a range.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub(crate) first: usize,
    pub(crate) weights: Vec<f64>,
    /// The errors of the motif that ends at each place.
    pub(crate) errors: Vec<u8>,
}

impl Row {
    /// Before any motif, all weight lies at the read's start.
    pub(crate) fn start() -> Self {
        Self { first: 0, weights: vec![1.0], errors: vec![0] }
    }

    /// Each place, with its weight.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        (self.first..).zip(self.weights.iter().copied())
    }

    /// The places from the first to the last that has a weight above `floor`, and is up to `last`.
    pub(crate) fn live(&self, floor: f64, last: usize) -> Option<RangeInclusive<usize>> {
        let weights = &self.weights[..self.weights.len().min((last + 1).checked_sub(self.first)?)];
        let first = weights.iter().position(|&weight| weight > floor)?;
        let last = weights.iter().rposition(|&weight| weight > floor)?;
        Some(self.first + first..=self.first + last)
    }

    /// Becomes the weight of coming from the `live` places of `before`, over a gap and a motif of
    /// this `length`, to each of `ends`.
    pub(crate) fn follow(
        &mut self,
        (before, live): (&Self, RangeInclusive<usize>),
        (law, length): (&GapLaw, usize),
        ends: RangeInclusive<usize>,
        sums: &mut Vec<f64>,
    ) {
        // The law is even on each of its ranges, so running sums give each weight in a few steps.
        sums.clear();
        sums.push(0.0);
        let mut sum = 0.0;
        let weights = &before.weights[live.start() - before.first..=live.end() - before.first];
        sums.extend(weights.iter().map(|weight| {
            sum += weight;
            sum
        }));
        self.first = *ends.start();
        self.weights.clear();
        self.weights.resize(ends.count(), 0.0);
        let offset = self.first as isize - (live.start() + length) as isize;
        for (low, high, each) in law.ranges {
            add_window(&mut self.weights, sums, (offset - high, offset - low + 1), each);
        }
    }
}

/// Adds `factor * (sums[i + to] - sums[i + from])` to each `weights[i]`. Past either end, `sums`
/// keeps its value there.
fn add_window(weights: &mut [f64], sums: &[f64], (from, to): (isize, isize), factor: f64) {
    let (count, last) = (weights.len() as isize, sums.len() as isize - 1);
    let place = |index: isize| index.clamp(0, count) as usize;
    let at = |index: isize| sums[index.clamp(0, last) as usize];
    // Where the window holds all of `sums`, as it does after a sharp match, nothing changes.
    let (first, end) = (place(1 - to), place(last - from));
    let covering = place(last - to).min(end);
    let covered = place(1 - from).clamp(covering, end.max(covering));
    for index in (first..covering).chain(covered..end) {
        weights[index] += factor * (at(index as isize + to) - at(index as isize + from));
    }
    let all = factor * at(last);
    weights[covering..covered].iter_mut().for_each(|weight| *weight += all);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use regpat_core::Gap;

    use super::*;

    proptest! {
        #[test]
        fn running_sums_equal_the_sum_over_all_gaps(
            weights in prop::collection::vec(0.0..1.0, 1..20),
            (first, low, spread, length) in (0..30_usize, 0..20_usize, 0..20_usize, 1..9_usize),
            (from, count) in (0..60_usize, 0..60_usize),
        ) {
            let law = GapLaw::new(Gap { low, high: Some(low + spread) }, 2);
            let live = first..=first + weights.len() - 1;
            let (before, mut row) = (Row { first, weights, errors: Vec::new() }, Row::default());
            row.follow((&before, live), (&law, length), from..=from + count, &mut Vec::new());
            for (end, weight) in row.iter() {
                let gap = |at: usize| end as isize - (at + length) as isize;
                let plain: f64 = before.iter().map(|(at, w)| w * law.chance(gap(at))).sum();
                prop_assert!((weight - plain).abs() < 1e-12);
            }
        }
    }
}
