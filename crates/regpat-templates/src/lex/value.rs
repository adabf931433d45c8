//! A value that was recognised.

use std::ops::Range;

use regpat_core::SlotKind;

/// The place and the kind of a value in a line. It may be empty, as in `name=""`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Value {
    start: u32,
    end: u32,
    pub(crate) kind: SlotKind,
    /// Whether it is known by the many words that stand in its place, and not by its looks.
    pub(crate) is_crowd: bool,
}

impl Value {
    /// Values are looked for in this many bytes of a line, so that their places fit 32 bits.
    pub(crate) const REACH: usize = 1 << 30;
    /// The control bytes that stand for values in the text of a shape, one for each kind.
    pub(crate) const STAND_INS: Range<u8> = 0x0E..0x20;

    pub(crate) fn new(range: Range<usize>, kind: SlotKind) -> Self {
        Self { start: range.start as u32, end: range.end as u32, kind, is_crowd: false }
    }

    pub(crate) fn crowd(range: Range<usize>, kind: SlotKind) -> Self {
        Self { is_crowd: true, ..Self::new(range, kind) }
    }

    pub(crate) fn moved(self, range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32, ..self }
    }

    pub(crate) fn start(self) -> usize {
        self.start as usize
    }

    pub(crate) fn end(self) -> usize {
        self.end as usize
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start()..self.end()
    }
}
