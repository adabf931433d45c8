//! What each kind of slot takes.

use std::ops::Range;

use regpat_core::SlotKind::{self, *};

use crate::lex::lexicon::{Sense, ends_in_error_key, introduces_name, sense, spelled_kind};
use crate::tuning::{MAX_NAME_WORDS, MAX_SLOT_WORDS};

/// How closely a line must follow a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strictness {
    /// The constants are there byte for byte.
    Exact,
    /// Padding, units and the quotes around a value may differ, and a value may be a list.
    Loose,
}

/// The least that a slot takes at a time.
#[derive(Clone, Copy)]
pub(super) enum Piece<'t> {
    Value(SlotKind),
    /// A mask for a name, a phrase or free text. Only a slot that would take its words takes it.
    Crowd(SlotKind),
    Word(&'t [u8]),
    Space(u8),
    Mark(u8),
    /// An LF, or the level of an error.
    Barrier,
}

/// A slot that is being filled.
pub(super) struct Filling {
    kind: SlotKind,
    is_loose: bool,
    /// Whether a key, a quote or a bracket stands before it, and so says that whatever follows is a value.
    is_introduced: bool,
    /// Whether it stands for an error that there never was, as in `err=null`. Any would be news.
    stays_null: bool,
    /// How many pieces it has taken that are more than padding, and how many words among them.
    content: usize,
    words: usize,
    /// Whether a space, or a comma, has come since the last of those.
    after_space: bool,
    after_comma: bool,
}

/// Whether a slot of this kind may hold spaces, so that its end depends on the slots after it.
pub(crate) fn is_elastic(kind: SlotKind) -> bool {
    matches!(kind, Values | Phrase | Quoted | Text | Any)
}

/// The kinds that a slot may widen to, the narrowest first. The first is its own.
pub(crate) fn widenings(kind: SlotKind) -> impl Iterator<Item = SlotKind> {
    let wider: &[_] = match kind {
        Text | Any => &[],
        Phrase | Quoted => &[Text],
        Word | Null | Values => &[Phrase, Text],
        _ => &[Value, Values, Word, Phrase, Text],
    };
    [kind].into_iter().chain(wider.iter().copied().filter(move |&wider| wider != kind))
}

impl Filling {
    pub(super) fn new(kind: SlotKind, strictness: Strictness, before: &[u8]) -> Self {
        let (is_loose, is_introduced) =
            (strictness == Strictness::Loose, matches!(before, [.., b'=' | b'"' | b'\'' | b'[']));
        Self {
            kind,
            is_loose,
            is_introduced,
            stays_null: kind == Null && ends_in_error_key(before),
            content: 0,
            words: 0,
            after_space: false,
            after_comma: false,
        }
    }

    /// Whether it needs whole words. If not, it takes text a byte at a time.
    pub(super) fn reads_words(&self) -> bool {
        !matches!(self.kind, Quoted | Text | Any)
    }

    /// Whether the slot may end here.
    pub(super) fn is_complete(&self) -> bool {
        let may_be_empty = is_elastic(self.kind) || matches!(self.kind, Word | Null | Space);
        may_be_empty || self.content > 0 && !self.after_comma || self.is_loose && self.is_introduced
    }

    /// Takes the next piece, which follows the text `before`, if it can.
    #[inline]
    pub(super) fn take(&mut self, piece: Piece, before: &[u8]) -> bool {
        let piece = match piece {
            Piece::Word(word) => spelled_kind(word).map_or(piece, Piece::Value),
            _ => piece,
        };
        let is_taken = match (self.kind, piece) {
            (Any, _) => true,
            (_, Piece::Barrier) | (Quoted, Piece::Mark(b'"')) | (Symbols, _) => false,
            (Quoted | Text, _) | (Space | Values | Phrase, Piece::Space(_)) => true,
            (Space, _) => false,
            (_, Piece::Space(space)) => {
                self.after_space = self.content > 0;
                return space == b' ' || self.is_loose;
            }
            (Word | Null, _) if self.after_space => false,
            (Null, piece) if self.stays_null => {
                matches!(piece, Piece::Value(Null) | Piece::Mark(_))
            }
            (Word | Null | Phrase, Piece::Word(word)) => {
                self.words += 1;
                self.words <= MAX_SLOT_WORDS
                    && (sense(word) != Sense::Alarm || introduces_name(before))
            }
            (Word | Null | Phrase, Piece::Crowd(kind)) => {
                self.words += if kind == Word { 1 } else { MAX_NAME_WORDS };
                self.words <= MAX_SLOT_WORDS && takes(self.kind, kind)
            }
            (_, Piece::Crowd(_)) => false,
            (Values, Piece::Word(word)) => sense(word) == Sense::Unit,
            (Word | Null | Phrase | Values, Piece::Value(kind)) => takes(self.kind, kind),
            (Word | Null | Phrase | Values, Piece::Mark(_)) => true,
            _ => return self.take_for_one_value(piece),
        };
        self.content += 1;
        is_taken
    }

    fn take_for_one_value(&mut self, piece: Piece) -> bool {
        let is_numeric = matches!(self.kind, Number | Quantity | Time);
        let is_due = self.content == 0 || self.after_comma;
        let is_taken = match piece {
            Piece::Value(kind) => is_due && takes(self.kind, kind),
            Piece::Word(word) if is_due => {
                self.is_loose && self.is_introduced && !is_numeric && sense(word) != Sense::Alarm
            }
            Piece::Word(word) => {
                (self.kind == Quantity || self.is_loose)
                    && self.after_space
                    && sense(word) == Sense::Unit
            }
            Piece::Mark(b'"') => return self.is_loose,
            Piece::Mark(b',') if !is_due => {
                self.after_comma = true;
                return self.is_loose;
            }
            Piece::Mark(b'-') => is_due && self.is_loose,
            _ => false,
        };
        (self.content, self.after_space, self.after_comma) = (self.content + 1, false, false);
        is_taken
    }

    /// The place of the value in what the slot took: without its padding.
    pub(super) fn trim(&self, text: &[u8], mut place: Range<usize>) -> Range<usize> {
        let is_dress = |byte: u8| byte == b' ' || self.is_loose && (byte == b'"' || byte == b'\t');
        if !matches!(self.kind, Space | Any) {
            place.start += text[place.clone()].iter().take_while(|&&byte| is_dress(byte)).count();
            place.end -=
                text[place.clone()].iter().rev().take_while(|&&byte| is_dress(byte)).count();
        }
        place
    }
}

/// Whether a slot that does not take any text takes a value of this kind.
pub(super) fn takes(slot: SlotKind, value: SlotKind) -> bool {
    match (slot, value) {
        (_, Text | Any) => false,
        (_, Phrase) => slot == Phrase,
        (_, Values) => matches!(slot, Values | Phrase),
        (Number | Quantity | Time, _) => matches!(value, Number | Quantity | Time | Id | Null),
        _ => true,
    }
}
