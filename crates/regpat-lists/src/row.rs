//! Cells that look alike, summed up in a way that does not depend on their order.

use serde::{Deserialize, Serialize};

use crate::position::{Position, first_of_group, flags_of, group_of, with_hex};
use crate::tuning::MAX_CELL;

/// What cells must have in common to share a row, from the strictest to the loosest. They always have
/// the same length, and the same marks in the same places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Likeness {
    /// They are equal.
    #[default]
    Bytes,
    /// They differ only in their digits.
    Letters,
    /// They have the same [`prefix_checksum`] and [`byte_groups`].
    PrefixAndByteGroups,
    /// They have the same [`prefix_checksum`] and [`word_groups`].
    PrefixAndWordGroups,
    /// They have the same [`word_groups`].
    WordGroups,
}

impl Likeness {
    /// The key of the row of `cell`. It may be written to `buffer`.
    #[inline]
    pub(crate) fn key<'a>(self, cell: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
        buffer.clear();
        match self {
            _ if cell.len() > MAX_CELL => return buffer,
            Self::Bytes => return cell,
            Self::Letters => {
                buffer.extend(cell.iter().map(|&b| if b.is_ascii_digit() { b'0' } else { b }))
            }
            Self::PrefixAndByteGroups => byte_groups(cell, buffer),
            Self::PrefixAndWordGroups | Self::WordGroups => word_groups(cell, buffer),
        }
        if matches!(self, Self::PrefixAndByteGroups | Self::PrefixAndWordGroups) {
            buffer.extend(prefix_checksum(cell));
        }
        buffer
    }

    pub(crate) fn looser(self) -> Option<Self> {
        use Likeness::*;
        let all = [Letters, PrefixAndByteGroups, PrefixAndWordGroups, WordGroups];
        all.into_iter().find(|&other| other > self)
    }
}

/// Adds to `key` the marks of `cell`, and the [group](crate::position::Groups) of each other byte.
#[inline]
pub(crate) fn byte_groups(cell: &[u8], key: &mut Vec<u8>) {
    key.extend(cell.iter().map(|&byte| first_of_group(byte)));
}

/// Adds to `key` the marks of `cell` with their places, and the groups that each word has.
#[inline]
pub(crate) fn word_groups(cell: &[u8], key: &mut Vec<u8>) {
    let mut groups = 0;
    for (at, &byte) in cell.iter().enumerate() {
        groups |= group_of(byte);
        if group_of(byte) == 0 {
            key.extend([with_hex(std::mem::take(&mut groups)), at as u8, byte]);
        }
    }
    key.extend([with_hex(groups), cell.len() as u8]);
}

/// A checksum of the letters that stand before the first mark, as `cus` does in `cus_4f2a`. None if
/// there are none, or the mark is a space or a dot: those follow a name, which is not constant.
///
/// It keeps a typo in an id's prefix out of the rows of the right ids. A wrong letter changes
/// it, and yet a prefix that varies freely gives only 31 times the rows.
#[inline]
fn prefix_checksum(cell: &[u8]) -> Option<u8> {
    let end = cell.iter().position(|byte| !byte.is_ascii_alphabetic())?;
    let sum = || (1..).zip(&cell[..end]).map(|(at, &byte)| at * u32::from(byte)).sum::<u32>();
    let is_prefix = end > 0 && group_of(cell[end]) == 0 && !b" .".contains(&cell[end]);
    is_prefix.then(|| (sum() % 31) as u8)
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Row {
    /// The first of the cells in byte order. Of a cell that is too long, only [`MAX_CELL`] + 1 bytes.
    pub(crate) example: Box<[u8]>,
    pub(crate) count: u64,
    /// What the cells have had in each position.
    flags: Box<[u8]>,
}

impl Row {
    pub(crate) fn new(cell: &[u8], count: u64) -> Self {
        let example: Box<[u8]> = cell[..cell.len().min(MAX_CELL + 1)].into();
        Self { flags: example.iter().map(|&byte| flags_of(byte, byte)).collect(), example, count }
    }

    /// Adds `count` times a cell that is like its own.
    #[inline]
    pub(crate) fn add(&mut self, cell: &[u8], count: u64) {
        self.count += count;
        let cell = &cell[..self.example.len()];
        for ((flags, &own), &byte) in self.flags.iter_mut().zip(&self.example).zip(cell) {
            *flags |= flags_of(byte, own);
        }
        if *cell < *self.example {
            self.example.copy_from_slice(cell);
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.add(&other.example, other.count);
        self.flags.iter_mut().zip(&other.flags).for_each(|(all, more)| *all |= more);
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.count > 0 && self.flags.len() == self.example.len() && self.flags.len() <= MAX_CELL + 1
    }

    /// What the cells have in each position. Empty if they are too long.
    pub(crate) fn positions(&self) -> Vec<Position> {
        let kept = self.example.iter().zip(&self.flags).filter(|_| self.example.len() <= MAX_CELL);
        kept.map(|(&byte, &flags)| Position::new(byte, flags)).collect()
    }
}
