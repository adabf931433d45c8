use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::prelude::*;
use regpat_learners::{Learner, Told, Unfit};
use regpat_sampling::Distribution;
use serde_json::Value;

use crate::config::{self, Method, Source, Target};
use crate::registry::Configured;
use crate::{Error, Layout, Published, Registry, Settings, Trial, TrialId, csv_files};

/// The largest config, in bytes.
const MAX_CONFIG: u64 = 4 << 20;

/// A checked config: every target × every source × every learner, and the trials for each.
pub struct Sweep {
    pub(crate) name: String,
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

/// One point of the grid.
pub(crate) struct Cell {
    pub(crate) target: Target,
    pub(crate) distribution: Distribution,
    pub(crate) method: Method,
    /// An index into the sweep's learners.
    pub(crate) learner: usize,
    pub(crate) anchored: bool,
    pub(crate) told: Told,
    pub(crate) settings: Settings,
    pub(crate) published: Option<Published>,
}

impl Sweep {
    /// Reads the config at `path`, with `overrides` of the form `KEY=VALUE`.
    pub fn load(path: &Path, overrides: &[String], registry: &Registry) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::io(path))?;
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        let mut bytes = Vec::new();
        text.take(MAX_CONFIG + 1).read_to_end(&mut bytes).map_err(Error::io(path))?;
        if bytes.len() as u64 > MAX_CONFIG {
            return Err(Error::stored(path, "a config may have at most 4 MiB"));
        }
        let file = path.display().to_string();
        Self::parse(&file, &config::decode(&file, bytes)?, overrides, registry)
    }

    /// Reads a config's text. The stem of `file` names the sweep, and errors cite it.
    pub fn parse(
        file: &str,
        text: &str,
        overrides: &[String],
        registry: &Registry,
    ) -> Result<Self, Error> {
        let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        // The name becomes a folder, which must be neither hidden nor `..`.
        let name = Some(stem.trim_start_matches('.')).filter(|name| !name.is_empty());
        Ok(config::parse(name.unwrap_or("sweep"), file, text, overrides, registry)?)
    }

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
        names.into_iter().filter(varies).map(str::to_owned).collect()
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

    /// Runs every trial on rayon's threads. For a run that survives being killed, use a
    /// [`Journal`](crate::Journal).
    pub fn run(&self) -> Vec<Trial> {
        let replays = self.trial_ids().par_bridge().filter_map(|id| self.trial(id));
        let mut trials: Vec<Trial> = replays.map(|replay| replay.row).collect();
        trials.sort_unstable_by_key(|trial| trial.id);
        trials
    }

    /// Tells this sweep's trials from those of any other.
    pub(crate) fn fingerprint(&self) -> String {
        format!("{:032x}", xxhash_rust::xxh3::xxh3_128(self.resolved.as_bytes()))
    }
}

impl Cell {
    pub(crate) fn new(
        target: &Target,
        source: &Source,
        distribution: &Distribution,
        learner: &Configured,
        index: usize,
    ) -> Self {
        let mut settings = Settings::default();
        settings.set("learner", learner.name.as_str());
        settings.0.extend(target.settings.0.clone().into_iter().chain(source.settings.0.clone()));
        for (name, value) in &learner.settings.0 {
            let taken = settings.0.contains_key(name) || csv_files::is_column(name);
            settings
                .set(&if taken { format!("learner_{name}") } else { name.clone() }, value.clone());
        }
        let needs_wrapper = || learner.learner.assumes_open_ends() && target.shape().is_anchored();
        Self {
            target: target.clone(),
            distribution: distribution.clone(),
            method: source.method,
            learner: index,
            anchored: learner.anchored.unwrap_or_else(needs_wrapper),
            told: Told {
                alphabet: target.alphabet.clone(),
                block_length: target.block_length,
                pol: distribution.lengths.pol().unwrap_or_default(),
            },
            settings,
            published: None,
        }
    }

    /// What a learner is told once the targets' ends are trimmed, and the terminals that are left.
    pub(crate) fn trimmed(&self) -> (Told, usize) {
        let shape = self.target.shape();
        let ends = shape.prefix().len() + shape.suffix().len();
        let pol = self.told.pol.after_trimming(self.told.alphabet.size(), ends);
        (Told { pol, ..self.told.clone() }, shape.terminal_count() - ends)
    }

    pub(crate) fn check(&self, learner: &Configured) -> Result<(), Unfit> {
        let (told, terminals) = self.trimmed();
        learner.learner.check(if self.anchored { &told } else { &self.told }, terminals)
    }
}
