//! How a slot takes tokens.

use regpat_core::SlotKind::{self, *};

use crate::lex::holds::Holds;
use crate::lex::token::{Kind, Token};
use crate::tuning::MAX_SLOT_WORDS;

/// How closely a line must follow a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strictness {
    /// The constants are there with their white space.
    Exact,
    /// White space, units and the quotes around a value may differ, and a value may be a list.
    Loose,
}

/// Whether a slot of this kind may hold spaces, so that its end depends on the slots after it.
pub(crate) fn takes_spaces(kind: SlotKind) -> bool {
    matches!(kind, Values | Phrase | Quoted | Text | Any)
}

/// A slot that is being filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Filling {
    kind: SlotKind,
    words: u8,
    /// Whether a value is due: at its start, and after a comma in a list.
    is_due: bool,
}

impl Filling {
    pub(super) fn new(kind: SlotKind) -> Self {
        Self { kind, words: 0, is_due: true }
    }

    /// Whether it may take any number of tokens.
    pub(super) fn is_open(self, strictness: Strictness) -> bool {
        strictness == Strictness::Loose || Holds::taken_by(self.kind).has(Holds::SEVERAL)
    }

    /// Whether the slot may end after the tokens `before`.
    #[inline]
    pub(super) fn is_complete(self, before: &[Token], strictness: Strictness) -> bool {
        !self.is_due
            || self.kind == Space
            || Holds::taken_by(self.kind).has(Holds::SEVERAL)
            || strictness == Strictness::Loose && introduces_value(before)
    }

    /// The slot with `token` in it, which follows the tokens `before`. None if it cannot take that.
    #[inline]
    pub(super) fn with(self, before: &[Token], token: &Token, how: Strictness) -> Option<Self> {
        let is_loose = how == Strictness::Loose && !matches!(self.kind, Quoted | Space);
        let holds = match token.kind {
            Kind::End => return None,
            Kind::Mark if is_loose && token.is_mark(b"\"") => return Some(self),
            Kind::Mark if is_loose && token.is_mark(b",") && !self.is_due => {
                return Some(Self { is_due: true, ..self });
            }
            Kind::Mark if is_loose && token.is_mark(b"-") && self.is_due => Holds::of(Null),
            Kind::Word | Kind::Parameter if is_loose && self.is_due && introduces_value(before) => {
                Holds::of(Word)
            }
            Kind::Unit => token.holds,
            _ if self.is_due => token.holds,
            _ if token.is_spaced() => token.holds | Holds::SEVERAL | Holds::SPACE,
            _ => token.holds | Holds::SEVERAL,
        };
        let words =
            if matches!(self.kind, Word | Null | Phrase) { self.words + token.words } else { 0 };
        let is_taken = Holds::taken_by(self.kind).has(holds) && words <= MAX_SLOT_WORDS;
        is_taken.then_some(Self { words, is_due: false, ..self })
    }
}

/// Whether `tokens` end in a sign, a quote or a bracket, which say that whatever follows is a value.
fn introduces_value(tokens: &[Token]) -> bool {
    tokens.last().is_some_and(|mark| mark.is_mark(b"=\"'["))
}
