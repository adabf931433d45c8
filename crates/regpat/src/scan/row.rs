use std::ops::Range;

use regpat_core::{Matcher, Pattern, TemplateId};
use regpat_io::{Input, Record};

use super::case::Case;
use super::placement::Placement;

/// A record, and what it matches. It serialises as a line of `regpat match --json`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The record's file.
    pub input: &'a Input,
    /// The record.
    pub record: Record<'a>,
    /// Its pattern or template. A record that does not match has none.
    pub label: Option<&'a Label>,
    /// How it fits, if errors or the other strand were allowed.
    pub placement: Option<Placement<'a>>,
    /// Whether it was matched against templates, and not one pattern.
    pub(crate) is_of_templates: bool,
}

/// A pattern or template, prepared for standing beside its records.
#[derive(Debug)]
pub struct Label {
    id: String,
    text: Vec<u8>,
    pub(super) matcher: Matcher,
    case: Case,
}

impl<'a> Row<'a> {
    /// The variables' values.
    pub fn values(&self) -> Vec<&'a [u8]> {
        match self.placement {
            Some(Placement { strand, spans, .. }) => {
                spans.iter().map(|span| &strand[span.clone()]).collect()
            }
            None => self.spans().into_iter().map(|span| &self.record.text[span]).collect(),
        }
    }

    /// Where in the record's text the values lie, from left to right.
    pub fn spans(&self) -> Vec<Range<usize>> {
        if let Some(Placement { reversed, strand, spans, .. }) = self.placement {
            let mirror = |span: &Range<usize>| strand.len() - span.end..strand.len() - span.start;
            return if reversed {
                spans.iter().rev().map(mirror).collect()
            } else {
                spans.to_vec()
            };
        }
        let spans = |label: &Label| label.matcher.spans(&label.case.apply(self.record.text));
        self.label.and_then(spans).unwrap_or_default()
    }
}

impl Label {
    /// `text` is `pattern` as it is written, and `seen` as it is matched, against texts in this `case`.
    pub(super) fn new(pattern: &Pattern, seen: &Pattern, case: Case, text: Vec<u8>) -> Self {
        Self { id: TemplateId::of(pattern).to_string(), text, matcher: seen.matcher(), case }
    }

    /// The template's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The template, in the format that was asked for.
    pub fn text(&self) -> &[u8] {
        &self.text
    }
}
