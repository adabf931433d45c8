//! The test of one published value against ours.

use std::collections::BTreeMap;

use statrs::distribution::{ContinuousCDF, DiscreteCDF, Hypergeometric, StudentsT};
use statrs::function::beta::checked_beta_reg;

use crate::results::interval::LARGE;
use crate::{CellResult, Mean, Measure, Published, Rounded, Trial};

/// Fewer trials say too little about their spread for a mean to be tested.
const LEAST_TRIALS_FOR_MEANS: u32 = 100;
/// The tails are long, so the trials may have missed one that lies this many deviations out.
const UNSEEN_OUTLIER: f64 = 12.0;
/// The kurtosis of an exponential law. Waiting times have this much, even if a sample hides it.
const LEAST_KURTOSIS: f64 = 9.0;
/// How far the cost of a restart may be from the one given, as a standard deviation. The chance of a
/// positive example, and with it that cost, varies by about this share among a row's targets.
const RESTART_SPREAD: f64 = 0.15;

/// All that is needed to test a value that could have been published in one place.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Test {
    pub(super) measure: Measure,
    trials: u32,
    correct: u32,
    /// Ours, without the restarts' cost if that is taken out. `None` for the correct trials.
    mean: Option<Mean>,
    pub(super) runs: u32,
    step: f64,
    least_sd: f64,
    /// What the published restarts add to the published mean.
    restarts: f64,
}

impl Test {
    pub(super) fn new(row: &CellResult, published: &Published, measure: Measure) -> Option<Self> {
        let (ours, step) = (&row.summary, published.values.get(&measure)?.step);
        let repetitions = published.values.get(&Measure::Repetitions).map_or(0.0, |r| r.value);
        let steady = row.without_restarts.get(&measure).zip(published.restart.get(&measure));
        let steady = steady.filter(|(mean, _)| mean.value > 0.0);
        let widened = |mean: Mean| {
            let outlier = UNSEEN_OUTLIER * mean.sd + mean.value;
            Mean { sd: mean.sd.hypot(outlier / f64::from(ours.trials).sqrt()), ..mean }
        };
        let least_sd = published.least_sd.get(&measure).copied();
        // Once the restarts are out and a much longer run has given the spread, the kurtosis of this
        // sample need not lower the degrees of freedom.
        let light_tailed =
            |mean: Mean| Mean { kurtosis: least_sd.map_or(mean.kurtosis, |_| 0.0), ..mean };
        let mean = steady.map(|(&mean, _)| light_tailed(mean)).or(ours.mean(measure)).map(widened);
        (mean.is_none() || ours.trials >= LEAST_TRIALS_FOR_MEANS).then(|| Self {
            measure,
            trials: ours.trials,
            correct: ours.correct,
            mean,
            runs: published.runs,
            step,
            least_sd: least_sd.unwrap_or(0.0),
            restarts: steady
                .map_or(0.0, |(_, cost)| cost * repetitions / f64::from(published.runs)),
        })
    }

    /// The published value that would agree best with ours.
    pub(super) fn expected(&self) -> f64 {
        let runs = f64::from(self.runs);
        match self.mean {
            None => (f64::from(self.correct) / f64::from(self.trials) * runs).round(),
            Some(mean) if self.measure.is_total() => (mean.value * runs).round(),
            Some(mean) => mean.value + self.restarts,
        }
    }

    /// The two-sided chance of a published value as far from ours as `theirs`.
    pub(super) fn p_value(&self, theirs: f64) -> Option<f64> {
        let runs = (f64::from(self.trials), f64::from(self.runs));
        let one_sided = match self.mean {
            None => fisher((self.correct, self.trials), theirs as u64, self.runs.into()),
            Some(mean) if self.measure.is_total() => {
                clustered_counts(mean, theirs, runs, self.least_sd)
            }
            Some(mean) => {
                // A doubt about the restarts' cost is treated as one about the last digit, two
                // deviations each way.
                let step = self.step + 4.0 * RESTART_SPREAD * self.restarts;
                let value = (theirs - self.restarts).max(0.0);
                log_means(mean, Rounded { value, step }, runs, self.least_sd)
            }
        };
        Some((2.0 * one_sided?).min(1.0))
    }
}

/// The means of `trials` less their restarts' cost, for each measure that `published` gives one for.
pub(crate) fn without_restarts(
    published: Option<&Published>,
    trials: &[Trial],
) -> BTreeMap<Measure, Mean> {
    let mean = |(&measure, cost): (&Measure, &f64)| {
        let value =
            |t: &Trial| if measure == Measure::WithPause { t.with_pause } else { t.without_pause };
        (
            measure,
            Mean::of(trials.iter().map(|t| value(t) as f64 - cost * f64::from(t.repetitions))),
        )
    };
    published.iter().flat_map(|published| &published.restart).map(mean).collect()
}

/// Fisher's exact test, on the failures, since they are few.
fn fisher((ours, trials): (u32, u32), correct: u64, runs: u64) -> Option<f64> {
    let (trials, failed) = (u64::from(trials), u64::from(trials - ours));
    let law = Hypergeometric::new(trials + runs, failed + runs - correct, trials).ok()?;
    Some(law.cdf(failed).min(failed.checked_sub(1).map_or(1.0, |fewer| law.sf(fewer))))
}

/// Given their sum, two Poisson counts split binomially. Restarts come several to a trial, so both
/// counts are first divided by their variance-to-mean ratio.
fn clustered_counts(ours: Mean, theirs: f64, (n, runs): (f64, f64), least_sd: f64) -> Option<f64> {
    let pooled = (ours.value * n + theirs) / (n + runs);
    // `max` passes over the NaN of 0/0.
    let cluster = 1_f64.max(ours.sd.powi(2) / ours.value).max(least_sd.powi(2) / pooled);
    let (a, b, share) = (ours.value * n / cluster, theirs / cluster, n / (n + runs));
    let at_least = |a: f64, b: f64, share| match a {
        0.0 => Some(1.0),
        _ => checked_beta_reg(a, b + 1.0, share).ok(),
    };
    Some(at_least(a, b, share)?.min(at_least(b, a, 1.0 - share)?))
}

/// Student's test on the means' logarithms, which are less skewed than the means. The heavier the
/// tail, the less the spread can be trusted, so the fewer the degrees of freedom (Satterthwaite).
fn log_means(ours: Mean, theirs: Rounded, (n, runs): (f64, f64), least_sd: f64) -> Option<f64> {
    let half_step = theirs.step / 2.0;
    let nearest = ours.value.clamp(theirs.value - half_step, theirs.value + half_step);
    if nearest == ours.value {
        return Some(0.5);
    }
    let spread = (ours.sd / ours.value).max(least_sd / ours.value.midpoint(nearest));
    let t = (ours.value / nearest).ln().abs() / (spread * (1.0 / n + 1.0 / runs).sqrt());
    let freedom = 2.0 * n / (ours.kurtosis.max(LEAST_KURTOSIS) - 1.0);
    let law = StudentsT::new(0.0, 1.0, freedom.min(LARGE)).ok()?;
    Some(if t.is_finite() { law.sf(t) } else { 0.0 })
}
