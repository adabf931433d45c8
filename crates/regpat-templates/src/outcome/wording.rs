//! The words by which any program tells that something went wrong.

use regpat_core::SlotKind;

use crate::lex::bytes::{is_in_word, run_end, run_start};
use crate::tuning::MAX_WORDS_IN_WORDING;
use crate::value::recognise::{kind_of, spelled_kind};
use crate::value::secret::without_secrets;
use crate::vocabulary::{Meaning, Role, is_exception, part_starts, words};

const FAILING: [Role; 2] = [Role::Failure, Role::Refusal];

/// Whether `word` tells of a failure: `denied`, `KeyError`, or the name of a bad state such as
/// `OOMKilled` or `ERR_RESET`. Other names, such as `onError`, say what a thing is for.
#[inline]
pub(crate) fn is_failure(word: &[u8]) -> bool {
    let is_plain = word.iter().skip(1).all(u8::is_ascii_lowercase);
    word.len() > 1 && (Meaning::of_key(word).is_any(&FAILING) || !is_plain && is_failing_name(word))
}

fn is_failing_name(name: &[u8]) -> bool {
    let is_failing = |part: &[u8]| Meaning::of_key(part).is_any(&FAILING);
    if name.iter().any(u8::is_ascii_lowercase) {
        is_exception(name) && name[0].is_ascii_uppercase() && !name.starts_with(b"Test")
            || matches!(name, [b'E', b'r', b'r', b'A'..=b'Z', ..])
            || has_part(name, |part, meaning| {
                meaning.is_any(&FAILING) && (part.ends_with(b"ed") || part == b"BackOff")
            })
    } else {
        // Error numbers run their words together, as in `ECONNREFUSED`, and so does `SERVFAIL`.
        let is_joined = name.starts_with(b"E") || name.ends_with(b"FAIL") && name != b"XFAIL";
        words::CAPITALISED_FAILURES.split(' ').any(|word| word.as_bytes() == name)
            || !name.ends_with(b"NO_ERROR") && has_part(name, |_, meaning| meaning.is_any(&FAILING))
            || is_joined
                && (name.len().saturating_sub(16)..name.len()).any(|at| is_failing(&name[at..]))
    }
}

/// Whether a part of `name` passes `test`, or its last two parts together do, as `BackOff`.
#[inline]
pub(super) fn has_part(name: &[u8], test: impl Fn(&[u8], Meaning) -> bool) -> bool {
    let (mut start, mut previous) = (0, 0);
    for next in part_starts(name).skip(1) {
        let part = &name[start..next - usize::from(!name[next - 1].is_ascii_alphanumeric())];
        if test(part, Meaning::of(part)) {
            return true;
        }
        (previous, start) = (start, next);
    }
    [start, previous].iter().any(|&from| test(&name[from..], Meaning::of_key(&name[from..])))
}

/// Whether `mark` is one by which test runners show a test that failed.
#[inline]
pub(super) fn is_cross(mark: &[u8]) -> bool {
    mark.len() > 2
        && !mark[0].is_ascii()
        && words::CROSSES.split(' ').any(|cross| mark.starts_with(cross.as_bytes()))
}

/// Whether two words tell of a failure together, as `no space` does.
#[inline]
pub(super) fn is_phrase(first: &[u8], second: &[u8]) -> bool {
    let is = |word: &[u8], known: &str| word.eq_ignore_ascii_case(known.as_bytes());
    let is_listed = |&(start, ends): &(&str, &str)| {
        is(first, start) && ends.split(' ').any(|end| is(second, end))
    };
    words::PHRASES.iter().any(is_listed)
}

/// Whether the word `before` says that there is none of what follows, as in `no errors`.
pub(super) fn negates(before: &[u8]) -> bool {
    [&b"no"[..], b"without", b"0"].iter().any(|word| before.eq_ignore_ascii_case(word))
}

/// Whether a word of `text` tells of a failure.
#[inline]
pub(crate) fn has_failure(text: &[u8]) -> bool {
    may_have_word(text) && has_failing_field(text)
}

