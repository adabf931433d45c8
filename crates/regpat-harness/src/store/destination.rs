//! Where a run's files go, and whether they may.

use std::path::{Path, PathBuf};

use super::log::Header;
use super::manifest::{Manifest, NOT_OURS, is_own_page};
use super::origin::Origin;
use crate::{Error, Shard, Sweep};

pub(super) const PAGE: &str = "index.html";
pub(super) const SHARD_EXTENSION: &str = "shard";

/// The paths of one run's files, and the config that it runs.
#[derive(Debug)]
pub(super) struct Destination {
    pub(super) results: PathBuf,
    pub(super) page: PathBuf,
    pub(super) shard: PathBuf,
    config: String,
    out: PathBuf,
    pub(super) fingerprint: String,
}

impl Destination {
    pub(super) fn new(out: &Path, sweep: &Sweep, shard: Option<Shard>) -> Self {
        Self {
            results: out.join(sweep.name()),
            page: out.join(PAGE),
            shard: shard_folder(out, sweep).join(shard_file(shard.unwrap_or(Shard::WHOLE))),
            config: sweep.file.clone(),
            out: out.to_owned(),
            fingerprint: sweep.fingerprint(),
        }
    }

    pub(super) fn origin(&self) -> Origin {
        Origin::of(&self.config, &self.out)
    }

    /// The folder's manifest, if the files of these names may be written there.
    pub(super) fn check_results<'n>(
        &self,
        mut names: impl Iterator<Item = &'n str>,
    ) -> Result<Manifest, Error> {
        if self.results.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PAGE)) {
            return Err(Error::stored(&self.results, "the page has this name; rename the config"));
        }
        let manifest = Manifest::of(&self.results)?;
        if manifest.files.iter().any(|(name, _)| exists(&self.results.join(name))) {
            self.check_owner(&self.results, manifest.origin.as_ref(), &manifest.sweep)?;
        }
        names.try_for_each(|name| match self.results.join(name) {
            path if exists(&path) && !manifest.has(&self.results, name) => {
                Err(Error::occupied(&path, NOT_OURS))
            }
            _ => Ok(()),
        })?;
        Ok(manifest)
    }

    pub(super) fn check_page(&self) -> Result<(), Error> {
        let is_free = !exists(&self.page) || is_own_page(&self.page);
        if is_free { Ok(()) } else { Err(Error::occupied(&self.page, NOT_OURS)) }
    }

    pub(super) fn check_shard(&self) -> Result<(), Error> {
        match Header::read(&self.shard) {
            _ if !exists(&self.shard) => Ok(()),
            Ok(old) if !self.shard.is_symlink() => {
                self.check_owner(&self.shard, old.origin.as_ref(), &old.sweep)
            }
            _ => Err(Error::occupied(&self.shard, NOT_OURS)),
        }
    }

    /// Refuses to replace other trials than ours, unless our config gave them before an edit.
    fn check_owner(&self, path: &Path, origin: Option<&Origin>, sweep: &str) -> Result<(), Error> {
        let is_ours =
            sweep == self.fingerprint || origin.is_none_or(|o| o.is(&self.config, &self.out));
        let cause = "this holds the results of another config of the same name";
        if is_ours { Ok(()) } else { Err(Error::occupied(path, cause)) }
    }
}

pub(super) fn shard_folder(out: &Path, sweep: &Sweep) -> PathBuf {
    out.join(format!("{}.shards", sweep.name()))
}

pub(super) fn shard_file(shard: Shard) -> String {
    format!("{}.{SHARD_EXTENSION}", shard.stem())
}

/// Whether anything has this name, even a link to nothing.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The hidden folder of a run that has not finished.
pub(super) fn unfinished_run(out: &Path, sweep: &Sweep, shard: Option<Shard>) -> PathBuf {
    let part = shard.map(|shard| format!(".{}", shard.stem())).unwrap_or_default();
    out.join(format!(".{}{part}.unfinished", sweep.name()))
}
