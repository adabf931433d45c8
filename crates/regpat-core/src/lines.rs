//! What a line is: LF ends it, and CRs at its end are no part of it. The last line needs no LF.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};

/// The lines of `text`, without their ends.
///
/// ```
/// assert!(regpat_core::lines(b"one\r\n\ntwo").eq([&b"one"[..], b"", b"two"]));
/// assert_eq!(regpat_core::lines(b"").count(), 0);
/// ```
#[inline]
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let unended = text.last().is_some_and(|&last| last != b'\n').then_some(text.len());
    let mut start = 0;
    memchr_iter(b'\n', text).chain(unended).map(move |end| {
        let line = without_line_end(&text[start..end]);
        start = end + 1;
        line
    })
}

/// `line` without the LF and the CRs that it ends in, if any.
#[inline]
pub fn without_line_end(line: &[u8]) -> &[u8] {
    let mut line = line.strip_suffix(b"\n").unwrap_or(line);
    while let [rest @ .., b'\r'] = line {
        line = rest;
    }
    line
}

/// Whether `line` is empty or all white space. Such a line is no example.
#[inline]
pub fn is_blank(line: &[u8]) -> bool {
    line.iter().all(u8::is_ascii_whitespace)
}

/// The place of the line that holds `text[at]` and starts no earlier than `from`, and the start of
/// the next line.
#[inline]
pub(crate) fn line_around(text: &[u8], from: usize, at: usize) -> (Range<usize>, usize) {
    let start = memrchr(b'\n', &text[from..at]).map_or(from, |end| from + end + 1);
    let end = memchr(b'\n', &text[at..]).map_or(text.len(), |end| at + end);
    (start..start + without_line_end(&text[start..end]).len(), end + 1)
}
