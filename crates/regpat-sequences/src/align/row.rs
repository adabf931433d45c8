//! One row of the forward algorithm: the weight of all alignments of a layout's first motifs, by
//! where the last of them ends.

use std::ops::{Range, RangeInclusive};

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

    /// Each of `places` that the row has, with its weight.
    pub(crate) fn within(
        &self,
        places: RangeInclusive<isize>,
    ) -> impl Iterator<Item = (usize, f64)> + Clone {
        let indices = self.indices(places);
        (self.first + indices.start..).zip(self.weights[indices].iter().copied())
    }

    /// The weight of all `places`.
    pub(crate) fn sum(&self, places: RangeInclusive<isize>) -> f64 {
        reduce(&self.weights[self.indices(places)], |a, b| a + b)
    }

    /// The greatest weight.
    pub(crate) fn top(&self) -> f64 {
        reduce(&self.weights, |a, b| if b > a { b } else { a })
    }

    fn indices(&self, places: RangeInclusive<isize>) -> Range<usize> {
        let index =
            |place: isize| (place - self.first as isize).clamp(0, self.weights.len() as isize);
        index(*places.start()) as usize..index(places.end().saturating_add(1)) as usize
    }

    /// The places from the first to the last that has a weight above `floor`, and is up to `last`.
    pub(crate) fn beam(&self, floor: f64, last: usize) -> Option<RangeInclusive<usize>> {
        let weights = &self.weights[..self.weights.len().min((last + 1).checked_sub(self.first)?)];
        let first = weights.iter().position(|&weight| weight > floor)?;
        let last = weights.iter().rposition(|&weight| weight > floor)?;
        Some(self.first + first..=self.first + last)
    }

    /// Becomes the weight of coming from the `beam` places of `before`, over a gap and a motif of
    /// this `length`, to each of `ends`.
    pub(crate) fn follow(
        &mut self,
        (before, beam): (&Self, RangeInclusive<usize>),
        (law, length): (&GapLaw, usize),
        ends: RangeInclusive<usize>,
        sums: &mut Vec<f64>,
    ) {
        // The law is even on each of its ranges, so running sums give each weight in a few steps.
        sums.clear();
        sums.push(0.0);
        let mut sum = 0.0;
        let weights = &before.weights[beam.start() - before.first..=beam.end() - before.first];
        sums.extend(weights.iter().map(|weight| {
            sum += weight;
            sum
        }));
        self.first = *ends.start();
        self.weights.clear();
        self.weights.resize(ends.count(), 0.0);
        let offset = self.first as isize - (beam.start() + length) as isize;
        for (low, high, each) in law.ranges {
            add_shifted(&mut self.weights, sums, offset - low + 1, each);
            add_shifted(&mut self.weights, sums, offset - high, -each);
        }
    }
}

/// Folds `weights` from 0 in several lanes, so that no step waits for the one before it.
#[inline]
fn reduce(weights: &[f64], step: impl Fn(f64, f64) -> f64) -> f64 {
    let (chunks, rest) = weights.as_chunks::<4>();
    let lanes = chunks.iter().fold([0.0; 4], |lanes: [f64; 4], chunk| {
        std::array::from_fn(|lane| step(lanes[lane], chunk[lane]))
    });
    rest.iter().copied().fold(step(step(lanes[0], lanes[1]), step(lanes[2], lanes[3])), step)
}

/// Adds `factor * sums[i + shift]` to each `weights[i]`. Past either end, `sums` keeps its value
/// there, which at the start is 0.
fn add_shifted(weights: &mut [f64], sums: &[f64], shift: isize, factor: f64) {
    let weights = weights.get_mut((-shift).max(0) as usize..).unwrap_or_default();
    let (last, sums) =
        (sums[sums.len() - 1], sums.get(shift.max(0) as usize..).unwrap_or_default());
    let (within, past) = weights.split_at_mut(sums.len().min(weights.len()));
    within.iter_mut().zip(sums).for_each(|(weight, sum)| *weight += factor * sum);
    past.iter_mut().for_each(|weight| *weight += factor * last);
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
            let beam = first..=first + weights.len() - 1;
            let (before, mut row) = (Row { first, weights, errors: Vec::new() }, Row::default());
            row.follow((&before, beam), (&law, length), from..=from + count, &mut Vec::new());
            for (end, weight) in row.within(0..=isize::MAX) {
                let gap = |at: usize| end as isize - (at + length) as isize;
                let plain: f64 = before.within(0..=isize::MAX).map(|(at, w)| w * law.chance(gap(at))).sum();
                prop_assert!((weight - plain).abs() < 1e-12);
            }
        }
    }
}
