//! Gives records their templates and values, and says which are new.

use std::borrow::Cow;
use std::ops::Range;

use regpat_core::{is_blank, lines};

use crate::level::Level;
use crate::lex::token::Token;
use crate::lex::tokenize::{Tokens, tokenize};
use crate::mine::list::is_value;
use crate::outcome::{PLAIN, RecordOutcome};
use crate::record::entry::Entry;
use crate::record::reader::{ShapeReader, Shaped};
use crate::record::reading::Reading;
use crate::set::known::{ignores, knows, takes_values};
use crate::set::trie::Scratch;
use crate::set::{Search, TemplateSet};
use crate::shape::Anchor;
use crate::tuning::CACHE_BUDGET;

impl TemplateSet {
    /// The place in [`templates`](Self::templates) of the template for `line`; None if the line is new.
    ///
    /// For many lines, a [`labeler`](Self::labeler) is several times as fast.
    pub fn label(&self, line: &[u8]) -> Option<usize> {
        if !is_blank(line) {
            return self.labeler(&Reading::default()).label(line);
        }
        // A blank line is no record, but a plain pattern may match it.
        let Search { places, bytewise, .. } = self.search();
        let template = |rank: usize| &self.templates[places[rank]];
        Some(places[bytewise.best(line, usize::MAX, template, &mut Vec::new())?])
    }

    /// Prepares to label many records. They are read in this way, or where it says nothing, in the
    /// set's [own](Self::reading). Each thread takes its own labeler.
    pub fn labeler(&self, reading: &Reading) -> Labeler<'_> {
        Labeler { set: self, cache: Cache::new(self, reading) }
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
    cache: Cache,
}

/// What a [`Labeler`] found in a record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labelled<'a> {
    /// The place of its template in the set. A record that is new has none. The exceptions are a
    /// list's format, and a template that was not mined and has no word of failure in a slot for words.
    pub template: Option<usize>,
    /// The place of the template that it fits, even if its outcome is new.
    pub fits: Option<usize>,
    /// Whether it fits no template, or has an outcome that the template has not had.
    pub is_new: bool,
    /// What it says of how things went.
    pub outcome: &'a RecordOutcome,
    /// Its level, if it gives one.
    pub level: Option<Level>,
    /// [The text](Reading::text) that the template covers.
    pub text: Cow<'a, [u8]>,
    /// Where `text` has the value of each slot.
    pub spans: &'a [Range<usize>],
    /// Whether it was read whole, since it lacks the [field](Reading::field).
    pub lacks_field: bool,
}

impl Labelled<'_> {
    /// Whether its outcome is a failure, or it has a new 5xx where its template has had statuses.
    #[inline]
    pub fn has_failed(&self) -> bool {
        self.outcome.failure().is_some()
            || self.is_new && self.fits.is_some() && self.outcome.may_be_server_error()
    }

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

    /// The template, the values and the outcome of `record`. None if it is blank.
    #[inline]
    pub fn read<'a>(&'a mut self, record: &Entry<'a>) -> Option<Labelled<'a>> {
        self.cache.label(self.set, record)
    }

    /// How it reads text. Its [`entries`](Reading::entries) are the ones to label.
    pub fn reading(&self) -> &Reading {
        &self.cache.reader.reading
    }
}

/// What was found for recent shapes, with one set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cache {
    reader: ShapeReader<ShapeFit>,
    /// Whether a record that fits a format is a cell, and needs no shape.
    is_list: bool,
    scratch: Scratch,
    spans: Vec<Range<usize>>,
    bytewise_spans: Vec<Range<usize>>,
}

/// The rank of the template that a shape fits, and where it has the values.
#[derive(Clone, Debug, Default)]
struct ShapeFit {
    rank: Option<usize>,
    level: Option<Level>,
    anchors: Box<[Range<Anchor>]>,
}

