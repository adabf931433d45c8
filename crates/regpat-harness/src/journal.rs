//! Trials stored as they finish: a header line, then one line of JSON a trial, with its checksum.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::{Error, FORMAT, Folder, Shard, Sweep, Trial, TrialId};

/// A run that can be killed at any moment and resumed.
///
/// It resumes only with the same resolved config and the same executable, so that an edited learner
/// never gets stale rows.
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
    /// An unfinished run was dropped. The text says why.
    Afresh(&'static str),
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Header {
    format: u32,
    pub(crate) sweep: String,
    pub(crate) executable: String,
    pub(crate) shard: Option<Shard>,
}

/// A stored journal or shard, up to its first damaged line.
pub(crate) struct Stored {
    pub(crate) header: Header,
    pub(crate) trials: Vec<Trial>,
    /// The bytes that are sound.
    length: u64,
    /// The number of the first damaged line.
    pub(crate) damage: Option<usize>,
}

impl<'s> Journal<'s> {
    /// Starts or resumes the run of `sweep`, or of one shard of it, that holds `folder`.
    pub fn open(folder: &Folder, sweep: &'s Sweep, shard: Option<Shard>) -> Result<Self, Error> {
        let header = Header::new(sweep, shard)?;
        let path = folder.work.join("journal");
        let (start, kept) = match Stored::read(&path) {
            _ if !path.exists() => (Start::New, None),
            Err(_) => (Start::Afresh("its journal is unreadable"), None),
            Ok(old) if old.header.sweep != header.sweep => {
                (Start::Afresh("the config has changed"), None)
            }
            Ok(old) if old.header != header => (Start::Afresh("the executable has changed"), None),
            Ok(old) => (Start::Resumed(old.trials.len()), Some(old)),
        };
        let open = || {
            let mut file = File::options().create(true).append(true).open(&path)?;
            file.set_len(kept.as_ref().map_or(0, |old| old.length))?;
            if kept.is_none() {
                write_header(&header, &mut file)?;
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
        let Self { sweep, shard, path, file, trials, .. } = self;
        let done: HashSet<TrialId> = trials.iter().map(|trial| trial.id).collect();
        let left = sweep.trial_ids_in(shard).filter(|id| !done.contains(id));
        let log = Mutex::new((file, trials));
        let store = |trial: Trial| {
            let line = trial_line(&trial)?;
            let (file, trials) = &mut *log.lock().expect("no panic while it is held");
            file.write_all(line.as_bytes())?;
            trials.push(trial);
            finished();
            Ok(())
        };
        let replays = left.par_bridge().filter_map(|id| sweep.trial(id));
        replays.try_for_each(|replay| store(replay.row)).map_err(Error::io(&path))?;
        let (_, mut trials) = log.into_inner().expect("no panic while it was held");
        trials.sort_unstable_by_key(|trial| trial.id);
        Ok(trials)
    }
}

impl Header {
    pub(crate) fn new(sweep: &Sweep, shard: Option<Shard>) -> Result<Self, Error> {
        let path = std::env::current_exe().map_err(Error::io(Path::new("the running program")))?;
        let executable = format!("{:032x}", xxh3_128(&fs::read(&path).map_err(Error::io(&path))?));
        Ok(Self { format: FORMAT, sweep: sweep.fingerprint(), executable, shard })
    }
}

impl Stored {
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let mut file = BufReader::new(File::open(path).map_err(Error::io(path))?);
        let mut line = Vec::new();
        let mut next_line = |line: &mut Vec<u8>| {
            line.clear();
            file.read_until(b'\n', line).map_err(Error::io(path))
        };
        let length = next_line(&mut line)? as u64;
        let header = parse_versioned(line.strip_suffix(b"\n").unwrap_or_default())
            .map_err(|cause| Error::stored(path, format!("line 1 is no header: {cause}")))?;
        let mut stored = Self { header, trials: Vec::new(), length, damage: None };
        while next_line(&mut line)? > 0 {
            let Some(trial) = parse_trial(&line) else {
                stored.damage = Some(stored.trials.len() + 2);
                break;
            };
            stored.trials.push(trial);
            stored.length += line.len() as u64;
        }
        Ok(stored)
    }
}

pub(crate) fn write_header(header: &Header, out: &mut dyn Write) -> io::Result<()> {
    out.write_all((serde_json::to_string(header)? + "\n").as_bytes())
}

pub(crate) fn trial_line(trial: &Trial) -> io::Result<String> {
    let json = serde_json::to_string(trial)?;
    Ok(format!("{:016x} {json}\n", xxh3_64(json.as_bytes())))
}

fn parse_trial(line: &[u8]) -> Option<Trial> {
    let (sum, json) = str::from_utf8(line).ok()?.strip_suffix('\n')?.trim_end().split_once(' ')?;
    (u64::from_str_radix(sum, 16) == Ok(xxh3_64(json.as_bytes()))).then_some(())?;
    serde_json::from_str(json).ok()
}

/// Parses JSON that has a `format`, which must be one that this version knows.
pub(crate) fn parse_versioned<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    match serde_json::from_slice(json).map_err(|error| error.to_string())? {
        Version { format: FORMAT } => serde_json::from_slice(json).map_err(|e| e.to_string()),
        Version { format } => {
            Err(format!("it has format {format}, and this regpat reads {FORMAT}"))
        }
    }
}
