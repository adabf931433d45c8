//! Labels records with templates of text. A stack trace is one record, of many lines.

use regpat_core::{Form, Template};
use regpat_io::Block;
use regpat_templates::{Entry, Labeler, Reading, TemplateSet};

use super::case::Case;
use super::labelled::BlockLabels;

/// One thread's labelers.
pub(super) struct TextLabeler<'s> {
    reading: Reading,
    /// Whether these very records were mined, so that only one that fits nothing is new.
    was_mined: bool,
    as_is: Labeler<'s>,
    /// If case is ignored: the labeler for upper case, and whether texts must be folded for it. It is tried
    /// second, since folding hides some values, such as the unit in `5ms`.
    folded: Option<(Labeler<'s>, Case)>,
}

/// `set` in upper case.
pub(super) fn folded(set: &TemplateSet) -> TemplateSet {
    let fold = |template: &Template| {
        let mut folded = template.clone();
        folded.pattern = Case::Folded.of_pattern(&template.pattern);
        folded.slots.iter_mut().flat_map(|slot| &mut slot.form).for_each(Form::add_capitals);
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
        was_mined: bool,
    ) -> Self {
        let as_is = set.labeler(reading);
        let folded = folded.map(|(set, case)| (set.labeler(&Reading::default()), case));
        let reading = as_is.reading().clone();
        Self { reading, was_mined, as_is, folded }
    }

    pub(super) fn label(&mut self, block: &Block, all: &mut BlockLabels) {
        for entry in self.reading.entries(block.text()) {
            let more_lines = entry.line_count() - 1;
            let Some(read) = self.as_is.read(&entry) else {
                all.push(None, &[]).more_lines = more_lines;
                continue;
            };
            let (mut template, mut is_new, mut spans) = match self.was_mined {
                true => (read.fits, read.fits.is_none(), read.spans),
                false => (read.template, read.is_new, read.spans),
            };
            let seen;
            if let (None, Some((labeler, case))) = (read.fits, &mut self.folded) {
                seen = case.apply(&read.text);
                if let Some(found) = labeler.read(&Entry::of_line(&seen)) {
                    (template, is_new, spans) = (found.template, found.is_new, found.spans);
                }
            }
            let changed = Some(&*read.text)
                .filter(|&text| !(entry.line_count() == 1 && std::ptr::eq(text, entry.text())));
            let found = all.push(changed, if template.is_some() { spans } else { &[] });
            (found.template, found.is_new) = (template, is_new);
            found.has_failed = read.outcome.failure().is_some();
            (found.more_lines, found.lacks_field) = (more_lines, read.lacks_field);
        }
    }
}
