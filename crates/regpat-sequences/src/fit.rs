//! From a sample to its templates.

use regpat_core::{Pattern, Template};

use crate::census::Census;
use crate::label::ReadLabeler;
use crate::model::{Background, Layout, NO_GAP, are_bases, junk_template};
use crate::overlap::read_through;
use crate::roles::with_roles;
use crate::sample::Sample;
use crate::search::search;
use crate::tuning::{EVIDENCE_MARGIN, VIEW};

impl Sample {
    /// Finds the templates, and gives a labeler that has them. One of them is `*`, for junk.
    pub fn fit(&self) -> ReadLabeler {
        self.fit_beside(&[], None)
    }

    /// As [`fit`](Self::fit), but keeps the `known` templates as they are, and looks for more only in
    /// the reads that they leave.
    ///
    /// The reads that run into `adapter` get a template however few they are.
    /// [`Overlaps`](crate::Overlaps) finds such an adapter in pairs of mates.
    pub fn fit_beside(&self, known: &[Template], adapter: Option<&[u8]>) -> ReadLabeler {
        let upper = left_by(known, self.reads());
        let reads: Vec<_> = upper.iter().map(Vec::as_slice).collect();
        let background = Background::fit(&reads);
        let mut found = Vec::new();
        if let Some(background) = &background {
            found = search(&reads, self.reads().len(), background);
            let copied = left_by(&[known, &found].concat(), self.copied());
            found.extend(copied.into_iter().filter_map(|read| own_template(read, background)));
        }
        if !self.reads().flatten().any(u8::is_ascii_uppercase) {
            found.iter_mut().for_each(to_lower_case);
        }
        let size = background.as_ref().map_or(4, |background| background.size());
        found.push(junk_template(size));
        found.retain(|new| known.iter().all(|old| old.id != new.id));
        let mut templates = [known, &found].concat();
        if are_bases(self.reads()) {
            templates = with_roles(templates, self.counted());
        }
        if let Some(adapter) = adapter {
            let mut census = Census::new(ReadLabeler::new(templates.clone()));
            self.reads().for_each(|read| census.add(read));
            let counted = census.templates();
            templates.extend(read_through(&counted[0], adapter, &counted));
        }
        ReadLabeler::new(templates)
    }
}

/// The `reads` that none of `templates` explains, in upper case.
fn left_by<'a>(templates: &[Template], reads: impl IntoIterator<Item = &'a [u8]>) -> Vec<Vec<u8>> {
    let mut labeler = ReadLabeler::new(templates.to_vec());
    let is_left = |read: &&[u8]| {
        labeler.label(read).is_none_or(|label| label.template.pattern.terminal_count() == 0)
    };
    reads.into_iter().filter(is_left).map(<[u8]>::to_ascii_uppercase).collect()
}

/// A template that is `read` as one block. None if the read is very long, or has an unknown symbol.
fn own_template(read: Vec<u8>, background: &Background) -> Option<Template> {
    let is_plain = read.len() < VIEW && read.iter().all(|byte| background.symbols().contains(byte));
    is_plain.then(|| {
        Layout::new(vec![read], vec![NO_GAP; 2]).template(background.size(), EVIDENCE_MARGIN)
    })
}

fn to_lower_case(template: &mut Template) {
    let constants = template.pattern.constants().iter().map(|block| block.to_ascii_lowercase());
    let pattern = Pattern::from_constants(constants);
    *template = Template::of_reads(pattern, template.reads.take().unwrap_or_default());
}
