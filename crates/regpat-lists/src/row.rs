//! Cells that look alike, summed up in a way that does not depend on their order.

use serde::{Deserialize, Serialize};

use crate::position::{Position, first_of_group, flags_of, group_of, with_hex};
use crate::tuning::MAX_CELL;

/// What the cells of a row have in common, beside their marks and the lengths of their words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Likeness {
    #[default]
    Bytes,
    Letters,
    GroupOfEachByte,
    GroupsOfEachWord,
}

impl Likeness {
    /// What all cells have that are like `cell`. It may be written to `buffer`.
    #[inline]
    pub(crate) fn key<'a>(self, cell: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
        buffer.clear();
        match self {
            _ if cell.len() > MAX_CELL => {}
            Self::Bytes => return cell,
            Self::Letters => {
                buffer.extend(cell.iter().map(|&b| if b.is_ascii_digit() { b'0' } else { b }))
            }
            Self::GroupOfEachByte => buffer.extend(cell.iter().map(|&byte| first_of_group(byte))),
            Self::GroupsOfEachWord => {
                let mut groups = 0;
                for (at, &byte) in cell.iter().enumerate() {
                    groups |= group_of(byte);
                    if group_of(byte) == 0 {
                        buffer.extend([with_hex(std::mem::take(&mut groups)), at as u8, byte]);
                    }
                }
                buffer.extend([with_hex(groups), cell.len() as u8]);
            }
        }
        buffer
    }

    pub(crate) fn looser(self) -> Option<Self> {
        let all = [Self::Letters, Self::GroupOfEachByte, Self::GroupsOfEachWord];
        all.into_iter().find(|&other| other > self)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Row {
    /// The first of the cells in byte order. Of long ones, only a start that is too long itself.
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

    /// Cells that are too long have none.
    pub(crate) fn positions(&self) -> Vec<Position> {
        let kept = self.example.iter().zip(&self.flags).filter(|_| self.example.len() <= MAX_CELL);
        kept.map(|(&byte, &flags)| Position::new(byte, flags)).collect()
    }
}
