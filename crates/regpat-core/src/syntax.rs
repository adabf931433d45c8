//! Patterns as text: parsing, and printing in the form that parses back.

use std::fmt::{self, Write};
use std::str::FromStr;

use crate::Pattern;

/// A backslash in a pattern's text that starts no known escape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    r"`{escape}` at byte {} is not an escape: use \*, \\, \t, \n, \r or \xHH",
    .offset + 1
)]
pub struct ParseError {
    /// The backslash's offset in bytes, from 0.
    pub offset: usize,
    /// The backslash and what follows it.
    pub escape: String,
}

impl Pattern {
    /// Parses text that need not be UTF-8. Any byte but `*` and `\` stands for itself.
    pub fn parse(text: &[u8]) -> Result<Self, ParseError> {
        let mut constants = Vec::new();
        let mut constant = Vec::new();
        let mut rest = text;
        while let [first, after @ ..] = rest {
            let offset = text.len() - rest.len();
            rest = after;
            match first {
                b'*' => constants.push(std::mem::take(&mut constant)),
                b'\\' => {
                    let (byte, after) = unescape(rest).ok_or_else(|| bad_escape(text, offset))?;
                    constant.push(byte);
                    rest = after;
                }
                &byte => constant.push(byte),
            }
        }
        constants.push(constant);
        Ok(Self::from_constants(constants))
    }
}

/// The byte that the text after a backslash stands for, and the text that remains.
fn unescape(text: &[u8]) -> Option<(u8, &[u8])> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    match text {
        [byte @ (b'*' | b'\\'), rest @ ..] => Some((*byte, rest)),
        [b't', rest @ ..] => Some((b'\t', rest)),
        [b'n', rest @ ..] => Some((b'\n', rest)),
        [b'r', rest @ ..] => Some((b'\r', rest)),
        [b'x', high, low, rest @ ..] => Some(((digit(high)? * 16 + digit(low)?) as u8, rest)),
        _ => None,
    }
}

fn bad_escape(text: &[u8], offset: usize) -> ParseError {
    let rest = String::from_utf8_lossy(&text[offset..]);
    let length = if rest.starts_with(r"\x") { 4 } else { 2 };
    ParseError { offset, escape: rest.chars().take(length).collect() }
}

impl FromStr for Pattern {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text.as_bytes())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(self.terminal_count() + self.variable_count());
        for (index, constant) in self.constants().iter().enumerate() {
            if index > 0 {
                text.push('*');
            }
            escape(constant, &mut text)?;
        }
        f.pad(&text)
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pattern({self})")
    }
}

fn escape(constant: &[u8], text: &mut String) -> fmt::Result {
    let hex = |bytes: &[u8], text: &mut String| {
        bytes.iter().try_for_each(|byte| write!(text, r"\x{byte:02X}"))
    };
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b'*') & (byte != b'\\');
    if constant.iter().fold(true, |all, &byte| all & is_plain(byte))
        && let Ok(plain) = str::from_utf8(constant)
    {
        return text.write_str(plain);
    }
    for chunk in constant.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '*' => text.push_str(r"\*"),
                '\\' | '\t' | '\n' | '\r' => text.extend(c.escape_default()),
                // A reader would take a leading U+FEFF for a byte order mark.
                c if c.is_control() || c == '\u{feff}' => {
                    hex(c.encode_utf8(&mut [0; 4]).as_bytes(), text)?;
                }
                c => text.push(c),
            }
        }
        hex(chunk.invalid(), text)?;
    }
    Ok(())
}
