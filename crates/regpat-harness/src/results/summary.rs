use serde::{Deserialize, Serialize};

use super::calibration::Calibration;
use super::interval::{clopper_pearson, student};
use crate::{Measure, Miss, Trial, TrialVerdict};

/// A cell's trials, summed up. Runs that gave up count in every figure.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Summary {
    /// The number of trials.
    pub trials: u32,
    /// The trials with [`TrialVerdict::Correct`].
    pub correct: u32,
    /// The trials with [`TrialVerdict::WrongTerminals`].
    pub wrong_terminals: u32,
    /// The trials with [`TrialVerdict::WrongVariables`].
    pub wrong_variables: u32,
    /// The trials with [`TrialVerdict::GaveUp`].
    pub gave_up: u32,
    /// Restarts a trial.
    pub repetitions: Mean,
    /// Positive examples a trial.
    pub without_pause: Mean,
    /// Draws a trial.
    pub with_pause: Mean,
    /// All examples used, over all positive ones: not a mean of ratios. Its spread is that of the
    /// ratio's first-order error.
    pub percent_used: Mean,
    /// The wrong answers, by how their language is wrong. Version 0.1.0 did not record it.
    pub misses: Option<Misses>,
    /// The answers that came with a confidence.
    #[serde(default)]
    pub calibration: Calibration,
}

/// The number of trials with each kind of [`Miss`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct Misses {
    /// [`Miss::TooWide`].
    pub too_wide: u32,
    /// [`Miss::TooNarrow`].
    pub too_narrow: u32,
    /// [`Miss::Neither`].
    pub neither: u32,
}

/// A mean over trials, with their spread.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Mean {
    /// The mean.
    pub value: f64,
    /// The standard deviation of one trial.
    pub sd: f64,
    /// The fourth standardised moment, which says how far `sd` can be trusted; 0 if `sd` is.
    pub kurtosis: f64,
}

impl Summary {
    /// Sums up the trials of one cell.
    pub fn of(trials: &[Trial]) -> Self {
        let count = |verdict| trials.iter().filter(|trial| trial.verdict == verdict).count() as u32;
        let missed = |miss| trials.iter().filter(|trial| trial.miss == Some(miss)).count() as u32;
        let mean = |value: &dyn Fn(&Trial) -> f64| Mean::of(trials.iter().map(value));
        let without_pause = mean(&|trial| trial.without_pause as f64);
        let percent = 100.0 / without_pause.value.max(1e-100);
        let used = mean(&|trial| trial.used as f64).value * percent;
        let error = |t: &Trial| (t.used as f64 - used / 100.0 * t.without_pause as f64) * percent;
        Self {
            trials: trials.len() as u32,
            correct: count(TrialVerdict::Correct),
            wrong_terminals: count(TrialVerdict::WrongTerminals),
            wrong_variables: count(TrialVerdict::WrongVariables),
            gave_up: count(TrialVerdict::GaveUp),
            repetitions: mean(&|trial| trial.repetitions.into()),
            without_pause,
            with_pause: mean(&|trial| trial.with_pause as f64),
            percent_used: Mean { value: used, ..mean(&error) },
            misses: Some(Misses {
                too_wide: missed(Miss::TooWide),
                too_narrow: missed(Miss::TooNarrow),
                neither: missed(Miss::Neither),
            }),
            calibration: Calibration::of(trials),
        }
    }

    /// The figure in this column of the paper's tables.
    pub fn value(&self, measure: Measure) -> f64 {
        match self.mean(measure) {
            None => self.correct.into(),
            Some(mean) if measure.is_total() => (mean.value * f64::from(self.trials)).round(),
            Some(mean) => mean.value,
        }
    }

    /// A 95% confidence interval for [`value`](Self::value): Clopper and Pearson's for the correct
    /// trials, Student's for the rest. One trial gives none for those.
    pub fn interval(&self, measure: Measure) -> Option<(f64, f64)> {
        let (n, value) = (f64::from(self.trials), self.value(measure));
        let Some(mean) = self.mean(measure) else {
            let (low, high) = clopper_pearson(self.correct, self.trials);
            return Some((n * low, n * high));
        };
        let t = student(n - 1.0)?;
        let half = t * mean.sd / n.sqrt() * if measure.is_total() { n } else { 1.0 };
        Some(((value - half).max(0.0), value + half))
    }

    /// Whether a stored summary could have come from trials.
    pub(crate) fn is_sound(&self) -> bool {
        let verdicts = [self.correct, self.wrong_terminals, self.wrong_variables, self.gave_up];
        let mut means = Measure::ALL.into_iter().filter_map(|measure| self.mean(measure));
        self.trials > 0
            && verdicts.map(u64::from).iter().sum::<u64>() == u64::from(self.trials)
            && means.all(|m| [m.value, m.sd, m.kurtosis].iter().all(|x| (0.0..1e40).contains(x)))
    }

    pub(crate) fn mean(&self, measure: Measure) -> Option<Mean> {
        match measure {
            Measure::Correct => None,
            Measure::Repetitions => Some(self.repetitions),
            Measure::WithoutPause => Some(self.without_pause),
            Measure::WithPause => Some(self.with_pause),
            Measure::PercentUsed => Some(self.percent_used),
        }
    }
}

impl Mean {
    pub(crate) fn of(values: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        let n = (values.len() as f64).max(1.0);
        let value = values.clone().sum::<f64>() / n;
        let moment = |k| values.clone().map(|x| (x - value).powi(k)).sum::<f64>() / n;
        let variance = moment(2);
        Self {
            value,
            sd: (variance * n / (n - 1.0).max(1.0)).sqrt(),
            kurtosis: if variance > 1e-100 { moment(4) / (variance * variance) } else { 0.0 },
        }
    }
}
