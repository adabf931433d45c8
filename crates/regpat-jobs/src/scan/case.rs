//! Matching in any case.

use std::borrow::Cow;

use regpat_core::Pattern;

/// Whether a text's case must be folded before a pattern sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Case {
    Kept,
    Folded,
}

impl Case {
    /// `text` as patterns see it. Every byte keeps its place, so values can be cut from `text`.
    pub(super) fn apply(self, text: &[u8]) -> Cow<'_, [u8]> {
        if self == Self::Kept {
            return text.into();
        }
        if text.is_ascii() {
            return text.to_ascii_uppercase().into();
        }
        let mut folded = Vec::with_capacity(text.len());
        for chunk in text.utf8_chunks() {
            folded.extend(chunk.valid().chars().map(capital).collect::<String>().bytes());
            folded.extend(chunk.invalid());
        }
        folded.into()
    }

    pub(super) fn of_pattern(self, pattern: &Pattern) -> Pattern {
        Pattern::from_constants(pattern.constants().iter().map(|constant| self.apply(constant)))
    }
}

/// The few letters whose capitals are longer or shorter, such as `ß`, stay as they are.
fn capital(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    match (capitals.next(), capitals.next()) {
        (Some(capital), None) if capital.len_utf8() == letter.len_utf8() => capital,
        _ => letter,
    }
}
