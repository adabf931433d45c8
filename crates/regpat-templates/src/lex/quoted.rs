//! Text in double quotes.

use std::ops::Range;

use memchr::{memchr, memchr2};

use crate::lex::path::product_end;

/// The place of the first double quote from `from` on that is not escaped; else the line's end.
pub(crate) fn closing_quote(line: &[u8], mut from: usize) -> usize {
    while let Some(at) = line.get(from..).and_then(|rest| memchr2(b'"', b'\\', rest)) {
        if line[from + at] == b'"' {
            return from + at;
        }
        from += at + 2;
    }
    line.len()
}

/// The stretches of the quoted text at `inside` that lie between its escapes, such as `\"` and `\n`.
pub(super) fn between_escapes(
    line: &[u8],
    inside: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let (line, mut start) = (&line[..inside.end], inside.start);
    std::iter::from_fn(move || {
        let (from, mut at) = (start, start);
        while let Some(escape) = memchr(b'\\', line.get(at..)?).map(|escape| at + escape) {
            at = match line.get(escape + 1) {
                Some(b'"' | b'n' | b'r' | b't') | None => escape + 2,
                Some(b'u') => escape + 6,
                Some(_) => {
                    at = escape + 2;
                    continue;
                }
            };
            start = at;
            return Some(from..escape);
        }
        start = line.len() + 1;
        Some(from..line.len())
    })
}

/// Whether the quoted text at `inside` is a field of its line, and no part of a sentence.
///
/// A user agent is one. So is text that no word leads up to, once other text has been quoted.
pub(super) fn is_field(line: &[u8], inside: &Range<usize>, follows_field: bool) -> bool {
    let is_key = matches!(line.get(inside.end + 1), Some(b'=' | b':'));
    let is_agent = || {
        product_end(line, inside.start)
            .is_some_and(|end| b" \"".contains(&line[end.min(inside.end)]))
    };
    inside.end < line.len()
        && !is_key
        && (follows_field || line[inside.clone()] == *b"-" || is_agent())
}
