//! Cuts a shape into tokens, and says what part each plays. Merging and fitting read nothing else.

use regpat_core::{SlotKind, is_blank};

use crate::level::{Level, in_header};
use crate::lex::bytes::run_end;
use crate::lex::holds::Holds;
use crate::lex::scan::class_length;
use crate::lex::script::{Class, piece_at};
use crate::lex::token::{Kind, Token};
use crate::shape::{ESCAPE, Tag};
use crate::tuning::MIN_BAR;
use crate::value::recognise::spelled_kind;
use crate::vocabulary::{Meaning, Role};

/// The tokens of a shape. The last is its end.
#[derive(Clone, Debug)]
pub(crate) struct Tokens<'t> {
    pub(crate) all: Vec<Token<'t>>,
    pub(crate) level: Option<Level>,
    /// The place of the first token of the message: after the envelope, and after a level in the header.
    pub(crate) message: usize,
}

/// Adds the words and marks of `text`, which holds no values, to `tokens`. Gives the white space at its end.
#[inline]
pub(crate) fn cut<'t>(text: &'t [u8], tokens: &mut Vec<Token<'t>>) -> usize {
    let mut start = 0;
    loop {
        if let Some(end) = bar_end(text, start) {
            let bar = Token::new(Kind::Value, &text[start..end], 0);
            tokens.push(bar.into_variable(Holds::OPTIONS));
            start = end;
        }
        let at = run_end(text, start, |byte| byte.is_ascii_whitespace() && byte != b'\n');
        if at == text.len() {
            return at - start;
        }
        let (class, end) = piece_at(text, at);
        let kind = if class == Class::Mark { Kind::Mark } else { Kind::Word };
        let token = Token::new(kind, &text[start..end], at - start);
        let value = match class {
            Class::Letter => spelled_kind(&text[at..end]),
            class => (class == Class::Numeral).then_some(SlotKind::Number),
        };
        tokens.push(match value {
            Some(kind) => Token { words: 0, ..token.into_variable(Holds::of(kind)) },
            None if text[at] == b'\n' => token.into_fixed(),
            None => token,
        });
        start = end;
    }
}

/// The end of the progress bar that starts at `start`, between brackets or lines: `[====>   ]`.
#[inline]
fn bar_end(text: &[u8], start: usize) -> Option<usize> {
    // `| ` may end an envelope. A shape is cut there and a template's constant is not, so it opens no bar.
    let opens = text[..start].ends_with(b"[")
        || text[..start].ends_with(b"|") && text.get(start) != Some(&b' ');
    opens.then_some(())?;
    // Unicode's lines and blocks start with E2.
    let end = run_end(text, start, |byte| b"=#>-. \xE2".contains(&byte) || byte & 0xC0 == 0x80);
    let is_closed = matches!(text[end..], [b']' | b'|', ..]);
    (is_closed && end - start >= MIN_BAR && !is_blank(&text[start..end])).then_some(end)
}

pub(crate) fn tokenize(shape: &[u8]) -> Tokens<'_> {
    let mut all: Vec<Token> = Vec::with_capacity(shape.len() / 3 + 2);
    let (mut start, mut padding) = (0, 0);
    let (mut insides, mut level) = (Vec::new(), None);
    for at in memchr::memchr_iter(ESCAPE, shape).chain([shape.len()]) {
        padding = cut(&shape[start..at], &mut all);
        let Some(tag) = shape.get(at + 1).and_then(|&byte| Tag::from_byte(byte)) else { break };
        let token = Token::new(Kind::Value, &shape[at - padding..at + 2], padding);
        match tag {
            Tag::Value(SlotKind::Values) => all.push(token.into_variable(Holds::OPTIONS)),
            Tag::Value(kind) => all.push(token.into_variable(Holds::of(kind))),
            Tag::Slot(kind) => all.push(token.into_slot(kind)),
            Tag::Inside => insides.push(all.len()),
            Tag::Level(keyed) => level = level.or(Some((keyed, all.len()))),
        }
        start = at + 2;
    }
    all.push(Token::new(Kind::End, &shape[shape.len() - padding..], padding));

    insides.iter().for_each(|&at| all[at].is_first_inside = true);
    let inside = insides.last().copied().unwrap_or(0);
    let header = in_header(&all, inside);
    // The line's own level counts before a priority in its envelope.
    let level = level.filter(|&(_, at)| at >= inside).or(header).or(level);
    let message = header.filter(|_| header == level).map_or(inside, |(_, at)| at);
    assign_parts(&mut all, shape, inside, level);
    Tokens { all, level: level.map(|(level, _)| level), message }
}

