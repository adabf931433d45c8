//! What a shape says of the outcome of its lines, and which of their values must be judged.

use std::ops::Range;

use regpat_core::SlotKind;

use crate::level::Level;
use crate::lex::holds::Holds;
use crate::lex::token::{Kind, Token};
use crate::lex::tokenize::{Tokens, tokenize};
use crate::outcome::RecordOutcome;
use crate::outcome::check::Check;
use crate::outcome::wording::{is_cross, is_failure, is_phrase, negates, push_all, push_words};
use crate::shape::{Anchor, Tag, Value};
use crate::value::secret::secrets;
use crate::vocabulary::words::PASSES;
use crate::vocabulary::{Meaning, Role};

/// The signs of failure in a shape. They are found once, and then judge each of its lines.
#[derive(Clone, Debug)]
pub(crate) struct Signs {
    /// Whether its level or its words tell of a failure, whatever the values are.
    has_failed: bool,
    watches: Vec<Watch>,
    /// Its level and its words, once a failure has needed them.
    message: Option<String>,
}

/// A value that may tell of a failure.
#[derive(Clone, Debug)]
struct Watch {
    place: Range<Anchor>,
    key: Box<[u8]>,
    check: Check,
}

impl Signs {
    pub(crate) fn of(shape: &[u8], tokens: &Tokens) -> Self {
        let (mut has_failed, all) = (tokens.level >= Some(Level::Error), &tokens.all[..]);
        let is_method = |word: &Token| {
            word.text().get(1).is_some_and(u8::is_ascii_uppercase)
                && word.meaning().is(Role::Method)
        };
        let is_count_line = is_count_line(all);
        let method = all.iter().position(is_method);
        let (mut watches, mut anchor, mut before_method) = (Vec::new(), Anchor::finder(shape), 0);
        for (at, token) in all.iter().enumerate() {
            if !token.is_content() {
                has_failed |= is_cross(token.text());
                continue;
            }
            let is_number = token.holds == Holds::of(SlotKind::Number);
            let follows_path = || {
                let before = all[..at].iter().rfind(|token| token.is_content());
                before.is_some_and(|path| path.varies && path.holds == Holds::of(SlotKind::Path))
                    && all.get(at + 1).is_none_or(|next| !next.is_word() && next.kind != Kind::Unit)
            };
            let is_id = token.holds == Holds::of(SlotKind::Id);
            let by_its_place = || match key_of(all, at).map(Token::text) {
                _ if is_id && let Some(word) = readiness(all, at) => Some((word, Check::Share)),
                Some(key) => Check::of_key(key).filter(|_| is_number).map(|check| (key, check)),
                None if is_id => has_failed.then_some((&b""[..], Check::Code)),
                None if method.is_some() || follows_path() => {
                    Some((&b"status"[..], Check::Request))
                }
                None => is_column(all, at).then_some((&b"column"[..], Check::Words)),
            };
            let watch = (is_count_line && is_number).then_some((&b"count"[..], Check::Present));
            let watch = (watch.or_else(|| self::watch(all, at)))
                .or_else(|| (is_number || is_id).then(by_its_place)?);
            if let Some((key, check)) = watch {
                let Range { start, end } = token.text().as_ptr_range();
                watches.push(Watch { place: anchor(start)..anchor(end), key: key.into(), check });
                before_method += usize::from(Some(at) < method);
            } else if !token.varies {
                has_failed |= says_failure(all, at);
            }
        }
        if is_count_line || has_failed && tokens.level < Some(Level::Error) && has_passed(all) {
            has_failed = false;
        }
        // In most logs the status follows the request, so the numbers after the method are tried first.
        watches.rotate_left(before_method);
        Self { has_failed, watches, message: None }
    }

    /// Makes `outcome` that of `text`, which has this shape and these values, and of its `failure_lines`.
    #[inline]
    pub(crate) fn judge(
        &mut self,
        shape: &[u8],
        text: &[u8],
        values: &[Value],
        failure_lines: &[u8],
        outcome: &mut RecordOutcome,
    ) {
        outcome.failure.clear();
        outcome.states.clear();
        outcome.numbers.clear();
        outcome.state_places.clear();
        outcome.failing = None;
        let mut has_status = false;
        for Watch { place, key, check } in &self.watches {
            if !(has_status && *check == Check::Request) {
                let place = place.start.in_line(values)..place.end.in_line(values);
                has_status |= outcome.judge(*check, key, text, place, 0);
            }
        }
        // Only the end of a line that is too long for a shape is masked as a slot.
        if let Some(rest) = values.last().filter(|last| matches!(last.tag, Tag::Slot(_))) {
            outcome.judge_pairs(text, rest.start());
        }
        if self.has_failed || !outcome.failure.is_empty() || !failure_lines.is_empty() {
            let message = self.message.get_or_insert_with(|| message(shape));
            if !outcome.failure.is_empty() && !message.is_empty() {
                outcome.failure.insert(0, ' ');
            }
            outcome.failure.insert_str(0, message);
            if !failure_lines.is_empty() {
                push_words(failure_lines, &mut outcome.failure);
            }
        }
    }
}

