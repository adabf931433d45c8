//! The logs that a name stands for: one file, or those of a folder or a zip archive.

use regpat_io::{Cause, Input};

use super::records::first_block;
use crate::error::Error;

/// The files to read, once folders and zip archives are opened.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// std::fs::write(folder.path().join("build.log"), "compiling\n")?;
/// std::fs::write(folder.path().join("core"), b"\x7fELF\x02\x01\x01\0\0\0\x03\0\x04")?;
/// let logs = regpat_jobs::Logs::of([regpat_io::Input::new(folder.path())])?;
/// assert_eq!((logs.inputs.len(), logs.skipped.len()), (1, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Logs {
    /// The files, in [order](Input::parts).
    pub inputs: Vec<Input>,
    /// The names of those in a folder or an archive that are not text.
    pub skipped: Vec<String>,
}

impl Logs {
    /// `inputs`, with the files of each folder and zip archive in its place.
    ///
    /// # Errors
    ///
    /// If one of those cannot be read, or has no text in it.
    pub fn of(inputs: impl IntoIterator<Item = Input>) -> Result<Self, Error> {
        let mut logs = Self::default();
        for input in inputs {
            let Some(parts) = input.parts()? else {
                logs.inputs.push(input);
                continue;
            };
            let before = logs.inputs.len();
            for part in parts {
                match first_block(&part) {
                    Ok(_) => logs.inputs.push(part),
                    Err(Error::NothingToCompare(_)) => {}
                    Err(
                        Error::Binary(_)
                        | Error::Input(regpat_io::Error { cause: Cause::Foreign { .. }, .. }),
                    ) => logs.skipped.push(part.to_string()),
                    Err(error) => return Err(error),
                }
            }
            if logs.inputs.len() == before {
                return Err(Error::NoLogs(input.to_string()));
            }
        }
        Ok(logs)
    }
}
