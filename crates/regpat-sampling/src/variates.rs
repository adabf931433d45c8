//! Counts drawn at sizes where `rand_distr`'s own samplers lose precision.

use std::ops::Range;

use rand::RngExt;
use rand_distr::{Binomial, Distribution, Exp1, Poisson, StandardNormal};

use crate::Stream;

/// Below this p, rounding 1 − p costs more accuracy than the Poisson limit does.
const POISSON_BELOW: f64 = 1e-9;
/// Above this variance, a normal law corrected for skew is off by less than 10⁻⁶.
const NORMAL_ABOVE: f64 = 4e6;

/// The law of the failures before the first success. A draw saturates at `u128::MAX`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Geometric {
    scale: f64,
}

impl Geometric {
    pub(crate) fn new(p: f64) -> Self {
        Self { scale: if p > 0.0 { -1.0 / (-p.min(1.0)).ln_1p() } else { f64::INFINITY } }
    }

    #[inline]
    pub(crate) fn draw(self, stream: &mut Stream) -> u128 {
        let failures = Distribution::<f64>::sample(&Exp1, stream) * self.scale;
        if failures < 1e18 {
            // Converting to u128 is a library call; to i64, an instruction.
            failures as i64 as u128
        } else if failures.is_nan() {
            u128::MAX
        } else {
            failures as u128
        }
    }
}

/// The successes in `n` tries at probability `p`.
pub(crate) fn binomial(n: u128, p: f64, stream: &mut Stream) -> u128 {
    if n == 0 || p.is_nan() || p <= 0.0 {
        return 0;
    }
    if p > 0.5 {
        return n - binomial(n, 1.0 - p, stream);
    }
    let mean = n as f64 * p;
    let variance = mean * (1.0 - p);
    let successes = if variance > NORMAL_ABOVE {
        let z: f64 = stream.sample(StandardNormal);
        let offset = z * variance.sqrt() + (1.0 - 2.0 * p) * (z * z - 1.0) / 6.0;
        (mean as u128).saturating_add_signed((mean.fract() + offset).round() as i128)
    } else if p < POISSON_BELOW {
        stream.sample(Poisson::new(mean).expect("a positive mean below 2·NORMAL_ABOVE")) as u128
    } else {
        stream.sample(Binomial::new(n as u64, p).expect("p from 0 to ½")).into()
    };
    successes.min(n)
}

/// How `n` draws fall into classes of these `masses`, which need not add up to 1.
pub(crate) fn multinomial(mut n: u128, masses: &[f64], stream: &mut Stream) -> Vec<u128> {
    // Going backwards over running sums avoids subtracting masses from a total.
    let add = |sum: &mut f64, mass| Some(std::mem::replace(sum, *sum + mass) + mass);
    let running: Vec<f64> = masses.iter().scan(0.0, add).collect();
    let mut counts = vec![0; masses.len()];
    for class in (0..masses.len()).rev() {
        counts[class] = binomial(n, masses[class] / running[class], stream);
        n -= counts[class];
    }
    counts
}

/// The first number in `range` from which `holds` stays true, or the range's end.
pub(crate) fn first_where(mut range: Range<usize>, holds: impl Fn(usize) -> bool) -> usize {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        range = if holds(middle) { range.start..middle } else { middle + 1..range.end };
    }
    range.start
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    /// Fails by chance once in a million times: each of two z-scores must stay under 5.
    fn assert_moments(mean: f64, variance: f64, kurtosis: f64, mut draw: impl FnMut() -> u128) {
        let runs = 40_000.0;
        let z: Vec<f64> =
            (0..runs as usize).map(|_| (draw() as f64 - mean) / variance.sqrt()).collect();
        let first = z.iter().sum::<f64>() / runs;
        let second = z.iter().map(|z| z * z).sum::<f64>() / runs;
        assert!(first.abs() < 5.0 / runs.sqrt(), "mean {mean}: off by {first} deviations");
        assert!((second - 1.0).abs() < 5.0 * ((kurtosis - 1.0) / runs).sqrt(), "mean {mean}");
    }

    #[test]
    fn binomials_hold_at_extremes() {
        let mut stream = Stream::seed_from_u64(1);
        let sizes = [(20.0, 0.9), (1e14, 5e-14), (5e16, 1.6e-16), (1e15, 2e-9), (1e28, 0.004)];
        for (n, p) in sizes {
            let variance = n * p * (1.0 - p);
            let kurtosis = 3.0 + 1.0 / variance;
            assert_moments(n * p, variance, kurtosis, || binomial(n as u128, p, &mut stream));
        }
    }

    #[test]
    fn geometrics_hold_at_extremes() {
        let mut stream = Stream::seed_from_u64(2);
        for p in [0.5, 1e-3, 1e-16, 1e-30] {
            assert_moments((1.0 - p) / p, (1.0 - p) / (p * p), 9.5, || {
                Geometric::new(p).draw(&mut stream)
            });
        }
        assert_eq!([1.0, 0.0].map(|p| Geometric::new(p).draw(&mut stream)), [0, u128::MAX]);
    }
}
