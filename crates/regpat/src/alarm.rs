//! How much a line sounds like a failure, in words that any program might use.

use regpat_core::{Slot, SlotKind};
use regpat_templates::{Level, Tone, has_alarm};

/// Words that come before an exit status.
const STATUS: &[&str] =
    &["code", "errno", "exit", "exitcode", "rc", "returncode", "returned", "status"];
/// Keys whose value says that all went well, and the values by which others say that nothing is wrong.
const SUCCESS: &[&str] = &["healthy", "ok", "passed", "succeeded", "success", "successful"];
const NOTHING: &[&str] =
    &["", "\"\"", "-", "0", "<nil>", "(null)", "[]", "{}", "false", "nil", "no", "none", "null"];
/// How test runners mark a test that passed, and one that failed.
const PASSED: [&str; 3] = ["PASS", "PASSED", "ok"];
const FAILED: [&str; 2] = ["FAIL", "FAILED"];
const TICKS: [char; 3] = ['✓', '✔', '✅'];
const CROSSES: [char; 5] = ['✕', '✖', '✗', '✘', '❌'];
/// How the names of exceptions end.
const EXCEPTIONS: [&str; 2] = ["Error", "Exception"];

/// How much a line sounds like a failure, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Alarm {
    #[default]
    Calm,
    /// A warning, or a word of trouble.
    Trouble,
    /// A word of failure in a line that calls itself milder.
    Doubtful,
    /// An error by its level, or by its words.
    Failure,
}

impl Alarm {
    pub(crate) fn of(line: &[u8], level: Option<Level>) -> Self {
        match (level, by_words(&String::from_utf8_lossy(line))) {
            (Some(level), _) if level >= Level::Error => Self::Failure,
            (Some(_), Self::Failure) => Self::Doubtful,
            (Some(Level::Warn), _) => Self::Trouble,
            (_, alarm) => alarm,
        }
    }
}

/// How the values of a slot tell of a failure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Telling {
    /// By being there at all, as under `err`.
    Presence,
    /// By being `false`, as under `ok`.
    Denial,
    Words,
}

impl Telling {
    pub(crate) fn of(slot: &Slot) -> Self {
        let key = slot.name.as_deref().and_then(|name| name.rsplit(['_', '-', '.']).next());
        match key.unwrap_or_default() {
            key if is_failure(key) || key.ends_with("Error") => Self::Presence,
            key if is_among(SUCCESS, key.as_bytes()) => Self::Denial,
            _ => Self::Words,
        }
    }

    /// Whether `slot` may hold a failure. One of words was widened if it did.
    pub(crate) fn may_be_in(slot: &Slot) -> bool {
        matches!(slot.kind, SlotKind::Text | SlotKind::Quoted) || Self::of(slot) != Self::Words
    }

    pub(crate) fn alarm(self, value: &[u8]) -> Alarm {
        match self {
            Self::Presence if !is_among(NOTHING, value) => Alarm::Failure,
            Self::Denial if value.eq_ignore_ascii_case(b"false") => Alarm::Failure,
            _ if has_alarm(value) => Alarm::of(value, None),
            // A test's mark is no word.
            _ if !value.is_ascii()
                && str::from_utf8(value).is_ok_and(|text| text.contains(CROSSES)) =>
            {
                Alarm::Failure
            }
            _ => Alarm::Calm,
        }
    }
}

fn is_among(words: &[&str], word: &[u8]) -> bool {
    words.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(word))
}

/// Only whole words count, so `error_codes.c`, `--fail-fast` and `TestErrorPage` say nothing.
fn by_words(line: &str) -> Alarm {
    let is_in_word =
        |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/' | '\\' | '\'' | '$');
    let words = line.split(|c| !is_in_word(c)).map(|word| word.trim_matches(['.', '\'']));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let is_none =
        |word: Option<&&str>| matches!(word, Some(&("0" | "no" | "No" | "null" | "nil" | "false")));
    let alarm = |(at, word): (usize, &&str)| {
        let tone = Tone::of(word.as_bytes());
        // As in `0 failed` and `errors: 0`.
        if is_none(words[..at].last()) || is_none(words.get(at + 1)) {
            Alarm::Calm
        } else if tone == Tone::Failure || names_an_exception(word) {
            Alarm::Failure
        } else if tone != Tone::Calm && !words.get(at + 1).is_some_and(|next| is_failure(next)) {
            Alarm::Trouble
        } else {
            Alarm::Calm
        }
    };
    let worst = words.iter().enumerate().map(alarm).max().unwrap_or_default();
    // A test's mark decides, since its name may say anything.
    let has = |marks: &[&str]| words.iter().any(|word| marks.contains(word));
    if words.windows(2).any(|pair| pair == ["not", "ok"]) || line.contains(CROSSES) {
        Alarm::Failure
    } else if (has(&PASSED) || line.contains(TICKS)) && !has(&FAILED) {
        Alarm::Calm
    } else {
        worst
    }
}

fn is_failure(word: &str) -> bool {
    Tone::of(word.as_bytes()) == Tone::Failure
}

fn names_an_exception(word: &str) -> bool {
    let class = || word.rsplit('.').next().unwrap_or(word);
    EXCEPTIONS.iter().any(|end| word.ends_with(end))
        && class().starts_with(char::is_uppercase)
        && !class().starts_with("Test")
        && !word.contains('/')
}

/// Whether a number between these two constants counts failures, or is an exit status.
pub(crate) fn is_outcome(before: &[u8], after: &[u8]) -> bool {
    let [before, after] = [before, after].map(|text| String::from_utf8_lossy(text).to_lowercase());
    let is_mark = |c: char| !c.is_alphabetic();
    let last = before.rsplit(is_mark).find(|word| !word.is_empty()).unwrap_or_default();
    let first = after.trim_start().split(is_mark).next().unwrap_or_default();
    is_failure(last) || is_failure(first) || STATUS.contains(&last)
}
