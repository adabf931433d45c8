//! A line's shape: what is left of it when its values are masked.

pub(crate) mod blur;
pub(crate) mod table;

use std::ops::Range;

use regpat_core::Pattern;

use crate::lex::lexer::tokens;
use crate::lex::token::Token;
use crate::lex::values::{numbers, values};

/// Stands for a value.
pub(crate) const MASK: u8 = b'\n';
/// Stands for a masked word.
const BLURRED: u8 = 0xFF;
/// Starts the two bytes that stand for a line's own copy of a marker. It is no part of UTF-8.
const ESCAPE: u8 = 0xC0;
const MARKERS: [u8; 3] = [MASK, BLURRED, ESCAPE];

/// A line with its values masked. The line's own bytes are never taken for markers.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Shape(Vec<u8>);

impl Shape {
    /// Becomes the shape of `line`. A line that is one value is looked into.
    pub(crate) fn read(&mut self, line: &[u8]) {
        let is_plain =
            line.iter().fold(true, |plain, &byte| plain & (byte != MASK) & (byte < ESCAPE));
        self.mask(line, is_plain, values(line));
        if self.0.trim_ascii().is_empty() {
            self.mask(line, is_plain, numbers(line));
        }
    }

    pub(crate) fn tokens(&self) -> Vec<Token<'_>> {
        tokens(&self.0, memchr::memchr2_iter(MASK, BLURRED, &self.0).map(|at| at..at + 1))
    }

    /// The pattern of lines for which a pattern of shapes stands.
    pub(crate) fn unescape(pattern: &Pattern) -> Pattern {
        Pattern::from_constants(pattern.constants().iter().map(|constant| {
            let mut parts = constant.split(|&byte| byte == ESCAPE);
            let mut bytes = parts.next().unwrap_or_default().to_vec();
            for (code, rest) in parts.filter_map(<[u8]>::split_first) {
                bytes.extend(MARKERS.get(usize::from(code & 3)).into_iter().chain(rest));
            }
            bytes
        }))
    }

    fn mask(&mut self, line: &[u8], is_plain: bool, values: impl Iterator<Item = Range<usize>>) {
        self.0.clear();
        let mut copied = 0;
        for value in values {
            self.copy(&line[copied..value.start], is_plain);
            self.0.push(MASK);
            copied = value.end;
        }
        self.copy(&line[copied..], is_plain);
    }

    #[inline(always)]
    fn copy(&mut self, text: &[u8], is_plain: bool) {
        if is_plain {
            return self.0.extend_from_slice(text);
        }
        for byte in text {
            match MARKERS.iter().position(|marker| marker == byte) {
                Some(code) => self.0.extend([ESCAPE, 0x80 + code as u8]),
                None => self.0.push(*byte),
            }
        }
    }
}
