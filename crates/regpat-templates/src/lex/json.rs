//! The members of a JSON object, also of one that is cut short or stands inside a line.

use std::ops::Range;

use crate::lex::quoted::closing_quote;

/// A key and its value.
pub(super) struct Member {
    /// Without its quotes.
    pub(super) key: Range<usize>,
    /// For a string, without its quotes.
    pub(super) value: Range<usize>,
    pub(super) form: Form,
}

/// How a value is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Quoted,
    /// In braces or square brackets.
    Nested,
    Bare,
}

impl Member {
    /// The place after the value and its quote.
    pub(super) fn end(&self, line: &[u8]) -> usize {
        line.len().min(self.value.end + usize::from(self.form == Form::Quoted))
    }
}

/// The members of the object whose brace is at `open`, as far as they are well formed.
pub(super) fn members(line: &[u8], open: usize) -> impl Iterator<Item = Member> {
    let mut at = open;
    std::iter::from_fn(move || {
        let is_next = line.get(at) == Some(if at == open { &b'{' } else { &b',' });
        let quote = skip_spaces(line, at + usize::from(is_next));
        if !is_next || line.get(quote) != Some(&b'"') {
            return None;
        }
        let key = quote + 1..closing_quote(line, quote + 1);
        let colon = skip_spaces(line, line.len().min(key.end + 1));
        if line.get(colon) != Some(&b':') {
            return None;
        }
        let (value, form) = value_at(line, skip_spaces(line, colon + 1), b",}] ");
        let member = Member { key, value, form };
        at = skip_spaces(line, member.end(line));
        Some(member)
    })
}

/// The value that starts at `at`. A bare one ends before any of `stops`.
pub(super) fn value_at(line: &[u8], at: usize, stops: &[u8]) -> (Range<usize>, Form) {
    match line.get(at) {
        Some(b'"') => (at + 1..closing_quote(line, at + 1), Form::Quoted),
        Some(b'\'') if let Some(length) = memchr::memchr(b'\'', &line[at + 1..]) => {
            (at + 1..at + 1 + length, Form::Quoted)
        }
        Some(b'{' | b'[') => (at..nested_end(line, at), Form::Nested),
        _ => {
            let length = line[at..].iter().take_while(|byte| !stops.contains(byte)).count();
            (at..at + length, Form::Bare)
        }
    }
}

/// The place after the bracket that closes the one at `open`; else the line's end.
fn nested_end(line: &[u8], open: usize) -> usize {
    let (mut at, mut depth) = (open, 0);
    while let Some(&byte) = line.get(at) {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return at + 1,
            b'}' | b']' => depth -= 1,
            b'"' => at = closing_quote(line, at + 1),
            _ => {}
        }
        at += 1;
    }
    line.len()
}

fn skip_spaces(line: &[u8], at: usize) -> usize {
    at + line[at..].iter().take_while(|&&byte| byte == b' ').count()
}
