use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Results, Shard, Sweep, Trial, csv_files};

const LOCK: &str = "lock";

/// One run's hold on an output folder.
///
/// Files are first written to a hidden, locked work folder, and moved into place only when all are
/// whole. So a run that fails or is killed leaves the old results as they were, and a second run
/// of the same sweep is refused.
#[derive(Debug)]
pub struct Folder {
    out: PathBuf,
    results: PathBuf,
    pub(crate) work: PathBuf,
    /// Written files and where they will go.
    staged: Vec<(PathBuf, PathBuf)>,
    obsolete: Vec<PathBuf>,
    lock: File,
}

impl Folder {
    /// The file in a sweep's folder that holds [`Sweep::resolved`].
    pub const RESOLVED: &str = "resolved.toml";

    /// Takes hold of the place of `sweep`, or of one shard of it, in the folder `out`.
    pub fn open(out: &Path, sweep: &Sweep, shard: Option<Shard>) -> Result<Self, Error> {
        let part = shard.map(|shard| format!(".{}", shard.stem())).unwrap_or_default();
        let work = out.join(format!(".{}{part}.unfinished", sweep.name()));
        fs::create_dir_all(&work).map_err(Error::io(out))?;
        let (results, path) = (out.join(sweep.name()), work.join(LOCK));
        let lock = File::create(&path).map_err(Error::io(&path))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(Error::Busy(results)),
            // Some cluster file systems have no locks, and a sweep should still run there.
            Ok(()) | Err(TryLockError::Error(_)) => {}
        }
        Ok(Self {
            out: out.to_owned(),
            results,
            work,
            staged: Vec::new(),
            obsolete: Vec::new(),
            lock,
        })
    }

    /// Writes `summary.csv`, `trials.csv`, `resolved.toml` and `record.json`.
    pub fn write_results(
        &mut self,
        sweep: &Sweep,
        results: &Results,
        trials: &[Trial],
    ) -> Result<(), Error> {
        let record = |out: &mut dyn Write| Ok(serde_json::to_writer_pretty(out, results)?);
        let header = format!("# Resolved by regpat {}.\n", results.version);
        self.stage(self.results.join("trials.csv"), |out| csv_files::write_trials(trials, out))?;
        self.stage(self.results.join("summary.csv"), |out| csv_files::write_summary(results, out))?;
        self.write(Self::RESOLVED, &(header + sweep.resolved()))?;
        self.stage(self.results.join(Results::FILE), record)
    }

    /// Writes a file of the sweep's own folder.
    pub fn write(&mut self, name: &str, content: &str) -> Result<(), Error> {
        self.stage(self.results.join(name), |out| out.write_all(content.as_bytes()))
    }

    /// Writes a file of the output folder itself, beside the sweeps' folders.
    pub fn write_shared(&mut self, name: &str, content: &str) -> Result<(), Error> {
        self.stage(self.out.join(name), |out| out.write_all(content.as_bytes()))
    }

    /// Drops a file that an earlier run of the sweep wrote and this one has no use for.
    pub fn remove(&mut self, name: &str) {
        self.obsolete.push(self.results.join(name));
    }

    /// Moves the written files into place, and ends the run: it will not resume.
    pub fn commit(self) -> Result<(), Error> {
        for (written, place) in &self.staged {
            let folder = place.parent().unwrap_or(&self.out);
            fs::create_dir_all(folder).map_err(Error::io(folder))?;
            fs::rename(written, place).map_err(Error::io(place))?;
        }
        for path in self.obsolete.iter().filter(|path| path.exists()) {
            fs::remove_file(path).map_err(Error::io(path))?;
        }
        for entry in self.work.read_dir().map_err(Error::io(&self.work))?.flatten() {
            if entry.file_name() != LOCK {
                fs::remove_file(entry.path()).map_err(Error::io(&entry.path()))?;
            }
        }
        // An open file can keep its folder from going. If the next run has moved in, it stays.
        drop(self.lock);
        let _ = fs::remove_file(self.work.join(LOCK)).and_then(|()| fs::remove_dir(&self.work));
        Ok(())
    }

    pub(crate) fn out(&self) -> &Path {
        &self.out
    }

    pub(crate) fn stage(
        &mut self,
        place: PathBuf,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let written = self.work.join(format!("staged-{}", self.staged.len()));
        let write = || {
            let mut out = BufWriter::new(File::create(&written)?);
            write(&mut out)?;
            out.into_inner()?.sync_all()
        };
        write().map_err(Error::io(&place))?;
        self.staged.push((written, place));
        Ok(())
    }
}
