//! Cuts the text between a line's values into words, spaces and marks.

use regpat_core::SlotKind;

use crate::lex::level::{Level, find_level};
use crate::lex::lexicon::{Sense, introduces_name, is_exception, spelled_kind};
use crate::lex::script::{Class, is_name, part_at};
use crate::lex::token::{Kind, Kinds, QUOTES, Token};
use crate::lex::value::Value;

/// The tokens of `text`, which has these values. Their texts spell it.
pub(crate) fn tokenize<'t>(text: &'t [u8], values: &[Value]) -> Vec<Token<'t>> {
    let level = find_level(text);
    let level_start = level.as_ref().map_or(usize::MAX, |(_, place)| place.start);
    let mut tokens = Vec::with_capacity(most_tokens(text));
    let (mut at, mut level_token, is_name) = (0, None, is_name(text));
    for value in values.iter().map(Some).chain([None]) {
        let between = &text[..value.map_or(text.len(), |value| value.start())];
        while at < between.len() {
            let (class, end) = part_at(between, at, is_name);
            if (at..end).contains(&level_start) {
                level_token = Some(tokens.len());
            }
            let token = tokens.push_mut(token(class, &text[at..end]));
            if token.sense == Sense::Alarm && introduces_name(&text[..at]) {
                (token.sense, token.holds) = (Sense::Unknown, Kinds::of(SlotKind::Word));
            }
            at = end;
        }
        if let Some(value) = value {
            tokens.push(Token::value(value.kind, &text[value.range()]));
            at = value.end();
        }
    }
    let has_pairs = memchr::memchr_iter(b'=', text).nth(1).is_some();
    let mut is_cause = false;
    for at in 0..tokens.len() {
        if tokens[at].kind != Kind::Word {
            continue;
        }
        let (before, rest) = tokens.split_at_mut(at);
        let Some((word, after)) = rest.split_first_mut() else { break };
        match level {
            // So far only an LF is fixed.
            _ if word.is_fixed => is_cause = true,
            Some((Level::Error | Level::Fatal, _)) if level_token == Some(at) => {
                *word = word.fixed()
            }
            Some(_) if level_token == Some(at) => {
                (word.kind, word.sense) = (Kind::Loose, Sense::Level)
            }
            _ if is_cause && (is_exception(word.text) || is_class(before, after)) => {
                *word = word.fixed()
            }
            _ if is_key(after, has_pairs) => word.is_fixed = true,
            _ => word.kind = kind_in_context(before, word, after),
        }
        if word.kind == Kind::Unit {
            word.holds = Kinds::UNIT;
        }
    }
    tokens
}

/// About how many tokens `text` has. Tokens take most of the memory of mining, so they get no spare room.
fn most_tokens(text: &[u8]) -> usize {
    let is_letter = |byte: u8| byte.is_ascii_alphanumeric() | (byte == b'_');
    let goes_on = |(&a, &b): (&u8, &u8)| {
        is_letter(a) & is_letter(b) | (a == b' ') & (b == b' ') | (b & 0xC0 == 0x80)
    };
    text.len() + 1
        - text.iter().zip(text.get(1..).unwrap_or_default()).filter(|&pair| goes_on(pair)).count()
}

#[inline(always)]
fn token(class: Class, text: &[u8]) -> Token<'_> {
    match class {
        Class::Letter | Class::Unspaced => match spelled_kind(text) {
            Some(kind) => Token::value(kind, text),
            None => Token::constant(Kind::Word, text),
        },
        Class::Numeral => Token::value(SlotKind::Number, text),
        Class::Space => Token::constant(Kind::Space, text),
        Class::Break => Token::constant(Kind::Mark, text).fixed(),
        Class::Mark => Token::constant(Kind::Mark, text),
    }
}

/// Whether the word between these tokens ends the name of a class that its line starts with.
fn is_class(before: &[Token], after: &[Token]) -> bool {
    let ends = after.first().is_none_or(|next| next.is_mark(b":") || next.text == b"\n");
    let mut earlier = before.iter().rev().skip_while(|token| {
        token.is_mark(b".$\\") || token.kind == Kind::Word && token.text != b"\n"
    });
    ends && earlier.next().is_some_and(|token| {
        token.text == b"\n" || earlier.nth(1).is_some_and(|word| word.text == b"by")
    })
}

/// Whether the word before these tokens is a key of JSON, or one of several with an equals sign.
fn is_key(after: &[Token], has_pairs: bool) -> bool {
    match after {
        [quote, colon, ..] if quote.is_mark(b"\"") => colon.is_mark(b":"),
        [sign, ..] => has_pairs && sign.is_mark(b"="),
        [] => false,
    }
}

/// What a word is, given the tokens around it.
fn kind_in_context(before: &[Token], word: &Token, after: &[Token]) -> Kind {
    let is_before = |marks| after.first().is_some_and(|token| token.is_mark(marks));
    let is_capitals = || word.text.iter().all(u8::is_ascii_uppercase);
    match (word.sense, before) {
        (Sense::Unit, [.., number, space]) if number.is_variable() && space.kind == Kind::Space => {
            Kind::Unit
        }
        _ if word.is_unspaced() || is_before(b"(=") => Kind::Word,
        (Sense::Level, _) if is_capitals() => Kind::Loose,
        (Sense::Level, [.., open]) if open.is_mark(b"[<") && is_before(b"]>") => Kind::Loose,
        (Sense::Unknown, _) if is_labelled(before, after) => Kind::Loose,
        _ => match key(before, is_before(QUOTES)) {
            None => Kind::Word,
            Some(key) if key.is_message_key() => Kind::Word,
            Some(key) if key.sense == Sense::Naming => Kind::Value,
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