impl Cache {
    pub(crate) fn new(set: &TemplateSet, reading: &Reading) -> Self {
        let reader = ShapeReader::<ShapeFit>::new(reading.or(&set.reading));
        let is_list = set.is_list() && reader.reading.field.is_none();
        Self { reader, is_list, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn label<'a>(
        &'a mut self,
        set: &TemplateSet,
        record: &Entry<'a>,
    ) -> Option<Labelled<'a>> {
        let (Self { reader, is_list, scratch, spans, bytewise_spans }, search) =
            (self, set.search());
        if reader.shapes.weight > CACHE_BUDGET {
            reader.shapes.drain();
        }
        let find_fit = |shape: &[u8], tokens: &Tokens, fit: &mut ShapeFit| {
            fit.level = tokens.level;
            if let Some((rank, slots)) = search.trie.best(&tokens.all, scratch) {
                (fit.rank, fit.anchors) = (Some(rank), anchors(shape, &tokens.all, &slots));
            }
        };
        let mut formats = search.places.iter().copied().take_while(|_| *is_list);
        if let fits @ Some(at) = formats.find(|&at| set.templates[at].fits(&record.covered, spans))
        {
            let text = Some(record.covered.clone()).filter(|text| !is_blank(text))?;
            let is_plain = !spans.is_empty() && is_value(record);
            let outcome = if is_plain { &PLAIN } else { reader.read(record, find_fit)?.outcome };
            let is_new = !outcome.is_plain() && !knows(&set.templates[at], outcome);
            let (template, level, lacks_field) = (fits, None, false);
            return Some(Labelled {
                template,
                fits,
                is_new,
                outcome,
                level,
                text,
                spans,
                lacks_field,
            });
        }
        let Shaped { mut text, row, values, outcome, lacks_field } =
            reader.read(record, find_fit)?;
        let ShapeFit { mut rank, level, ref anchors } = row.item;
        let template = |rank: usize| &set.templates[search.places[rank]];
        spans.clear();
        spans.extend(anchors.iter().map(|at| at.start.in_line(values)..at.end.in_line(values)));
        if !search.bytewise.is_empty() && (rank.is_none() || search.bytewise.may_be_better) {
            for form in forms(text.clone(), record) {
                let limit = rank.unwrap_or(usize::MAX);
                if let Some(better) = search.bytewise.best(&form, limit, template, bytewise_spans) {
                    (rank, text) = (Some(better), form);
                    std::mem::swap(spans, bytewise_spans);
                }
            }
        }
        // A narrower template must not make a record new that a wider one knows.
        let mut other_fits = || search.trie.all(&tokenize(&row.shape).all, scratch).into_iter();
        let is_new = !rank.map(template).is_some_and(|best| {
            outcome.is_plain()
                || knows(best, outcome)
                || ignores(best, outcome, &text, spans)
                || other_fits().any(|rank| knows(template(rank), outcome))
        });
        let keeps_label = |&rank: &usize| {
            !is_new || !template(rank).is_mined && takes_values(template(rank), &text, spans)
        };
        let place = |rank| search.places[rank];
        let (template, fits) = (rank.filter(keeps_label).map(place), rank.map(place));
        Some(Labelled { template, fits, is_new, outcome, level, text, spans, lacks_field })
    }
}

/// The texts that a person may have written a template for: the `text` that templates cover, its first
/// line alone, and that line as it stands in the file.
fn forms<'a>(text: Cow<'a, [u8]>, record: &Entry<'a>) -> impl Iterator<Item = Cow<'a, [u8]>> {
    let (first, written) = (lines(&text).next().unwrap_or_default(), record.first_line());
    let written = (written != first).then_some(written.into());
    let first = (first.len() < text.len()).then(|| first.to_vec().into());
    [Some(text), first, written].into_iter().flatten()
}

/// Where `shape` has the values of slots that took these of its tokens.
fn anchors(shape: &[u8], tokens: &[Token], slots: &[Range<usize>]) -> Box<[Range<Anchor>]> {
    let mut anchor = Anchor::finder(shape);
    let place = |slot: &Range<usize>| {
        let inside = match &tokens[slot.clone()] {
            [open, value, close] if open.is_mark(b"\"") && close.is_mark(b"\"") => {
                std::slice::from_ref(value)
            }
            all => all,
        };
        let start = inside.first().unwrap_or(&tokens[slot.start]).text().as_ptr();
        anchor(start)..anchor(inside.last().map_or(start, |last| last.text().as_ptr_range().end))
    };
    slots.iter().map(place).collect()
}
