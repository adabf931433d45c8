//! Labels records that may have errors, or be the other strand.

use regpat_core::{is_blank, lines};
use regpat_io::Block;
use regpat_sequences::{ReadLabeler, TolerantMatcher, reverse_complement};

use super::case::Case;
use super::labelled::BlockLabels;
use super::row::Placement;

/// It keeps buffers, so each thread has a clone.
#[derive(Clone, Debug)]
pub(super) enum TolerantLabeler {
    /// With the case of the texts that it sees.
    Pattern(Box<TolerantMatcher>, Case),
    /// With the place of the template that has no constants, if there is one.
    Reads(Box<ReadLabeler>, Option<usize>),
}

impl TolerantLabeler {
    pub(super) fn label(&mut self, block: &Block, all: &mut BlockLabels) {
        let case = if let Self::Pattern(_, case) = self { *case } else { Case::Kept };
        // Every read fits the template `*`, so fitting that one does not make a read known.
        let junk = if let Self::Reads(_, junk) = self { *junk } else { None };
        for (text, seen) in lines(block.text()).zip(lines(&case.apply(block.text()))) {
            let (fit, is_blank) = match self {
                Self::Pattern(matcher, _) => (matcher.find(seen).map(|fit| (0, fit)), false),
                Self::Reads(labeler, _) => {
                    (labeler.label(seen).map(|l| (l.index, l.found)), is_blank(seen))
                }
            };
            let Some((template, fit)) = fit else {
                all.push(None, &[]).is_new = !is_blank;
                continue;
            };
            // The values are cut from the text as it was written, but for spaces around a read.
            let own = if fit.strand().len() < text.len() { text.trim_ascii() } else { text };
            let found = match fit.reversed {
                true => all.push(Some(&reverse_complement(own)), fit.spans()),
                false => all.push((own.len() < text.len()).then_some(own), fit.spans()),
            };
            found.template = Some(template);
            found.is_new = junk == Some(template);
            found.placement = Some(Placement { errors: fit.errors, reversed: fit.reversed });
        }
    }
}
