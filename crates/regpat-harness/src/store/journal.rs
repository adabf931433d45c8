//! Trials stored as they finish, so that a run can go on after a kill.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rayon::prelude::*;

use super::destination::unfinished_run;
use super::folder::Folder;
use super::log::{Header, Log, trial_line};
use super::work_folder::journal_in;
use crate::{Error, Shard, Sweep, Trial, TrialId};

/// A run that can be killed at any moment and resumed.
///
/// It resumes only with the same resolved config and the same executable, so that an edited learner
/// never gets stale rows. Another run's journal is set aside, and waits for that run to come back.
pub struct Journal<'s> {
    sweep: &'s Sweep,
    shard: Option<Shard>,
    path: PathBuf,
    file: File,
    trials: Vec<Trial>,
    start: Start,
}

/// What a [`Journal`] found when it was opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// There was no unfinished run.
    New,
    /// An unfinished run goes on, with this many trials done.
    Resumed(usize),
    /// An unfinished run cannot go on here. The text says why.
    Afresh(&'static str),
}

impl Sweep {
    /// The trials, in order, that an unfinished run into the folder `out` has done. It may be stopped
    /// or still going.
    pub fn trials_so_far(&self, out: &Path, shard: Option<Shard>) -> Result<Vec<Trial>, Error> {
        let path = journal_in(&unfinished_run(out, self, shard));
        if !path.exists() {
            return Err(Error::stored(out, format!("it holds no unfinished run of {}", self.name)));
        }
        let Log { header, mut trials, .. } = Log::read(&path)?;
        if header.sweep != self.fingerprint() {
            let cause = "the unfinished run has another config, seed or number of trials";
            return Err(Error::stored(&path, cause));
        }
        trials.sort_unstable_by_key(|trial| trial.id);
        Ok(trials)
    }
}

impl<'s> Journal<'s> {
    /// Starts or resumes the run of `sweep`, or of one shard of it, that holds `folder`.
    pub fn open(folder: &Folder, sweep: &'s Sweep, shard: Option<Shard>) -> Result<Self, Error> {
        let header = Header::new(sweep, shard, None)?;
        let path = folder.work.journal();
        let mut start = Start::New;
        match Header::read(&path) {
            _ if !path.exists() => {}
            Err(_) => start = Start::Afresh("its journal is unreadable"),
            Ok(old) if old.run_key() == header.run_key() => {}
            Ok(old) => {
                fs::rename(&path, folder.work.aside(&old)).map_err(Error::io(&path))?;
                start = Start::Afresh(match old.sweep == header.sweep {
                    true => "the executable has changed",
                    false => "the config has changed",
                });
            }
        }
        let aside = folder.work.aside(&header);
        if Header::read(&aside).is_ok() {
            fs::rename(&aside, &path).map_err(Error::io(&aside))?;
        }
        let kept = Log::read(&path).ok();
        let start = kept.as_ref().map_or(start, |old| Start::Resumed(old.trials.len()));
        let open = || {
            // Windows refuses to shorten a file that was opened for appending.
            let mut file = File::options().create(true).write(true).truncate(false).open(&path)?;
            file.set_len(kept.as_ref().map_or(0, |old| old.length))?;
            file.seek(SeekFrom::End(0))?;
            if kept.is_none() {
                header.write(&mut file)?;
            }
            Ok(file)
        };
        let file = open().map_err(Error::io(&path))?;
        let trials = kept.map(|old| old.trials).unwrap_or_default();
        Ok(Self { sweep, shard, path, file, trials, start })
    }

    /// Whether an earlier run goes on.
    pub fn start(&self) -> Start {
        self.start
    }

    /// Runs the trials that are left on rayon's threads, calling `finished` after each. Gives all
    /// trials of the sweep or shard, in order.
    pub fn run(self, finished: impl Fn() + Sync) -> Result<Vec<Trial>, Error> {
        let Self { sweep, shard, path, file, mut trials, .. } = self;
        let done: HashSet<TrialId> = trials.iter().map(|trial| trial.id).collect();
        let left = sweep.trial_ids_in(shard).filter(|id| !done.contains(id));
        // Growing by doubling could take twice the memory that the run was allowed.
        trials.reserve_exact(sweep.trial_ids_in(shard).count().saturating_sub(trials.len()));
        let log = Mutex::new((file, trials));
        let store = |trial: Trial| {
            let line = trial_line(&trial)?;
            let (file, trials) = &mut *log.lock().expect("no panic while it is held");
            file.write_all(line.as_bytes())?;
            trials.push(trial);
            finished();
            Ok(())
        };
        left.par_bridge().try_for_each(|id| match sweep.guarded(id, || sweep.trial(id))? {
            Some(replay) => store(replay.row).map_err(Error::io(&path)),
            None => Ok(()),
        })?;
        let (_, mut trials) = log.into_inner().expect("no panic while it was held");
        trials.sort_unstable_by_key(|trial| trial.id);
        Ok(trials)
    }
}
