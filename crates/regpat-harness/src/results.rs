//! What a sweep's trials come to.

mod calibration;
pub(crate) mod interval;
mod layout;
mod pair;
mod summary;
mod table;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::format::parse_versioned;
use crate::{Error, Measure, Published, Settings};
pub use calibration::{Calibration, Claims};
pub use layout::{Bound, Layout, Threshold};
pub use pair::{Pair, Ratio};
pub use summary::{Mean, Misses, Summary};

/// A finished sweep, with all that a report needs. It is stored as `record.json`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Results {
    pub(crate) format: u32,
    /// The version of regpat that ran it.
    pub version: String,
    /// The sweep's name, which is also its folder's.
    pub name: String,
    /// The config's title.
    pub title: String,
    /// The config's description.
    pub description: String,
    /// The seed.
    pub seed: u64,
    /// The trials in each cell.
    pub trials: u32,
    /// The settings that differ between rows.
    pub axes: Vec<String>,
    /// How to show it.
    pub layout: Layout,
    /// The config's published rows that describe no cell.
    pub unmatched_published: usize,
    /// One row a cell.
    pub rows: Vec<CellResult>,
    /// The rows come in runs of this many, which differ only in their learner. Version 0.1.0 did
    /// not say, and gives 0.
    #[serde(default)]
    pub learners: usize,
    /// Whether every learner was given a fixed sample, whose size is the setting `examples`.
    #[serde(default)]
    pub fixed_samples: bool,
    /// Comparisons of learners that met the same targets and source.
    #[serde(default)]
    pub pairs: Vec<Pair>,
}

/// A cell's results.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct CellResult {
    /// What was run.
    pub settings: Settings,
    /// What came of it.
    pub summary: Summary,
    /// The layout's [`Bound`], where it applies.
    pub upper_bound: Option<f64>,
    /// The fewest positive examples that any learner needs on average, if the layout asks for that
    /// and the source is the paper's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<f64>,
    /// The published row for this cell.
    pub published: Option<Published>,
    /// For each measure whose [`Published::restart`] is given, its mean less the restarts' cost.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub without_restarts: BTreeMap<Measure, Mean>,
}

impl CellResult {
    /// Whether at least this share of its trials are correct.
    pub fn succeeds(&self, share: f64) -> bool {
        // The small term keeps 0.07 × 100 from passing 7.
        f64::from(self.summary.correct) + 1e-9 >= share * f64::from(self.summary.trials)
    }
}

impl Results {
    /// The file in a sweep's folder that holds its results.
    pub const FILE: &str = "record.json";

    /// Whether a report shows `measure`: it does unless that is zero throughout and says nothing.
    pub fn shows(&self, measure: Measure) -> bool {
        measure == Measure::Correct || self.rows.iter().any(|row| row.summary.value(measure) > 0.0)
    }

    /// Reads a stored `record.json`.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(Error::io(path))?;
        let results: Self = parse_versioned(&bytes).map_err(|e| Error::stored(path, e))?;
        let sound = |row: &CellResult| {
            let published = row.published.as_ref().is_none_or(Published::is_sound);
            published && row.summary.is_sound() && row.summary.trials == results.trials
        };
        if results.pairs.iter().any(|pair| pair.rows.iter().any(|&row| row >= results.rows.len())) {
            return Err(Error::stored(path, "a pair names a row that it lacks"));
        }
        match results.rows.iter().position(|row| !sound(row)) {
            Some(row) => {
                Err(Error::stored(path, format!("row {} has impossible figures", row + 1)))
            }
            None => Ok(results),
        }
    }
}
