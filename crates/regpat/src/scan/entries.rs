//! Labels the records of a block with templates of text. A stack trace is one record, in many rows.

use std::borrow::Cow;
use std::ops::Range;

use regpat_core::{Template, is_blank, without_colour};
use regpat_io::{Block, Input};
use regpat_templates::{Entry, Labeler, Reading, TemplateSet};

use super::case::Case;
use super::row::{Label, Row, Spans};

/// What a set of templates needs beside itself: the same set in upper case, if case is ignored.
#[derive(Debug, Default)]
pub(super) struct Sets {
    /// That set, and whether a text must be folded for it.
    folded: Option<(TemplateSet, Case)>,
}

/// One thread's labelers, and what the rows of its last block borrow.
pub(super) struct Entries<'s> {
    reading: Reading,
    /// Values are known by their case too, so a text is first tried as it is, if there are slots.
    as_is: Option<Labeler<'s>>,
    folded: Option<(Labeler<'s>, Case)>,
    found: Vec<Found>,
    texts: Vec<u8>,
    spans: Vec<Range<usize>>,
}

/// What was found for one record.
struct Found {
    line_count: usize,
    template: Option<usize>,
    /// False if it is blank, or lacks the field.
    has_text: bool,
    is_blank: bool,
    /// The place in `texts` of what the template covers, unless that is the first line as it stands.
    text: Option<Range<usize>>,
    /// The place of its values' places in `spans`.
    spans: Range<usize>,
}

impl Sets {
    pub(super) fn new(set: &TemplateSet, of_templates: Case, of_text: Case) -> Self {
        let fold = |template: &Template| {
            let mut folded = template.clone();
            folded.pattern = of_templates.of_pattern(&template.pattern);
            folded
        };
        let templates = set.templates().iter().map(fold);
        let folded = (of_templates == Case::Folded).then(|| match set.is_plain() {
            true => TemplateSet::new(templates.map(|template| template.pattern).collect()),
            false => TemplateSet::of_templates(templates.collect()),
        });
        Self { folded: folded.map(|set| (set, of_text)) }
    }
}

impl<'s> Entries<'s> {
    pub(super) fn new(set: &'s TemplateSet, sets: &'s Sets, reading: &Reading) -> Self {
        let as_is = set.labeler(reading);
        let folded =
            sets.folded.as_ref().map(|(set, case)| (set.labeler(&Reading::default()), *case));
        let (found, texts, spans) = Default::default();
        let reading = as_is.reading().clone();
        let as_is = Some(as_is).filter(|_| folded.is_none() || !set.is_plain());
        Self { reading, as_is, folded, found, texts, spans }
    }

    /// The number of records that have a template, or with `invert` that are new.
    pub(super) fn count(&mut self, block: &Block, invert: bool) -> u64 {
        self.label(block);
        self.found.iter().filter(|found| found.counts(invert)).count() as u64
    }

    /// A row for each line, or with `invert` for each line of a new record, and the count.
    pub(super) fn rows<'a>(
        &'a mut self,
        input: &'a Input,
        block: &'a Block,
        labels: &'a [Label],
        invert: bool,
    ) -> (Vec<Row<'a>>, u64) {
        let count = self.count(block, invert);
        let mut rows = Vec::with_capacity(if invert { 0 } else { self.found.len() });
        if invert && count == 0 {
            return (rows, count);
        }
        let mut records = block.records();
        for found in &self.found {
            let lines = records.by_ref().take(found.line_count).enumerate();
            for (number, record) in lines.filter(|_| !invert || found.counts(invert)) {
                let mut row = Row::bare(input, record);
                row.label = found.template.map(|template| &labels[template]);
                (row.is_of_templates, row.continues) = (true, number > 0);
                row.lacks_field = !found.has_text && !found.is_blank;
                row.is_blank = found.is_blank;
                if number == 0 {
                    row.text = found.text.clone().map_or(record.text, |text| &self.texts[text]);
                    row.spans = Spans::Known(&self.spans[found.spans.clone()]);
                }
                rows.push(row);
            }
        }
        (rows, count)
    }

    fn label(&mut self, block: &Block) {
        self.found.clear();
        self.texts.clear();
        self.spans.clear();
        for entry in self.reading.entries(block.text()) {
            let start = self.spans.len();
            let (template, text) = self.label_entry(&entry);
            let has_text = text.is_some();
            let text = text.flatten();
            let is_blank = !has_text && is_blank(&without_colour(entry.text()));
            let spans = start..self.spans.len();
            self.found.push(Found {
                line_count: entry.line_count(),
                template,
                has_text,
                is_blank,
                text,
                spans,
            });
        }
    }

    /// The record's template, and the place of its text if it has one. Its spans are added.
    #[inline]
    fn label_entry(&mut self, entry: &Entry) -> (Option<usize>, Option<Option<Range<usize>>>) {
        let (mut template, text) = match &mut self.as_is {
            Some(labeler) => labeler.read(entry).map_or((None, None), |labelled| {
                self.spans.extend_from_slice(labelled.spans);
                (labelled.template, Some(labelled.text))
            }),
            None => (None, self.reading.text(entry)),
        };
        let Some(text) = text else { return (None, None) };
        if let Some((labeler, case)) = self.folded.as_mut().filter(|_| template.is_none())
            && let Some(labelled) = labeler.read(&Entry::of_line(&case.apply(&text)))
        {
            self.spans.extend_from_slice(labelled.spans);
            template = labelled.template;
        }
        let Cow::Owned(text) = text else { return (template, Some(None)) };
        self.texts.extend(&text);
        (template, Some(Some(self.texts.len() - text.len()..self.texts.len())))
    }
}

impl Found {
    fn counts(&self, invert: bool) -> bool {
        !self.is_blank && self.template.is_some() != invert
    }
}
