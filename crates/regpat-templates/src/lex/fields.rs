//! Keys with their values: the members of a JSON object or a Python dict, and `key=value` pairs.
//!
//! An object may be cut short, or stand inside a line.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr2, memchr2_iter, memmem};

use crate::lex::bytes::{is_in_key, run_end, run_start};

/// A key and its value, each without its quotes.
#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) key: Range<usize>,
    pub(crate) value: Range<usize>,
    pub(crate) form: Form,
}

/// How a value is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Quoted,
    /// In brackets: an object, a list, or a call such as `Some(7)`.
    Nested,
    Bare,
}

impl Field {
    /// The place after the value and its quote.
    pub(crate) fn end(&self, line: &[u8]) -> usize {
        line.len().min(self.value.end + usize::from(self.form == Form::Quoted))
    }

    /// The value, with its escapes undone.
    pub(crate) fn text<'l>(&self, line: &'l [u8]) -> Cow<'l, [u8]> {
        let text = &line[self.value.clone()];
        if self.form == Form::Quoted { unescaped(text) } else { text.into() }
    }
}

/// The value of the field `name` of a line, with its escapes undone. Dots in `name` go into objects.
pub(crate) fn field<'l>(line: &'l [u8], name: &str) -> Option<Cow<'l, [u8]>> {
    let (name, mut from) = (name.as_bytes(), 0);
    while let Some(at) = line[from..].iter().position(|byte| b"={\"".contains(byte)) {
        let at = from + at;
        let (found, end) = match line[at] {
            b'=' if let Some(pair) = pair_at(line, at) => {
                let end = pair.end(line);
                (find(line, &mut [pair].into_iter(), name), end)
            }
            b'{' if members(line, at).next().is_some() => {
                (find(line, &mut members(line, at), name), nested_end(line, at))
            }
            b'"' => match closing_quote(line, at + 1) {
                // The key of a pair may be quoted too.
                close if line.get(close + 1) == Some(&b'=') => (None, close + 1),
                close => (None, line.len().min(close + 1)),
            },
            _ => (None, at + 1),
        };
        if found.is_some() {
            return found.map(|found| found.text(line));
        }
        from = end;
    }
    None
}

fn find(line: &[u8], among: &mut dyn Iterator<Item = Field>, name: &[u8]) -> Option<Field> {
    for field in among {
        let found = match name.strip_prefix(&*unescaped(&line[field.key.clone()])) {
            Some([]) => Some(field),
            Some([b'.', rest @ ..]) if field.form == Form::Nested => {
                find(line, &mut members(line, field.value.start), rest)
            }
            _ => None,
        };
        if found.is_some() {
            return found;
        }
    }
    None
}

/// The members of the object whose brace is at `open`, as far as they are well formed.
#[inline]
pub(crate) fn members(line: &[u8], open: usize) -> impl Iterator<Item = Field> + Clone {
    let skip_spaces = |at| run_end(line, at, |byte| byte == b' ' || byte == b'\t');
    let mut at = open;
    std::iter::from_fn(move || {
        line.get(at).filter(|&&mark| mark == if at == open { b'{' } else { b',' })?;
        let quote =
            Some(skip_spaces(at + 1)).filter(|&at| matches!(line[at..], [b'"' | b'\'', ..]))?;
        let (key, Form::Quoted) = value_at(line, quote, |_| true) else { return None };
        let colon = skip_spaces(line.len().min(key.end + 1));
        line.get(colon).filter(|&&mark| mark == b':')?;
        let ends_value = |byte| matches!(byte, b',' | b'}' | b']' | b' ' | b'\t');
        let (value, form) = value_at(line, skip_spaces(colon + 1), ends_value);
        let field = Field { key, value, form };
        at = skip_spaces(field.end(line));
        Some(field)
    })
}

