//! Keys with their values: `port=80`, `user="Ada King"`.

use std::ops::Range;

use memchr::{memchr_iter, memmem};

use crate::lex::bytes::{DIGIT, IN_KEY, LETTER, UNDER, is};
use crate::lex::json::{Form, Member, value_at};
use crate::lex::lexicon::{Key, key};

/// What a line's pairs are to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// They stand in a sentence, so only quotes say where a value ends.
    Incidental,
    /// The line is a row of them, so a value runs up to the next space.
    Row,
    /// They go with a message or a level, so even a plain word in them is a value.
    Details,
}

impl Role {
    pub(super) fn of(line: &[u8]) -> Self {
        let mut role = Self::Incidental;
        for sign in memchr_iter(b'=', line) {
            let Some(name) = key_before(line, sign) else { continue };
            let is_bare = line.get(sign + 1).is_some_and(u8::is_ascii_alphabetic);
            match line[..name.start] {
                [.., b',' | b';', b' '] | [.., b'(' | b'[' | b'{' | b','] => {}
                [.., b'"', b' '] => return Self::Details,
                _ if matches!(
                    (key(&line[name.clone()]), is_bare),
                    (Key::Message, _) | (Key::Level, true)
                ) =>
                {
                    return Self::Details;
                }
                [] => role = Self::Row,
                _ => {}
            }
        }
        role
    }
}

/// The pair whose sign is at `sign`, if a key stands before it.
pub(super) fn pair_at(line: &[u8], sign: usize) -> Option<Member> {
    let key = key_before(line, sign)?;
    let (mut value, form) = value_at(line, sign + 1, b" \t\n");
    // Text that was copied from a page has no-break spaces.
    if form == Form::Bare && !line[value.clone()].is_ascii() {
        value.end = memmem::find(&line[value.clone()], "\u{A0}".as_bytes())
            .map_or(value.end, |at| value.start + at);
    }
    Some(Member { key, value, form })
}

/// The pairs of `line`, but for those inside another's value.
pub(super) fn pairs(line: &[u8]) -> impl Iterator<Item = Member> {
    let mut from = 0;
    memchr_iter(b'=', line).filter_map(move |sign| {
        let pair = (sign >= from).then(|| pair_at(line, sign))??;
        from = if pair.form == Form::Bare { sign } else { pair.end(line) };
        Some(pair)
    })
}

/// The key before the sign at `sign`: `key=`, `key:=` or `"key"=`.
pub(super) fn key_before(line: &[u8], sign: usize) -> Option<Range<usize>> {
    let end = sign - usize::from(matches!(line[..sign], [.., b':' | b'"']));
    let is_in_key = |&&byte: &&u8| is(byte, LETTER | DIGIT | UNDER | IN_KEY);
    let start = end - line[..end].iter().rev().take_while(is_in_key).count();
    (start < end && !is(line[start], DIGIT) && line.get(sign + 1) != Some(&b'='))
        .then_some(start..end)
}
