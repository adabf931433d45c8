//! A set of bytes.

use std::ops::BitOr;

/// Some ASCII bytes, and all or none of the others. So it takes whole characters, in any script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class {
    ascii: u128,
    is_wide: bool,
}

impl Class {
    /// `0-9`
    pub const DIGITS: Self = Self::range(b'0', b'9');
    /// `a-z`
    pub const SMALL: Self = Self::range(b'a', b'z');
    /// `A-Z`
    pub const CAPITALS: Self = Self::range(b'A', b'Z');
    /// All that is not ASCII.
    pub const WIDE: Self = Self::range(0x80, 0xFF);

    /// Every byte.
    pub const ALL: Self = Self::range(0, 0xFF);

    /// The bytes from `first` to `last`.
    pub const fn range(first: u8, last: u8) -> Self {
        const fn from(first: u32) -> u128 {
            if first < u128::BITS { u128::MAX << first } else { 0 }
        }
        Self { ascii: from(first as u32) & !from(last as u32 + 1), is_wide: !last.is_ascii() }
    }

    /// These bytes.
    pub fn of(bytes: &[u8]) -> Self {
        bytes.iter().fold(Self::default(), |all, &byte| all | Self::range(byte, byte))
    }

    /// Whether it takes `byte`.
    #[inline]
    pub fn has(self, byte: u8) -> bool {
        if byte.is_ascii() { self.ascii >> byte & 1 == 1 } else { self.is_wide }
    }

    /// Whether `other` has all of its bytes.
    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        self | other == other
    }

    /// Whether `other` has any of its bytes.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.ascii & other.ascii != 0 || self.is_wide && other.is_wide
    }

    pub(super) fn len(self) -> u32 {
        self.ascii.count_ones() + 128 * u32::from(self.is_wide)
    }

    /// Its ASCII bytes, as the ends of ranges. Only digits, letters of one case and control codes share a range.
    pub(super) fn ranges(self) -> Vec<(u8, u8)> {
        let bytes: Vec<_> = (0..0x80).filter(|&byte| self.has(byte)).collect();
        let is_mark = |byte: u8| byte == b' ' || byte.is_ascii_punctuation();
        let ranges = bytes.chunk_by(|&a, &b| a + 1 == b && !is_mark(a) && !is_mark(b));
        ranges.map(|range| (range[0], range[range.len() - 1])).collect()
    }
}

impl BitOr for Class {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self { ascii: self.ascii | other.ascii, is_wide: self.is_wide | other.is_wide }
    }
}
