use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A column of the paper's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The trials whose hypothesis has the target's language.
    Correct,
    /// The restarts in all trials.
    Repetitions,
    /// The mean number of positive examples drawn.
    WithoutPause,
    /// The mean number of draws.
    WithPause,
    /// The examples used in all trials, as a percentage of the positive ones drawn.
    PercentUsed,
}

impl Measure {
    /// In the paper's order.
    pub const ALL: [Self; 5] =
        [Self::Correct, Self::Repetitions, Self::WithoutPause, Self::WithPause, Self::PercentUsed];

    /// Its key in configs, and its column in `summary.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Correct => "correct",
            Self::Repetitions => "repetitions",
            Self::WithoutPause => "without_pause",
            Self::WithPause => "with_pause",
            Self::PercentUsed => "percent_used",
        }
    }

    /// The greatest value that a published row may give.
    pub(crate) fn most(self, runs: u32) -> f64 {
        match self {
            Self::Correct => runs.into(),
            Self::Repetitions => 1e12,
            Self::WithoutPause | Self::WithPause => 1e39,
            Self::PercentUsed => 100.0,
        }
    }

    /// Whether it is a count over all trials, which grows with their number.
    pub fn is_total(self) -> bool {
        matches!(self, Self::Correct | Self::Repetitions)
    }
}

/// A published row, to set beside a cell's results.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Published {
    /// The runs behind it.
    pub runs: u32,
    /// The values that it gives.
    pub values: BTreeMap<Measure, Rounded>,
    /// Standard deviations of one run, for rows whose tails are too heavy for a sample to show them.
    pub least_sd: BTreeMap<Measure, f64>,
    /// What one restart adds to a run's examples or draws. Where a few restarts make up much of a
    /// mean, the check takes their cost out of both sides, and tests what is left.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub restart: BTreeMap<Measure, f64>,
    /// The bound printed beside the row.
    pub upper_bound: Option<f64>,
}

/// A printed number, which stands for all that round to it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Rounded {
    /// The number.
    pub value: f64,
    /// The worth of its last digit.
    pub step: f64,
}

impl Published {
    /// Whether a stored row could have come from a config.
    pub(crate) fn is_sound(&self) -> bool {
        let sound = |(measure, rounded): (&Measure, &Rounded)| {
            (0.0..=measure.most(self.runs)).contains(&rounded.value) && rounded.step > 0.0
        };
        self.runs > 0 && self.values.iter().all(sound)
    }
}
