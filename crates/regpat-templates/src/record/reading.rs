//! What of a log is mined and labelled.

use std::borrow::Cow;

use regpat_core::{NonExhaustive, is_blank, without_colour, without_line_end};

use crate::lex::field::field;
use crate::record::split::{Entry, entries, whole_entries};

/// How text is read, for mining and for labelling alike. The default suits any log.
///
/// ```
/// use regpat_templates::Reading;
///
/// let log = b"job failed\njava.io.IOException: full\n\tat a.Sink.put(Sink.java:9)\njob done\n";
/// let lines: Vec<_> = Reading::default().entries(log).map(|record| record.line_count()).collect();
/// assert_eq!(lines, [3, 1]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// Read only this field of JSON or key=value lines. Dots go into objects.
    pub field: Option<String>,
    /// Take each line for a record, also the lines of a stack trace.
    pub single_lines: bool,
    /// Leave this to `..Default::default()`.
    pub _non_exhaustive: NonExhaustive,
}

impl Reading {
    /// The records of `block`, which is whole lines. Together they hold each line once, blank or not.
    #[inline]
    pub fn entries<'t>(&self, block: &'t [u8]) -> impl Iterator<Item = Entry<'t>> + use<'t> {
        entries(block, self.joins_lines())
    }

    /// The length of the start of `block` whose records no later line can continue.
    ///
    /// `block` is whole lines, and starts a record. Cut there, a text gives the same records in
    /// blocks as in one piece.
    pub fn whole_entries(&self, block: &[u8]) -> usize {
        if self.joins_lines() { whole_entries(block) } else { block.len() }
    }

    /// The text of `record` that a template covers. None if it is blank, or lacks the field.
    ///
    /// It has no colour codes. Of a stack trace it has the first line and, after an LF each, the first
    /// and the last line that name an exception.
    #[inline]
    pub fn text<'t>(&self, record: &Entry<'t>) -> Option<Cow<'t, [u8]>> {
        let text = match &self.field {
            None => digest(record),
            Some(name) => {
                let line = without_colour(record.first_line());
                let value = field(&line, name)?;
                let record =
                    entries(&value, !self.single_lines).find(|record| !is_blank(record.text()))?;
                Cow::Owned(digest(&record).into_owned())
            }
        };
        (!is_blank(&text)).then_some(text)
    }

    /// Whether a record may have several lines.
    pub fn joins_lines(&self) -> bool {
        !self.single_lines && self.field.is_none()
    }
}

#[inline(always)]
fn digest<'t>(record: &Entry<'t>) -> Cow<'t, [u8]> {
    let line = record.first_line();
    let mut text = if record.may_have_colour { without_colour(line) } else { line.into() };
    if let Cow::Owned(plain) = &mut text {
        // A code may have stood between a CR and the line's end.
        plain.truncate(without_line_end(plain).len());
    }
    let [first, last] = record.causes();
    if !first.is_empty() {
        for cause in
            [first, last].into_iter().take(if last.is_empty() || last == first { 1 } else { 2 })
        {
            text.to_mut().extend([b"\n", without_colour(cause).trim_ascii()].concat());
        }
    }
    text
}
