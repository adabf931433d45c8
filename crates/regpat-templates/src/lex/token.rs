//! The pieces that lines and templates are made of.

use std::ops::BitOr;

use regpat_core::SlotKind;
use xxhash_rust::xxh3::xxh3_64;

use crate::lex::lexicon::{Key, Sense, key, sense};
use crate::lex::script::is_unspaced;

/// The marks that join words and values into one compound.
pub(crate) const JOINERS: &[u8] = b"-.:";
pub(crate) const QUOTES: &[u8] = b"\"'`";

/// A piece of a line, or of a template for several lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'t> {
    pub(crate) kind: Kind,
    /// What every line has here. For a space that varies, the part that they share.
    pub(crate) text: &'t [u8],
    /// Whether the lines differ here.
    pub(crate) varies: bool,
    /// What the lines have here, for the slot that this is or may become part of.
    pub(crate) holds: Kinds,
    pub(crate) sense: Sense,
    /// Whether this word is never a value, for where it stands: a key, an error's level.
    pub(crate) is_fixed: bool,
    /// A hash of the text but for its number, so that `eth0` and `eth1` are one word.
    pub(crate) word: u64,
}

/// The part that a token plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Tells one template from another.
    Word,
    /// A word that is likely a value, as after `=`. It tells nothing, but stays until it varies.
    Loose,
    /// The unit after a number. Like `Loose`, but it joins the number when it varies.
    Unit,
    /// A value.
    Value,
    /// A value of any number of tokens.
    Span,
    /// A run of whitespace.
    Space,
    /// Any other character.
    Mark,
}

impl<'t> Token<'t> {
    /// A word, a space or a mark.
    #[inline(always)]
    pub(crate) fn constant(kind: Kind, text: &'t [u8]) -> Self {
        let (sense, word) = match kind {
            Kind::Word => (sense(text), hash_word(text)),
            _ => (
                Sense::Unknown,
                text.iter().take(4).fold(1, |hash, &byte| hash << 8 | u64::from(byte)),
            ),
        };
        let holds = match kind {
            Kind::Word if sense == Sense::Alarm => Kinds::of(SlotKind::Text),
            Kind::Word => Kinds::of(SlotKind::Word),
            Kind::Space => Kinds::SPACE,
            _ => Kinds::MARKS,
        };
        Self { kind, text, varies: false, holds, sense, is_fixed: false, word }
    }

    /// A value that all lines share.
    pub(crate) fn value(kind: SlotKind, text: &'t [u8]) -> Self {
        let is_long = matches!(kind, SlotKind::Phrase | SlotKind::Values);
        Self {
            text,
            varies: false,
            ..Self::variable(if is_long { Kind::Span } else { Kind::Value }, Kinds::of(kind))
        }
    }

    /// A value or a span in which the lines differ.
    pub(crate) fn variable(kind: Kind, holds: Kinds) -> Self {
        Self {
            kind,
            text: b"",
            varies: true,
            holds,
            sense: Sense::Unknown,
            is_fixed: false,
            word: 0,
        }
    }

    /// This word, never to be taken for a value, or for a word with other digits.
    pub(crate) fn fixed(self) -> Self {
        Self { kind: Kind::Word, is_fixed: true, word: xxh3_64(self.text), ..self }
    }

    /// The same as comparing the texts, which the C library does slowly if they are short or empty.
    #[inline]
    pub(crate) fn has_text_of(&self, other: &Self) -> bool {
        self.text.iter().eq(other.text)
    }

    pub(crate) fn is_variable(&self) -> bool {
        matches!(self.kind, Kind::Value | Kind::Span)
    }

    /// Whether this is more than a separator.
    pub(crate) fn is_content(&self) -> bool {
        !matches!(self.kind, Kind::Space | Kind::Mark)
    }

    #[inline]
    pub(crate) fn is_mark(&self, marks: &[u8]) -> bool {
        self.kind == Kind::Mark
            && matches!(self.text, [mark] if marks.iter().fold(false, |any, one| any | (one == mark)))
    }

    /// Whether this and `close` are a pair of quotes or of square brackets.
    pub(crate) fn is_closed_by(&self, close: &Self) -> bool {
        self.is_mark(QUOTES) && self.text == close.text || self.is_mark(b"[") && close.is_mark(b"]")
    }

    pub(crate) fn is_message_key(&self) -> bool {
        key(self.text) == Key::Message
    }

    pub(crate) fn is_numbered(&self) -> bool {
        self.text.iter().any(u8::is_ascii_digit)
    }

    pub(crate) fn is_tab(&self) -> bool {
        self.text.first() == Some(&b'\t')
    }

    /// Whether this is one character of a script without spaces.
    pub(crate) fn is_unspaced(&self) -> bool {
        self.kind == Kind::Word && is_unspaced(self.text)
    }
}

fn hash_word(text: &[u8]) -> u64 {
    if !text.iter().any(u8::is_ascii_digit) {
        return xxh3_64(text);
    }
    let parts = text.split(u8::is_ascii_digit).filter(|part| !part.is_empty());
    parts.fold(1, |hash: u64, part| hash.rotate_left(7) ^ xxh3_64(part))
}

/// The kinds of things that stood at a place, as a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Kinds(u32);

impl Kinds {
    /// Marks, several values in a row, or nothing at all.
    pub(crate) const MARKS: Self = Self::of(SlotKind::Values);
    pub(crate) const SPACE: Self = Self::of(SlotKind::Space);
    /// A unit, as a word of its own.
    pub(crate) const UNIT: Self = Self(1 << 31);

    pub(crate) const fn of(kind: SlotKind) -> Self {
        Self(1 << kind as u32)
    }

    /// The narrowest kind of slot that takes all of them.
    pub(crate) fn kind(self) -> SlotKind {
        use SlotKind::*;
        let has = |kind| self.0 & Self::of(kind).0 != 0;
        let only =
            |kinds: &[SlotKind]| kinds.iter().fold(self.0, |rest, &kind| rest & !Self::of(kind).0);
        let is_spread = has(Space) || has(Values);
        match SlotKind::ALL.iter().find(|&&kind| has(kind) && only(&[kind, Null]) == 0) {
            Some(&kind) => kind,
            None if has(Any) => Any,
            None if has(Text) => Text,
            None if has(Phrase) || has(Word) && has(Space) => Phrase,
            None if only(&[Number, Quantity, Space, Null, Values]) == Self::UNIT.0 => Quantity,
            None if has(Quoted) && !is_spread => Quoted,
            None if has(Word) => Word,
            None if is_spread || self.0 & Self::UNIT.0 != 0 => Values,
            None if only(&[Number, Quantity, Null]) == 0 => Quantity,
            None if only(&[Number, Quantity, Id, Null]) == 0 => Id,
            None if only(&[Path, Url, Null]) == 0 => Url,
            None => Value,
        }
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