/// Whether the line is only a number of failures, whose word may look like a level: `0 Error(s)`, `# FAIL: 0`.
fn is_count_line(tokens: &[Token]) -> bool {
    let is_number = |token: &&Token| token.holds == Holds::of(SlotKind::Number);
    let rest = tokens.iter().filter(|token| token.is_content() && !is_number(token));
    let mut rest =
        rest.filter(|token| token.text() != b"s" && token.holds != Holds::of(SlotKind::Time));
    rest.next().is_some_and(|word| !word.varies && word.meaning().is(Role::Failure))
        && rest.next().is_none()
        && tokens.iter().filter(is_number).count() == 1
}

/// Whether a test runner has marked the line as that of a test that passed, whose name may say anything.
fn has_passed(tokens: &[Token]) -> bool {
    // TAP starts with `ok` and a number.
    let is_tap = |first: usize| tokens[first].text() == b"ok" && tokens[first + 1].varies;
    // Other runners end with dots and `ok`, and a check that has found nothing with dots and `no`.
    let is_answer = |last: usize| match tokens[last].text() {
        b"ok" => last > 0 && tokens[last - 1].is_mark(b"."),
        b"no" if tokens[last + 1].kind == Kind::End => {
            matches!(&tokens[..last], [.., a, b] if a.is_mark(b".") && b.is_mark(b"."))
        }
        _ => false,
    };
    let is_mark = |token: &Token| PASSES.split(' ').any(|mark| mark.as_bytes() == token.text());
    let is_marked = tokens.iter().position(Token::is_word).is_some_and(is_tap)
        || tokens.iter().rposition(Token::is_word).is_some_and(is_answer)
        || tokens.iter().any(is_mark);
    is_marked
        && !tokens.iter().any(|token| is_cross(token.text()) || token.text().starts_with(b"FAIL"))
}

/// The level of an error, and the words of the message. A thread's name in brackets is none of them.
fn message(shape: &[u8]) -> String {
    let Tokens { all, level, message } = &tokenize(shape);
    let secrets: Vec<_> = secrets(shape).map(|place| shape[place].as_ptr_range()).collect();
    let is_enclosed = |at: usize| at > 0 && all[at - 1].is_mark(b"[") && all[at + 1].is_mark(b"]");
    let first_line = all.iter().position(|token| token.text() == b"\n").unwrap_or(all.len());
    let is_in_wording = |&at: &usize| match all[at].kind {
        _ if secrets.iter().any(|secret| secret.contains(&all[at].text().as_ptr())) => false,
        Kind::Fixed => at > first_line,
        Kind::Word if at >= *message && !is_enclosed(at) => true,
        _ => !all[at].varies && says_failure(all, at),
    };
    let level = level
        .filter(|&level| level >= Level::Error)
        .map(|level| format!("{level:?}").to_uppercase());
    let words: Vec<_> = (0..all.len()).filter(is_in_wording).map(|at| all[at].text()).collect();
    let mut wording = level.unwrap_or_default();
    push_all(&words, &mut wording);
    wording
}

/// The key and the check of the token at `at`, if it is a value that may tell of a failure.
fn watch<'t>(tokens: &[Token<'t>], at: usize) -> Option<(&'t [u8], Check)> {
    let (token, next) = (&tokens[at], tokens.get(at + 1)?);
    let is_number = token.holds == Holds::of(SlotKind::Number);
    let may_be_words = [SlotKind::Word, SlotKind::Quoted, SlotKind::Json]
        .map(Holds::of)
        .iter()
        .any(|&words| token.holds.has(words));
    if let Some(key) = key_of(tokens, at) {
        let check = Check::of_key(key.text())?;
        let is_watched = check != Check::Words
            && (token.varies || key.kind == Kind::Key || token.kind == Kind::Parameter)
            || token.varies && may_be_words;
        return is_watched.then_some((key.text(), check));
    } else if let Some(word) = counted_word(tokens, at) {
        return Some((tokens[word].text(), Check::Present));
    } else if !is_number || next.kind == Kind::Unit {
        return (token.varies && may_be_words).then_some((b"", Check::Words));
    }
    // As in `exit code 137`, `exited with 1` and `returned 503`.
    let words = tokens[..at]
        .iter()
        .rev()
        .filter(|token| !token.is_mark(b"("))
        .take(3)
        .take_while(|token| token.is_word());
    let mut keys =
        words.filter(|word| word.text() != b"with").map(|word| (word.text(), word.meaning()));
    let (key, meaning) = keys.next()?;
    match keys.next().filter(|(_, earlier)| meaning.is(Role::StateKey) && earlier.is(Role::ExitKey))
    {
        Some(_) => Some((key, Check::Exit)),
        None if meaning.is(Role::ExitKey) => Some((key, Check::Exit)),
        None => meaning.is(Role::StateKey).then_some((key, Check::State)),
    }
}

