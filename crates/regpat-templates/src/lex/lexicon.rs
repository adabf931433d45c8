//! The prior on words: the few English ones that say whether they, or the next, are a value.

use regpat_core::SlotKind;

use crate::lex::bytes::{LETTER, lower_case, run_start};
use crate::lex::tone::{Tone, is_bad_state};
use crate::tuning::{ALARM_WITHIN_WORDS, MIN_HEX_WORD};

/// What a word is known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    /// Part of a quantity, when after a number: `ms`, `bytes`.
    Unit,
    /// A log level: `INFO`.
    Level,
    /// Often followed by a name: `user`, `host`.
    Naming,
    /// A preposition, and so followed by a thing and not by an event: `for`, `by`.
    Preposition,
    /// Other grammar, or what happened: `not`, `stop`, `paused`. Seldom a value.
    Telling,
    /// Says that something went wrong: `failed`, `denied`. Only free text takes it for a value.
    Alarm,
    /// Any other word.
    Unknown,
}

impl Sense {
    /// Whether such a word is seldom a value.
    pub(crate) fn is_telling(self) -> bool {
        matches!(self, Self::Telling | Self::Preposition | Self::Level | Self::Alarm)
    }
}

/// Looks `word` up, in any letter case.
pub(crate) fn sense(word: &[u8]) -> Sense {
    let mut room = [0; 24];
    let lower = lower_case(word, &mut room).unwrap_or_default();
    match lower {
        _ if Tone::of_lower_case(lower) >= Tone::Refusal
            || is_bad_state(word)
            || is_exception(word) =>
        {
            Sense::Alarm
        }

        b"trace" | b"debug" | b"info" | b"notice" | b"warn" | b"warning" => Sense::Level,

        b"b" | b"kb" | b"mb" | b"gb" | b"tb" | b"kib" | b"mib" | b"gib" | b"tib" | b"byte"
        | b"bytes" | b"ns" | b"us" | b"\xC2\xB5s" | b"ms" | b"s" | b"sec" | b"secs" | b"second"
        | b"seconds" | b"min" | b"mins" | b"minute" | b"minutes" | b"h" | b"hour" | b"hours"
        | b"day" | b"days" => Sense::Unit,

        b"user" | b"username" | b"account" | b"group" | b"host" | b"hostname" | b"domain"
        | b"name" | b"named" | b"id" => Sense::Naming,

        b"to" | b"for" | b"from" | b"by" | b"with" | b"at" | b"as" | b"via" | b"of" => {
            Sense::Preposition
        }

        b"a" | b"an" | b"the" | b"is" | b"are" | b"was" | b"has" | b"not" | b"no" | b"yes"
        | b"and" | b"or" | b"in" | b"out" | b"on" | b"off" | b"up" | b"down" | b"can" | b"ok"
        | b"done" | b"success" | b"successful" | b"complete" | b"start" | b"stop" | b"begin"
        | b"end" | b"open" | b"close" | b"enter" | b"exit" | b"add" | b"remove" | b"create"
        | b"delete" | b"update" | b"get" | b"set" | b"put" | b"post" | b"read" | b"write"
        | b"send" | b"sent" | b"enable" | b"disable" | b"login" | b"logout" | b"left" | b"lost"
        | b"found" | b"unknown" => Sense::Telling,
        word if word.len() > 5 && (word.ends_with(b"ed") || word.ends_with(b"ing")) => {
            Sense::Telling
        }

        _ => Sense::Unknown,
    }
}

/// Whether one of the first words of `text` says that something went wrong. No slot of words takes
/// such a value.
///
/// ```
/// assert!(regpat_templates::has_alarm(b"dial tcp: connection refused"));
/// ```
pub fn has_alarm(text: &[u8]) -> bool {
    let words = text.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| word.len() > 2);
    words.take(ALARM_WITHIN_WORDS).any(|word| Tone::of(word) >= Tone::Refusal || is_exception(word))
}

/// Whether the word after `before` is a name whatever it says, as after `for user `.
pub(crate) fn introduces_name(before: &[u8]) -> bool {
    let mut senses = before.rsplit(|&byte| byte == b' ').skip(1).map(sense);
    before.ends_with(b" ")
        && senses.next() == Some(Sense::Naming)
        && senses.next() == Some(Sense::Preposition)
}

/// Whether `text` ends in a key that names a failure, and its sign: `err=`, `"last_error": "`.
pub(crate) fn ends_in_error_key(text: &[u8]) -> bool {
    let dress = text.iter().rev().take_while(|byte| b"=: \"'\\".contains(byte)).count();
    let (key, sign) = text.split_at(text.len() - dress);
    let word = &key[run_start(key, 0, key.len(), LETTER)..];
    sign.iter().any(|byte| b"=:".contains(byte))
        && (Tone::of(word) == Tone::Failure || is_exception(word))
}

/// Whether `name` is that of an exception.
pub(crate) fn is_exception(name: &[u8]) -> bool {
    name.ends_with(b"Exception") || name.ends_with(b"Error")
}

/// The kind of a value that is spelled without digits: `true`, `null`, `cafebabe`.
pub(crate) fn spelled_kind(word: &[u8]) -> Option<SlotKind> {
    let is_any = |words: &[&[u8]]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    match word.len() {
        ..=4 if is_any(&[b"null", b"nil", b"none"]) => Some(SlotKind::Null),
        ..=5 if is_any(&[b"true", b"false"]) => Some(SlotKind::Word),
        MIN_HEX_WORD.. if word.iter().all(u8::is_ascii_hexdigit) => Some(SlotKind::Id),
        _ => None,
    }
}

/// What the value of a key is to its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    /// What happened, in words.
    Message,
    Level,
    /// A level if it spells one, as in `at=error`, and otherwise any value.
    MaybeLevel,
    Other,
}

/// Looks up the name of a key, in any letter case.
#[inline]
pub(crate) fn key(name: &[u8]) -> Key {
    match name.first().map(u8::to_ascii_lowercase) {
        Some(b'@' | b'_' | b'a' | b'e' | b'l' | b'm' | b'r' | b's' | b't') => listed_key(name),
        _ => Key::Other,
    }
}

fn listed_key(name: &[u8]) -> Key {
    match lower_case(name.strip_prefix(b"@").unwrap_or(name), &mut [0; 16]).unwrap_or_default() {
        b"msg" | b"message" | b"event" | b"log" | b"mt" | b"_msg" | b"short_message"
        | b"messagetemplate" | b"renderedmessage" | b"textpayload" => Key::Message,
        b"level" | b"lvl" | b"l" | b"severity" | b"severitytext" | b"severity_text"
        | b"levelname" | b"level_name" | b"loglevel" | b"log_level" | b"log.level" => Key::Level,
        b"s" | b"sev" | b"at" => Key::MaybeLevel,
        _ => Key::Other,
    }
}
