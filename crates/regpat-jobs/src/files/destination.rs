//! Writing a file without destroying anything.

mod access;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use regpat_io::Input;
use same_file::Handle;

use crate::error::{Error, SaveError};

/// The most links that are followed, as on Linux.
const MAX_LINKS: usize = 40;

/// A file that is replaced whole or not at all, or a stream that is written to.
#[derive(Debug)]
pub struct Destination {
    path: PathBuf,
    target: Target,
    /// The permissions of a new file.
    mode: u32,
}

#[derive(Debug)]
enum Target {
    /// Standard output or error, whose place in a file is shared with all else that is printed.
    Standard(Handle),
    /// A device or a pipe, or a file that a shell has opened.
    Stream,
    /// With links followed, so that a link is not replaced by a file.
    File(PathBuf),
}

impl Destination {
    /// Checks the place before `inputs` are read, which may take long. `check` is shown the file
    /// that would be replaced.
    pub fn new(
        path: PathBuf,
        inputs: &[Input],
        check: impl FnOnce(Option<&Path>) -> Result<(), SaveError>,
    ) -> Result<Self, Error> {
        match Target::of(&path, inputs).and_then(|target| check(target.old()).map(|()| target)) {
            Ok(target) => Ok(Self { path, target, mode: access::shared_by(inputs) }),
            Err(cause) => Err(Error::Save { path, cause }),
        }
    }

    /// Writes what `content` makes of the file that is replaced, which may have changed since the
    /// check. Another writer waits until this one has done.
    pub fn write(
        &self,
        content: impl FnOnce(Option<&Path>) -> Result<Vec<u8>, SaveError>,
    ) -> Result<(), Error> {
        let write = |content: Vec<u8>| match &self.target {
            Target::Standard(handle) => handle.as_file().write_all(&content),
            Target::Stream => append_to(&self.path)?.write_all(&content),
            Target::File(path) => replace(path, &content, self.mode),
        };
        let _lock = if let Target::File(path) = &self.target { lock(folder(path)) } else { None };
        let written = content(self.target.old()).and_then(|content| Ok(write(content)?));
        written.map_err(|cause| Error::Save { path: self.path.clone(), cause })
    }

    /// Whether each writing takes the place of the last.
    pub(crate) fn is_file(&self) -> bool {
        matches!(self.target, Target::File(_))
    }
}

impl Target {
    fn of(path: &Path, inputs: &[Input]) -> Result<Self, SaveError> {
        if path == Path::new("-") {
            return Err(SaveError::Dash);
        } else if path.is_dir() {
            return Err(SaveError::Folder);
        } else if path.is_file() {
            let handle = Handle::from_path(path)?;
            if inputs.iter().any(|input| input.is_same_file(&handle)) {
                return Err(SaveError::Input);
            }
            let mut standard = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
            if let Some(standard) = standard.find(|standard| *standard == handle) {
                return Ok(Self::Standard(standard));
            }
            // Replacing a file needs no right to write to it, but someone has withheld that right.
            append_to(path)?;
        }
        let is_open = ["/dev/fd", "/proc/self/fd"].iter().any(|folder| path.starts_with(folder));
        if is_open || path.exists() && !path.is_file() {
            return Ok(Self::Stream);
        } else if Input::new(path).is_named_as_archive() {
            return Err(SaveError::ArchiveName);
        }
        let path = followed(path)?;
        tempfile::tempfile_in(folder(&path))?;
        Ok(Self::File(path))
    }

    fn old(&self) -> Option<&Path> {
        if let Self::File(path) = self { path.exists().then_some(path) } else { None }
    }
}

/// The folder is locked, since the file itself is replaced. Where it cannot be, as on Windows, the
/// last writer wins.
fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

fn replace(path: &Path, text: &[u8], mode: u32) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    let mode = if old.is_some() { access::PRIVATE } else { mode };
    let mut draft =
        tempfile::Builder::new().make_in(folder(path), |at| access::create(at, mode))?;
    if let Some(old) = old {
        // Only the file itself keeps an owner that this user may not give a new one.
        if access::give_owner(draft.as_file(), &old).is_err() {
            return fs::write(path, text);
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(text)?;
    // Otherwise a crash soon after the renaming could leave an empty file.
    draft.as_file().sync_data()?;
    draft.persist(path).map(drop).map_err(|failed| failed.error)
}

fn append_to(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}

/// Where the links at `path` lead, even if nothing is there yet.
fn followed(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder(&path).join(path.read_link()?);
    }
    Err(io::Error::other("its links lead in a circle"))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
