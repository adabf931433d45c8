use std::path::Path;

use regpat_learners::{Lrp, bounds};
use serde::{Deserialize, Serialize};

use crate::sweep::Cell;
use crate::{Error, FORMAT, Published, Settings, Summary, Sweep, Trial};

/// A finished sweep, with all that a report needs. It is stored as `record.json`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Results {
    format: u32,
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
    pub rows: Vec<Row>,
}

/// A cell's results.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Row {
    /// What was run.
    pub settings: Settings,
    /// What came of it.
    pub summary: Summary,
    /// The layout's [`Bound`], where it applies.
    pub upper_bound: Option<f64>,
    /// The published row for this cell.
    pub published: Option<Published>,
}

/// A config's `[report]` table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// The setting along the plots' x axis. By default, one is chosen.
    pub x: Option<String>,
    /// A proven sample size to show beside each row.
    pub bound: Option<Bound>,
    /// Asks for a table and plot of the least value of one setting that succeeds.
    pub threshold: Option<Threshold>,
}

/// A proven sample size, for the cell's δ or else for the paper's 1/3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    /// Theorem 1, with n = m + 1.
    Theorem1,
    /// Theorem 3, with n = 2m, as in the paper's Figure 1.
    Theorem3,
}

/// The least value of `axis` from which on `share` of the trials are correct.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    /// A setting whose values are numbers.
    pub axis: String,
    /// The share that counts as success.
    pub share: f64,
}

impl Sweep {
    /// Sums up all of this sweep's trials, in order.
    pub fn summarise(&self, trials: &[Trial]) -> Results {
        let row = |(cell, trials): (&Cell, &[Trial])| Row {
            settings: cell.settings.clone(),
            summary: Summary::of(trials),
            upper_bound: self.layout.bound.and_then(|bound| bound.for_cell(cell)),
            published: cell.published.clone(),
        };
        Results {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            name: self.name.clone(),
            title: self.title.clone(),
            description: self.description.clone(),
            seed: self.seed,
            trials: self.trials,
            axes: self.axes(),
            layout: self.layout.clone(),
            unmatched_published: self.unmatched_published,
            rows: self.cells.iter().zip(trials.chunks(self.trials as usize)).map(row).collect(),
        }
    }
}

impl Results {
    /// The file in a sweep's folder that holds its results.
    pub const FILE: &str = "record.json";

    /// Reads a stored `record.json`.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(Error::io(path))?;
        let results: Self =
            crate::journal::parse_versioned(&bytes).map_err(|e| Error::stored(path, e))?;
        let sound = |row: &Row| {
            let published = row.published.as_ref().is_none_or(Published::is_sound);
            published && row.summary.is_sound() && row.summary.trials == results.trials
        };
        match results.rows.iter().position(|row| !sound(row)) {
            Some(row) => {
                Err(Error::stored(path, format!("row {} has impossible figures", row + 1)))
            }
            None => Ok(results),
        }
    }
}

impl Bound {
    fn for_cell(self, cell: &Cell) -> Option<f64> {
        cell.distribution.lengths.pol().filter(|_| cell.distribution.frequencies.is_uniform())?;
        let (told, terminals) = cell.trimmed();
        let (c, delta) = (told.block_length?, cell.settings.number("delta"));
        let delta = delta.and_then(|delta| delta.try_into().ok()).unwrap_or(Lrp::default().delta);
        let size = match self {
            Self::Theorem1 => {
                bounds::theorem1(&told.alphabet, c, told.pol, terminals / c + 1, delta)
            }
            Self::Theorem3 if bounds::theorem3_applies(&told.alphabet, c, told.pol) => {
                bounds::theorem3(2 * terminals, delta)
            }
            Self::Theorem3 => return None,
        };
        size.is_finite().then_some(size)
    }
}
