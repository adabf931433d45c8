//! A line's level: how grave it says that it is.

use std::ops::Range;

use crate::lex::bytes::{DIGIT, LETTER, UNDER, is, lower_case, run_end, run_start};
use crate::lex::lexicon::{Key, key};
use crate::tuning::LEVEL_WITHIN_WORDS;

/// How grave a record says that it is. Levels are ordered, the mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Also `trace` and `verbose`.
    Debug,
    /// Also `notice`.
    Info,
    /// Also `warning`.
    Warn,
    /// Also `severe`.
    Error,
    /// Also `critical`, `panic`, `alert` and `emergency`.
    Fatal,
}

impl Level {
    /// The level that `word` names, in any letter case.
    pub fn named(word: &[u8]) -> Option<Self> {
        Some(match lower_case(word, &mut [0; 11])? {
            b"trace" | b"trc" | b"verbose" | b"vrb" | b"debug" | b"dbg" | b"dbug" | b"debu"
            | b"fine" => Self::Debug,
            b"info" | b"inf" | b"information" | b"notice" => Self::Info,
            b"warn" | b"warning" | b"wrn" => Self::Warn,
            b"error" | b"err" | b"erro" | b"eror" | b"severe" => Self::Error,
            b"fatal" | b"ftl" | b"fata" | b"critical" | b"crit" | b"panic" | b"alert"
            | b"emerg" | b"emergency" => Self::Fatal,
            _ => return None,
        })
    }

    /// The level that `word` names, or stands for by its letter.
    pub(crate) fn spelled(word: &[u8]) -> Option<Self> {
        Self::named(word).or_else(|| Self::abbreviated(word).filter(|_| word.len() == 1))
    }

    /// The level for which a letter or a number stands.
    fn abbreviated(word: &[u8]) -> Option<Self> {
        Some(match word {
            b"V" | b"D" | b"10" | b"20" => Self::Debug,
            b"I" | b"30" => Self::Info,
            b"W" | b"40" => Self::Warn,
            b"E" | b"50" => Self::Error,
            b"F" | b"60" => Self::Fatal,
            _ => return None,
        })
    }
}

/// The level in the first line of `text`, and its place: the value of its key, or else in the header.
pub(crate) fn find_level(text: &[u8]) -> Option<(Level, Range<usize>)> {
    let line = &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())];
    memchr::memchr2_iter(b'=', b':', line)
        .find_map(|sign| keyed(line, sign))
        .or_else(|| in_header(line))
        .or_else(|| priority(line))
}

/// The level in the number that starts a syslog message, and its place: `<11>`.
#[inline]
pub(super) fn priority(line: &[u8]) -> Option<(Level, Range<usize>)> {
    let end = run_end(line.strip_prefix(b"<")?, 0, DIGIT) + 1;
    let digits = Some(&line[1..end])
        .filter(|digits| (1..=3).contains(&digits.len()) && line[end..].starts_with(b">"))?;
    let level =
        match digits.iter().fold(0, |number, digit| 10 * number + u16::from(digit - b'0')) % 8 {
            ..=2 => Level::Fatal,
            3 => Level::Error,
            4 => Level::Warn,
            5 | 6 => Level::Info,
            _ => Level::Debug,
        };
    Some((level, 1..end))
}

fn keyed(line: &[u8], sign: usize) -> Option<(Level, Range<usize>)> {
    let is_quoted = line[..sign].ends_with(b"\"");
    let end = sign - usize::from(is_quoted);
    let name = &line[run_start(line, 0, end, LETTER | UNDER)..end];
    if !matches!(key(name), Key::Level | Key::MaybeLevel) || !is_quoted && line[sign] == b':' {
        return None;
    }
    let start =
        sign + 1 + line[sign + 1..].iter().take(2).take_while(|byte| b" \"".contains(byte)).count();
    let place = start..run_end(line, start, LETTER | DIGIT);
    let word = &line[place.clone()];
    Some((Level::named(word).or_else(|| Level::abbreviated(word))?, place))
}

fn in_header(line: &[u8]) -> Option<(Level, Range<usize>)> {
    let mut end = 0;
    for number in 0..LEVEL_WITHIN_WORDS {
        let start = end + line[end..].iter().position(|&byte| is(byte, LETTER))?;
        end = run_end(line, start, LETTER | DIGIT | UNDER);
        let (before, word, after) = (line[..start].last(), &line[start..end], &line[end..]);
        let is_enclosed =
            matches!((before, after), (Some(b'[' | b'<' | b'|' | b':'), [b']' | b'>' | b'|', ..]));
        let is_column = before == Some(&b'\t') && after.starts_with(b"\t");
        let level = match word {
            // A key, as in `err=null`.
            _ if matches!(after, [b'=', ..] | [b'"', b':', ..]) && !after.starts_with(b"==") => {
                None
            }
            // In a shape, a control byte stands for the date that follows the letter.
            [_] if is_enclosed
                || matches!(after, [0x0E..0x20, ..]) && before.is_none_or(|&byte| byte == b' ') =>
            {
                Level::abbreviated(word)
            }
            [_] if number == 0 && start > 0 && matches!(after, [b' ' | b'/', ..]) => {
                Level::abbreviated(word)
            }
            [_] if start == 0 && matches!(after, [b'/' | b',', ..] | [b' ', 0x0E..0x20, ..]) => {
                Level::abbreviated(word)
            }
            _ if is_enclosed || is_column || word.iter().all(u8::is_ascii_uppercase) => {
                Level::named(word)
            }
            _ if number == 0 && (start > 0 || after.starts_with(b":")) => Level::named(word),
            _ => None,
        };
        if let Some(level) = level {
            return Some((level, start..end));
        }
    }
    None
}
