//! Matches with errors, which are too dear to find again when their values are asked for.

use std::ops::Range;

use regpat_core::lines;
use regpat_io::{Block, Record};
use regpat_sequences::{Found, Labeler, TolerantMatcher, reverse_complement};

/// How a record fits its pattern, where errors or the other strand are allowed.
#[derive(Clone, Copy, Debug)]
pub struct Placement<'a> {
    /// The substitutions, insertions and deletions in the constants.
    pub errors: usize,
    /// Whether it is the record's reverse complement that fits. The values are then cut from that.
    pub reversed: bool,
    /// The text that fits, and the values' places in it.
    pub(super) strand: &'a [u8],
    pub(super) spans: &'a [Range<usize>],
}

/// What places records.
#[derive(Clone, Debug)]
pub(super) enum Placer {
    Pattern(TolerantMatcher),
    Templates(Labeler),
}

/// The placements of a block's records.
#[derive(Debug, Default)]
pub(super) struct Placements {
    entries: Vec<Option<Entry>>,
    spans: Vec<Range<usize>>,
    other_strands: Vec<u8>,
}

#[derive(Debug)]
struct Entry {
    label: usize,
    errors: usize,
    /// Its places in the fields of [`Placements`].
    spans: Range<usize>,
    other_strand: Option<Range<usize>>,
}

impl Placer {
    pub(super) fn is_of_templates(&self) -> bool {
        matches!(self, Self::Templates(_))
    }

    /// Whether `record` counts as found. A blank one is not new.
    pub(super) fn finds(&self, record: &Record, is_placed: bool, invert: bool) -> bool {
        is_placed != invert && !(invert && self.is_of_templates() && record.is_blank())
    }

    /// The index of the pattern that `text` fits, and how.
    fn place<'a>(&'a mut self, text: &'a [u8]) -> Option<(usize, Found<'a>)> {
        match self {
            Self::Pattern(matcher) => matcher.find(text).map(|found| (0, found)),
            Self::Templates(labeler) => labeler.label(text).map(|label| (label.index, label.found)),
        }
    }
}

impl Placements {
    /// Places each record of `block`, which patterns see as `seen`.
    pub(super) fn fill(&mut self, mut placer: Placer, block: &Block, seen: &[u8]) {
        let Self { entries, spans, other_strands } = self;
        entries.clear();
        spans.clear();
        other_strands.clear();
        entries.extend(lines(seen).map(|text| {
            let (label, found) = placer.place(text)?;
            let other_strand = found.reversed.then(|| {
                let start = text.as_ptr().addr() - seen.as_ptr().addr();
                append(other_strands, &reverse_complement(&block.text()[start..][..text.len()]))
            });
            Some(Entry {
                label,
                errors: found.errors,
                spans: append(spans, found.spans()),
                other_strand,
            })
        }));
    }

    /// The label and the placement of the record of this `index`, whose text is `text`.
    pub(super) fn get<'a>(
        &'a self,
        index: usize,
        text: &'a [u8],
    ) -> Option<(usize, Placement<'a>)> {
        let Entry { label, errors, spans, other_strand } = self.entries.get(index)?.as_ref()?;
        let strand = other_strand.clone().map_or(text, |place| &self.other_strands[place]);
        let (reversed, spans) = (other_strand.is_some(), &self.spans[spans.clone()]);
        Some((*label, Placement { errors: *errors, reversed, strand, spans }))
    }
}

/// Adds `items` to `all`, and gives their place.
fn append<T: Clone>(all: &mut Vec<T>, items: &[T]) -> Range<usize> {
    all.extend_from_slice(items);
    all.len() - items.len()..all.len()
}
