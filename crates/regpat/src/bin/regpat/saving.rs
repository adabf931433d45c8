//! Writes a template file whole or not at all.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use regpat::{Template, templates};

use crate::input::Source;

/// A place where templates can be saved. It is checked before the mining, which may take long.
pub(crate) struct Saving {
    /// With links followed, so that a link is not replaced by a file.
    path: PathBuf,
}

impl Saving {
    pub(crate) fn new(path: &Path, sources: &[Source]) -> Result<Self> {
        let saving = Self { path: fs::canonicalize(path).unwrap_or_else(|_| path.into()) };
        saving.check(sources).with_context(|| format!("cannot save to {}", path.display()))?;
        Ok(saving)
    }

    pub(crate) fn write(&self, templates: &[Template]) -> Result<()> {
        let mut text = Vec::new();
        templates::write_templates(templates, &mut text)?;
        self.replace(&text).with_context(|| format!("cannot save to {}", self.path.display()))
    }

    fn check(&self, sources: &[Source]) -> Result<()> {
        let is_read = |source: &Source| source.path.canonicalize().is_ok_and(|p| p == self.path);
        ensure!(self.path != Path::new("-"), "name a file, such as /dev/stdout");
        ensure!(!self.path.is_dir(), "this is a folder");
        if self.is_stream() {
            return Ok(());
        }
        ensure!(!sources.iter().any(is_read), "it is one of the files to mine");
        if self.path.exists() {
            File::options().append(true).open(&self.path)?;
        }
        Ok(tempfile::tempfile_in(self.folder()).map(drop)?)
    }

    fn replace(&self, text: &[u8]) -> Result<()> {
        if self.is_stream() {
            return Ok(fs::write(&self.path, text)?);
        }
        let mut draft =
            tempfile::Builder::new().make_in(self.folder(), |at| File::create_new(at))?;
        if let Ok(old) = fs::metadata(&self.path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file_mut().write_all(text)?;
        draft.persist(&self.path).map(drop).map_err(|failed| failed.error.into())
    }

    /// A device or a pipe is written to, not replaced.
    fn is_stream(&self) -> bool {
        self.path.exists() && !self.path.is_file()
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
    }
}
