//! The template file: one template a line, with `#` comments.
//!
//! Its header gives its format. Without one, or with the header of 0.1.0, it has format 1: plain
//! patterns.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use regpat_core::{Pattern, Template, TemplateId, is_blank, lines, without_colour};
use xxhash_rust::xxh3::xxh3_64;

use crate::set::ranked::TemplateSet;
use crate::set::syntax::{TemplateSyntaxError, parse_line, write_line};

pub(super) const HEADER: &str = "\
# regpat templates, format 2: one template a line. A line that starts with # is a comment.
# *{kind} or *{name:kind} is a slot, and * takes anything. \\* and \\\\ are literal, \\x23 is a # and \\x20 a space.
";
pub(super) const HEADER_OF_FORMAT_1: &str = "\
# regpat templates: one pattern a line. A line that starts with # is a comment.
# * is a variable. \\* and \\\\ are literal, \\x23 is a # and \\x20 a space.
";

/// Writes a template file of format 2, with each template's ids and count in a comment.
///
/// # Errors
///
/// Those of `out`.
pub fn write_templates(templates: &[Template], mut out: impl Write) -> io::Result<()> {
    out.write_all(HEADER.as_bytes())?;
    templates.iter().try_for_each(|template| write!(out, "\n{}", captioned(template)))
}

/// The patterns of a template file of any format, in order. [`TemplateSet::parse`] keeps the slots.
///
/// ```
/// let patterns = regpat_templates::parse_templates(b"# jobs\njob * started  \n\njob * failed\n")?;
/// assert_eq!(patterns, ["job * started".parse().unwrap(), "job * failed".parse().unwrap()]);
/// # Ok::<(), regpat_templates::TemplateFileError>(())
/// ```
///
/// # Errors
///
/// The first line that is not a template.
pub fn parse_templates(text: &[u8]) -> Result<Vec<Pattern>, TemplateFileError> {
    Ok(read(text)?.0.into_iter().map(|template| template.pattern).collect())
}

impl TemplateSet {
    /// The templates of a file of any format, with the counts that its comments give.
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
        let (templates, has_slots) = read(text)?;
        Ok(Self::build(templates, !has_slots))
    }
}

/// Whether `start`, the first lines of a file, has the header that regpat gives its template files.
pub fn is_template_file(start: &[u8]) -> bool {
    let is_header = |line: &[u8]| {
        format_of(line).is_some()
            || HEADER_OF_FORMAT_1.lines().next().map(str::as_bytes) == Some(line.trim_ascii())
    };
    lines(&as_written(start)).any(is_header)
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

/// The templates of a file, and whether its format has slots.
fn read(text: &[u8]) -> Result<(Vec<Template>, bool), TemplateFileError> {
    let text = &*as_written(text);
    let header = lines(text).zip(1..).find_map(|(text, line)| Some((format_of(text)?, text, line)));
    let has_slots = header.is_some();
    if let Some((format, text, line)) = header {
        if format != "2" {
            return Err(TemplateFileError { line, cause: TemplateSyntaxError::Format(format) });
        } else if String::from_utf8_lossy(text).contains('\u{A0}') {
            return Err(TemplateFileError { line, cause: TemplateSyntaxError::NoBreakSpaces });
        }
    }
    let (mut templates, mut caption) = (Vec::new(), None);
    for (text, line) in lines(text).zip(1..).filter(|(text, _)| !is_blank(text)) {
        if text.starts_with(b"#") {
            caption = Caption::parse(text).or(caption);
            continue;
        }
        let mut template =
            parse_template(text, has_slots).map_err(|cause| TemplateFileError { line, cause })?;
        if let Some(caption) = caption.take().filter(|caption| caption.id == template.id) {
            (template.count, template.former_ids) = (caption.count, caption.former_ids);
        }
        templates.push(template);
    }
    Ok((templates, has_slots))
}

pub(super) fn parse_template(
    line: &[u8],
    has_slots: bool,
) -> Result<Template, TemplateSyntaxError> {
    let line = line.trim_ascii_end();
    if has_slots { parse_line(line) } else { Ok(Template::new(Pattern::parse(line)?, [])) }
}

/// The format that `line` gives, if it is the first line of a header that gives one.
pub(super) fn format_of(line: &[u8]) -> Option<String> {
    memchr::memchr(b'#', line)?;
    let line = String::from_utf8_lossy(&without_colour(line)).to_lowercase();
    let mut words = line.split_whitespace();
    words.by_ref().take(4).eq(["#", "regpat", "templates,", "format"]).then_some(())?;
    Some(words.next()?.chars().take_while(char::is_ascii_digit).collect())
}

/// `text` without a byte order mark, and without colour codes unless they may be part of plain patterns.
pub(super) fn as_written(text: &[u8]) -> Cow<'_, [u8]> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    if lines(text).any(|line| format_of(line).is_some()) {
        without_colour(text)
    } else {
        text.into()
    }
}

/// A template's two lines in a file.
pub(super) fn captioned(template: &Template) -> String {
    let line = write_line(template);
    let (check, former_ids) = (Some(check_of(line.as_bytes())), template.former_ids.clone());
    format!("{}\n{line}\n", Caption { id: template.id, count: template.count, former_ids, check })
}

/// Four digits that tell whether a person changed `line`. The id does not, as it leaves the slots out.
pub(super) fn check_of(line: &[u8]) -> u16 {
    xxh3_64(line.trim_ascii_end()) as u16
}

/// The comment that regpat writes above a template: `# 0a1b2c3d4e5f: 12 lines, was 5f4e3d2c1b0a (9c41)`.
pub(super) struct Caption {
    pub(super) id: TemplateId,
    count: u64,
    former_ids: Vec<TemplateId>,
    /// Format 1 has none.
    pub(super) check: Option<u16>,
}

impl Caption {
    /// The caption that `line` is, or starts with.
    pub(super) fn parse(line: &[u8]) -> Option<Self> {
        let line = line.strip_prefix(b"# ")?.utf8_chunks().next()?.valid();
        let (id, rest) = line.split_once(": ")?;
        let mut words = rest.split([' ', ',']).filter(|word| !word.is_empty()).peekable();
        let (id, count) = (id.parse().ok()?, words.next()?.parse().ok()?);
        words.next();
        let mut former_ids = Vec::new();
        if words.next_if_eq(&"was").is_some() {
            while let Some(id) = words.peek().and_then(|word| word.parse().ok()) {
                former_ids.push(id);
                words.next();
            }
        }
        let check = words.find_map(|word| {
            u16::from_str_radix(word.strip_prefix('(')?.strip_suffix(')')?, 16).ok()
        });
        Some(Self { id, count, former_ids, check })
    }
}

impl fmt::Display for Caption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "# {}: {} {}",
            self.id,
            self.count,
            if self.count == 1 { "line" } else { "lines" }
        )?;
        if !self.former_ids.is_empty() {
            f.write_str(", was")?;
            self.former_ids.iter().try_for_each(|id| write!(f, " {id}"))?;
        }
        self.check.map_or(Ok(()), |check| write!(f, " ({check:04x})"))
    }
}
