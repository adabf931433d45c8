use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use regpat_core::Template;
use regpat_io::{Input, Record};
use regpat_templates::{Entry, Level};

use super::search::Search;
use crate::format::Format;

/// A line or a sequence, and what it matches. It serialises as a line of `regpat match --json`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The record's file.
    pub input: &'a Input,
    /// The line or the sequence.
    pub record: Record<'a>,
    /// Its pattern or template. A record that does not match has none.
    pub label: Option<&'a Label>,
    /// How it fits, if errors or the other strand were allowed.
    pub placement: Option<Placement>,
    /// The text that was matched: without colour codes, and only the field if one was asked for. For
    /// the first line of a stack trace it goes on, after an LF each, with the lines that name its
    /// exceptions. For a read that fits [reversed](Placement::reversed), it is the other strand.
    pub text: &'a [u8],
    /// Whether it continues the row above, as a frame does. It then has that row's label, and no values.
    pub continues: bool,
    /// Whether it was read whole, since it lacks the field that was asked for.
    pub lacks_field: bool,
    pub(super) spans: Spans<'a>,
    pub(super) is_new: bool,
    pub(crate) has_failed: bool,
    /// Whether it was matched against templates, and not one pattern.
    pub(super) is_of_templates: bool,
}

/// How a record fits its pattern, where errors or the other strand are allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// The substitutions, insertions and deletions in the constants.
    pub errors: usize,
    /// Whether it is the record's reverse complement that fits. The values are then cut from that.
    pub reversed: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Spans<'a> {
    Known(&'a [Range<usize>]),
    /// Most rows of a pattern are only printed, so theirs are found on demand.
    Later(&'a Search),
}

/// A pattern or template, prepared for standing beside its records.
#[derive(Debug)]
pub struct Label {
    index: usize,
    template: Template,
    format: Format,
    /// Of many templates few may be met, so their texts are written on demand.
    written: OnceLock<(String, Vec<u8>)>,
}

impl<'a> Row<'a> {
    /// The row of a record that has no label.
    pub(super) fn bare(input: &'a Input, record: Record<'a>) -> Self {
        Self {
            input,
            record,
            label: None,
            placement: None,
            text: record.text,
            continues: false,
            lacks_field: false,
            spans: Spans::Known(&[]),
            is_new: false,
            has_failed: false,
            is_of_templates: false,
        }
    }

    /// The [place](Label::index) of its template, if it has one.
    #[inline]
    pub fn template(&self) -> Option<usize> {
        self.label.map(Label::index)
    }

    /// As [`template`](Self::template), but None if it continues a record, so each counts once.
    #[inline]
    pub(crate) fn template_begun(&self) -> Option<usize> {
        self.template().filter(|_| !self.continues)
    }

    /// The value of this variable, or nothing if there is none.
    #[inline]
    pub fn value(&self, variable: usize) -> &'a [u8] {
        self.spans().get(variable).map_or(&[], |span| &self.text[span.clone()])
    }

    /// The variables' values.
    pub fn values(&self) -> Vec<&'a [u8]> {
        self.spans().iter().map(|span| &self.text[span.clone()]).collect()
    }

    /// Where in [`text`](Self::text) the values lie, from left to right.
    #[inline]
    pub fn spans(&self) -> Cow<'a, [Range<usize>]> {
        match self.spans {
            Spans::Known(spans) => spans.into(),
            Spans::Later(search) => search.spans(self.text).into(),
        }
    }

    /// Whether it was matched against templates, and they do not [know](regpat_templates::TemplateSet) it.
    pub fn is_new(&self) -> bool {
        self.is_of_templates && self.is_new
    }

    /// The level that the line gives, if it starts a record. It is worked out at each call.
    pub fn level(&self) -> Option<Level> {
        (!self.continues).then(|| Entry::of_line(self.record.text).level()).flatten()
    }
}

impl Label {
    pub(super) fn new(index: usize, template: &Template, format: Format) -> Self {
        Self { index, template: template.clone(), format, written: OnceLock::new() }
    }

    /// The template's place among those that were given or mined.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The template.
    pub fn template(&self) -> &Template {
        &self.template
    }

    /// The template's id.
    pub fn id(&self) -> &str {
        &self.written().0
    }

    /// The template, in the format that was asked for.
    pub fn text(&self) -> &[u8] {
        &self.written().1
    }

    fn written(&self) -> &(String, Vec<u8>) {
        self.written
            .get_or_init(|| (self.template.id.to_string(), self.format.of_template(&self.template)))
    }
}
