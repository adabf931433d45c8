//! Passwords, tokens and other secrets. They are always values, and are masked in what is kept.

use std::borrow::Cow;
use std::ops::Range;

use regpat_core::{Pattern, Slot, Template};

use crate::lex::bytes::{is_in_key, is_in_word, run_end, run_start};
use crate::lex::fields::{closing_quote, nested_end};
use crate::vocabulary::{Meaning, Role, is_null, words};

/// What stands for a secret.
pub const SECRET_MASK: &[u8] = b"***";
/// The schemes that stand before the credentials of an HTTP header, in lower case.
const SCHEMES: [&[u8]; 4] = [b"bearer", b"basic", b"digest", b"token"];

/// `text` with `***` for each value under a key that names a secret, for the credentials in each
/// URL, for the password on the command line of a known program, and for each bearer token, each
/// token that shows its issuer, and the lines of a key in PEM.
///
/// ```
/// let masked = regpat_templates::without_secrets(b"GET ftp://ada:tin@example.org/?api_key=k3y&n=1");
/// assert_eq!(*masked, *b"GET ftp://***@example.org/?api_key=***&n=1");
/// ```
pub fn without_secrets(text: &[u8]) -> Cow<'_, [u8]> {
    let (mut masked, mut copied) = (Vec::new(), 0);
    for secret in secrets(text) {
        masked.extend([&text[copied..secret.start], SECRET_MASK].concat());
        copied = secret.end;
    }
    if copied == 0 { text.into() } else { [&masked, &text[copied..]].concat().into() }
}

/// `template` with a variable for each secret that is among its constants. The lexer makes a slot of
/// nearly all, and this is for the rest, before a template is kept or shown.
pub fn template_without_secrets(template: &Template) -> Cow<'_, Template> {
    const SLOT: u8 = 0;
    let text = template.pattern.constants().join(&SLOT);
    let is_constant =
        |secret: &Range<usize>| text[secret.clone()].iter().any(u8::is_ascii_alphanumeric);
    let (mut constants, mut slots, mut old) =
        (vec![Vec::new()], Vec::<Slot>::new(), template.slots.iter());
    let mut hidden = secrets(&text).filter(is_constant).peekable();
    if hidden.peek().is_none() || template.reads.is_some() {
        return Cow::Borrowed(template);
    }
    for (at, &byte) in text.iter().enumerate() {
        hidden.next_if(|secret| secret.end <= at);
        let slot = if byte == SLOT { old.next().cloned() } else { None };
        match (hidden.peek().filter(|secret| secret.start <= at), slot) {
            (Some(secret), _) if secret.start < at => {}
            (None, None) => constants[slots.len()].push(byte),
            (secret, slot) => {
                slots.push(slot.filter(|_| secret.is_none()).unwrap_or_default());
                constants.push(Vec::new());
            }
        }
    }
    // A slot is named after the text before it, which may have been the secret.
    for (slot, before) in slots.iter_mut().zip(&constants) {
        slot.name.take_if(|name| memchr::memmem::find(before, name.as_bytes()).is_none());
    }
    let mut masked = Template::new(Pattern::from_constants(constants), slots);
    (masked.count, masked.example) = (template.count, template.example.clone());
    masked.outcomes = template.outcomes.clone();
    Cow::Owned(masked)
}

/// The places of the secrets in `text`, in order.
pub(crate) fn secrets(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    (0..text.len()).filter_map(move |at| {
        let secret = match text[at] {
            _ if at < end => None,
            b'=' | b':' | b' ' | b'>' => credentials(text, at).or_else(|| secret_after(text, at)),
            b'-' => password_option(text, at),
            // Most bytes are inside a word, where no secret starts. The letter of an escape is none.
            _ if at > 1 && is_in_word(text[at - 1]) && text[at - 2] != b'\\' => None,
            _ => token(text, at).or_else(|| key_line(text, at)).or_else(|| last_key_line(text, at)),
        };
        secret.inspect(|secret| end = secret.end)
    })
}

/// The token at `start`, if its issuer's mark shows that it is one.
fn token(text: &[u8], start: usize) -> Option<Range<usize>> {
    const SHORTEST: usize = 20;
    let starts_word = text[..start].last().is_none_or(|&before| !is_in_word(before));
    (starts_word && b"gxsAeh".contains(&text[start])).then_some(())?;
    let is_in_token = |byte| is_in_key(byte) || byte == b'/' || byte == b':';
    let head = text[start..].first_chunk::<SHORTEST>()?;
    let is_marked = |mark: &str| text[start..].starts_with(mark.as_bytes());
    (head.iter().all(|&byte| is_in_token(byte)) && words::TOKEN_STARTS.split(' ').any(is_marked))
        .then(|| start..run_end(text, start, is_in_token))
}

