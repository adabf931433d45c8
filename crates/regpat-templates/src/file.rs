//! The template file: one template a line, with `#` comments.
//!
//! Its header gives its format. Format 3 also has the [`notes`] that make it a baseline. Format 2 has
//! slots, and format 1 plain patterns. A file without a header has format 2 if it has a slot.

mod notes;
pub(crate) mod syntax;
pub(crate) mod update;

use std::borrow::Cow;

use regpat_core::{Outcomes, Pattern, SlotKind, Template, is_blank, lines, without_colour};

use crate::file::notes::{Caption, Note, check_of};
use crate::file::syntax::{TemplateSyntaxError, parse_line};
use crate::record::reading::Reading;
use crate::record::split::is_continued;
use crate::set::TemplateSet;
use crate::set::sample::SampleLine;

const FORMAT: u32 = 3;
/// The headers of the formats, the latest first.
const HEADERS: [&str; 3] = [
    "\
# regpat templates, format 3: one template a line. A line that starts with # is a comment.
# *{kind} or *{name:kind} is a slot, and * takes anything. \\* and \\\\ are literal, \\x23 is a # and \\x20 a space.
# Above a template, #! counts a failure that it has had and #= a state. Delete one, and it is new again.
",
    "# regpat templates, format 2: one template a line. A line that starts with # is a comment.",
    "\
# regpat templates: one pattern a line. A line that starts with # is a comment.
# * is a variable. \\* and \\\\ are literal, \\x23 is a # and \\x20 a space.
",
];

impl TemplateSet {
    /// The templates of a file of any format, with the counts and outcomes that its comments give.
    ///
    /// Blank lines, a byte order mark and CRLF are fine, and blanks at a line's end, which nobody can
    /// see, are dropped.
    ///
    /// ```
    /// let file = b"# regpat templates, format 2\njob *{number} started\n";
    /// let set = regpat_templates::TemplateSet::parse(file)?;
    /// assert_eq!(set.label(b"job 7 started"), Some(0));
    /// assert_eq!(set.label(b"job 7 was not started"), None);
    /// # Ok::<(), regpat_templates::TemplateFileError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first line that is not a template.
    pub fn parse(text: &[u8]) -> Result<Self, TemplateFileError> {
        let text = &*as_written(text);
        let format = format_of(text)?;
        let (mut templates, mut reading) = (Vec::new(), Reading::default());
        let (mut caption, mut outcomes) = (None, Outcomes::default());
        for (text, line) in lines(text).zip(1..).filter(|(text, _)| !is_blank(text)) {
            let fault = |cause| TemplateFileError { line, cause };
            match Note::parse(text, format).map_err(fault)? {
                Some(Note::Failure(wording, count)) => _ = outcomes.failures.insert(wording, count),
                Some(Note::State(wording, count)) => _ = outcomes.states.insert(wording, count),
                Some(Note::Field(name)) => reading.field = Some(name),
                Some(Note::SingleLines) => reading.single_lines = true,
                None if text.starts_with(b"#") => caption = Caption::parse(text).or(caption),
                None => {
                    let mut template = parse_template(text, format).map_err(fault)?;
                    template.outcomes = std::mem::take(&mut outcomes);
                    if let Some(caption) =
                        caption.take().filter(|caption| caption.id == template.id)
                    {
                        template.is_mined = format >= 3
                            && template.reads.is_none()
                            && !template.is_format()
                            && !caption.is_carried_over
                            && caption.check == Some(check_of(text));
                        (template.count, template.former_ids) = (caption.count, caption.former_ids);
                    }
                    templates.push(template);
                }
            }
        }
        if format == 1 {
            return Ok(Self::of_plain(templates));
        }
        // Version 0.2.0 did not join some of the records that are joined now. A file that has templates for
        // their single lines must go on being applied to single lines.
        reading.single_lines |= format == 2
            && templates
                .iter()
                .any(|template| template.count > 0 && is_continued(&SampleLine::of(template).text));
        Ok(Self::of_templates(templates).with_reading(reading))
    }
}

/// Whether `start`, the first lines of a file, has the header that regpat gives its template files.
pub fn is_template_file(start: &[u8]) -> bool {
    lines(&as_written(start)).any(|line| stated_format(line).is_some())
}

/// A line of a template file that is not a template.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct TemplateFileError {
    /// The line's number, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: TemplateSyntaxError,
}

fn parse_template(line: &[u8], format: u32) -> Result<Template, TemplateSyntaxError> {
    let line = line.trim_ascii_end();
    if format > 1 { parse_line(line) } else { Ok(Template::new(Pattern::parse(line)?, [])) }
}

/// The format of the file `text`.
fn format_of(text: &[u8]) -> Result<u32, TemplateFileError> {
    let header =
        lines(text).zip(1..).find_map(|(text, line)| Some((stated_format(text)?, text, line)));
    match header {
        Some((format @ (0 | 4..), _, line)) => {
            Err(TemplateFileError { line, cause: TemplateSyntaxError::Format(format.to_string()) })
        }
        Some((_, text, line)) if String::from_utf8_lossy(text).contains('\u{A0}') => {
            Err(TemplateFileError { line, cause: TemplateSyntaxError::NoBreakSpaces })
        }
        Some((format, ..)) => Ok(format),
        // Someone has copied templates out of a file.
        None if lines(text).any(|line| {
            parse_line(line.trim_ascii_end())
                .is_ok_and(|template| template.slots.iter().any(|slot| slot.kind != SlotKind::Any))
        }) =>
        {
            Ok(FORMAT)
        }
        None => Ok(1),
    }
}

/// The format that `line` gives, if it is the first line of a header.
fn stated_format(line: &[u8]) -> Option<u32> {
    memchr::memchr(b'#', line)?;
    if HEADERS[2].lines().next().map(str::as_bytes) == Some(line.trim_ascii()) {
        return Some(1);
    }
    let line = String::from_utf8_lossy(&without_colour(line)).to_lowercase();
    let mut words = line.split_whitespace();
    words.by_ref().take(4).eq(["#", "regpat", "templates,", "format"]).then_some(())?;
    Some(words.next()?.split(|c: char| !c.is_ascii_digit()).next()?.parse().unwrap_or(0))
}

/// `text` without a byte order mark, and without colour codes unless they may be part of plain patterns.
fn as_written(text: &[u8]) -> Cow<'_, [u8]> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    if lines(text).any(|line| stated_format(line) > Some(1)) {
        without_colour(text)
    } else {
        text.into()
    }
}
