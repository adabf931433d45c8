//! Gives records their templates and values.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use regpat_core::{is_blank, without_colour};

use crate::lex::value::Value;
use crate::record::reading::Reading;
use crate::record::split::Entry;
use crate::set::ranked::{Fit, Search, TemplateSet};
use crate::shape::masked::Shape;
use crate::shape::memo::Memo;
use crate::shape::seen::weight;
use crate::tuning::SHAPE_BUDGET;

impl TemplateSet {
    /// The place in [`templates`](Self::templates) of the template for `line`; None if the line is new.
    ///
    /// For many lines, a [`labeler`](Self::labeler) is several times as fast.
    pub fn label(&self, line: &[u8]) -> Option<usize> {
        let line = if self.is_plain() { Cow::Borrowed(line) } else { without_colour(line) };
        Recall::default().label(self, &line).0.map(|fit| fit.template)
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
        Some(Labelled { template: fit.map(|fit| fit.template), text, spans })
    }

    /// How it reads text. Its [`entries`](Reading::entries) are the ones to label.
    pub fn reading(&self) -> &Reading {
        &self.reading
    }
}

/// What was found for recent lines and shapes, with one set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recall {
    lines: Memo<Found>,
    shapes: HashMap<Shape, Found>,
    weight: usize,
    search: Search,
}

#[derive(Clone, Debug, Default)]
struct Found {
    fit: Option<Fit>,
    spans: Vec<Range<usize>>,
}

impl Recall {
    /// How `text` fits the set, and where it has its values.
    #[inline]
    pub(crate) fn label(
        &mut self,
        set: &TemplateSet,
        text: &[u8],
    ) -> (Option<Fit>, &[Range<usize>]) {
        let Self { lines, shapes, weight: total, search } = self;
        let by_shape = set.reads_shapes().then(|| {
            lines.get(text, |shape, values, found| {
                if let Some(known) = shapes.get(shape) {
                    return found.spell(known, shape, values);
                }
                *total += weight(shape, b"") + size_of::<Range<usize>>() * values.len();
                if *total > SHAPE_BUDGET / 4 {
                    (*shapes, *total) = Default::default();
                }
                let fit = set.fit_shape(shape, search);
                let known =
                    Found { fit, spans: fit.map(|_| search.spans.clone()).unwrap_or_default() };
                found.spell(&known, shape, values);
                shapes.insert(shape.clone(), known);
            })
        });
        let (fit, spans) = by_shape.map_or((None, &[][..]), |found| (found.fit, &found.spans));
        match set.reads_lines().then(|| set.fit_line(text, fit, search)).flatten() {
            Some(better) => (Some(better), &search.spans),
            None => (fit, spans),
        }
    }
}

impl Found {
    /// Becomes what was found for `shape`, with the spans that its line has, given that line's values.
    fn spell(&mut self, known: &Self, shape: &Shape, values: &[Value]) {
        let mut passed = 0;
        let mut in_line = |at: usize| {
            passed +=
                shape.values()[passed..].iter().take_while(|value| value.start() < at).count();
            passed
                .checked_sub(1)
                .map_or(at, |last| values[last].end() + at - shape.values()[last].end())
        };
        self.fit = known.fit;
        self.spans.clear();
        self.spans.extend(known.spans.iter().map(|place| in_line(place.start)..in_line(place.end)));
    }
}
