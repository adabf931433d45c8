//! The lines of one shape, as `learn` needs them: one line, and which of its values vary.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use crate::learn::threads_for;
use crate::lex::token::{Kind, Token};
use crate::lex::tokenize::tokenize;
use crate::shape::memo::Memo;
use crate::shape::{Anchor, Value, find_shape};
use crate::threads::in_parts;

/// The lines of one shape.
pub(super) struct LikeLines<'l> {
    /// One of them. Any other would give the same tokens.
    pub(super) line: &'l [u8],
    shape: Vec<u8>,
    values: Vec<Value>,
    varies: Vec<bool>,
    pub(super) count: usize,
}

/// `lines` grouped by shape, in the order of the shapes.
pub(super) fn groups_of<'l>(lines: &[&'l [u8]]) -> Vec<LikeLines<'l>> {
    let parts = in_parts(lines, threads_for(lines.len()), by_shape);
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

fn by_shape<'l>(lines: &[&'l [u8]]) -> Vec<LikeLines<'l>> {
    let (mut places, mut groups) = (HashMap::default(), Vec::new());
    let (mut memo, mut shape) = (Memo::<usize>::default(), Vec::new());
    for &line in lines {
        let known = memo.get(line, |known| {
            find_shape(line, &mut known.values, &mut shape);
            known.found = *places.entry(xxh3_128(&shape)).or_insert_with(|| {
                let (shape, values) = (shape.clone(), known.values.clone());
                let varies = vec![false; values.len()];
                groups.push(LikeLines { line, shape, values, varies, count: 0 });
                groups.len() - 1
            });
        });
        groups[known.found].add(line, &known.values, 1);
    }
    groups
}

impl LikeLines<'_> {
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
            tokens.push(Token { spelling, varies, ..token });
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
