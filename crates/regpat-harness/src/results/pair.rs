use serde::{Deserialize, Serialize};
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, Normal};

use super::interval::{LARGE, student};
use super::summary::Mean;
use crate::{Trial, TrialVerdict};

/// Up to this many learners, each is compared with each. More are compared with the first alone,
/// since nobody reads hundreds of pairs.
const ALL_PAIRS: usize = 8;

/// Two rows whose learners met the same targets, compared trial by trial.
///
/// Targets differ far more than learners do, so this tells differences that the rows' own intervals
/// would hide.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Pair {
    /// The indices of the two rows.
    pub rows: [usize; 2],
    /// For each, the trials in which it alone is correct.
    pub alone_correct: [u32; 2],
    /// The two-sided chance of so uneven a split between equally good learners (McNemar's test).
    pub p_value: f64,
    /// The second's positive examples over the first's. It takes two trials in which both read some.
    pub examples: Option<Ratio>,
}

/// The geometric mean of the trials' ratios.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Ratio {
    /// The mean.
    pub value: f64,
    /// Its 95% confidence interval.
    pub interval: (f64, f64),
}

impl Pair {
    /// The pairs within each run of `learners` cells, given each cell's trials.
    pub(crate) fn all(cells: &[&[Trial]], learners: usize) -> Vec<Self> {
        let firsts = if learners <= ALL_PAIRS { learners } else { 1 };
        let within = |start: usize| {
            let end = cells.len().min(start + learners);
            (start..start + firsts).flat_map(move |a| (a + 1..end).map(move |b| [a, b]))
        };
        let rows = (0..cells.len()).step_by(learners).flat_map(within);
        rows.map(|[a, b]| Self::of([a, b], cells[a], cells[b])).collect()
    }

    fn of(rows: [usize; 2], first: &[Trial], second: &[Trial]) -> Self {
        let alone = |one: &[Trial], other: &[Trial]| {
            let is_correct = |trial: &Trial| trial.verdict == TrialVerdict::Correct;
            one.iter().zip(other).filter(|(a, b)| is_correct(a) && !is_correct(b)).count() as u32
        };
        let alone_correct = [alone(first, second), alone(second, first)];
        let ratios =
            first.iter().zip(second).map(|(a, b)| b.without_pause as f64 / a.without_pause as f64);
        let logarithms: Vec<f64> = ratios.map(f64::ln).filter(|ratio| ratio.is_finite()).collect();
        let (mean, n) = (Mean::of(logarithms.iter().copied()), logarithms.len() as f64);
        let examples = student(n - 1.0).map(|t| {
            let [low, value, high] =
                [-t, 0.0, t].map(|t| (mean.value + t * mean.sd / n.sqrt()).exp());
            Ratio { value, interval: (low, high) }
        });
        Self { rows, alone_correct, p_value: mcnemar(alone_correct), examples }
    }
}

fn mcnemar([a, b]: [u32; 2]) -> f64 {
    let (fewer, n) = (a.min(b), f64::from(a + b));
    let one_sided = match Binomial::new(0.5, (a + b).into()) {
        Ok(law) if n <= LARGE => law.cdf(fewer.into()),
        _ => Normal::standard().cdf((2.0 * f64::from(fewer) + 1.0 - n) / n.sqrt()),
    };
    (2.0 * one_sided).min(1.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_sign_test_has_its_textbook_values() {
        for (split, p) in
            [([0, 0], 1.0), ([0, 5], 0.0625), ([9, 1], 0.02148), ([50_310, 49_690], 0.0503)]
        {
            assert!((super::mcnemar(split) - p).abs() < 1e-4, "{split:?}");
        }
    }
}