/// Whether the token at `at` is a field of a row, or ends its line. A status may stand there without a key.
fn is_column(tokens: &[Token], at: usize) -> bool {
    let is_edge = |token: &Token| token.kind == Kind::End || token.is_mark(b",;|");
    tokens.get(at + 1).is_none_or(is_edge)
}

/// The word beside the token at `at` that would make a count of it: `ready 2/3`, `2/3 nodes available`.
fn readiness<'t>(tokens: &[Token<'t>], at: usize) -> Option<&'t [u8]> {
    let before = tokens[..at].iter().rfind(|token| token.is_content());
    let after = tokens[at + 1..].iter().take_while(|token| token.is_word()).take(3);
    let word = before.into_iter().chain(after).find(|word| word.meaning().is(Role::Readiness));
    word.map(Token::text)
}

/// The key that the token at `at` is the whole value of. After a colon or a quote, a sentence may start instead.
fn key_of<'a, 't>(tokens: &'a [Token<'t>], at: usize) -> Option<&'a Token<'t>> {
    let is_quote = |token: &&Token| token.is_quote();
    let mut before = tokens[..at].iter().rev().skip_while(is_quote);
    let sign = before.next().filter(|sign| sign.is_mark(b"=:") && tokens[at].is_content())?;
    let key = before
        .find(|token| !is_quote(token) && !token.is_mark(b":"))
        .filter(|key| key.is_word() && key.kind != Kind::Fixed)?;
    let goes_on = matches!(&tokens[at + 1..], [word, after, ..] if word.kind == Kind::Word && !after.is_mark(b"=:"));
    let starts_message = tokens[at].kind == Kind::Word || goes_on && tokens[at - 1].is_quote();
    let is_pair = (key.kind == Kind::Key || sign.is_mark(b"=")) && !starts_message;
    (is_pair || !goes_on && key.kind != Kind::Key).then_some(key)
}

/// The place of the word whose failures the token at `at` counts: `3 errors`, `5 passed, 0 failed`,
/// `0 tests failed`; but not `job 0 failed`.
fn counted_word(tokens: &[Token], at: usize) -> Option<usize> {
    let word = |at: usize| tokens.get(at).filter(|word| word.kind == Kind::Word);
    let is_failure = |at| word(at).is_some_and(|word| word.meaning().is(Role::Failure));
    let is_plural = |at| word(at).is_some_and(|word| word.text().ends_with(b"s"));
    let is_name = || at > 0 && word(at - 1).is_some();
    match tokens[at].holds == Holds::of(SlotKind::Number) {
        true if is_failure(at + 1) => (is_plural(at + 1) || !is_name()).then_some(at + 1),
        true => (is_plural(at + 1) && is_failure(at + 2) && !is_name()).then_some(at + 2),
        false => None,
    }
}

/// Whether the constant token at `at` tells of a failure by itself, and not by a value beside it.
fn says_failure(tokens: &[Token], at: usize) -> bool {
    let (token, before) = (&tokens[at], tokens[..at].last());
    if !token.is_content() {
        return is_cross(token.text());
    }
    // As TAP marks a test that failed.
    let is_not_ok = token.text() == b"ok" && before.is_some_and(|not| not.text() == b"not");
    let is_judged_by_value = || {
        let value = (at + 2..tokens.len().min(at + 6)).find(|&value| tokens[value].is_content());
        let key = value.and_then(|value| Some((key_of(tokens, value)?, value)));
        key.is_some_and(|(key, value)| {
            std::ptr::eq(key, token)
                && (watch(tokens, value).is_some()
                    || tokens[value].holds != Holds::BARE_WORD
                        && Meaning::of(token.text()).is(Role::Refusal)
                        && Check::of_key(token.text()) == Some(Check::Words))
        })
    };
    let is_its_count =
        |count| counted_word(tokens, count) == Some(at) && key_of(tokens, count).is_none();
    is_not_ok
        || before.is_some_and(|first| {
            first.kind == Kind::Word
                && token.kind == Kind::Word
                && is_phrase(first.text(), token.text())
        })
        || token.kind != Kind::Key
            && is_failure(token.text())
            && !before.is_some_and(|before| {
                negates(before.text()) || before.is_mark(b"-") && !token.is_spaced()
            })
            && !(at.saturating_sub(2)..at).any(is_its_count)
            && !is_judged_by_value()
}