/// Whether `text` is more than plainly one value. Most cells of a list are told at once by this.
#[inline]
fn may_have_word(text: &[u8]) -> bool {
    let has = |test: fn(u8) -> bool| text.iter().fold(false, |any, &byte| any | test(byte));
    let is_one_value = || {
        has(|byte| matches!(byte, b'0'..=b'9' | b'@'))
            && !has(|byte| {
                !byte.is_ascii_alphanumeric() & !matches!(byte, b'-' | b'.' | b'@' | b'_')
            })
            && !is_exception(&text[..run_start(text, 0, text.len(), |byte| byte == b'.')])
    };
    has(|byte| byte >= b'A') && !is_one_value()
}

fn has_failing_field(text: &[u8]) -> bool {
    with_count(text).any(|(count, before, field)| {
        let word = field.rsplit(|&byte| byte == b'.').next().filter(|last| is_exception(last));
        let word = word.unwrap_or(field);
        !negates(before) && count != b"0" && is_failure(word) && is_word(word)
            || is_cross(word)
            || is_phrase(before, word)
    })
}

/// The single digits in `text` that count failures. A 0 there [`negates`] them.
#[inline]
pub(super) fn counts_of_failures(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let has_digit = text.iter().fold(false, |any, byte| any | byte.is_ascii_digit());
    let all = with_count(if has_digit { text } else { b"" });
    all.filter(|(count, _, field)| matches!(count, [b'0'..=b'9']) && has_failing_field(field))
        .map(|(count, ..)| count)
}

/// Each field of `text`, after the one that may count it and the one just before it. Those differ in `0 tests failed`.
fn with_count(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8], &[u8])> {
    fields(text).scan([&b""[..]; 3], |last, field| {
        let [name, number, before] = std::mem::replace(last, [last[1], last[2], field]);
        let is_counted =
            before.ends_with(b"s") && !name.last().is_some_and(u8::is_ascii_alphabetic);
        Some((if is_counted { number } else { before }, before, field))
    })
}

/// Adds the words of `text` to `wording`, without its values and its secrets.
pub(super) fn push_words(text: &[u8], wording: &mut String) {
    let text = without_secrets(text);
    let words: Vec<_> =
        fields(&text).filter(|field| is_word(field) || is_exception(field)).collect();
    push_all(&words, wording);
}

/// Adds `words` to `wording`, without their digits. Of very many, the first and the last say most.
pub(super) fn push_all(words: &[&[u8]], wording: &mut String) {
    let (head, rest) = words.split_at(words.len().min(MAX_WORDS_IN_WORDING / 2));
    for word in head.iter().chain(&rest[rest.len().saturating_sub(MAX_WORDS_IN_WORDING / 2)..]) {
        let word = String::from_utf8_lossy(word);
        let mut letters = word
            .chars()
            .filter(|&c| !c.is_ascii_digit() && !c.is_whitespace() && !c.is_control() && c != '*')
            .peekable();
        wording.extend((letters.peek().is_some() && !wording.is_empty()).then_some(' '));
        wording.extend(letters);
    }
}

/// The words and the values of `text`, each with the marks inside it.
#[inline]
fn fields(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_inside =
        |byte: &u8| is_in_word(*byte) || matches!(byte, b'-' | b'.' | b'/' | b'\'' | b'@' | 0x80..);
    // In JSON, the letter of an escape follows its backslash.
    let parts = text.split(|&byte| byte == b'\\').enumerate().map(|(number, part)| match part {
        [b'n' | b't', rest @ ..] if number > 0 => rest,
        _ => part,
    });
    let fields = parts.flat_map(move |part| part.split(move |byte| !is_inside(byte)));
    let trimmed = fields.map(|field| {
        let field = &field[run_end(field, 0, |byte| byte == b'\'')..];
        &field[..run_start(field, 0, field.len(), |byte| b".'".contains(&byte))]
    });
    trimmed.filter(|field| !field.is_empty())
}

/// Whether `field` is a word, and not a value or an option.
#[inline]
fn is_word(field: &[u8]) -> bool {
    field[0] != b'-'
        && !field.iter().any(|byte| matches!(byte, b'.'..=b'9' | b'@'))
        && spelled_kind(field).is_none()
        && !(field.contains(&b'-') && kind_of(field) != SlotKind::Word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_look_hides_no_failure() {
        let pieces =
            ["failed", "Key", "Error", "no", "space", "✗", "7", "@", "-", "_", ".", " ", ":"];
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let text: String = (0..rng.usize(..6)).map(|_| rng.choice(pieces).unwrap()).collect();
            assert_eq!(has_failure(text.as_bytes()), has_failing_field(text.as_bytes()), "{text}");
        }
    }
}
