use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use regpat_core::Template;
use regpat_io::Input;
use regpat_templates::{Reading, TemplateSet, merge_templates, update_templates};

use super::read;
use crate::error::{Error, SaveError};
use crate::files::destination::Destination;

/// A place where templates can be saved: what `regpat mine --save` does.
///
/// A file is replaced whole or not at all, and only if it is empty or regpat wrote it. The lines
/// that a person added or changed stay, and so does what another update saves in the meantime. A link is followed, and a stream is written to.
///
/// ```
/// use regpat_io::Input;
/// use regpat_jobs::{Saving, read_templates};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("known.txt");
/// Saving::to(&path, &[])?.write(regpat_templates::mine(["job 4 done", "job 5 done"]).templates())?;
/// assert_eq!(read_templates(Input::new(path))?.templates().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Saving {
    destination: Destination,
    reading: Reading,
    /// The templates that a writing may replace: those that were there at first, and its own.
    replaceable: Mutex<Vec<Template>>,
    warn: Option<fn(&Error)>,
}

impl Saving {
    /// Checks the place before `inputs` are mined, which may take long. A new file is no more
    /// open to others than they are.
    ///
    /// # Errors
    ///
    /// If saving there would fail, or would destroy anything.
    pub fn to(path: impl Into<PathBuf>, inputs: &[Input]) -> Result<Self, Error> {
        let mut first = Vec::new();
        let check = |old: Option<&Path>| {
            let text = text_of(old)?;
            first = templates_of(&text);
            update_templates(&text, &[]).map(drop).map_err(|_| FOREIGN)
        };
        let destination = Destination::new(path.into(), inputs, check)?;
        Ok(Self { destination, reading: Reading::default(), replaceable: first.into(), warn: None })
    }

    /// This saving, for templates that were mined with `reading`. The file then remembers it.
    #[must_use]
    pub fn reading(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    /// This saving, with a function for the failures that [`follow`](crate::follow()) outlives.
    #[must_use]
    pub fn warning_by(self, warn: fn(&Error)) -> Self {
        Self { warn: Some(warn), ..self }
    }

    /// Saves `templates`, in the place of those that regpat had saved there.
    ///
    /// # Errors
    ///
    /// If they cannot be written. A file is then as it was.
    pub fn write(&self, templates: &[Template]) -> Result<(), Error> {
        let mut replaceable = self.replaceable.lock().unwrap_or_else(PoisonError::into_inner);
        self.destination.write(|old| {
            if templates.iter().any(|template| template.mate().is_some()) {
                return Err(SaveError::Mates);
            }
            let text = text_of(old)?;
            let mut all = templates.to_vec();
            merge_templates(&mut all, &templates_of(&text), &replaceable);
            let set = TemplateSet::of_templates(all).with_reading(self.reading.clone());
            set.to_file(&text).map_err(|_| FOREIGN)
        })?;
        *replaceable = templates.to_vec();
        Ok(())
    }

    /// Whether it is a file, and so can be written again and again. A stream would get every copy.
    pub fn is_file(&self) -> bool {
        self.destination.is_file()
    }

    pub(crate) fn warn(&self, error: &Error) {
        self.warn.inspect(|warn| warn(error));
    }
}

const FOREIGN: SaveError = SaveError::Foreign("template file");

fn text_of(file: Option<&Path>) -> Result<Vec<u8>, SaveError> {
    file.map_or(Ok(Vec::new()), |path| read::text(Input::new(path)).map_err(|_| FOREIGN))
}

/// Those that regpat wrote. A person's stay in the file as they are.
fn templates_of(text: &[u8]) -> Vec<Template> {
    let set = TemplateSet::parse(text).unwrap_or_default();
    // A format that a person wrote or changed has lost its count.
    let is_own =
        |one: &&Template| one.is_mined || one.reads.is_some() || one.is_format() && one.count > 0;
    set.templates().iter().filter(is_own).cloned().collect()
}
