//! The hidden folder in which a run keeps its journal and its unfinished files.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::log::Header;
use super::manifest::NOT_OURS;
use crate::Error;

const LOCK: &str = "lock";
const JOURNAL: &str = "journal";
const STAGED: &str = "staged-";

/// A work folder, held against other runs for as long as this lives.
#[derive(Debug)]
pub(super) struct WorkFolder {
    path: PathBuf,
    staged: usize,
    lock: Handle,
}

impl WorkFolder {
    /// Takes hold of the folder at `path`; `None` if another run has it.
    pub(super) fn take(path: PathBuf) -> Result<Option<Self>, Error> {
        let lock_path = path.join(LOCK);
        // Nothing here is ever written through a link.
        if let Some(link) = [&path, &lock_path, &path.join(JOURNAL)].iter().find(|p| p.is_symlink())
        {
            return Err(Error::occupied(link, NOT_OURS));
        }
        fs::create_dir_all(&path).map_err(Error::io(path.parent().unwrap_or(&path)))?;
        let file = File::options().create(true).write(true).truncate(false).open(&lock_path);
        let lock = file.and_then(Handle::from_file).map_err(Error::io(&lock_path))?;
        // Some cluster file systems have no locks, and a sweep should still run there.
        let is_held = matches!(lock.as_file().try_lock(), Err(TryLockError::WouldBlock));
        // A run that has just ended took its lock file with it, so that this lock holds nobody off.
        let is_current = Handle::from_path(&lock_path).is_ok_and(|current| current == lock);
        Ok((!is_held && is_current).then_some(Self { path, staged: 0, lock }))
    }

    pub(super) fn journal(&self) -> PathBuf {
        journal_in(&self.path)
    }

    /// Where the journal with this header waits while other runs use the folder.
    pub(super) fn aside(&self, header: &Header) -> PathBuf {
        self.path.join(format!("{JOURNAL}-{}", header.run_key()))
    }

    /// Writes a whole file to the disk, ready to be moved into place.
    pub(super) fn stage(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<PathBuf> {
        let path = self.path.join(format!("{STAGED}{}", self.staged));
        self.staged += 1;
        // A killed run may have left one.
        let _ = fs::remove_file(&path);
        let mut out = BufWriter::new(File::create_new(&path)?);
        write(&mut out)?;
        out.into_inner()?.sync_all()?;
        Ok(path)
    }

    /// Removes what the finished `sweep` has no more use for, and the folder if that empties it.
    pub(super) fn clear(self, sweep: &str) -> Result<(), Error> {
        for entry in self.path.read_dir().map_err(Error::io(&self.path))?.flatten() {
            let path = entry.path();
            if is_spent(&path, sweep) {
                fs::remove_file(&path).map_err(Error::io(&path))?;
            }
        }
        let _ = fs::remove_file(self.path.join(LOCK));
        // On Windows an open file keeps its folder from going.
        drop(self.lock);
        let _ = fs::remove_dir(&self.path);
        Ok(())
    }
}

pub(super) fn journal_in(unfinished_run: &Path) -> PathBuf {
    unfinished_run.join(JOURNAL)
}

fn is_spent(path: &Path, sweep: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.strip_prefix(STAGED).is_some_and(|number| number.parse::<usize>().is_ok())
        || name.starts_with(JOURNAL) && Header::read(path).is_ok_and(|log| log.sweep == sweep)
}