/// The pair whose sign is at `sign`, if a key stands before it.
#[inline]
pub(crate) fn pair_at(line: &[u8], sign: usize) -> Option<Field> {
    let key = key_before(line, sign)?;
    let (mut value, form) = value_at(line, sign + 1, |byte| byte == b' ' || byte == b'\t');
    if form == Form::Bare {
        // Text that was copied from a page has no-break spaces.
        if !line[value.clone()].is_ascii() {
            let space = memmem::find(&line[value.clone()], "\u{A0}".as_bytes());
            value.end = space.map_or(value.end, |at| value.start + at);
        }
        value.end -= usize::from(matches!(line[value.clone()], [.., b',' | b';']));
    }
    Some(Field { key, value, form })
}

/// The key before the sign at `sign`: `key=`, `key:=` or `"key"=`.
#[inline]
pub(crate) fn key_before(line: &[u8], sign: usize) -> Option<Range<usize>> {
    let end = sign - usize::from(matches!(line[..sign], [.., b':' | b'"']));
    let start = run_start(line, 0, end, is_in_key);
    (start < end && !line[start].is_ascii_digit() && line.get(sign + 1) != Some(&b'='))
        .then_some(start..end)
}

/// The value that starts at `at`. A bare one goes on until a byte `ends` it.
#[inline]
fn value_at(line: &[u8], at: usize, ends: impl Fn(u8) -> bool) -> (Range<usize>, Form) {
    match line.get(at) {
        Some(b'"') => (at + 1..closing_quote(line, at + 1), Form::Quoted),
        Some(b'\'') if let Some(length) = memchr(b'\'', &line[at + 1..]) => {
            (at + 1..at + 1 + length, Form::Quoted)
        }
        Some(b'{' | b'[') => (at..nested_end(line, at), Form::Nested),
        _ => match run_end(line, at, |byte| !ends(byte) && byte != b'(') {
            open if is_call(line, at..open) => (at..nested_end(line, open), Form::Nested),
            end => (at..run_end(line, end, |byte| !ends(byte)), Form::Bare),
        },
    }
}

/// Whether `name` and a bracket start what a language prints for an object: `datetime.date(2031, …`.
pub(crate) fn is_call(line: &[u8], name: Range<usize>) -> bool {
    line.get(name.end) == Some(&b'(')
        && line[name.start].is_ascii_alphabetic()
        && line[name].iter().all(|&byte| is_in_key(byte))
}

/// The place after the bracket that closes the one at `open`; else the line's end.
pub(crate) fn nested_end(line: &[u8], open: usize) -> usize {
    let (mut at, mut depth) = (open, 0);
    let close = if line[open] == b'(' { b')' } else { line[open] + 2 };
    while let Some(&byte) = line.get(at) {
        match byte {
            _ if byte == line[open] => depth += 1,
            _ if byte == close && depth == 1 => return at + 1,
            _ if byte == close => depth -= 1,
            b'"' => at = closing_quote(line, at + 1),
            b'\\' => at += 1,
            _ => {}
        }
        at += 1;
    }
    line.len()
}

/// The place of the first double quote from `from` on that is not escaped; else the line's end.
#[inline]
pub(crate) fn closing_quote(line: &[u8], mut from: usize) -> usize {
    while let Some(at) = line.get(from..).and_then(|rest| memchr2(b'"', b'\\', rest)) {
        if line[from + at] == b'"' {
            return from + at;
        }
        from += at + 2;
    }
    line.len()
}

/// The inside of a JSON string, with its escapes undone. What is no escape stays.
fn unescaped(text: &[u8]) -> Cow<'_, [u8]> {
    /// serde_json reads a string as bytes even if it has half of a surrogate pair, or is not UTF-8.
    struct Bytes;
    impl serde::de::Visitor<'_> for Bytes {
        type Value = Vec<u8>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
            Ok(bytes.to_vec())
        }
    }
    if memchr2_iter(b'\\', b'"', text).next().is_none_or(|first| text[first] == b'"') {
        return text.into();
    }
    let quoted = [b"\"", text, b"\""].concat();
    let mut json = serde_json::Deserializer::from_slice(&quoted);
    serde::Deserializer::deserialize_bytes(&mut json, Bytes).map_or(text.into(), Cow::Owned)
}
