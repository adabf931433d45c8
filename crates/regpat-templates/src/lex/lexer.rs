//! Cuts a line into words, values, spaces and marks.

use std::ops::Range;

use crate::lex::lexicon::{Sense, sense};
use crate::lex::script::{Class, class_at};
use crate::lex::token::{Kind, QUOTES, Token};

/// The most words, numbers and gaps in a date.
const MAX_DATE_CUTS: usize = 16;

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
    let mut tokens = Vec::with_capacity(cuts.len());
    let mut rest = &cuts[..];
    while let Some((kind, first)) = rest.first() {
        let date = date_length(line, rest);
        let (kind, length) = if date > 1 { (Kind::Value, date) } else { (*kind, 1) };
        tokens.push(Token {
            kind,
            text: &line[first.start..rest[length - 1].1.end],
            varies: false,
        });
        rest = &rest[length..];
    }
    for at in 0..tokens.len() {
        if tokens[at].kind == Kind::Word {
            tokens[at].kind = kind_in_context(&tokens[..at], tokens[at], &tokens[at + 1..]);
        }
    }
    tokens
}

/// A token's kind and its place in the line.
type Cut = (Kind, Range<usize>);

/// How many of `cuts` make up a date or a time at their start: `Sun, Jul 17`, `9:30 PM`.
fn date_length(line: &[u8], cuts: &[Cut]) -> usize {
    let is_gap = |(kind, range): &Cut| *kind == Kind::Space || line[range.clone()] == *b",";
    let (mut length, mut at, mut wants_number) = (0, 0, true);
    while let Some((kind, range)) = cuts.get(at).filter(|_| at < MAX_DATE_CUTS) {
        match sense(&line[range.clone()]) {
            _ if *kind == Kind::Value && wants_number => (length, wants_number) = (at + 1, false),
            Sense::Calendar if wants_number => {}
            Sense::Clock if length > 0 => (length, wants_number) = (at + 1, true),
            _ => break,
        }
        at += 1 + cuts[at + 1..].iter().take(2).take_while(|cut| is_gap(cut)).count();
    }
    length
}

/// Cuts `text`, from `at` on, by the classes of its characters.
fn cut(text: &[u8], mut at: usize, cuts: &mut Vec<Cut>) {
    while at < text.len() {
        let start = at;
        let (class, width) = class_at(text, at);
        at += width;
        while at < text.len() && !matches!(class, Class::Unspaced | Class::Mark) {
            let (next, width) = class_at(text, at);
            if next != class && !(class == Class::Letter && is_inside_word(text, at)) {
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

/// Whether the mark at `at` belongs to the word before it, as in `isn't`, `read-only` and `c++`.
fn is_inside_word(text: &[u8], at: usize) -> bool {
    match text[at - 1..] {
        [_, b'-' | b'\'', ..] => class_at(text, at + 1).0 == Class::Letter,
        [_, b'+', b'+', ..] | [b'+', b'+', ..] => true,
        _ => false,
    }
}

/// What a word is, given the tokens around it.
fn kind_in_context(before: &[Token], word: Token, after: &[Token]) -> Kind {
    let is_before = |marks| after.first().is_some_and(|token| token.is_mark(marks));
    let is_capitals = || word.text.iter().all(u8::is_ascii_uppercase);
    match (word.sense(), before) {
        (Sense::Literal, _) => Kind::Value,
        (Sense::Unit, [.., number, space]) if number.is_variable() && space.kind == Kind::Space => {
            Kind::Unit
        }
        _ if word.text.len() >= 8 && word.text.iter().all(u8::is_ascii_hexdigit) => Kind::Value,
        _ if word.is_unspaced() || is_before(b"(=") => Kind::Word,
        (Sense::Level, _) if is_capitals() => Kind::Loose,
        (Sense::Level, [.., open]) if open.is_mark(b"[<") && is_before(b"]>") => Kind::Loose,
        (Sense::Unknown, _) if is_labelled(before, after) => Kind::Loose,
        _ => match key(before, is_before(QUOTES)).map(Token::sense) {
            None | Some(Sense::Message) => Kind::Word,
            Some(Sense::Naming) => Kind::Value,
            Some(_) => Kind::Loose,
        },
    }
}

/// The key that the next word is the whole value of: `key=word`, `key="word"` or `"key": "word"`.
fn key<'a, 't>(before: &'a [Token<'t>], is_closed: bool) -> Option<&'a Token<'t>> {
    let rest = match before {
        [.., key, sign] if sign.is_mark(b"=") => return Some(key),
        [rest @ .., quote] if is_closed && quote.is_mark(QUOTES) => rest,
        _ => return None,
    };
    let mut rest = rest.iter().rev().filter(|token| token.kind != Kind::Space);
    let sign = rest.next()?;
    let is_assigned = sign.is_mark(b"=") || sign.is_mark(b":") && rest.next()?.is_mark(QUOTES);
    rest.next().filter(|_| is_assigned)
}

/// Whether a word is all that follows a label: `key:word`, or `key: word` in a list of such.
fn is_labelled(before: &[Token], after: &[Token]) -> bool {
    let is_comma = |token: &Token| token.is_mark(b",;");
    let is_spaced = before.last().is_some_and(|token| token.kind == Kind::Space);
    let [earlier @ .., key, colon] = &before[..before.len() - usize::from(is_spaced)] else {
        return false;
    };
    key.kind == Kind::Word
        && colon.is_mark(b":")
        && !earlier.last().is_some_and(|token| token.is_mark(b":"))
        && match after.first() {
            Some(next) => is_comma(next) || !is_spaced && next.kind == Kind::Space,
            None => !is_spaced || earlier.iter().rev().take(2).any(is_comma),
        }
}
