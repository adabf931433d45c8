use statrs::distribution::{ContinuousCDF, DiscreteCDF, Hypergeometric, StudentsT};
use statrs::function::beta::checked_beta_reg;

use crate::results::interval::LARGE;
use crate::{Mean, Measure, Published, Results, Rounded, Summary};

/// Fewer trials say too little about their spread for a mean to be tested.
const LEAST_TRIALS_FOR_MEANS: u32 = 100;
/// The tails are long, so the trials may have missed one that lies this many deviations out.
const UNSEEN_OUTLIER: f64 = 12.0;
/// The kurtosis of an exponential law. Waiting times have this much, even if a sample hides it.
const LEAST_KURTOSIS: f64 = 9.0;

/// Whether results differ from the published values by more than chance explains.
///
/// Each value is tested as one of two samples from one law, so the published runs' own chance
/// counts. The tests share [`FALSE_ALARM`](Self::FALSE_ALARM) equally (Bonferroni).
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    /// Every published value that was compared.
    pub comparisons: Vec<Compared>,
    /// The sweeps that have published rows, none of which could be compared.
    pub unmatched: Vec<String>,
    /// The published values beside a cell that has too few trials to test them.
    pub untested: usize,
}

/// One of our values beside the published one.
#[derive(Clone, Debug, PartialEq)]
pub struct Compared {
    /// The sweep's name.
    pub sweep: String,
    /// The row's index in its results.
    pub row: usize,
    /// The column.
    pub measure: Measure,
    /// The two-sided chance of so large a difference.
    pub p_value: f64,
}

impl Check {
    /// The most that a check of results with the published law fails, over all its comparisons.
    pub const FALSE_ALARM: f64 = 0.01;

    /// Compares every row that has a published one.
    pub fn of<'r>(sweeps: impl IntoIterator<Item = &'r Results>) -> Self {
        let mut check = Self { comparisons: Vec::new(), unmatched: Vec::new(), untested: 0 };
        for results in sweeps {
            let before = check.comparisons.len();
            for (index, row) in results.rows.iter().enumerate() {
                let Some(published) = &row.published else { continue };
                check.comparisons.extend(Measure::ALL.into_iter().filter_map(|measure| {
                    let p_value = p_value(&row.summary, published, measure)?;
                    Some(Compared { sweep: results.name.clone(), row: index, measure, p_value })
                }));
            }
            let published = results.rows.iter().filter_map(|row| row.published.as_ref());
            let values: usize = published.map(|published| published.values.len()).sum();
            let compared = check.comparisons.len() - before;
            check.untested += values - compared;
            if compared == 0 && (values > 0 || results.unmatched_published > 0) {
                check.unmatched.push(results.name.clone());
            }
        }
        check
    }

    /// The comparisons that fail.
    pub fn disagreements(&self) -> impl Iterator<Item = &Compared> {
        let level = Self::FALSE_ALARM / self.comparisons.len() as f64;
        self.comparisons.iter().filter(move |comparison| comparison.p_value < level)
    }

    /// Whether something was compared, in every sweep with published rows, and all of it agrees.
    pub fn passes(&self) -> bool {
        !self.comparisons.is_empty()
            && self.unmatched.is_empty()
            && self.disagreements().count() == 0
    }
}

fn p_value(ours: &Summary, published: &Published, measure: Measure) -> Option<f64> {
    let theirs = *published.values.get(&measure)?;
    let least_sd = published.least_sd.get(&measure).copied().unwrap_or(0.0);
    let runs = (f64::from(ours.trials), f64::from(published.runs));
    let widened = |mean: Mean| {
        let outlier = UNSEEN_OUTLIER * mean.sd + mean.value;
        Mean { sd: mean.sd.hypot(outlier / runs.0.sqrt()), ..mean }
    };
    let one_sided = match ours.mean(measure).map(widened) {
        None => fisher(ours, theirs.value as u64, published.runs.into()),
        Some(_) if ours.trials < LEAST_TRIALS_FOR_MEANS => None,
        Some(mean) if measure.is_total() => clustered_counts(mean, theirs.value, runs, least_sd),
        Some(mean) => log_means(mean, theirs, runs, least_sd),
    };
    Some((2.0 * one_sided?).min(1.0))
}

/// Fisher's exact test, on the failures, since they are few.
fn fisher(ours: &Summary, correct: u64, runs: u64) -> Option<f64> {
    let (trials, failed) = (u64::from(ours.trials), u64::from(ours.trials - ours.correct));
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
