use regpat_io::{Input, Kind};
use regpat_templates::TemplateSet;

use crate::error::Error;

/// Hundreds of thousands of templates fit, but not a large log that is named by mistake.
const MAX_SIZE: usize = 64 << 20;

/// The templates of a file that [`Saving`](crate::Saving) or a person wrote.
///
/// # Errors
///
/// If it cannot be read, has more than 64 MiB, or has no templates or a malformed one.
pub fn read_templates(file: Input) -> Result<TemplateSet, Error> {
    let input = file.to_string();
    match TemplateSet::parse(&text(file)?) {
        Ok(templates) if templates.templates().is_empty() => Err(Error::NoTemplates(input)),
        Ok(templates) => Ok(templates),
        Err(cause) => Err(Error::TemplateFile { input, cause }),
    }
}

pub(super) fn text(file: Input) -> Result<Vec<u8>, Error> {
    let (file, mut text) = (file.with_kind(Kind::Lines), Vec::new());
    for block in file.open()? {
        text.extend(block?.text());
        if text.len() > MAX_SIZE {
            return Err(Error::TemplateFileTooLarge { input: file.to_string(), limit: MAX_SIZE });
        }
    }
    Ok(text)
}
