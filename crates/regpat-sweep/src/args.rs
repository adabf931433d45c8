use std::path::PathBuf;

use regpat_harness::{Shard, TrialId};

/// The arguments of a command that takes its configs as paths.
#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Sweep configs, in TOML
    #[arg(value_name = "CONFIG", required_unless_present = "example")]
    pub configs: Vec<PathBuf>,
    /// Print a config to start from
    #[arg(long, conflicts_with = "configs")]
    pub example: bool,
    #[command(flatten)]
    #[expect(missing_docs, reason = "clap would show it as the command's help")]
    pub options: Options,
}

/// How to run some sweeps.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
pub struct Options {
    /// Trials in each cell, instead of the config's
    #[arg(long, value_name = "N")]
    pub trials: Option<u64>,
    /// The seed, instead of the config's
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Threads; the results do not depend on them [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Change a value of the config, as in learner.hlrp.reading=printed
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// The folder for the results [default: figures, or target/figures under xtask]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Fail if a table disagrees with the published one, or if nothing was compared
    #[arg(long, conflicts_with_all = ["dry_run", "replay", "shard"])]
    pub check: bool,
    /// Check the configs, list their grids, and estimate their time from a few trials
    #[arg(long, conflicts_with_all = ["replay", "shard", "merge"])]
    pub dry_run: bool,
    /// Print the table of the trials that an unfinished run has done so far
    #[arg(long, conflicts_with_all = ["check", "dry_run", "replay", "merge"])]
    pub partial: bool,
    /// Run one row of trials.csv again, showing the learner's decisions
    #[arg(long, value_name = "CELL:TRIAL", conflicts_with_all = ["shard", "merge"])]
    pub replay: Option<TrialId>,
    /// Run only part K of N, into DIR/NAME.shards
    #[arg(long, value_name = "K/N", conflicts_with = "merge")]
    pub shard: Option<Shard>,
    /// Make the results from the shards in DIR/NAME.shards
    #[arg(long)]
    pub merge: bool,
}

impl Options {
    pub(crate) fn overrides(&self) -> Vec<String> {
        let named = [("trials", self.trials), ("seed", self.seed)];
        let named = named.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?)));
        self.set.iter().cloned().chain(named).collect()
    }

    pub(crate) fn out(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| "figures".into())
    }
}
