//! How much a line sounds like a failure, in words that any program might use.

use regpat_templates::Level;

/// Words that say that something failed.
#[rustfmt::skip]
const FAILURE: &[&str] = &[
    "abort", "aborted", "aborting", "crash", "crashed", "err", "error", "errors", "exception",
    "fail", "failed", "failing", "failure", "failures", "fatal", "killed", "panic", "panicked",
    "segfault", "segmentation", "traceback",
];
/// Words that often come with a failure, and sometimes without one.
#[rustfmt::skip]
const TROUBLE: &[&str] = &[
    "assertion", "broken", "can't", "canceled", "cancelled", "cannot", "conflict", "corrupt",
    "corrupted", "couldn't", "deadlock", "denied", "exceeded", "exhausted", "forbidden", "illegal",
    "invalid", "lost", "mismatch", "missing", "no", "not", "refused", "rejected", "timed",
    "timeout", "unable", "unauthorized", "unavailable", "undefined", "unexpected", "unreachable",
    "unresolved", "wrong",
];
/// Words that come before an exit status.
const STATUS: &[&str] =
    &["code", "errno", "exit", "exitcode", "rc", "returncode", "returned", "status"];
/// How test runners mark a test that passed.
const PASSED: [&str; 3] = ["PASS", "PASSED", "ok"];
/// How the names of exceptions end.
const EXCEPTIONS: [&str; 2] = ["Error", "Exception"];

/// How much a line sounds like a failure, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Alarm {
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
    pub(super) fn of(line: &[u8], level: Option<Level>) -> Self {
        match (level, by_words(&String::from_utf8_lossy(line))) {
            (Some(level), _) if level >= Level::Error => Self::Failure,
            (Some(_), Self::Failure) => Self::Doubtful,
            (Some(Level::Warn), _) => Self::Trouble,
            (_, alarm) => alarm,
        }
    }
}

/// Only whole words count, so `error_codes.c`, `--fail-fast` and `TestErrorPage` say nothing.
fn by_words(line: &str) -> Alarm {
    let is_in_word = |c: char| c.is_alphanumeric() || "_-./\\'$".contains(c);
    let words = line.split(|c| !is_in_word(c)).map(|word| word.trim_matches(['.', '\'']));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let is_none =
        |word: Option<&&str>| matches!(word, Some(&("0" | "no" | "No" | "null" | "nil" | "false")));
    let alarm = |(at, word): (usize, &&str)| {
        let is_among = |list: &[&str]| list.iter().any(|listed| listed.eq_ignore_ascii_case(word));
        // As in `0 failed` and `errors: 0`.
        if is_none(words[..at].last()) || is_none(words.get(at + 1)) {
            Alarm::Calm
        } else if is_among(FAILURE) || names_an_exception(word) {
            Alarm::Failure
        } else if is_among(TROUBLE) && !words.get(at + 1).is_some_and(|next| FAILURE.contains(next))
        {
            Alarm::Trouble
        } else {
            Alarm::Calm
        }
    };
    let worst = words.iter().enumerate().map(alarm).max().unwrap_or_default();
    // A test that passes may have a failure in its name.
    let has_passed = words.iter().any(|word| PASSED.contains(word)) || line.contains(['✓', '✔']);
    if has_passed && !words.contains(&"FAIL") && !words.contains(&"FAILED") {
        Alarm::Calm
    } else {
        worst
    }
}

fn names_an_exception(word: &str) -> bool {
    let class = word.rsplit('.').next().unwrap_or(word);
    EXCEPTIONS.iter().any(|end| class.ends_with(end))
        && class.starts_with(char::is_uppercase)
        && !class.starts_with("Test")
        && !word.contains('/')
}

/// Whether a number between these two constants counts failures, or is an exit status.
pub(super) fn is_outcome(before: &[u8], after: &[u8]) -> bool {
    let [before, after] = [before, after].map(|text| String::from_utf8_lossy(text).to_lowercase());
    let is_mark = |c: char| !c.is_alphabetic();
    let last = before.rsplit(is_mark).find(|word| !word.is_empty()).unwrap_or_default();
    let first = after.trim_start().split(is_mark).next().unwrap_or_default();
    FAILURE.contains(&last) || FAILURE.contains(&first) || STATUS.contains(&last)
}