/// Gives each word the kind that its place calls for. The line itself starts at the token `inside`.
fn assign_parts(tokens: &mut [Token], shape: &[u8], inside: usize, level: Option<(Level, usize)>) {
    let has_pairs = memchr::memchr_iter(b'=', shape).nth(1).is_some();
    let mut class_end = shape.as_ptr();
    for at in 0..tokens.len() - 1 {
        let (before, [token, after @ ..]) = tokens.split_at_mut(at) else { break };
        if token.text() == b"\n" {
            let line = &shape[token.text().as_ptr_range().end.addr() - shape.as_ptr().addr()..];
            class_end = line[class_length(line)..].as_ptr();
        }
        if token.kind != Kind::Word {
            continue;
        }
        *token = match level.filter(|&(_, place)| place == at) {
            Some((Level::Error | Level::Fatal, _)) => token.into_fixed(),
            Some(_) => Token { kind: Kind::Parameter, holds: token.holds | Holds::LEVEL, ..*token },
            None if token.text().as_ptr() < class_end => token.into_fixed(),
            None if at < inside => Token { kind: Kind::Parameter, ..*token },
            None => match part(before, token, after, has_pairs) {
                Kind::Key => Token { kind: Kind::Key, holds: Holds::SEVERAL, words: 0, ..*token },
                Kind::Unit => Token { kind: Kind::Unit, holds: Holds::UNIT, words: 0, ..*token },
                Kind::Value => token.into_variable(token.holds),
                kind => Token { kind, ..*token },
            },
        };
    }
}

/// What a word is, given the tokens around it.
#[inline]
fn part(before: &[Token], word: &Token, after: &[Token], has_pairs: bool) -> Kind {
    let touches = |marks| after[0].is_mark(marks) && !after[0].is_spaced();
    if touches(b"\"") && after[1].is_mark(b":") && opens_member(before)
        || has_pairs && touches(b"=")
    {
        return Kind::Key;
    }
    match before.last() {
        Some(number) if number.is_variable() && word.is_unit() => Kind::Unit,
        Some(mark) if mark.kind == Kind::Mark && !word.is_unspaced() && !touches(b"(=") => {
            let is_closed = after[0].is_quote() && !after[0].is_spaced();
            let is_name = || is_labelled(before, word, after) || is_quoted_name(before, after);
            match key(before, word, is_closed).map(|key| Meaning::of_key(key.text())) {
                Some(key) if key.is(Role::MessageKey) => Kind::Word,
                Some(key) if key.is(Role::Naming) => Kind::Value,
                Some(_) => Kind::Parameter,
                None if is_name() => Kind::Parameter,
                None => Kind::Word,
            }
        }
        _ => Kind::Word,
    }
}

/// Whether the last quote in `tokens` starts a member of an object, unlike that in `cannot open "a": gone`.
fn opens_member(tokens: &[Token]) -> bool {
    let mut earlier = tokens.iter().rev().skip_while(|token| !token.is_mark(b"\""));
    earlier.next().is_some_and(|quote| quote.is_first_inside)
        || earlier.next().is_none_or(|mark| mark.is_mark(b"{,"))
}

/// The key that `word` is the whole value of: `key=word`, `key="word"` or `"key": "word"`.
fn key<'a, 't>(before: &'a [Token<'t>], word: &Token, is_closed: bool) -> Option<&'a Token<'t>> {
    match before {
        _ if word.is_spaced() => None,
        [.., key, sign] if sign.is_mark(b"=") => Some(key),
        [.., quote] if !is_closed || !quote.is_quote() => None,
        [.., key, sign, _] if sign.is_mark(b"=") => Some(key),
        [.., key, quote, sign, _] if sign.is_mark(b":") && quote.is_quote() => Some(key),
        _ => None,
    }
}

/// Whether a word stands alone in quotes inside a sentence: `using factory "raw"`.
fn is_quoted_name(before: &[Token], after: &[Token]) -> bool {
    let [earlier @ .., open] = before else { return false };
    let introduction = match earlier {
        [.., comma, word, colon] if comma.is_mark(b",") && colon.is_mark(b":") => word,
        [.., word, hyphen] if hyphen.joins(b"-/", open) => word,
        [.., word] => word,
        [] => return false,
    };
    open.is_quote()
        && open.is_closed_by(&after[0])
        && (introduction.kind == Kind::Word || introduction.is_quote() && !open.is_spaced())
}

/// Whether a word is all that follows a label: `key:word`, or `key: word` in a list of such.
fn is_labelled(before: &[Token], word: &Token, after: &[Token]) -> bool {
    let [earlier @ .., key, colon] = before else { return false };
    let is_comma = |token: &Token| token.is_mark(b",;");
    let ends = match after[0] {
        end if end.kind == Kind::End => !word.is_spaced() || earlier.last().is_some_and(is_comma),
        next => is_comma(&next) || !word.is_spaced() && next.is_spaced(),
    };
    key.kind == Kind::Word
        && colon.is_mark(b":")
        && !earlier.last().is_some_and(|token| token.joins(b":", key))
        && ends
        && !word.meaning().is_any(&[Role::Event, Role::Failure, Role::Refusal])
        && word.meaning().level.is_none()
}
