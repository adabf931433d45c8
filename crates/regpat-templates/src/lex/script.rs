//! The classes of characters, in any script. No other module knows which scripts lack spaces.

use crate::lex::bytes::{DIGIT, LETTER, SLASH, UNDER, is, run_end};
use crate::tuning::MAX_NAME_LENGTH;

/// The marks that part fields, where there are no spaces.
pub(crate) const SEPARATORS: &[u8] = b"\",;|";

/// The class and the end of the word, the run of spaces or the mark that starts at `at`.
#[inline(always)]
pub(crate) fn piece_at(text: &[u8], at: usize) -> (Class, usize) {
    let (class, width) = class_at(text, at);
    let mut end = at + width;
    if class == Class::Letter {
        end = run_end(text, end, LETTER | DIGIT | UNDER);
    }
    while end < text.len() && matches!(class, Class::Letter | Class::Numeral | Class::Space) {
        let (next, width) = class_at(text, end);
        if next != class && !(class == Class::Letter && is_inside_word(text, end)) {
            break;
        }
        end += width;
    }
    (class, end)
}

/// As [`piece_at`], but underscores part the words of a text that [is a name](is_name).
#[inline(always)]
pub(crate) fn part_at(text: &[u8], at: usize, is_name: bool) -> (Class, usize) {
    let (class, end) = piece_at(text, at);
    match is_name.then(|| text[at..end].iter().position(|&byte| byte == b'_')).flatten() {
        Some(0) => (Class::Mark, at + 1),
        Some(length) => (class, at + length),
        None => (class, end),
    }
}

/// Whether a whole `text` is one name, such as a file's, and no sentence, path or row of fields.
pub(crate) fn is_name(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    text.len() <= MAX_NAME_LENGTH
        && !text
            .iter()
            .any(|byte| byte.is_ascii_whitespace() || SEPARATORS.contains(byte) || is(*byte, SLASH))
}

/// Whether the mark at `at` belongs to the word before it, as in `isn't`, `read-only` and `c++`.
fn is_inside_word(text: &[u8], at: usize) -> bool {
    match text[at - 1..] {
        [_, b'-' | b'\'', ..] => class_at(text, at + 1).0 == Class::Letter,
        [_, b'+', b'+', ..] | [b'+', b'+', ..] => true,
        _ => false,
    }
}

/// Whether `text` starts with a letter of a script without spaces.
#[inline]
pub(crate) fn is_unspaced(text: &[u8]) -> bool {
    !text.first().is_some_and(u8::is_ascii) && class_at(text, 0).0 == Class::Unspaced
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Letter,
    /// A letter of a script without spaces, where each is a word.
    Unspaced,
    /// A digit outside ASCII.
    Numeral,
    Space,
    /// An LF, which parts the lines of a record.
    Break,
    Mark,
}

/// The class and width of the character at `at`. A byte that is not UTF-8 is a letter.
#[inline(always)]
pub(crate) fn class_at(text: &[u8], at: usize) -> (Class, usize) {
    match text.get(at) {
        Some(byte) if byte.is_ascii_alphanumeric() || *byte == b'_' => (Class::Letter, 1),
        Some(b'\n') => (Class::Break, 1),
        Some(byte) if byte.is_ascii_whitespace() => (Class::Space, 1),
        None | Some(..0x80) => (Class::Mark, 1),
        Some(_) => class_outside_ascii(&text[at..text.len().min(at + 4)]),
    }
}

fn class_outside_ascii(bytes: &[u8]) -> (Class, usize) {
    let c = bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    c.map_or((Class::Letter, 1), |c| (class_of(c), c.len_utf8()))
}

fn class_of(c: char) -> Class {
    match c {
        _ if c.is_numeric() => Class::Numeral,
        // Thai, Lao, Tibetan, Myanmar, Khmer; kana; Han.
        '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' => Class::Unspaced,
        '\u{3040}'..='\u{30FF}' | '\u{FF66}'..='\u{FF9F}' => Class::Unspaced,
        '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}' => {
            Class::Unspaced
        }
        // Accents, and the signs and joiners inside Indic and Arabic words, are not alphabetic.
        '\u{300}'..='\u{36F}' | '\u{900}'..='\u{963}' | '\u{970}'..='\u{DFF}' => Class::Letter,
        '\u{200C}' | '\u{200D}' => Class::Letter,
        _ if c.is_alphabetic() => Class::Letter,
        _ => Class::Mark,
    }
}
