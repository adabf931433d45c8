//! Gives records their templates and values.

use std::borrow::Cow;
use std::ops::Range;

use regpat_core::{is_blank, without_colour};

use crate::record::reading::Reading;
use crate::record::split::Entry;
use crate::set::ranked::TemplateSet;
use crate::set::recall::Recall;

impl TemplateSet {
    /// The place in [`templates`](Self::templates) of the template for `line`; None if the line is new.
    ///
    /// For many lines, a [`labeler`](Self::labeler) is several times as fast.
    pub fn label(&self, line: &[u8]) -> Option<usize> {
        let line = if self.is_plain() { Cow::Borrowed(line) } else { without_colour(line) };
        Recall::default().label(self, &line).0.map(|fit| self.place(fit))
    }

    /// Prepares to label many records, which are read in this way. Each thread takes its own labeler.
    pub fn labeler(&self, reading: &Reading) -> Labeler<'_> {
        let single_lines = reading.single_lines || self.is_plain();
        Labeler {
            set: self,
            reading: Reading { single_lines, ..reading.clone() },
            recall: Recall::default(),
        }
    }
}

/// Gives records their templates and values. It remembers recent lines, in bounded memory.
///
/// ```
/// let mined = regpat_templates::mine(["07:00:01 port=80 opened", "07:00:09 port=443 opened"]);
/// let mut labeler = mined.labeler();
/// assert_eq!(labeler.label(b"08:15:00 port=22 closed"), None);
///
/// let record = regpat_templates::Entry::of_line(b"08:15:00 port=22 opened");
/// let label = labeler.read(&record).unwrap();
/// assert_eq!(label.template, Some(0));
/// assert!(label.values().eq([&b"08:15:00"[..], b"22"]));
/// ```
#[derive(Clone, Debug)]
pub struct Labeler<'s> {
    set: &'s TemplateSet,
    reading: Reading,
    recall: Recall,
}

/// What a [`Labeler`] found in a record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labelled<'a> {
    /// The place of its template in the set; None if the record is new.
    pub template: Option<usize>,
    /// [The text](Reading::text) that the template covers.
    pub text: Cow<'a, [u8]>,
    /// Where `text` has the value of each slot.
    pub spans: &'a [Range<usize>],
}

impl Labelled<'_> {
    /// The value of each slot.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.spans.iter().map(|place| &self.text[place.clone()])
    }
}

impl Labeler<'_> {
    /// The place in the set of the template for `line`; None if it is blank or new.
    pub fn label(&mut self, line: &[u8]) -> Option<usize> {
        self.read(&Entry::of_line(line))?.template
    }

    /// The template and the values of `record`. None if it is blank, or lacks the field.
    #[inline]
    pub fn read<'a>(&'a mut self, record: &Entry<'a>) -> Option<Labelled<'a>> {
        let text = match self.set.is_plain() && self.reading.field.is_none() {
            true => Cow::Borrowed(Some(record.first_line()).filter(|line| !is_blank(line))?),
            false => self.reading.text(record)?,
        };
        let (fit, spans) = self.recall.label(self.set, &text);
        Some(Labelled { template: fit.map(|fit| self.set.place(fit)), text, spans })
    }

    /// How it reads text. Its [`entries`](Reading::entries) are the ones to label.
    pub fn reading(&self) -> &Reading {
        &self.reading
    }
}
