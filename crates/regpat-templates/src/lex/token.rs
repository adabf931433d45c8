//! The pieces that shapes and templates are made of.

use regpat_core::SlotKind;
use xxhash_rust::xxh3::xxh3_64;

use crate::lex::holds::Holds;
use crate::lex::script::is_unspaced;
use crate::tuning::MAX_SLOT_WORDS;
use crate::vocabulary::{Meaning, Role};

/// The marks that join words and values into one compound.
pub(crate) const JOINERS: &[u8] = b"-.:";

/// A word, a value or a mark, with the white space before it: of one line, or of all lines of a template.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Token<'t> {
    /// The white space, and then the text. Where lines differ, it has what they share.
    pub(crate) spelling: &'t [u8],
    pub(crate) padding: u32,
    pub(crate) kind: Kind,
    /// Whether the lines differ in the text, and in the white space.
    pub(crate) varies: bool,
    pub(crate) padding_varies: bool,
    /// Whether an envelope ends before it.
    pub(crate) is_first_inside: bool,
    /// What the lines have here, and the most words that one of them has.
    pub(crate) holds: Holds,
    pub(crate) words: u8,
    /// A hash of the text without its digits, so that `eth0` and `eth1` are one word.
    pub(crate) hash: u64,
}

/// The part that a token plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A word that tells one template from another.
    Word,
    /// The key of a field. It never becomes a value, but may come and go with its field.
    Key,
    /// What no slot takes: the level of an error, the class of an exception, an LF.
    Fixed,
    /// A word that is probably a value, as after `=`. It tells no templates apart, and stays until it varies.
    Parameter,
    /// The unit after a number. It is like a parameter, but joins the number when it varies.
    Unit,
    /// One value.
    Value,
    /// A value that may be several tokens with spaces between them.
    Span,
    Mark,
    /// The end of the text. It carries the white space there.
    #[default]
    End,
}

