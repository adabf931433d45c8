//! Sweeps: a TOML config becomes a grid of cells, each cell some trials, each trial a row.
//!
//! A [`Sweep`] is a config that has been checked whole. Its trials have their own random streams, so
//! they can [run](Sweep::run) on any number of threads, in [shards](Shard), or
//! [alone](Sweep::trial), with the same outcome. [`Results`] sum them up, and [`Check`] tests those
//! against published values. A [`Folder`] keeps a run's files safe from failures and from other runs.
//!
//! ```
//! use regpat_harness::{Registry, Sweep};
//!
//! let config = r#"
//!     trials = 20
//!     [target.mixed]
//!     alphabet = 3
//!     terminals = [4, 6]
//!     [learner.hlrp]
//! "#;
//! let sweep = Sweep::parse("small.toml", config, &[], &Registry::default())?;
//! let results = sweep.summarise(&sweep.run());
//! assert_eq!(results.rows.len(), 2);
//! assert_eq!(results.rows[1].summary.correct, 20);
//! # Ok::<(), regpat_harness::Error>(())
//! ```

mod check;
mod columns;
mod config;
mod document;
mod error;
mod estimate;
mod format;
mod grid;
mod published;
mod registry;
mod results;
mod settings;
mod shard;
mod store;
mod sweep;
mod trial;

pub use check::{Check, Compared};
pub use document::ConfigError;
pub use error::Error;
pub use published::{Measure, Published, Rounded};
pub use registry::Registry;
pub use results::{
    Bound, Calibration, CellResult, Claims, Layout, Mean, Misses, Pair, Ratio, Results, Summary,
    Threshold,
};
pub use settings::Settings;
pub use shard::Shard;
pub use store::{Folder, Journal, Start};
pub use sweep::Sweep;
pub use trial::{Miss, Replay, Seconds, Trial, TrialId, TrialVerdict};
