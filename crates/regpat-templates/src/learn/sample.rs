//! The lines of one shape, as `learn` needs them: one line, and which of its values vary.

use foldhash::HashMap;

use crate::learn::parts::in_parts;
use crate::lex::id::find_numbers;
use crate::lex::path::has_extension;
use crate::lex::scan::{find_values, kind_of};
use crate::lex::script::{Class, class_at};
use crate::lex::token::{Kind, Token};
use crate::lex::tokenize::tokenize;
use crate::lex::value::Value;
use crate::shape::masked::Shape;
use crate::shape::memo::Memo;

/// The lines of one shape.
pub(super) struct Sample<'l> {
    /// One of them. Whichever it is, the tokens are the same.
    pub(super) line: &'l [u8],
    values: Vec<Value>,
    varies: Vec<bool>,
    pub(super) count: usize,
    /// Whether the line is one value, inside which every mark parts two words.
    is_one_value: bool,
}

/// The samples of `lines`, in the order of their shapes.
pub(super) fn samples<'l>(lines: &[&'l [u8]], is_one_value: bool) -> Vec<Sample<'l>> {
    let parts = in_parts(lines, |lines| by_shape(lines, is_one_value));
    let mut all: Vec<_> = parts.into_iter().flatten().collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all.dedup_by(|(shape, next), (first_shape, first)| {
        if shape == first_shape {
            first.add(next.line, &next.values, next.count);
            first.varies.iter_mut().zip(&next.varies).for_each(|(ours, theirs)| *ours |= theirs);
        }
        shape == first_shape
    });
    all.into_iter().map(|(_, sample)| sample).collect()
}

fn by_shape<'l>(lines: &[&'l [u8]], is_one_value: bool) -> Vec<(Shape, Sample<'l>)> {
    let mut places: HashMap<Shape, usize> = HashMap::default();
    let mut samples = Vec::new();
    let mut memo: Memo<(usize, Vec<Value>)> =
        Memo::with(if is_one_value { find_numbers } else { find_values });
    for &line in lines {
        let (place, values) = memo.get(line, |shape, values, found| {
            found.0 = places.get(shape).copied().unwrap_or_else(|| {
                let varies = vec![false; values.len()];
                samples.push(Sample {
                    line,
                    values: values.to_vec(),
                    varies,
                    count: 0,
                    is_one_value,
                });
                places.insert(shape.clone(), samples.len() - 1);
                samples.len() - 1
            });
            values.clone_into(&mut found.1);
        });
        samples[*place].add(line, values, 1);
    }
    let mut shapes: Vec<_> = places.into_iter().collect();
    shapes.sort_unstable_by_key(|&(_, place)| place);
    shapes.into_iter().map(|(shape, _)| shape).zip(samples).collect()
}

impl<'l> Sample<'l> {
    /// Counts a line of this shape, which has these values.
    fn add(&mut self, line: &[u8], values: &[Value], count: usize) {
        self.count += count;
        for ((varies, own), value) in self.varies.iter_mut().zip(&self.values).zip(values) {
            *varies = *varies || self.line[own.range()] != line[value.range()];
        }
    }

    /// The tokens that the lines share.
    pub(super) fn tokens(&self) -> Vec<Token<'l>> {
        let mut varying = self.values.iter().zip(&self.varies).peekable();
        let mut at = 0;
        let mut tokens = Vec::new();
        for token in tokenize(self.line, &self.values) {
            let place = at..at + token.text.len();
            at = place.end;
            match varying.next_if(|(value, _)| value.range() == place) {
                Some((_, true)) => tokens.push(Token::variable(token.kind, token.holds)),
                None if self.is_one_value => tokens.extend(parts(token)),
                _ => tokens.push(token),
            }
        }
        tokens
    }

    /// The words, spaces and marks of the lines, each once.
    pub(super) fn constants(&self) -> Vec<&'l [u8]> {
        let tokens = self.tokens().into_iter().filter(|token| !token.is_variable());
        let mut constants: Vec<_> = tokens.map(|token| token.text).collect();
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

/// A token inside a value, cut at its marks.
fn parts(token: Token<'_>) -> impl Iterator<Item = Token<'_>> {
    let parts = token.text.chunk_by(|a, b| !a.is_ascii_punctuation() && !b.is_ascii_punctuation());
    parts.map(move |part| match part {
        _ if token.is_variable() && part.len() == token.text.len() || !token.is_content() => token,
        [mark] if mark.is_ascii_punctuation() => Token::constant(Kind::Mark, part),
        _ => Token::constant(Kind::Word, part),
    })
}

/// Whether most lines are one name, code or address each, so that the template lies inside it.
pub(super) fn are_single_values(lines: &[&[u8]]) -> bool {
    2 * lines.iter().filter(|line| is_single_value(line.trim_ascii())).count() > lines.len()
}

fn is_single_value(line: &[u8]) -> bool {
    use regpat_core::SlotKind::{Address, Path, Time, Url};
    let mut at = 0;
    while let Some(byte) = line.get(at) {
        // In a script without spaces, a sentence would pass for a name.
        let (class, width) = class_at(line, at);
        if !matches!(class, Class::Letter | Class::Numeral) && !b"-./\\@+~#:".contains(byte) {
            let has_space = line.contains(&b' ');
            let is_file = has_extension(line) && (line.starts_with(b"/") || !has_space);
            return is_file || matches!(kind_of(line), Address | Path | Time | Url);
        }
        at += width;
    }
    true
}