impl<'t> Token<'t> {
    /// The token that `spelling` is, after so many bytes of white space.
    #[inline(always)]
    pub(crate) fn new(kind: Kind, spelling: &'t [u8], padding: usize) -> Self {
        let text = &spelling[padding..];
        let (holds, hash) = match (kind, text) {
            (Kind::Word, _) => (Holds::BARE_WORD, hash_word(text)),
            (_, b"\"") => (Holds::QUOTE, u64::from(b'"')),
            _ => (Holds::SEVERAL, text.iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))),
        };
        let (padding, words) = (padding as u32, u8::from(kind == Kind::Word));
        Self { spelling, padding, kind, holds, words, hash, ..Self::default() }
    }

    /// This token as a variable that holds this, with the white space before it kept.
    #[inline]
    pub(crate) fn into_variable(self, holds: Holds) -> Self {
        let kind = if holds.has(Holds::SPACE) { Kind::Span } else { Kind::Value };
        Self { kind, varies: true, holds, hash: 0, ..self }
    }

    /// This token as the variable that stands for all that a slot of this kind may have held.
    pub(crate) fn into_slot(self, kind: SlotKind) -> Self {
        let holds = Holds::held_by(kind);
        let words = if holds.has(Holds::BARE_WORD) { MAX_SLOT_WORDS } else { 0 };
        Self { words, ..self.into_variable(holds) }
    }

    /// This word as one that no slot takes, and whose digits count.
    pub(crate) fn into_fixed(self) -> Self {
        let (holds, hash) = (Holds::of(SlotKind::Any), self.exact_hash());
        Self { kind: Kind::Fixed, holds, hash, ..self }
    }

    /// This token, spelled as `other` is.
    pub(crate) fn spelled_as(self, other: &Self) -> Self {
        Self { spelling: other.spelling, padding: other.padding, ..self }
    }

    /// What this variable's slot must take. Too many words for a phrase are text.
    pub(crate) fn slot_holds(&self) -> Holds {
        let is_text = self.words > MAX_SLOT_WORDS;
        if is_text { self.holds | Holds::of(SlotKind::Text) } else { self.holds }
    }

    /// This token without the white space before it.
    pub(crate) fn unpadded(self) -> Self {
        Self { spelling: self.text(), padding: 0, ..self }
    }

    #[inline]
    pub(crate) fn text(&self) -> &'t [u8] {
        &self.spelling[self.padding as usize..]
    }

    #[inline]
    pub(crate) fn padding(&self) -> &'t [u8] {
        &self.spelling[..self.padding as usize]
    }

    /// Whether some line has white space before it.
    #[inline]
    pub(crate) fn is_spaced(&self) -> bool {
        self.padding > 0 || self.padding_varies
    }

    pub(crate) fn is_after_tab(&self) -> bool {
        self.padding().first() == Some(&b'\t')
    }

    /// A hash of its text, with any digits. That of the end is 0.
    #[inline]
    pub(crate) fn exact_hash(&self) -> u64 {
        if self.varies || self.hash & HAS_DIGITS != 0 {
            xxh3_64(self.text()) & !HAS_DIGITS
        } else {
            self.hash
        }
    }

    /// The same as comparing the texts, which the C library does slowly if they are short.
    #[inline]
    pub(crate) fn has_text_of(&self, other: &Self) -> bool {
        self.hash == other.hash
            && (self.hash & HAS_DIGITS == 0 && self.hash != 0 || self.text() == other.text())
    }

    #[inline]
    pub(crate) fn is_variable(&self) -> bool {
        matches!(self.kind, Kind::Value | Kind::Span)
    }

    /// Whether it tells one template from another.
    #[inline]
    pub(crate) fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Key | Kind::Fixed)
    }

    /// Whether it is more than a separator.
    #[inline]
    pub(crate) fn is_content(&self) -> bool {
        !matches!(self.kind, Kind::Mark | Kind::End)
    }

    #[inline]
    pub(crate) fn is_mark(&self, marks: &[u8]) -> bool {
        self.kind == Kind::Mark && marks.iter().any(|&mark| u64::from(mark) == self.hash)
    }

    /// Whether it is one of these marks, and touches both the token before it and `next`.
    #[inline]
    pub(crate) fn joins(&self, marks: &[u8], next: &Self) -> bool {
        self.is_mark(marks) && !self.is_spaced() && !next.is_spaced()
    }

    /// Whether it is a quote of any sort, also an escaped one.
    #[inline]
    pub(crate) fn is_quote(&self) -> bool {
        self.is_mark(b"\"'`") || self.kind == Kind::Mark && self.text() == b"\\\""
    }

    /// Whether this and `close` are a pair of quotes or of square brackets.
    pub(crate) fn is_closed_by(&self, close: &Self) -> bool {
        self.is_quote() && self.hash == close.hash || self.is_mark(b"[") && close.is_mark(b"]")
    }

    /// Whether this is one character of a script without spaces.
    #[inline]
    pub(crate) fn is_unspaced(&self) -> bool {
        self.kind == Kind::Word && is_unspaced(self.text())
    }

    /// Whether it is the name of a unit, after a space.
    #[inline]
    pub(crate) fn is_unit(&self) -> bool {
        self.is_spaced() && self.meaning().is(Role::Unit)
    }

    /// What the vocabulary knows of it, if it is a word of any sort.
    #[inline]
    pub(crate) fn meaning(&self) -> Meaning {
        if self.varies || !self.is_content() {
            Meaning::default()
        } else {
            Meaning::of(self.text())
        }
    }
}

/// This bit is set in the hash of a word that has digits, which the hash leaves out.
const HAS_DIGITS: u64 = 1 << 63;

#[inline]
fn hash_word(text: &[u8]) -> u64 {
    if !text.iter().any(u8::is_ascii_digit) {
        return xxh3_64(text) & !HAS_DIGITS;
    }
    let parts = text.split(u8::is_ascii_digit).filter(|part| !part.is_empty());
    parts.fold(1, |hash: u64, part| hash.rotate_left(7) ^ xxh3_64(part)) | HAS_DIGITS
}
