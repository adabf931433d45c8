//! Cuts a line into words, values, spaces and marks.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use crate::lexicon::{Sense, sense};
use crate::values::MASK;

/// A piece of a line, or of a template for several lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'t> {
    pub(crate) kind: Kind,
    /// What every line has here. For a space that varies, the part that they share.
    pub(crate) text: &'t [u8],
    /// Whether the lines differ here.
    pub(crate) varies: bool,
}

/// The part that a token plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Tells one template from another.
    Word,
    /// A word that is likely a value, as after `=`. It tells nothing, but stays until it varies.
    Loose,
    /// The unit after a number. Like `Loose`, but it joins the number when it varies.
    Unit,
    /// A value.
    Value,
    /// A value of any number of tokens.
    Span,
    /// A run of whitespace.
    Space,
    /// Any other character.
    Mark,
}

impl<'t> Token<'t> {
    pub(crate) const VALUE: Self = Self { kind: Kind::Value, text: b"", varies: true };
    pub(crate) const SPAN: Self = Self { kind: Kind::Span, text: b"", varies: true };

    pub(crate) fn is_variable(&self) -> bool {
        matches!(self.kind, Kind::Value | Kind::Span)
    }

    /// Whether this is more than a separator.
    pub(crate) fn is_content(&self) -> bool {
        !matches!(self.kind, Kind::Space | Kind::Mark)
    }

    pub(crate) fn is_mark(&self, marks: &[u8]) -> bool {
        self.kind == Kind::Mark && matches!(self.text, [mark] if marks.contains(mark))
    }

    /// Whether this is one character of a script without spaces.
    pub(crate) fn is_unspaced(&self) -> bool {
        self.kind == Kind::Word && class_at(self.text, 0).0 == Class::Unspaced
    }

    /// A hash of the text but for its number, so that `eth0` and `eth1` are one word.
    pub(crate) fn word(&self) -> u64 {
        let mut parts = self.text.split(u8::is_ascii_digit).filter(|part| !part.is_empty());
        let numbered = u64::from(self.text.iter().any(u8::is_ascii_digit));
        parts.by_ref().fold(numbered, |hash, part| hash.rotate_left(7) ^ xxh3_64(part))
    }
}

/// The tokens of a shape.
pub(crate) fn of_shape(shape: &[u8]) -> Vec<Token<'_>> {
    tokens(shape, memchr::memchr_iter(MASK, shape).map(|at| at..at + 1))
}

/// The tokens of `line`, which has values at `values`. Their texts spell the line.
pub(crate) fn tokens(line: &[u8], values: impl Iterator<Item = Range<usize>>) -> Vec<Token<'_>> {
    let mut cuts = Vec::new();
    let mut at = 0;
    for value in values {
        cut(&line[..value.start], at, &mut cuts);
        at = value.end;
        cuts.push((Kind::Value, value));
    }
    cut(line, at, &mut cuts);
    let token =
        |(kind, range): (Kind, Range<usize>)| Token { kind, text: &line[range], varies: false };
    let mut tokens: Vec<_> = cuts.into_iter().map(token).collect();
    for at in 0..tokens.len() {
        if tokens[at].kind == Kind::Word {
            tokens[at].kind = kind_in_context(&tokens[..at], tokens[at], &tokens[at + 1..]);
        }
    }
    tokens
}

/// Cuts `text`, from `at` on, by the classes of its characters.
fn cut(text: &[u8], mut at: usize, cuts: &mut Vec<(Kind, Range<usize>)>) {
    while at < text.len() {
        let start = at;
        let (class, width) = class_at(text, at);
        at += width;
        while at < text.len() && !matches!(class, Class::Unspaced | Class::Mark) {
            let (next, width) = class_at(text, at);
            let joins = class == Class::Letter
                && b"-.'".contains(&text[at])
                && class_at(text, at + 1).0 == Class::Letter;
            if next != class && !joins {
                break;
            }
            at += width;
        }
        let kind = match class {
            Class::Letter | Class::Unspaced => Kind::Word,
            Class::Numeral => Kind::Value,
            Class::Space => Kind::Space,
            Class::Mark => Kind::Mark,
        };
        cuts.push((kind, start..at));
    }
}

