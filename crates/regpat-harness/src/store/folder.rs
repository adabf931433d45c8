use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::csv_files::{self, TIMES};
use super::destination::{Destination, PAGE, shard_file, unfinished_run};
use super::log::{Header, trial_line};
use super::manifest::{Manifest, sealed};
use super::work_folder::WorkFolder;
use crate::{Error, Results, Shard, Sweep, Trial};

const SUMMARY: &str = "summary.csv";
const TRIALS: &str = "trials.csv";
const PAIRS: &str = "pairs.csv";

/// One run's hold on an output folder.
///
/// Files are first written to a hidden, locked work folder, and moved into place only when all are
/// whole. So a run that fails or is killed leaves the old results as they were, and a second run
/// of the same sweep is refused. Only what the same config wrote, and nobody has changed, is ever
/// replaced or removed.
#[derive(Debug)]
pub struct Folder {
    place: Destination,
    pub(super) work: WorkFolder,
    /// The written files of the sweep's own folder, by name.
    files: Vec<(String, PathBuf)>,
    page: Option<PathBuf>,
    shard: Option<PathBuf>,
}

impl Folder {
    /// The file in a sweep's folder that holds [`Sweep::resolved`].
    pub const RESOLVED: &str = "resolved.toml";
    /// The file in the output folder that shows all its sweeps.
    pub const PAGE: &str = PAGE;

    /// Says, without writing anything, whether a run of `sweep` into `out` would be refused for
    /// what is there. A whole run is taken to write its results, the page, and `more` files.
    pub fn check(
        out: &Path,
        sweep: &Sweep,
        shard: Option<Shard>,
        more: &[String],
    ) -> Result<(), Error> {
        let place = Destination::new(out, sweep, shard);
        if shard.is_some() {
            return place.check_shard();
        }
        let names = [SUMMARY, TRIALS, TIMES, Self::RESOLVED, Results::FILE].into_iter();
        let names = names.chain((sweep.learners.len() > 1).then_some(PAIRS));
        place.check_results(names.chain(more.iter().map(String::as_str)))?;
        place.check_page()
    }

    /// Takes hold of the place of `sweep`, or of one shard of it, in the folder `out`.
    pub fn open(out: &Path, sweep: &Sweep, shard: Option<Shard>) -> Result<Self, Error> {
        let place = Destination::new(out, sweep, shard);
        let work = WorkFolder::take(unfinished_run(out, sweep, shard))?;
        let work = work.ok_or_else(|| Error::Busy(place.results.clone()))?;
        Ok(Self { place, work, files: Vec::new(), page: None, shard: None })
    }

    /// Writes `summary.csv`, `trials.csv`, `times.csv`, `resolved.toml` and `record.json`, and
    /// `pairs.csv` if there are several learners.
    pub fn write_results(
        &mut self,
        sweep: &Sweep,
        results: &Results,
        trials: &[Trial],
    ) -> Result<(), Error> {
        let header = format!("# Resolved by regpat {}.\n", results.version);
        self.stage(TRIALS, |out| csv_files::write_trials(trials, out))?;
        self.stage(SUMMARY, |out| csv_files::write_summary(results, out))?;
        self.stage(TIMES, |out| csv_files::write_times(trials, out))?;
        if !results.pairs.is_empty() {
            self.stage(PAIRS, |out| csv_files::write_pairs(results, out))?;
        }
        self.write(Self::RESOLVED, &(header + sweep.resolved()))?;
        self.stage(Results::FILE, |out| Ok(serde_json::to_writer_pretty(out, results)?))
    }

    /// Writes a file of the sweep's own folder.
    pub fn write(&mut self, name: &str, content: &str) -> Result<(), Error> {
        self.stage(name, |out| out.write_all(content.as_bytes()))
    }

    /// Writes the [page](Self::PAGE), beside the sweeps' folders.
    pub fn write_page(&mut self, html: &str) -> Result<(), Error> {
        let written = self.work.stage(|out| out.write_all(sealed(html).as_bytes()));
        self.page = Some(written.map_err(Error::io(&self.place.page))?);
        Ok(())
    }

    /// Writes a finished shard's trials to `<name>.shards/K-of-N.shard` in the output folder.
    pub fn write_shard(
        &mut self,
        sweep: &Sweep,
        shard: Shard,
        trials: &[Trial],
    ) -> Result<PathBuf, Error> {
        let header = Header::new(sweep, Some(shard), Some(self.place.origin()))?;
        let written = self.work.stage(|out| {
            header.write(out)?;
            trials.iter().try_for_each(|trial| out.write_all(trial_line(trial)?.as_bytes()))
        });
        self.place.shard.set_file_name(shard_file(shard));
        self.shard = Some(written.map_err(Error::io(&self.place.shard))?);
        Ok(self.place.shard.clone())
    }

    /// Moves the written files into place, drops those of the sweep's last run that this one has no
    /// use for, and ends the run: it will not resume.
    pub fn commit(mut self) -> Result<(), Error> {
        if self.page.is_some() {
            self.place.check_page()?;
        }
        if !self.files.is_empty() {
            self.commit_results()?;
        }
        if let Some(page) = &self.page {
            move_to(page, &self.place.page)?;
        }
        if let Some(shard) = &self.shard {
            self.place.check_shard()?;
            move_to(shard, &self.place.shard)?;
        }
        self.work.clear(&self.place.fingerprint)
    }

    fn commit_results(&mut self) -> Result<(), Error> {
        let old = self.place.check_results(self.files.iter().map(|(name, _)| name.as_str()))?;
        let (origin, sweep) = (Some(self.place.origin()), self.place.fingerprint.clone());
        let mut new = Manifest { origin, sweep, ..Manifest::default() };
        self.files.iter().for_each(|(name, written)| new.enter(name, written));

        // A kill among the moves leaves old files and new, so for that time the manifest has both.
        self.store(&Manifest { files: &old.files | &new.files, ..new.clone() })?;
        let folder = &self.place.results;
        self.files.iter().try_for_each(|(name, written)| move_to(written, &folder.join(name)))?;
        for (name, _) in &old.files {
            let is_child = Path::new(name).file_name() == Some(name.as_ref());
            if is_child && self.files.iter().all(|new| new.0 != *name) && old.has(folder, name) {
                fs::remove_file(folder.join(name)).map_err(Error::io(&folder.join(name)))?;
            }
        }
        self.store(&new)
    }

    fn store(&mut self, manifest: &Manifest) -> Result<(), Error> {
        let path = self.place.results.join(Manifest::FILE);
        let written = self.work.stage(|out| Ok(serde_json::to_writer(out, manifest)?));
        move_to(&written.map_err(Error::io(&path))?, &path)
    }

    fn stage(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let written = self.work.stage(write).map_err(Error::io(&self.place.results.join(name)))?;
        self.files.push((name.to_owned(), written));
        Ok(())
    }
}

fn move_to(written: &Path, place: &Path) -> Result<(), Error> {
    if let Some(folder) = place.parent() {
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
    }
    fs::rename(written, place).map_err(Error::io(place))
}
