//! Labels records with templates of text. A stack trace is one record, of many lines.

use std::borrow::Cow;

use regpat_core::{Template, is_blank, without_colour};
use regpat_io::Block;
use regpat_templates::{Entry, Labeler, Reading, TemplateSet};

use super::case::Case;
use super::labelled::Labelled;

/// One thread's labelers.
pub(super) struct TextLabeler<'s> {
    reading: Reading,
    /// Plain patterns see a line as it is, with its colour codes.
    is_plain: bool,
    /// Values are known by their case too, so a text is first tried as it is, if there are slots.
    as_is: Option<Labeler<'s>>,
    /// With whether a text must be folded for it.
    folded: Option<(Labeler<'s>, Case)>,
}

/// `set` in upper case.
pub(super) fn folded(set: &TemplateSet) -> TemplateSet {
    let fold = |template: &Template| {
        let mut folded = template.clone();
        folded.pattern = Case::Folded.of_pattern(&template.pattern);
        folded
    };
    let templates = set.templates().iter().map(fold);
    match set.is_plain() {
        true => TemplateSet::new(templates.map(|template| template.pattern).collect()),
        false => TemplateSet::of_templates(templates.collect()),
    }
}

impl<'s> TextLabeler<'s> {
    /// If case is ignored, `folded` is the [`folded`] set, with the case of the texts that it sees.
    pub(super) fn new(
        set: &'s TemplateSet,
        folded: Option<(&'s TemplateSet, Case)>,
        reading: &Reading,
    ) -> Self {
        let as_is = set.labeler(reading);
        let folded = folded.map(|(set, case)| (set.labeler(&Reading::default()), case));
        let reading = as_is.reading().clone();
        let is_plain = set.is_plain();
        Self {
            reading,
            is_plain,
            as_is: Some(as_is).filter(|_| folded.is_none() || !is_plain),
            folded,
        }
    }

    pub(super) fn label(&mut self, block: &Block, all: &mut Labelled) {
        let plain = if self.is_plain { block.text().into() } else { without_colour(block.text()) };
        let has_colour = plain.len() < block.text().len();
        for entry in self.reading.entries(&plain) {
            let (mut template, text, mut spans) = match self.as_is.as_mut().map(|l| l.read(&entry))
            {
                Some(Some(found)) => (found.template, Some(found.text), found.spans),
                Some(None) => (None, None, &[][..]),
                None => (None, self.reading.text(&entry), &[][..]),
            };
            let seen;
            if let (None, Some(text), Some((labeler, case))) = (template, &text, &mut self.folded) {
                seen = case.apply(text);
                if let Some(found) = labeler.read(&Entry::of_line(&seen)) {
                    (template, spans) = (found.template, found.spans);
                }
            }
            let changed = text.as_ref().filter(|text| has_colour || matches!(text, Cow::Owned(_)));
            let found = all.push(changed.map(|text| &text[..]), spans);
            (found.template, found.more_lines) = (template, entry.line_count() - 1);
            found.is_blank = text.is_none() && is_blank(&without_colour(entry.text()));
            found.lacks_field = text.is_none() && !found.is_blank;
        }
    }
}
