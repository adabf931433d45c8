use regpat_io::{Input, Kind};
use regpat_templates::{Reading, TemplateSet};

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

/// The reading that was `asked` for, with that of the templates that were `saved` in the file `name`.
///
/// # Errors
///
/// If the two name different fields.
pub fn reading_with(asked: &Reading, saved: &TemplateSet, name: &str) -> Result<Reading, Error> {
    match (&asked.field, &saved.reading().field) {
        (Some(asked), Some(saved)) if asked != saved => Err(Error::OtherField {
            input: name.into(),
            saved: saved.clone(),
            asked: asked.clone(),
        }),
        // Plain patterns see each line alone, and the templates that are added to them need not.
        _ if saved.is_plain() => Ok(asked.clone()),
        _ => Ok(asked.or(saved.reading())),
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
