//! What the recognisers are given.

use crate::lex::bytes::{DIGIT, JOINER, LETTER, UNDER, is, run_start};

/// A run of letters, digits and the marks that join them, which is judged as a whole.
///
/// A value in it may reach beyond it, but not back past `floor`.
pub(super) struct Chunk<'l> {
    pub(super) line: &'l [u8],
    pub(super) floor: usize,
    pub(super) start: usize,
    /// Where its body starts: at its first letter or digit.
    pub(super) first: usize,
    /// Where its body ends: after its last letter or digit.
    pub(super) end: usize,
    pub(super) body: &'l [u8],
}

impl<'l> Chunk<'l> {
    /// None if there are only marks from `start` to `end`.
    #[inline(always)]
    pub(super) fn new(line: &'l [u8], floor: usize, start: usize, end: usize) -> Option<Self> {
        let is_content = |&byte: &u8| is(byte, LETTER | DIGIT | UNDER);
        let first = start + line[start..end].iter().position(is_content)?;
        let end = run_start(line, first, end, JOINER);
        Some(Self { line, floor, start, first, end, body: &line[first..end] })
    }

    /// The marks before the body.
    pub(super) fn lead(&self) -> &'l [u8] {
        &self.line[self.start..self.first]
    }

    /// The text between the last value and the chunk.
    pub(super) fn before(&self) -> &'l [u8] {
        &self.line[self.floor..self.start]
    }

    pub(super) fn after(&self) -> &'l [u8] {
        &self.line[self.end..]
    }
}
