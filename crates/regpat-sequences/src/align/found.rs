//! Where a pattern lies in a read.

use std::ops::Range;

/// A read that fits a pattern, with the values of the pattern's variables.
#[derive(Clone, Copy, Debug)]
pub struct Found<'a> {
    /// The substitutions, insertions and deletions in the constants.
    pub errors: usize,
    /// Whether it is the read's reverse complement that fits.
    pub reversed: bool,
    pub(crate) strand: &'a [u8],
    pub(crate) places: &'a [Range<usize>],
}

impl<'a> Found<'a> {
    /// The read, or its reverse complement if that is what fits.
    pub fn strand(&self) -> &'a [u8] {
        self.strand
    }

    /// Where the values lie in the [strand](Self::strand) that fits.
    pub fn spans(&self) -> &'a [Range<usize>] {
        self.places
    }

    /// The variables' values, from the strand that fits.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &'a [u8]> + use<'a> {
        let strand = self.strand;
        self.places.iter().map(move |place| &strand[place.clone()])
    }
}
