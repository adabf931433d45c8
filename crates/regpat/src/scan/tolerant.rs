//! Labels records that may have errors, or be the other strand.

use regpat_core::{is_blank, lines};
use regpat_io::Block;
use regpat_sequences::{Labeler, TolerantMatcher, reverse_complement};

use super::case::Case;
use super::labelled::Labelled;
use super::row::Placement;

/// It keeps buffers, so each thread has a clone.
#[derive(Clone, Debug)]
pub(super) enum TolerantLabeler {
    /// With the case of the texts that it sees.
    Pattern(Box<TolerantMatcher>, Case),
    Reads(Box<Labeler>),
}

impl TolerantLabeler {
    pub(super) fn label(&mut self, block: &Block, all: &mut Labelled) {
        let case = if let Self::Pattern(_, case) = self { *case } else { Case::Kept };
        for (text, seen) in lines(block.text()).zip(lines(&case.apply(block.text()))) {
            let (fit, is_blank) = match self {
                Self::Pattern(matcher, _) => (matcher.find(seen).map(|fit| (0, fit)), false),
                Self::Reads(labeler) => {
                    (labeler.label(seen).map(|l| (l.index, l.found)), is_blank(seen))
                }
            };
            let Some((template, fit)) = fit else {
                all.push(None, &[]).is_blank = is_blank;
                continue;
            };
            let found =
                all.push(fit.reversed.then(|| reverse_complement(text)).as_deref(), fit.spans());
            found.template = Some(template);
            found.placement = Some(Placement { errors: fit.errors, reversed: fit.reversed });
        }
    }
}
