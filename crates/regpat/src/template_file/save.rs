use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use regpat_core::Template;
use regpat_io::Input;
use regpat_templates::{update_templates, write_templates};
use same_file::Handle;

use super::read;
use crate::error::{Error, SaveError};

/// The most links that are followed, as on Linux.
const MAX_LINKS: usize = 40;

/// A place where templates can be saved: what `regpat mine --save` does.
///
/// A file is replaced whole or not at all, and only if it is empty or regpat wrote it. The lines
/// that a person added or changed stay. A link is followed, and a stream is written to.
///
/// ```
/// use regpat::{Input, Saving, read_templates};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("known.txt");
/// Saving::to(&path, &[])?.write(regpat::mine(["job 4 done", "job 5 done"]).templates())?;
/// assert_eq!(read_templates(Input::new(path))?.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Saving {
    path: PathBuf,
    target: Target,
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

impl Saving {
    /// Checks the place before `inputs` are mined, which may take long.
    ///
    /// # Errors
    ///
    /// If saving there would fail, or would destroy anything.
    pub fn to(path: impl Into<PathBuf>, inputs: &[Input]) -> Result<Self, Error> {
        let path = path.into();
        match Target::checked(&path, inputs) {
            Ok(target) => Ok(Self { path, target }),
            Err(cause) => Err(Error::Save { path, cause }),
        }
    }

    /// Saves `templates`, in the place of those that regpat saved there before.
    ///
    /// # Errors
    ///
    /// If they cannot be written. A file is then as it was.
    pub fn write(&self, templates: &[Template]) -> Result<(), Error> {
        let stream = |file: &File| {
            let mut out = io::BufWriter::new(file);
            Ok(write_templates(templates, &mut out).and_then(|()| out.flush())?)
        };
        let written = match &self.target {
            Target::Standard(handle) => stream(handle.as_file()),
            Target::Stream => append_to(&self.path).and_then(|file| stream(&file)),
            Target::File(path) => {
                updated(path, templates).and_then(|text| Ok(replace(path, &text)?))
            }
        };
        written.map_err(|cause| Error::Save { path: self.path.clone(), cause })
    }
}

impl Target {
    fn checked(path: &Path, inputs: &[Input]) -> Result<Self, SaveError> {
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
        updated(&path, &[])?;
        tempfile::tempfile_in(folder(&path))?;
        Ok(Self::File(path))
    }
}

/// The text that the file at `path` should get. It is read now, as a person may have edited it
/// during the mining.
fn updated(path: &Path, templates: &[Template]) -> Result<Vec<u8>, SaveError> {
    let old = if path.try_exists()? { read::text(Input::new(path)) } else { Ok(Vec::new()) };
    old.ok().and_then(|old| update_templates(&old, templates).ok()).ok_or(SaveError::Foreign)
}

fn replace(path: &Path, text: &[u8]) -> io::Result<()> {
    let mut draft = tempfile::Builder::new().make_in(folder(path), |at| File::create_new(at))?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(text)?;
    // Otherwise a crash soon after the renaming could leave an empty file.
    draft.as_file().sync_data()?;
    draft.persist(path).map(drop).map_err(|failed| failed.error)
}

fn append_to(path: &Path) -> Result<File, SaveError> {
    Ok(File::options().append(true).open(path)?)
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
