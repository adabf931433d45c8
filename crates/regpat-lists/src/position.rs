//! What some cells of one length have in one place.

use regpat_core::{Class, Symbol};

/// A set of the groups into which letters and digits fall, one bit each. A mark is in none.
pub(crate) type Groups = u8;

pub(crate) const DIGIT: Groups = 1;
const SMALL_HEX: Groups = 1 << 1;
const CAPITAL_HEX: Groups = 1 << 2;
pub(crate) const SMALL: Groups = SMALL_HEX | 1 << 3;
pub(crate) const CAPITAL: Groups = CAPITAL_HEX | 1 << 4;
/// Whatever is not ASCII counts as a letter.
pub(crate) const WIDE: Groups = 1 << 5;
pub(crate) const LETTER: Groups = SMALL | CAPITAL | WIDE;
pub(crate) const HEX: Groups = DIGIT | SMALL_HEX | CAPITAL_HEX;

/// The first and the last byte of each group.
const ENDS: [(u8, u8); 6] =
    [(b'0', b'9'), (b'a', b'f'), (b'A', b'F'), (b'g', b'z'), (b'G', b'Z'), (0x80, 0xFF)];

const GROUP_OF: [Groups; 256] = {
    let (mut table, mut at) = ([0; 256], 0);
    while at < 256 * ENDS.len() {
        let (byte, group) = (at % 256, at / 256);
        if ENDS[group].0 as usize <= byte && byte <= ENDS[group].1 as usize {
            table[byte] = 1 << group;
        }
        at += 1;
    }
    table
};

#[inline]
pub(crate) fn group_of(byte: u8) -> Groups {
    GROUP_OF[usize::from(byte)]
}

/// The first byte of the group of `byte`. A mark stays as it is.
#[inline]
pub(crate) fn first_of_group(byte: u8) -> u8 {
    ENDS.get(group_of(byte).trailing_zeros() as usize).map_or(byte, |&(first, _)| first)
}

/// `groups`, with all letters of each case that it has beyond `f`.
#[inline]
pub(crate) fn with_hex(groups: Groups) -> Groups {
    groups | (groups >> 2 & (SMALL_HEX | CAPITAL_HEX))
}

pub(crate) fn class_of(groups: Groups) -> Class {
    let own = ENDS.iter().enumerate().filter(|(at, _)| groups >> at & 1 == 1);
    own.fold(Class::default(), |class, (_, &(first, last))| class | Class::range(first, last))
}

/// Beside the groups, a position's flags say whether it has had a 0, and different bytes.
const ZERO: u8 = 1 << 6;
const VARIES: u8 = 1 << 7;

/// The flags for `byte` in a position that has had `other`. Without a table or a branch, many bytes
/// are taken at a time.
#[inline]
pub(crate) fn flags_of(byte: u8, other: u8) -> u8 {
    let within =
        |at: usize| u8::from(byte.wrapping_sub(ENDS[at].0) <= ENDS[at].1 - ENDS[at].0) << at;
    let groups = within(0) | within(1) | within(2) | within(3) | within(4) | within(5);
    groups | (u8::from(byte == b'0') * ZERO) | (u8::from(byte != other) * VARIES)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Position {
    /// One of the bytes.
    example: u8,
    pub(crate) groups: Groups,
    flags: u8,
}

impl Position {
    pub(crate) fn new(example: u8, flags: u8) -> Self {
        Self { example, groups: flags & (DIGIT | LETTER), flags }
    }

    /// The byte that all cells have.
    pub(crate) fn byte(self) -> Option<u8> {
        (self.flags & VARIES == 0).then_some(self.example)
    }

    pub(crate) fn mark(self) -> Option<u8> {
        (self.groups == 0).then_some(self.example)
    }

    pub(crate) fn is_capital(self) -> bool {
        self.groups != 0 && self.groups & !CAPITAL == 0
    }

    pub(crate) fn may_be_zero(self) -> bool {
        self.flags & ZERO != 0
    }

    /// Whether it has digits, letters, both, or as a mark neither.
    pub(crate) fn kind(self) -> Groups {
        self.groups & DIGIT | if self.groups & LETTER == 0 { 0 } else { LETTER }
    }
}

impl Symbol for Position {
    fn is(self, byte: u8) -> bool {
        self.byte() == Some(byte)
    }

    fn is_in(self, class: Class) -> bool {
        self.byte().map_or_else(|| class_of(self.groups).is_within(class), |byte| class.has(byte))
    }
}
