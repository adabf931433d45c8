//! Testing results against published values.

mod comparison;

use comparison::Test;
pub(crate) use comparison::without_restarts;

use crate::{Measure, Results};

// A value counts as agreeing only if the check would have noticed an error as gross as these.
/// A mean or a number of restarts that is this many times too large, or too small.
const GROSS_FACTOR: f64 = 2.0;
/// A count that is off by this share of the runs; for restarts, on top of the factor.
const GROSS_SHARE: f64 = 0.1;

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
    test: Test,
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
                    let test = Test::new(row, published, measure)?;
                    let p_value = test.p_value(published.values.get(&measure)?.value)?;
                    Some(Compared {
                        sweep: results.name.clone(),
                        row: index,
                        measure,
                        p_value,
                        test,
                    })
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
        self.comparisons.iter().filter(|comparison| comparison.p_value < self.level())
    }

    /// The comparisons that pass, and [would have noticed](Self::has_power) a gross error.
    pub fn agreements(&self) -> impl Iterator<Item = &Compared> {
        let agrees = |c: &&Compared| c.p_value >= self.level() && self.has_power(c);
        self.comparisons.iter().filter(agrees)
    }

    /// Whether no value disagrees, and some value agrees in every sweep with published rows.
    pub fn passes(&self) -> bool {
        let mut sweeps = self.comparisons.chunk_by(|a, b| a.sweep == b.sweep);
        !self.comparisons.is_empty()
            && self.unmatched.is_empty()
            && self.disagreements().count() == 0
            && sweeps.all(|sweep| sweep.iter().any(|comparison| self.has_power(comparison)))
    }

    /// Whether the test has the power to notice a gross error: a mean that is twice or half ours, a
    /// number of correct runs that is off by a tenth of all, or restarts that are off by both.
    pub fn has_power(&self, Compared { test, .. }: &Compared) -> bool {
        let (ours, slack) = (test.expected(), GROSS_SHARE * f64::from(test.runs));
        let gross = match test.measure {
            Measure::Correct => [(ours - slack).floor(), (ours + slack).ceil()],
            Measure::Repetitions => [ours / GROSS_FACTOR - slack, ours * GROSS_FACTOR + slack],
            _ => [ours / GROSS_FACTOR, ours * GROSS_FACTOR],
        };
        let range = 0.0..=test.measure.most(test.runs);
        let possible: Vec<f64> = gross.into_iter().filter(|value| range.contains(value)).collect();
        !possible.is_empty() && possible.into_iter().all(|value| !self.accepts(test, value))
    }

    /// The least and the greatest published value with which `comparison` would pass.
    pub fn tolerance(&self, Compared { test, .. }: &Compared) -> (f64, f64) {
        let ours = test.expected();
        // Counts are searched to the unit, and means to four digits.
        let unit = if test.measure.is_total() { 1.0 } else { ours.max(f64::MIN_POSITIVE) * 1e-4 };
        let edge = |end: f64| {
            let at = |units: f64| ours + units.copysign(end - ours) * unit;
            let passes =
                |units| units * unit <= (end - ours).abs() && self.accepts(test, at(units));
            let mut step = 1.0;
            while passes(step) {
                step *= 2.0;
            }
            let mut units = 0.0;
            while step >= 2.0 && step.is_finite() {
                step /= 2.0;
                units += if passes(units + step) { step } else { 0.0 };
            }
            at(units)
        };
        (edge(0.0), edge(test.measure.most(test.runs)))
    }

    fn accepts(&self, test: &Test, theirs: f64) -> bool {
        test.p_value(theirs).is_none_or(|p_value| p_value >= self.level())
    }

    /// The p-value below which one comparison fails.
    fn level(&self) -> f64 {
        Self::FALSE_ALARM / self.comparisons.len() as f64
    }
}
