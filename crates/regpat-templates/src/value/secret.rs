//! Passwords, tokens and other secrets. They are always values, and are masked in what is kept.

use std::borrow::Cow;
use std::ops::Range;

use crate::lex::bytes::{is_in_key, run_end, run_start};
use crate::lex::fields::closing_quote;
use crate::vocabulary::{Meaning, Role, is_null};

/// What stands for a secret.
const MASK: &[u8] = b"***";
/// The schemes that stand before the credentials of an HTTP header, in lower case.
const SCHEMES: [&[u8]; 4] = [b"bearer", b"basic", b"digest", b"token"];

/// `text` with `***` for each value under a key that names a secret, for the credentials in each
/// URL, and for each bearer token.
///
/// ```
/// let masked = regpat_templates::without_secrets(b"GET ftp://ada:tin@example.org/?api_key=k3y&n=1");
/// assert_eq!(*masked, *b"GET ftp://***@example.org/?api_key=***&n=1");
/// ```
pub fn without_secrets(text: &[u8]) -> Cow<'_, [u8]> {
    let (mut masked, mut copied) = (Vec::new(), 0);
    for sign in memchr::memchr3_iter(b'=', b':', b' ', text) {
        let secret = || credentials(text, sign).or_else(|| secret_after(text, sign));
        if let Some(secret) = (sign >= copied).then(secret).flatten() {
            masked.extend([&text[copied..secret.start], MASK].concat());
            copied = secret.end;
        }
    }
    if copied == 0 { text.into() } else { [&masked, &text[copied..]].concat().into() }
}

/// The secret that the `=`, `:` or space at `sign` introduces: `password=x`, `"token": "x"`,
/// `--password x`, `Bearer x`.
#[inline]
pub(crate) fn secret_after(line: &[u8], sign: usize) -> Option<Range<usize>> {
    let is_quoting = |byte| matches!(byte, b'"' | b'\'' | b'\\');
    let key_end = run_start(line, sign.saturating_sub(2), sign, is_quoting);
    let key = &line[run_start(line, key_end.saturating_sub(MAX_KEY), key_end, is_in_key)..key_end];
    let is_secret = match line[sign] {
        b' ' if !key.starts_with(b"--") => key == b"Bearer",
        _ => {
            key.last().is_some_and(u8::is_ascii_alphabetic)
                && Meaning::of_key_end(key).is(Role::SecretKey)
        }
    };
    let is_folder = key.ends_with(b"PWD") && line[sign + 1..].starts_with(b"/");
    if !is_secret || is_folder || line[sign + 1..].starts_with(b":") {
        return None;
    }
    let start = run_end(line, sign + 1, |byte| byte == b' ' && line[sign] != b'=');
    let word_end = |start| run_end(line, start, |byte| !b" \t\n\"'&;".contains(&byte));
    let place = match line[start..] {
        [b'"', ..] => start + 1..closing_quote(line, start + 1),
        [b'\\', b'"', ..] => start + 2..run_end(line, start + 2, |byte| !b"\\\"\n".contains(&byte)),
        [b'\'', ..] => start + 1..run_end(line, start + 1, |byte| !b"'\n".contains(&byte)),
        _ => {
            let (first, rest) = line[start..].split_at(word_end(start) - start);
            let is_scheme = SCHEMES.iter().any(|scheme| first.eq_ignore_ascii_case(scheme));
            let end = start + first.len();
            let end = if is_scheme && rest.starts_with(b" ") { word_end(end + 1) } else { end };
            start..run_start(line, start, end, |byte| b",)]}\\".contains(&byte))
        }
    };
    Some(place).filter(|place| !is_null(&line[place.clone()]))
}

/// The most bytes of a key that are looked at. Its end decides.
const MAX_KEY: usize = 64;

/// The user and the password in the URL whose scheme ends at `colon`.
fn credentials(text: &[u8], colon: usize) -> Option<Range<usize>> {
    let start = Some(colon + "://".len()).filter(|_| text[colon..].starts_with(b"://"))?;
    let end = run_end(text, start, |byte| !b" \t\n\"/?".contains(&byte));
    Some(start..start + memchr::memrchr(b'@', &text[start..end])?)
}
