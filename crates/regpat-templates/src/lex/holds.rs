//! What a variable has held, as a set of bits, and which kinds of slot take that.
//!
//! Merging names a slot by [`Holds::kind`], and fitting asks [`Holds::taken_by`]. Both read the tables
//! here, so a template takes every line that it was made of.

use std::ops::BitOr;

use regpat_core::SlotKind::{self, *};

/// A set of the kinds of values, and of the other things that a slot may hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Holds(u32);

impl Holds {
    /// A word of the text. A word that is known to be a value, by its key, has the kind `Word`.
    pub(crate) const BARE_WORD: Self = Self(1 << 24);
    /// Marks, keys, several things in a row, or nothing at all.
    pub(crate) const SEVERAL: Self = Self(1 << 25);
    /// White space between two things.
    pub(crate) const SPACE: Self = Self(1 << 26);
    pub(crate) const QUOTE: Self = Self(1 << 27);
    /// A unit after its number, as a word of its own.
    pub(crate) const UNIT: Self = Self(1 << 28);
    /// A level that is no error's. It changes no slot, but tells where a header ends.
    pub(crate) const LEVEL: Self = Self(1 << 29);

    /// A long run of a command's options, or a progress bar.
    pub(crate) const OPTIONS: Self = Self::of(Values).and(Self::MARKS).and(Self::SPACE);

    const NUMERIC: Self = Self::all(&[Number, Quantity, Time, Id, Null]).and(Self::UNIT);
    const ONE_VALUE: Self =
        Self::NUMERIC.and(Self::all(&[Address, Path, Url, Json, Value, Quoted]));
    const MARKS: Self = Self::SEVERAL.and(Self::QUOTE);
    const VALUES: Self =
        Self::ONE_VALUE.and(Self::all(&[Values, Word])).and(Self::MARKS).and(Self::SPACE);
    const WORD: Self =
        Self::ONE_VALUE.and(Self::of(Word)).and(Self::MARKS).and(Self::BARE_WORD).and(Self::LEVEL);
    const PHRASE: Self = Self::VALUES.and(Self::WORD).and(Self::of(Phrase));
    const TEXT: Self = Self::PHRASE.and(Self::of(Text));

    /// Each kind with the most that a variable may have held to get that kind, the narrowest first.
    const KINDS: [(SlotKind, Self); 15] = [
        (Space, Self::of(Space)),
        (Null, Self::of(Null)),
        (Number, Self::all(&[Number, Null])),
        (Quantity, Self::all(&[Number, Quantity, Null]).and(Self::UNIT)),
        (Time, Self::all(&[Time, Null])),
        (Id, Self::all(&[Number, Quantity, Id, Null]).and(Self::UNIT)),
        (Address, Self::all(&[Address, Null])),
        (Path, Self::all(&[Path, Null])),
        (Url, Self::all(&[Path, Url, Null])),
        (Json, Self::all(&[Json, Null])),
        (Value, Self::ONE_VALUE),
        (Values, Self::VALUES.but(Self::of(Word))),
        (Word, Self::WORD),
        (Values, Self::VALUES),
        (Phrase, Self::PHRASE),
    ];

    pub(crate) const fn of(kind: SlotKind) -> Self {
        Self(1 << kind as u32)
    }

    /// The narrowest kind of slot for all of this.
    pub(crate) fn kind(self) -> SlotKind {
        // Where lines have the same pattern, one may have white space where another has a value.
        if self.has(Self::of(Space)) && self != Self::of(Space) {
            return self.but(Self::of(Space)).and(Self::SEVERAL).kind();
        }
        let widest = if Self::TEXT.has(self) { Text } else { Any };
        Self::KINDS.iter().find(|(_, all)| all.has(self)).map_or(widest, |&(kind, _)| kind)
    }

    /// The same, for a slot that stands between double quotes.
    pub(crate) fn kind_in_quotes(self) -> SlotKind {
        let is_text = matches!(self.kind(), Phrase | Text) || self.has(Self::of(Quoted));
        if is_text && Self::taken_by(Quoted).has(self) { Quoted } else { self.kind() }
    }

    /// All that a slot of this kind may have held.
    pub(crate) fn held_by(kind: SlotKind) -> Self {
        let named = Self::KINDS.iter().rfind(|(named, _)| *named == kind);
        named.map_or(Self::taken_by(kind), |&(_, all)| all).but(Self::LEVEL)
    }

    /// All that a slot of this kind takes when a line is fitted. That is more than it has held.
    #[inline]
    pub(crate) fn taken_by(kind: SlotKind) -> Self {
        match kind {
            Number | Quantity | Time => Self::NUMERIC,
            Id | Address | Path | Url | Json | Value => Self::ONE_VALUE.and(Self::of(Word)),
            Values => Self::VALUES,
            Word | Null => Self::WORD,
            Phrase => Self::PHRASE,
            Quoted => Self::TEXT.but(Self::QUOTE),
            Text => Self::TEXT,
            Any => Self::TEXT.and(Self::of(Any)),
            _ => Self::default(),
        }
    }

    /// Whether all of `other` is among this.
    #[inline]
    pub(crate) const fn has(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    pub(crate) const fn but(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    const fn all(kinds: &[SlotKind]) -> Self {
        match kinds {
            [] => Self(0),
            [first, rest @ ..] => Self::of(*first).and(Self::all(rest)),
        }
    }
}

impl BitOr for Holds {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.and(other)
    }
}
