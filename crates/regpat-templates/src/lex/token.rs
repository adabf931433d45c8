//! The pieces that lines and templates are made of.

use xxhash_rust::xxh3::xxh3_64;

use crate::lex::lexicon::{Sense, sense};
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
    pub(crate) const VALUE: Self = Self { kind: Kind::Value, text: b"", varies: true };
    pub(crate) const SPAN: Self = Self { kind: Kind::Span, text: b"", varies: true };

    pub(crate) fn is_variable(&self) -> bool {
        matches!(self.kind, Kind::Value | Kind::Span)
    }

    /// Whether this is more than a separator.
    pub(crate) fn is_content(&self) -> bool {
        !matches!(self.kind, Kind::Space | Kind::Mark)
    }

    pub(crate) fn is_mark(&self, marks: &[u8]) -> bool {
        self.kind == Kind::Mark && matches!(self.text, [mark] if marks.contains(mark))
    }

    /// Whether this and `close` are a pair of quotes or of square brackets.
    pub(crate) fn is_closed_by(&self, close: &Self) -> bool {
        self.is_mark(QUOTES) && self == close || self.is_mark(b"[") && close.is_mark(b"]")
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

    pub(crate) fn sense(&self) -> Sense {
        sense(self.text)
    }

    /// A hash of the text but for its number, so that `eth0` and `eth1` are one word.
    pub(crate) fn word(&self) -> u64 {
        let parts = self.text.split(u8::is_ascii_digit).filter(|part| !part.is_empty());
        parts.fold(self.is_numbered().into(), |hash, part| hash.rotate_left(7) ^ xxh3_64(part))
    }
}
