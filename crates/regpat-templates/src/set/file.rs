//! The template file: one pattern a line, with `#` comments.

use std::io::{self, Write};

use regpat_core::{ParseError, Pattern};

use crate::Template;
use regpat_core::{is_blank, lines};

pub(crate) const HEADER: &str = "\
# regpat templates: one pattern a line. A line that starts with # is a comment.
# * is a variable. \\* and \\\\ are literal, \\x23 is a # and \\x20 a space.
";

/// Writes a template file, with each template's id and count in a comment.
///
/// A `#` at a pattern's start and a space at either end are escaped, so that editors leave them be.
///
/// # Errors
///
/// Those of `out`.
pub fn write_templates(templates: &[Template], mut out: impl Write) -> io::Result<()> {
    out.write_all(HEADER.as_bytes())?;
    templates.iter().try_for_each(|template| write!(out, "\n{}", entry(template)))
}

/// A template's two lines in a file.
pub(crate) fn entry(Template { id, pattern, count, .. }: &Template) -> String {
    let mut text = pattern.to_string();
    if text.ends_with(' ') {
        text.replace_range(text.len() - 1.., r"\x20");
    }
    if let Some(first @ (b'#' | b' ')) = text.bytes().next() {
        text.replace_range(..1, &format!(r"\x{first:02X}"));
    }
    let lines = if *count == 1 { "line" } else { "lines" };
    format!("# {id}: {count} {lines}\n{text}\n")
}

/// The patterns of a template file, in order. Blank lines, a byte order mark and CRLF are fine,
/// and blanks at a line's end, which nobody can see, are dropped.
///
/// ```
/// let patterns = regpat_templates::parse_templates(b"# jobs\njob * started  \n\njob * failed\n")?;
/// assert_eq!(patterns, ["job * started".parse().unwrap(), "job * failed".parse().unwrap()]);
/// # Ok::<(), regpat_templates::TemplateFileError>(())
/// ```
///
/// # Errors
///
/// The first line that is not a pattern.
pub fn parse_templates(text: &[u8]) -> Result<Vec<Pattern>, TemplateFileError> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    lines(text)
        .zip(1..)
        .filter(|(text, _)| !is_blank(text) && !text.starts_with(b"#"))
        .map(|(text, line)| {
            Pattern::parse(text.trim_ascii_end()).map_err(|cause| TemplateFileError { line, cause })
        })
        .collect()
}

/// A line of a template file that is not a pattern.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct TemplateFileError {
    /// The line's number, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: ParseError,
}