/// The line of base64 at `start`, if it is as long and as random as those of a key. Each line may be a
/// record of its own, so the key's header is not at hand.
fn key_line(text: &[u8], start: usize) -> Option<Range<usize>> {
    matches!(text[..start], [] | [.., b' ' | b'\t' | b'\n' | b'"'] | [.., b'\\', b'n'])
        .then_some(())?;
    text[start..].first_chunk::<{ KEY_LINES[0] }>().filter(|head| is_all_base64(head))?;
    let end = run_end(text, start, is_base64);
    let count = |class: fn(&u8) -> bool| text[start..end].iter().copied().filter(class).count();
    let is_key = KEY_LINES.contains(&(end - start))
        && matches!(text[end..], [] | [b' ' | b'\n' | b'"' | b'\\', ..])
        && count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase)) >= MIN_OF_EACH_CASE
        && count(|byte| !byte.is_ascii_alphabetic()) > 0;
    is_key.then_some(start..end)
}

/// The short end of a key in PEM, if `line` is one. Only the full line `above` it can show that. A
/// logger may have put a header, as wide as that of the line above, before it.
#[inline(always)]
pub fn key_end<'l>(above: &[u8], line: &'l [u8]) -> Option<&'l [u8]> {
    // Every line of a log is asked, and its last bytes rule out nearly all.
    above.trim_ascii_end().last_chunk::<16>().filter(|end| is_all_base64(end))?;
    let above = above.trim_ascii();
    let full_line = |length| key_line(above, above.len().checked_sub(length)?);
    let header = KEY_LINES.into_iter().find_map(full_line)?.start;
    let line = line.trim_ascii();
    let end = line.get(header..).filter(|_| line[..header].ends_with(b" ")).unwrap_or(line);
    ((1..KEY_LINES[1]).contains(&end.len()) && end.iter().copied().all(is_base64)).then_some(end)
}

/// The line at `start`, if it [ends a key](key_end). The line ends may be escaped.
fn last_key_line(text: &[u8], start: usize) -> Option<Range<usize>> {
    is_base64(text[start]).then_some(())?;
    let before = &text[..run_start(text, 0, start, |byte| matches!(byte, b' ' | b'\t'))];
    let line_ends = [&br"\r\n"[..], br"\n", b"\n"];
    let above = line_ends.into_iter().find_map(|line_end| before.strip_suffix(line_end))?;
    let end = run_end(text, start, is_base64);
    let is_whole = matches!(text[end..], [] | [b'\n' | b'\\', ..]);
    (is_whole && key_end(above, &text[start..end]).is_some()).then_some(start..end)
}

/// The first line of a key in `text` that starts at `floor` or later.
pub(crate) fn next_key_line(text: &[u8], floor: usize) -> Option<Range<usize>> {
    // Such a line covers a chunk of half its length, wherever it starts.
    const HALF: usize = KEY_LINES[0] / 2;
    let chunks = (floor..).step_by(HALF).zip(text[floor..].as_chunks::<HALF>().0);
    chunks.filter(|(_, chunk)| is_all_base64(chunk)).find_map(|(inside, _)| {
        let start = run_start(text, floor.max(inside.saturating_sub(HALF)), inside, is_base64);
        let is_escape = text[..start].ends_with(b"\\");
        key_line(text, start + usize::from(is_escape))
    })
}

/// It does not stop early, so that all bytes are tested at once.
fn is_all_base64<const N: usize>(chunk: &[u8; N]) -> bool {
    chunk.iter().fold(true, |all, &byte| all & is_base64(byte))
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'+') | (byte == b'/') | (byte == b'=')
}

/// The password that the option whose dash is at `dash` gives to a known program: `mysql -pS3cret`.
#[inline]
pub(crate) fn password_option(line: &[u8], dash: usize) -> Option<Range<usize>> {
    let [b' ', _, letter, next, ..] = line[dash.checked_sub(1)?..] else { return None };
    let option = &line[dash..dash + 2 + usize::from(next == b' ')];
    let (_, programs) = words::PASSWORD_OPTIONS.iter().find(|(own, _)| own.as_bytes() == option)?;
    let before =
        line[dash.saturating_sub(MAX_COMMAND)..dash].rsplit(|&byte| byte == b'\n').next()?;
    // A second such option belongs to a command that the first program runs: `sshpass -p x ssh -p 22`.
    let is_same_command =
        |word: &&[u8]| **word != [b'-', letter] && !matches!(*word, b";" | b"|" | b"&&" | b"||");
    let mut command =
        before.rsplit(|byte| b" \t\"'`/\\.:=[(".contains(byte)).take_while(is_same_command);
    command.find(|word| programs.split(' ').any(|program| program.as_bytes() == *word))?;
    value_of_secret(line, dash + option.len())
}

