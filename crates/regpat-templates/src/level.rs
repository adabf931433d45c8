//! A record's level: its severity, such as `INFO` or `ERROR`.

use crate::lex::token::{Kind, Token};
use crate::tuning::LEVEL_WITHIN_WORDS;
use crate::vocabulary::{Meaning, words};

/// The severity that a record states. Levels are ordered, the mildest first.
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
    pub(crate) const ALL: [Self; 5] =
        [Self::Debug, Self::Info, Self::Warn, Self::Error, Self::Fatal];

    /// The level that `word` names, in any letter case.
    pub(crate) fn named(word: &[u8]) -> Option<Self> {
        Meaning::of(word).level
    }

    /// The level that `word` names, or whose letter it is.
    pub(crate) fn spelled(word: &[u8]) -> Option<Self> {
        let &[letter] = word else { return Self::named(word) };
        let has_letter = |letters: &&str| letters.as_bytes().contains(&letter) && letter != b' ';
        words::LEVEL_LETTERS.iter().position(has_letter).map(|at| Self::ALL[at])
    }

    /// The level that the `key` of a level gives by `word`. A number is read on the key's scale.
    pub(crate) fn under(key: &[u8], word: &[u8]) -> Option<Self> {
        let Some(number) = str::from_utf8(word).ok()?.parse::<u16>().ok() else {
            return Self::spelled(word);
        };
        // The least number of each level from `Info` on.
        let scale = match (key, number) {
            (b"PRIORITY", 0) => return Some(Self::Fatal),
            // OpenTelemetry, Python, syslog, pino and Monolog.
            ([.., b'N' | b'n', b'u', b'm', b'b', b'e', b'r'], 1..) => [9, 13, 17, 21],
            (b"levelno", _) => [20, 30, 40, 50],
            (b"PRIORITY" | b"level" | b"severity", 1..=7) => return Some(Self::of_syslog(number)),
            (b"level", 10..=60) => [30, 40, 50, 60],
            (b"level", 100..=600) => [200, 300, 400, 500],
            _ => return None,
        };
        Some(Self::ALL[scale.partition_point(|&least| least <= number)])
    }

    /// The level in a priority of syslog (RFC 5424).
    pub(crate) fn of_syslog(priority: u16) -> Self {
        match priority % 8 {
            ..=2 => Self::Fatal,
            3 => Self::Error,
            4 => Self::Warn,
            5 | 6 => Self::Info,
            _ => Self::Debug,
        }
    }
}

/// The level that stands among the first words from the token `start` on, and the place of its token.
pub(crate) fn in_header(tokens: &[Token], start: usize) -> Option<(Level, usize)> {
    let line = (start..tokens.len()).take_while(|&at| tokens[at].kind != Kind::Fixed);
    let words = line.filter(|&at| tokens[at].kind == Kind::Word).take(LEVEL_WITHIN_WORDS);
    words.enumerate().find_map(|(number, at)| {
        let (word, next) = (&tokens[at], &tokens[at + 1]);
        let is_first = number == 0;
        // .NET calls an error `fail`.
        let is_fail = is_first && word.text() == b"fail" && next.is_mark(b":");
        let level = if is_fail { Level::Error } else { Level::spelled(word.text())? };
        let before = tokens[..at].last();
        let is_enclosed = before.is_some_and(|mark| mark.is_mark(b"[<|:")) && next.is_mark(b"]>|");
        let is_key = next.is_mark(b"=") || next.is_mark(b"\"") && tokens[at + 2].is_mark(b":");
        let is_level = match word.text() {
            _ if is_key => false,
            text @ [_, _, ..] if text.iter().all(u8::is_ascii_uppercase) => true,
            _ if is_option(tokens, at) => false,
            // klog's letter touches the date, and Android's comes first or before a tag.
            [_] if next.kind == Kind::Value => next.padding().is_empty() || is_first,
            [_] => is_enclosed || is_first && (at > 0 || next.is_mark(b"/,")),
            _ => is_enclosed || word.is_after_tab() || is_first && (at > 0 || next.is_mark(b":")),
        };
        is_level.then_some((level, at))
    })
}

/// Whether the word at `at` is the name of an option, as in `-E` and `--fatal-warnings`, unlike `-E-`.
fn is_option(tokens: &[Token], at: usize) -> bool {
    let mut dashes = tokens[..at].iter().rev().take_while(|token| token.is_mark(b"-"));
    let is_closed = tokens[at + 1].is_mark(b"-") && tokens[at + 2].is_spaced();
    !tokens[at].is_spaced() && dashes.any(Token::is_spaced) && !is_closed
}
