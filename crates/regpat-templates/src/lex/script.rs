//! The classes of characters, in any script. No other module knows which scripts lack spaces.

use crate::lex::bytes::{is_in_word, run_end};
use crate::tuning::MAX_DATE_LENGTH;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Letter,
    /// A letter of a script without spaces, where each is a word.
    Unspaced,
    /// A digit outside ASCII.
    Numeral,
    Mark,
}

/// The class and the end of the word or the mark that starts at `at`. An escape such as `\"` is one mark.
#[inline(always)]
pub(crate) fn piece_at(text: &[u8], at: usize) -> (Class, usize) {
    let (class, width) = class_at(text, at);
    let mut end = at + width;
    match class {
        Class::Mark if matches!(text[at..], [b'\\', b'"' | b'\\' | b'n' | b't', ..]) => end += 1,
        Class::Letter => loop {
            end = run_end(text, end, is_in_word);
            end += match text[end - 1..] {
                // As in `isn't`, `read-only` and `c++`.
                [_, b'-' | b'\'', ..] if class_at(text, end + 1).0 == Class::Letter => 1,
                [_, b'+', b'+', ..] => 2,
                [_, 0x80..=0xFF, ..] if let (Class::Letter, width) = class_at(text, end) => width,
                _ => break,
            };
        },
        Class::Numeral => {
            while let (Class::Numeral, width) = class_at(text, end) {
                end += width;
            }
        }
        _ => {}
    }
    (class, end)
}

/// The start of the short word in any script that ends at `end`, not before `floor`.
pub(crate) fn word_start(text: &[u8], floor: usize, end: usize) -> usize {
    let mut start = end;
    while start > floor.max(end.saturating_sub(MAX_DATE_LENGTH)) {
        let before = text[floor..start].iter().rposition(|byte| byte & 0xC0 != 0x80).unwrap_or(0);
        if class_at(text, floor + before).0 == Class::Mark {
            break;
        }
        start = floor + before;
    }
    start
}

/// Whether `text` starts with a letter of a script without spaces.
#[inline]
pub(crate) fn is_unspaced(text: &[u8]) -> bool {
    !text.first().is_some_and(u8::is_ascii) && class_at(text, 0).0 == Class::Unspaced
}

/// The class and width of the character at `at`. A byte that is not UTF-8 is a letter.
#[inline(always)]
pub(crate) fn class_at(text: &[u8], at: usize) -> (Class, usize) {
    match text.get(at) {
        Some(&byte) if is_in_word(byte) => (Class::Letter, 1),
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
