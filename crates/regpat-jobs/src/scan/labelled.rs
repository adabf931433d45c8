//! What a labeler found in one block, kept for its rows to borrow.

use std::ops::Range;

use regpat_io::{Block, Input};

use super::row::{Label, Placement, Row, Spans};

/// What was found for each record of a block, in order.
#[derive(Debug, Default)]
pub(super) struct BlockLabels {
    found: Vec<Found>,
    texts: Vec<u8>,
    spans: Vec<Range<usize>>,
}

/// What was found for one record.
#[derive(Debug, Default)]
pub(super) struct Found {
    /// The lines that continue its first.
    pub(super) more_lines: usize,
    pub(super) template: Option<usize>,
    pub(super) placement: Option<Placement>,
    /// Whether the templates do not know it, or the pattern does not match it.
    pub(super) is_new: bool,
    pub(super) has_failed: bool,
    pub(super) lacks_field: bool,
    /// The place in `texts` of what was matched, unless that is the first line as it stands.
    text: Option<Range<usize>>,
    /// The place in `spans` of its values' places.
    spans: Range<usize>,
}

/// Which records are found, and which get rows.
#[derive(Debug)]
pub(super) struct Selection {
    pub(super) is_of_templates: bool,
    pub(super) invert: bool,
    /// If only some templates' records are wanted: for each template, whether it is one.
    pub(super) only: Option<Vec<bool>>,
}

impl BlockLabels {
    pub(super) fn clear(&mut self) {
        self.found.clear();
        self.texts.clear();
        self.spans.clear();
    }

    /// Adds the next record, whose values lie at `spans` in `text`, or else in its first line.
    #[inline]
    pub(super) fn push(&mut self, text: Option<&[u8]>, spans: &[Range<usize>]) -> &mut Found {
        let text = text.map(|text| append(&mut self.texts, text));
        self.found.push_mut(Found {
            text,
            spans: append(&mut self.spans, spans),
            ..Found::default()
        })
    }

    /// The number of records found.
    pub(super) fn count(&self, selection: &Selection) -> u64 {
        self.found.iter().filter(|found| selection.finds(found)).count() as u64
    }

    /// A row for each line of each record that gets rows.
    pub(super) fn rows<'a>(
        &'a self,
        input: &'a Input,
        block: &'a Block,
        labels: &'a [Label],
        selection: &Selection,
    ) -> Vec<Row<'a>> {
        let lists_all = selection.is_of_templates && !selection.invert && selection.only.is_none();
        if !lists_all && self.count(selection) == 0 {
            return Vec::new();
        }
        let (mut rows, mut records) = (Vec::with_capacity(self.found.len()), block.records());
        for found in &self.found {
            let lines = records.by_ref().take(1 + found.more_lines).enumerate();
            for (number, record) in lines.filter(|_| lists_all || selection.finds(found)) {
                let mut row = Row::bare(input, record);
                row.label = found.template.map(|template| &labels[template]);
                (row.is_of_templates, row.continues) = (selection.is_of_templates, number > 0);
                (row.is_new, row.lacks_field) = (found.is_new, found.lacks_field);
                row.has_failed = found.has_failed;
                if number == 0 {
                    row.text = found.text.clone().map_or(record.text, |text| &self.texts[text]);
                    row.spans = Spans::Known(&self.spans[found.spans.clone()]);
                    row.placement = found.placement;
                }
                rows.push(row);
            }
        }
        rows
    }
}

impl Selection {
    fn finds(&self, found: &Found) -> bool {
        match &self.only {
            Some(only) => found.template.is_some_and(|template| only[template]),
            None if self.invert => found.is_new,
            None => found.template.is_some(),
        }
    }
}

/// Adds `items` to `all`, and gives their place.
#[inline]
fn append<T: Clone>(all: &mut Vec<T>, items: &[T]) -> Range<usize> {
    all.extend_from_slice(items);
    all.len() - items.len()..all.len()
}
