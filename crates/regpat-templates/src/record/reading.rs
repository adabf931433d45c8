//! What of a log is mined and labelled.

use std::borrow::Cow;

use regpat_core::{NonExhaustive, is_blank};

use crate::lex::fields::field;
use crate::record::entry::Entry;
use crate::record::split::{entries, whole_entries};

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
    /// Read only this field of JSON or key=value lines. Dots go into objects. A record that lacks
    /// it is read whole.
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

    /// The text of `record` that a template covers. None if it is blank.
    ///
    /// It is the first line as a terminal would show it. Of a stack trace it also has, after an LF
    /// each, the first and the last line that name an exception.
    #[inline]
    pub fn text<'t>(&self, record: &Entry<'t>) -> Option<Cow<'t, [u8]>> {
        let text = self.field_text(record).map_or_else(|| record.covered.clone(), Cow::Owned);
        (!is_blank(&text)).then_some(text)
    }

    /// This reading, with the settings of `other` in the place of those that it leaves at their defaults.
    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        let field = self.field.clone().or_else(|| other.field.clone());
        Self { field, single_lines: self.single_lines || other.single_lines, ..Self::default() }
    }

    /// Whether a record may have several lines.
    pub fn joins_lines(&self) -> bool {
        !self.single_lines
    }

    /// The text of the field, if one is asked for and `record` has it filled.
    #[inline]
    pub(crate) fn field_text(&self, record: &Entry) -> Option<Vec<u8>> {
        self.text_under(self.field.as_ref()?, record)
    }

    /// It stands apart so that only the test for a field is inlined into the reading of each record.
    fn text_under(&self, name: &str, record: &Entry) -> Option<Vec<u8>> {
        // The field may be Docker's own.
        let value = field(&record.covered, name).or_else(|| field(record.first_line(), name))?;
        let inner = self.entries(&value).find(|inner| !is_blank(&inner.covered))?;
        Some(inner.covered.into_owned())
    }
}
