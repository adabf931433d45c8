//! Cumulative distribution functions as tables, searched in constant time.

use std::ops::Deref;

/// The bits of an `f64` below its exponent and first four digits: sixteen steps to each doubling.
const SHIFT: u32 = 48;
/// The steps down from 1 that the guide has. They reach 2⁻⁴⁰, which few goals are below.
const STEPS: usize = 640;
/// The values from a step's first on that are compared at once. Rarely are there more in a step.
const NEAR: usize = 4;

/// A distribution function, with a guide to where each size of value starts.
///
/// Each step of a binary search would wait for the last, and there are two searches an example.
#[derive(Clone, Debug)]
pub(crate) struct Cdf {
    values: Vec<f64>,
    /// How many values lie below each step.
    guide: Vec<u32>,
}

impl Cdf {
    /// `values` must not fall, nor be negative.
    pub(crate) fn new(values: Vec<f64>) -> Self {
        let mut guide = Vec::with_capacity(STEPS + 1);
        for (below, &value) in values.iter().enumerate() {
            if step(value) >= guide.len() {
                guide.resize(step(value) + 1, below as u32);
            }
        }
        guide.resize(STEPS + 1, values.len() as u32);
        Self { values, guide }
    }

    /// How many of the values are at most `goal`.
    #[inline]
    pub(crate) fn count_at_most(&self, goal: f64) -> usize {
        let below = self.guide[step(goal)] as usize;
        let rest = &self.values[below..];
        match rest.first_chunk::<NEAR>() {
            Some(near) if near[NEAR - 1] > goal => {
                below + near.iter().filter(|&&value| value <= goal).count()
            }
            _ => below + rest.partition_point(|&value| value <= goal),
        }
    }
}

impl Deref for Cdf {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.values
    }
}

#[inline]
fn step(value: f64) -> usize {
    let down = (1_f64.to_bits() >> SHIFT).saturating_sub(value.to_bits() >> SHIFT);
    STEPS.saturating_sub(down as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_agrees_with_a_binary_search() {
        for (length, growth) in [(0, 2.0), (3, 2.0), (90, 2.0), (700, 1.05), (700, 1.001_f64)] {
            let values: Vec<f64> =
                (0..length).map(|n| growth.powi((n - length) / 2 * 2 + 2)).collect();
            let values = [&[0.0; 2], &values[..]].concat();
            let cdf = Cdf::new(values.clone());
            for goal in values.iter().flat_map(|value| [0.0, 0.99, 1.0, 1.01].map(|x| x * value)) {
                assert_eq!(cdf.count_at_most(goal), values.partition_point(|&x| x <= goal));
            }
        }
    }
}
