use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::prelude::*;
use regpat_learners::Learner;
use serde_json::Value;

use crate::check::without_restarts;
use crate::config::BLOCKS;
use crate::format::FORMAT;
use crate::grid::Cell;
use crate::{
    CellResult, Error, Layout, Pair, Replay, Results, Settings, Shard, Summary, Trial, TrialId,
};

/// A checked config: every target × every source × every learner, and the trials for each.
pub struct Sweep {
    pub(crate) name: String,
    /// The config's path, as it was given.
    pub(crate) file: String,
    pub(crate) title: String,
    pub(crate) description: String,
    pub(crate) seed: u64,
    pub(crate) trials: u32,
    pub(crate) layout: Layout,
    pub(crate) learners: Vec<Box<dyn Learner>>,
    pub(crate) cells: Vec<Cell>,
    pub(crate) unmatched_published: usize,
    pub(crate) resolved: String,
}

impl Sweep {
    /// The config's file stem.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The trials in each cell.
    pub fn trials_per_cell(&self) -> u32 {
        self.trials
    }

    /// Each cell's settings, in the grid's order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &Settings> + Clone {
        self.cells.iter().map(|cell| &cell.settings)
    }

    /// The settings that differ between cells: the learner's name first, then in the grid's order.
    pub fn axes(&self) -> Vec<String> {
        let mut names: Vec<&str> = ["learner"].into_iter().chain(Settings::TARGET).collect();
        for name in self.cells().flat_map(|settings| settings.0.keys()) {
            if !names.contains(&name.as_str()) {
                names.push(name);
            }
        }
        // That two learners differ in a parameter does not make the parameter an axis.
        let varies = |name: &&str| {
            let mut firsts = HashMap::new();
            self.cells().any(|settings| {
                let (learner, value) = (settings.get("learner"), settings.get(name));
                let group = learner.filter(|_| *name != "learner").and_then(Value::as_str);
                *firsts.entry(group).or_insert(value) != value
            })
        };
        // The blocks and their length say what the terminals do, which would split the plots' lines.
        if self.cells().all(|settings| {
            settings.get(BLOCKS).is_some() && settings.get("block_length").is_some()
        }) {
            names.retain(|&name| name != BLOCKS);
            names.iter_mut().filter(|name| **name == "terminals").for_each(|name| *name = BLOCKS);
        }
        names.into_iter().filter(varies).map(str::to_owned).collect()
    }

    /// Warnings of parameters that have no effect in some cells, each with its learner's name.
    pub fn caveats(&self) -> BTreeSet<String> {
        let caveat = |cell: &Cell| {
            let caveat = cell.caveat(&*self.learners[cell.learner])?;
            Some(format!("{}: {caveat}", cell.settings.text("learner")))
        };
        self.cells.iter().filter_map(caveat).collect()
    }

    /// A config for the same trials, with every list expanded and every default written out.
    pub fn resolved(&self) -> &str {
        &self.resolved
    }

    /// Every trial, in the order of `trials.csv`.
    pub fn trial_ids(&self) -> impl Iterator<Item = TrialId> + Send + use<> {
        let trials = self.trials;
        let cells = 1..=self.cells.len() as u32;
        cells.flat_map(move |cell| (1..=trials).map(move |trial| TrialId { cell, trial }))
    }

    /// The trials of `shard`, or all of them, in order.
    pub fn trial_ids_in(
        &self,
        shard: Option<Shard>,
    ) -> impl Iterator<Item = TrialId> + Send + use<> {
        let Shard { number, count } = shard.unwrap_or(Shard::WHOLE);
        self.trial_ids().skip(number as usize - 1).step_by(count as usize)
    }

    /// Runs one trial; `None` if there is no such cell. It gives the same row every time.
    pub fn trial(&self, id: TrialId) -> Option<Replay> {
        let cell = self.cells.get(id.cell.checked_sub(1)? as usize)?;
        let _span = tracing::debug_span!("trial", %id).entered();
        let task = cell.task(self.seed, id.trial, &cell.supply);
        Some(cell.run(id, &*self.learners[cell.learner], task))
    }

    /// Does `work` for a trial, and turns a panic in a learner or source into an error that names it.
    pub(crate) fn guarded<T>(&self, id: TrialId, work: impl FnOnce() -> T) -> Result<T, Error> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let message = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            Error::Panic {
                sweep: self.name.clone(),
                id,
                seed: self.seed,
                message: message.to_owned(),
            }
        })
    }

    /// Runs every trial on rayon's threads. For a run that survives being killed, use a
    /// [`Journal`](crate::Journal).
    ///
    /// # Panics
    ///
    /// If a learner or source does, with the message of [`Error::Panic`].
    pub fn run(&self) -> Vec<Trial> {
        self.run_some(self.trial_ids()).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Runs these trials on rayon's threads, and gives them in order. To stop it, let `ids` end.
    ///
    /// # Errors
    ///
    /// If a learner or source panics.
    pub fn run_some(&self, ids: impl Iterator<Item = TrialId> + Send) -> Result<Vec<Trial>, Error> {
        let run = |id| self.guarded(id, || Some(self.trial(id)?.row)).transpose();
        let mut trials: Vec<Trial> = ids.par_bridge().filter_map(run).collect::<Result<_, _>>()?;
        trials.sort_unstable_by_key(|trial| trial.id);
        Ok(trials)
    }

    /// Sums up this sweep's trials, which are in order. If some are missing, a cell without any has
    /// no row, and the learners are not paired.
    pub fn summarise(&self, trials: &[Trial]) -> Results {
        let row = |(cell, trials): (&Cell, &[Trial])| CellResult {
            settings: cell.settings.clone(),
            summary: Summary::of(trials),
            upper_bound: self.layout.bound.and_then(|bound| cell.upper_bound(bound)),
            lower_bound: self.layout.lower_bound.then(|| cell.lower_bound(trials)).flatten(),
            published: cell.published.clone(),
            without_restarts: without_restarts(cell.published.as_ref(), trials),
        };
        let by_cell: Vec<_> = trials.chunk_by(|a, b| a.id.cell == b.id.cell).collect();
        let cell = |trials: &[Trial]| self.cells.get(trials[0].id.cell.checked_sub(1)? as usize);
        let is_whole = trials.iter().map(|trial| trial.id).eq(self.trial_ids());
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
            rows: by_cell.iter().filter_map(|&trials| Some(row((cell(trials)?, trials)))).collect(),
            learners: self.learners.len(),
            fixed_samples: self.cells.iter().all(|cell| cell.examples.is_some()),
            pairs: if is_whole { Pair::all(&by_cell, self.learners.len()) } else { Vec::new() },
        }
    }

    /// Tells this sweep's trials from those of any other.
    pub(crate) fn fingerprint(&self) -> String {
        format!("{:032x}", xxhash_rust::xxh3::xxh3_128(self.resolved.as_bytes()))
    }
}
