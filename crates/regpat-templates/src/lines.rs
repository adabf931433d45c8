//! What a line is.

/// The lines of `block`. LF ends a line, and CRs at a line's end are no part of it.
pub(crate) fn lines(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', block).chain([block.len()]).map(move |end| {
        let mut line = &block[start..end];
        while let [rest @ .., b'\r'] = line {
            line = rest;
        }
        start = end + 1;
        line
    })
}

pub(crate) fn is_blank(line: &[u8]) -> bool {
    line.iter().all(u8::is_ascii_whitespace)
}
