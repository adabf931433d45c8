//! The lines of one shape, as `learn` needs them: one line, and which of its values vary.

use foldhash::HashMap;
use regpat_core::SlotKind::{Address, Path, Time, Url};
use xxhash_rust::xxh3::xxh3_128;

use crate::learn::threads_for;
use crate::lex::scan::find_values;
use crate::lex::script::{Class, class_at};
use crate::lex::token::{Kind, Token};
use crate::lex::tokenize::tokenize;
use crate::parts::in_parts;
use crate::shape::memo::Memo;
use crate::shape::{Anchor, Value, find_numbers, mask};
use crate::value::recognise::kind_of;

/// The lines of one shape.
pub(super) struct Sample<'l> {
    /// One of them. Whichever it is, the tokens are the same.
    pub(super) line: &'l [u8],
    shape: Vec<u8>,
    values: Vec<Value>,
    varies: Vec<bool>,
    pub(super) count: usize,
    /// Whether the line is one value, inside which every mark parts two words.
    is_one_value: bool,
}

/// The samples of `lines`, in the order of their shapes.
pub(super) fn samples<'l>(lines: &[&'l [u8]], is_one_value: bool) -> Vec<Sample<'l>> {
    let parts = in_parts(lines, threads_for(lines.len()), |lines| by_shape(lines, is_one_value));
    let mut all: Vec<_> = parts.into_iter().flatten().collect();
    all.sort_by(|a, b| a.shape.cmp(&b.shape));
    all.dedup_by(|next, first| {
        if next.shape == first.shape {
            first.add(next.line, &next.values, next.count);
            first.varies.iter_mut().zip(&next.varies).for_each(|(ours, theirs)| *ours |= theirs);
        }
        next.shape == first.shape
    });
    all
}

fn by_shape<'l>(lines: &[&'l [u8]], is_one_value: bool) -> Vec<Sample<'l>> {
    let (mut places, mut samples) = (HashMap::default(), Vec::new());
    let (mut memo, mut shape) = (Memo::<usize>::default(), Vec::new());
    let find = if is_one_value { find_numbers } else { find_values };
    for &line in lines {
        let known = memo.get(line, |known| {
            find(line, &mut known.values);
            mask(line, &known.values, &mut shape);
            known.found = *places.entry(xxh3_128(&shape)).or_insert_with(|| {
                let (shape, values) = (shape.clone(), known.values.clone());
                let varies = vec![false; values.len()];
                samples.push(Sample { line, shape, values, varies, count: 0, is_one_value });
                samples.len() - 1
            });
            true
        });
        samples[known.found].add(line, &known.values, 1);
    }
    samples
}

impl Sample<'_> {
    /// Counts a line of this shape, which has these values.
    fn add(&mut self, line: &[u8], values: &[Value], count: usize) {
        self.count += count;
        for ((varies, own), value) in self.varies.iter_mut().zip(&self.values).zip(values) {
            *varies =
                *varies || self.line[own.start()..own.end()] != line[value.start()..value.end()];
        }
    }

    /// The tokens that the lines share. A value that never varies is spelled out.
    pub(super) fn tokens(&self) -> Vec<Token<'_>> {
        let (mut tokens, mut anchor) = (Vec::new(), Anchor::finder(&self.shape));
        for token in tokenize(&self.shape).all {
            let (start, end) =
                (anchor(token.padding().as_ptr()), anchor(token.text().as_ptr_range().end));
            let spelling = &self.line[start.in_line(&self.values)..end.in_line(&self.values)];
            let varies = token.varies && end.value_before().is_some_and(|value| self.varies[value]);
            let token = Token { spelling, varies, ..token };
            match self.is_one_value && token.is_content() && !token.is_variable() {
                true => tokens.extend(parts(token)),
                false => tokens.push(token),
            }
        }
        tokens
    }

    /// The words, spaces and marks of the lines, each once.
    pub(super) fn constants(&self) -> Vec<&[u8]> {
        let is_constant = |token: &&Token| !token.is_variable() && token.kind != Kind::End;
        let mut constants: Vec<_> =
            self.tokens().iter().filter(is_constant).map(Token::text).collect();
        constants.sort_unstable();
        constants.dedup();
        constants
    }

    /// The line with `filler` for each value that varies.
    pub(super) fn filled(&self, filler: u8) -> Vec<u8> {
        let (mut line, mut copied) = (Vec::with_capacity(self.line.len()), 0);
        for (value, _) in self.values.iter().zip(&self.varies).filter(|(_, varies)| **varies) {
            line.extend_from_slice(&self.line[copied..value.start()]);
            line.push(filler);
            copied = value.end();
        }
        line.extend_from_slice(&self.line[copied..]);
        line
    }
}

/// A word inside a value, cut at its marks.
fn parts(word: Token<'_>) -> impl Iterator<Item = Token<'_>> {
    let parts = word.text().chunk_by(|a, b| !a.is_ascii_punctuation() && !b.is_ascii_punctuation());
    let (mut start, mut padding) = (0, word.padding().len());
    parts.map(move |part| {
        let kind = if part[0].is_ascii_punctuation() { Kind::Mark } else { Kind::Word };
        let token = Token::new(kind, &word.spelling[start..][..padding + part.len()], padding);
        (start, padding) = (start + token.spelling.len(), 0);
        token
    })
}

/// Whether most lines are one name, code or address each, so that the template lies inside it.
pub(super) fn are_single_values(lines: &[&[u8]]) -> bool {
    2 * lines.iter().filter(|line| is_single_value(line.trim_ascii())).count() > lines.len()
}

fn is_single_value(line: &[u8]) -> bool {
    let mut at = 0;
    while let Some(byte) = line.get(at) {
        // In a script without spaces, a sentence would pass for a name.
        let (class, width) = class_at(line, at);
        if !matches!(class, Class::Letter | Class::Numeral) && !b"-./\\@+~#:".contains(byte) {
            let extension = memchr::memrchr(b'.', line).map(|dot| &line[dot..]);
            let is_file = extension.is_some_and(|end| kind_of(&[b"name", end].concat()) == Path);
            return is_file && (line.starts_with(b"/") || !line.contains(&b' '))
                || matches!(kind_of(line), Address | Path | Time | Url);
        }
        at += width;
    }
    true
}