/// What a word is, given the tokens around it.
fn kind_in_context(before: &[Token], word: Token, after: &[Token]) -> Kind {
    let previous = || before.iter().rev().take(3).find(|token| token.is_content());
    let next = || after.iter().take(3).find(|token| token.is_content());
    let is_dated = |token: &Token| token.is_variable() || sense(token.text) == Sense::Calendar;
    match (sense(word.text), before) {
        (Sense::Literal, _) => Kind::Value,
        (Sense::Calendar, _)
            if previous().is_some_and(is_dated) || next().is_some_and(is_dated) =>
        {
            Kind::Span
        }
        (Sense::Unit, [.., number, space]) if number.is_variable() && space.kind == Kind::Space => {
            Kind::Unit
        }
        _ if word.is_unspaced() => Kind::Word,
        _ if word.text.len() >= 8 && word.text.iter().all(u8::is_ascii_hexdigit) => Kind::Value,
        _ if after.first().is_some_and(|token| token.is_mark(b"(=")) => Kind::Word,
        _ if is_assigned(before, after) || is_file_name(word.text) => Kind::Loose,
        _ => Kind::Word,
    }
}

/// Whether a word is all that a key is set to: `key=word`, `key="word"` or `"key": "word"`.
fn is_assigned(before: &[Token], after: &[Token]) -> bool {
    let is_closed = || after.first().is_some_and(|token| token.is_mark(b"\"'"));
    let mut before = before.iter().rev();
    match before.next() {
        Some(token) if token.is_mark(b"=") => true,
        Some(token) if token.is_mark(b"\"'") && is_closed() => {
            let mut marks = before.filter(|token| token.kind != Kind::Space);
            marks.next().is_some_and(|token| {
                token.is_mark(b"=")
                    || token.is_mark(b":") && marks.next().is_some_and(|key| key.is_mark(b"\"'"))
            })
        }
        _ => false,
    }
}

/// Whether `word` ends in a short extension, as files and hosts do.
fn is_file_name(word: &[u8]) -> bool {
    memchr::memrchr(b'.', word)
        .is_some_and(|dot| word.len() - dot <= 5 && !word[dot..].iter().any(u8::is_ascii_uppercase))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Letter,
    /// A letter of a script without spaces, where each is a word.
    Unspaced,
    /// A digit outside ASCII.
    Numeral,
    Space,
    Mark,
}

/// The class and width of the character at `at`. A byte that is not UTF-8 is a letter.
fn class_at(text: &[u8], at: usize) -> (Class, usize) {
    match text.get(at) {
        Some(byte) if byte.is_ascii_alphanumeric() || *byte == b'_' => (Class::Letter, 1),
        Some(byte) if byte.is_ascii_whitespace() => (Class::Space, 1),
        None | Some(..0x80) => (Class::Mark, 1),
        Some(_) => {
            let bytes = &text[at..text.len().min(at + 4)];
            let c = bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
            c.map_or((Class::Letter, 1), |c| (class_of(c), c.len_utf8()))
        }
    }
}

fn class_of(c: char) -> Class {
    match c {
        _ if c.is_numeric() => Class::Numeral,
        // Thai, Lao, Tibetan, Myanmar, Khmer; kana; Han.
        '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' => Class::Unspaced,
        '\u{3040}'..='\u{30FF}' | '\u{FF66}'..='\u{FF9F}' => Class::Unspaced,
        '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}' => {
            Class::Unspaced
        }
        // Accents, and the signs and joiners inside Indic and Arabic words, are not alphabetic.
        '\u{300}'..='\u{36F}' | '\u{900}'..='\u{963}' | '\u{970}'..='\u{DFF}' => Class::Letter,
        '\u{200C}' | '\u{200D}' => Class::Letter,
        _ if c.is_alphabetic() => Class::Letter,
        _ => Class::Mark,
    }
}
