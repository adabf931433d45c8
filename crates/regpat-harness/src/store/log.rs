//! The format of journals and shards: a header line, then a line of JSON a trial, with its checksum.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::origin::Origin;
use crate::format::{FORMAT, parse_versioned};
use crate::{Error, Shard, Sweep, Trial};

/// A stored journal or shard, up to its first damaged line.
pub(super) struct Log {
    pub(super) header: Header,
    pub(super) trials: Vec<Trial>,
    /// The bytes that are sound.
    pub(super) length: u64,
    /// The number of the first damaged line.
    pub(super) damage: Option<usize>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Header {
    format: u32,
    pub(super) sweep: String,
    pub(super) executable: String,
    pub(super) shard: Option<Shard>,
    /// A journal needs none, and version 0.1.0 wrote none.
    pub(super) origin: Option<Origin>,
}

impl Log {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let mut file = BufReader::new(File::open(path).map_err(Error::io(path))?);
        let (header, length) = Header::take(&mut file, path)?;
        let mut log = Self { header, trials: Vec::new(), length, damage: None };
        let mut line = Vec::new();
        while file.read_until(b'\n', &mut line).map_err(Error::io(path))? > 0 {
            let Some(trial) = parse_trial(&line) else {
                log.damage = Some(log.trials.len() + 2);
                break;
            };
            log.trials.push(trial);
            log.length += line.len() as u64;
            line.clear();
        }
        Ok(log)
    }
}

impl Header {
    pub(super) fn new(
        sweep: &Sweep,
        shard: Option<Shard>,
        origin: Option<Origin>,
    ) -> Result<Self, Error> {
        let path = std::env::current_exe().map_err(Error::io(Path::new("the running program")))?;
        let executable = format!("{:032x}", xxh3_128(&fs::read(&path).map_err(Error::io(&path))?));
        Ok(Self { format: FORMAT, sweep: sweep.fingerprint(), executable, shard, origin })
    }

    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let mut file = BufReader::new(File::open(path).map_err(Error::io(path))?);
        Ok(Self::take(&mut file, path)?.0)
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all((serde_json::to_string(self)? + "\n").as_bytes())
    }

    /// Equal for two runs if one can go on with the other's trials.
    pub(super) fn run_key(&self) -> String {
        format!("{:016x}", xxh3_64(format!("{} {}", self.sweep, self.executable).as_bytes()))
    }

    /// Reads the first line, and gives its length too.
    fn take(file: &mut impl BufRead, path: &Path) -> Result<(Self, u64), Error> {
        let mut line = Vec::new();
        let length = file.read_until(b'\n', &mut line).map_err(Error::io(path))?;
        let header = parse_versioned(line.strip_suffix(b"\n").unwrap_or_default())
            .map_err(|cause| Error::stored(path, format!("line 1 is no header: {cause}")))?;
        Ok((header, length as u64))
    }
}

pub(super) fn trial_line(trial: &Trial) -> io::Result<String> {
    let json = serde_json::to_string(trial)?;
    Ok(format!("{:016x} {json}\n", xxh3_64(json.as_bytes())))
}

fn parse_trial(line: &[u8]) -> Option<Trial> {
    let (sum, json) = str::from_utf8(line).ok()?.strip_suffix('\n')?.trim_end().split_once(' ')?;
    (u64::from_str_radix(sum, 16) == Ok(xxh3_64(json.as_bytes()))).then_some(())?;
    serde_json::from_str(json).ok()
}
