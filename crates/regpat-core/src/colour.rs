//! Terminal codes, which are no part of a line.

use std::borrow::Cow;

use memchr::memchr;

const ESCAPE: u8 = 0x1B;

/// `text` without the codes of ECMA-48, which set a terminal's colours, its title or its cursor.
///
/// Every other byte stays, so the lines of `text` are as many as before. `anstream` would also drop
/// other control characters and bytes that are not UTF-8, which are data here.
///
/// ```
/// assert_eq!(*regpat_core::without_colour(b"test \x1B[1;31mFAILED\x1B[0m"), *b"test FAILED");
/// ```
#[inline]
pub fn without_colour(text: &[u8]) -> Cow<'_, [u8]> {
    if memchr(ESCAPE, text).is_none() {
        return Cow::Borrowed(text);
    }
    let (mut plain, mut rest) = (Vec::with_capacity(text.len()), text);
    while let Some(at) = memchr(ESCAPE, rest) {
        let after = after_code(&rest[at + 1..]);
        plain.extend_from_slice(&rest[..at + usize::from(after.is_none())]);
        rest = after.unwrap_or(&rest[at + 1..]);
    }
    plain.extend_from_slice(rest);
    Cow::Owned(plain)
}

/// What follows the code whose escape byte stood before `text`; None if there is no code.
fn after_code(text: &[u8]) -> Option<&[u8]> {
    match text {
        // A control sequence: parameters, intermediate bytes and a final one.
        [b'[', rest @ ..] => {
            let last = rest.iter().position(|byte| !(b' '..=b'?').contains(byte))?;
            (b'@'..=b'~').contains(&rest[last]).then(|| &rest[last + 1..])
        }
        // A control string, such as a window's title or a link. It ends within its line.
        [b']' | b'P' | b'X' | b'^' | b'_', string @ ..] => {
            match &string[string.iter().position(u8::is_ascii_control)?..] {
                [0x07, rest @ ..] | [ESCAPE, b'\\', rest @ ..] => Some(rest),
                _ => None,
            }
        }
        _ => {
            let last = text.iter().position(|byte| !(b' '..=b'/').contains(byte))?;
            (b'0'..=b'~').contains(&text[last]).then(|| &text[last + 1..])
        }
    }
}
