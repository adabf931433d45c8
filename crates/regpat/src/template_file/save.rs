use std::path::{Path, PathBuf};

use regpat_core::Template;
use regpat_io::Input;
use regpat_templates::update_templates;

use super::read;
use crate::destination::Destination;
use crate::error::{Error, SaveError};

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
/// assert_eq!(read_templates(Input::new(path))?.templates().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Saving(Destination);

impl Saving {
    /// Checks the place before `inputs` are mined, which may take long.
    ///
    /// # Errors
    ///
    /// If saving there would fail, or would destroy anything.
    pub fn to(path: impl Into<PathBuf>, inputs: &[Input]) -> Result<Self, Error> {
        Destination::new(path.into(), inputs, |old| updated(old, &[]).map(drop)).map(Self)
    }

    /// Saves `templates`, in the place of those that regpat saved there before.
    ///
    /// # Errors
    ///
    /// If they cannot be written. A file is then as it was.
    pub fn write(&self, templates: &[Template]) -> Result<(), Error> {
        self.0.write(|old| updated(old, templates))
    }

    /// Whether it is a file, and so can be written again and again. A stream would get every copy.
    pub fn is_file(&self) -> bool {
        self.0.is_file()
    }
}

fn updated(old: Option<&Path>, templates: &[Template]) -> Result<Vec<u8>, SaveError> {
    if templates.iter().any(|template| crate::recipe::mate(template).is_some()) {
        return Err(SaveError::Mates);
    }
    let old = old.map_or(Ok(Vec::new()), |path| read::text(Input::new(path)));
    let new = old.ok().and_then(|old| update_templates(&old, templates).ok());
    new.ok_or(SaveError::Foreign("template file"))
}