/// The secret that the mark at `sign` introduces: `password=x`, `"token": "x"`, `:secret => "x"`,
/// `<password>x`, `PASSWORD 'x'`, `--password x`, `Bearer x`.
#[inline]
pub(crate) fn secret_after(line: &[u8], sign: usize) -> Option<Range<usize>> {
    let is_closing =
        |byte| matches!(byte, b'"' | b'\'' | b'\\' | b']') || byte == b' ' && line[sign] == b'=';
    let key_end = run_start(line, sign.saturating_sub(2), sign, is_closing);
    let key_at =
        |end: usize| &line[run_start(line, end.saturating_sub(MAX_KEY), end, is_in_key)..end];
    let key = key_at(key_end);
    let after = &line[sign + 1..];
    let is_secret = match line[sign] {
        b' ' if !key.starts_with(b"--") && !after.starts_with(b"'") => key == b"Bearer",
        b'>' if !line[..key_end - key.len()].ends_with(b"<") => false,
        _ if words::PROXY_KEYS.iter().any(|proxy| key.eq_ignore_ascii_case(proxy.as_bytes())) => {
            let start = key_end - key.len();
            is_secret_key(key_at(run_start(line, 0, start, |byte| b" ,\"'\\".contains(&byte))))
        }
        _ => is_secret_key(key),
    };
    let is_folder = key.ends_with(b"PWD") && after.starts_with(b"/");
    if !is_secret || is_folder || matches!(after, [b':' | b'=', ..]) {
        return None;
    }
    let is_spaced = line[sign] != b'=' || line[sign - 1] == b' ' || after.starts_with(b">");
    let start = run_end(line, sign + 1 + usize::from(after.starts_with(b">")), |byte| {
        byte == b' ' && is_spaced
    });
    value_of_secret(line, start)
}

/// The place of the secret that starts at `start`, without its quotes. None if it is a null.
fn value_of_secret(line: &[u8], start: usize) -> Option<Range<usize>> {
    // A prefix may stand before the quote, as in `b'x'` and `Some("x")`.
    let opener = [&b"b'"[..], b"b\"", b"Some(\""]
        .into_iter()
        .find(|opener| line[start..].starts_with(opener));
    let start = start + opener.map_or(0, |opener| opener.len() - 1);
    let word_end = |start: usize| {
        let starts_pair = |at: usize| line.get(run_end(line, at + 1, is_in_key)) == Some(&b'=');
        let ends = |&at: &usize| match line[at] {
            b'&' | b';' => starts_pair(at) || line.get(at + 1).is_none_or(u8::is_ascii_whitespace),
            b'<' => line[at..].starts_with(b"</"),
            byte => b" \t\n\"'".contains(&byte),
        };
        (start..line.len()).find(ends).unwrap_or(line.len())
    };
    let place = match line[start..] {
        [b'[' | b'{', ..] => start..nested_end(line, start),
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

/// Some keys run their words together, as `PGPASSWORD` does. `PASS:` alone marks a test.
#[inline]
fn is_secret_key(key: &[u8]) -> bool {
    let is_joined = key.last_chunk::<8>().is_some_and(|end| end.eq_ignore_ascii_case(b"password"));
    key.last().is_some_and(u8::is_ascii_alphabetic)
        && !key.eq_ignore_ascii_case(b"pass")
        && (is_joined || Meaning::of_key_end(key).is(Role::SecretKey))
}

/// The lengths of a full line of a key in PEM (RFC 7468), and of one that OpenSSH writes.
const KEY_LINES: [usize; 2] = [64, 70];
/// The fewest letters of each case in such a line. Random ones have 26 on average, and fewer than this
/// about once in 100,000 lines, while a path or a name has few capitals.
const MIN_OF_EACH_CASE: usize = 10;
/// The most bytes of a key that are looked at. Its end decides.
const MAX_KEY: usize = 64;
/// The most bytes between the name of a program and its option for a password.
const MAX_COMMAND: usize = 256;
/// The most bytes of a user and a password together.
const MAX_CREDENTIALS: usize = 1024;

/// The user and the password in the URL whose scheme ends at `colon`; or the password after it, in
/// `-u ada:x` and in `ada:x@tcp(`.
fn credentials(text: &[u8], colon: usize) -> Option<Range<usize>> {
    text.get(colon).filter(|&&sign| sign == b':')?;
    let is_url =
        text[colon..].starts_with(b"://") && text[..colon].last().is_some_and(|&byte| byte != b'/');
    let start = colon + if is_url { "://".len() } else { 1 };
    let near = &text[..text.len().min(start + MAX_CREDENTIALS)];
    let end = run_end(near, start, |byte| !b" \t\n\"/?".contains(&byte));
    // What follows a host's colon is a port, or else a password that has a slash in it.
    let port = &text[run_start(text, start, end, |byte| byte != b':')..end];
    let is_cut = port.len() < end - start
        && !text[start..end].contains(&b'@')
        && !port.iter().all(u8::is_ascii_digit);
    let end = if is_cut { run_end(near, end, |byte| !b" \t\n\"".contains(&byte)) } else { end };
    let before_user = &text[..run_start(text, colon.saturating_sub(MAX_KEY), colon, is_in_key)];
    match memchr::memrchr(b'@', &text[start..end]).map(|at| start + at) {
        Some(at) if start > colon + 1 || text[at..].starts_with(b"@tcp(") => Some(start..at),
        _ => (before_user.ends_with(b" --user ") || before_user.ends_with(b" -u "))
            .then_some(start..end),
    }
}
