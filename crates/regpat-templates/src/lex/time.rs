//! Dates and times: `2031-05-09 07:00:01,250`, `Fri May  9 07:00:01 UTC 2031`, `7:05 PM`.

use regpat_core::SlotKind;

use crate::lex::bytes::{CHUNK, DIGIT, LETTER, UNDER, all, is, run_end, run_start, zeroed};
use crate::lex::calendar::{is_calendar, may_be_in_date, zone_end};
use crate::lex::chunk::Chunk;
use crate::lex::lexicon::{Sense, sense};
use crate::lex::value::Value;
use crate::tuning::MAX_DATE_LENGTH;

/// The time that a chunk is part of, whose body starts with a digit.
#[inline(always)]
pub(super) fn recognise(chunk: &Chunk) -> Option<Value> {
    let &Chunk { line, floor, first, end, body, .. } = chunk;
    let digits = run_end(body, 0, DIGIT);
    if digits > 4 && !matches!((digits, body.get(8)), (8, Some(b'T' | b'-'))) {
        return None;
    }
    if let Some(time) = worded(line, floor, first) {
        return Some(time);
    }
    let start = calendar_start(line, floor, first);
    let is_time = start < first && digits == body.len()
        || is_date(body, digits)
        || is_clock(line, first)
        || digits == body.len() && digits <= 2 && month_end(line, end).is_some();
    is_time.then(|| Value::new(start..time_end(line, first, start < first), SlotKind::Time))
}

/// The time at `at`, if it starts in the commonest form, `2031-05-09 07:00:01`. It needs no chunk.
#[inline(always)]
pub(super) fn standard(line: &[u8], at: usize) -> Option<Value> {
    let (start, [b':', b'0'..=b'9', b'0'..=b'9', rest @ ..]) =
        line[at..].split_first_chunk::<16>()?
    else {
        return None;
    };
    let is_standard = matches!(&zeroed(start), b"0000-00-00 00:00" | b"0000-00-00T00:00");
    (is_standard
        && matches!(line[..at], [] | [.., b'[' | b'=' | b'"'])
        && !matches!(rest, [b':', ..]))
    .then(|| Value::new(at..after_part(line, part_end(line, at + 18), true, false), SlotKind::Time))
}

/// The time after a letter for the level, as in `E0509 07:00:01.100200`.
#[inline(always)]
pub(super) fn after_level(chunk: &Chunk) -> Option<Value> {
    let &Chunk { line, first, end, body, .. } = chunk;
    let [b'I' | b'W' | b'E' | b'F', date @ ..] = body else { return None };
    (matches!(date.len(), 4 | 8) && all(date, DIGIT) && line.get(end) == Some(&b' '))
        .then_some(end + 1)
        .filter(|&clock| is_clock(line, clock))
        .map(|_| Value::new(first + 1..time_end(line, first + 1, false), SlotKind::Time))
}

/// The time whose first number is at `first`, if its date has words of any language: `Do 22. Okt 16:45`.
///
/// Such words may mean other things, so a time of day must follow.
fn worded(line: &[u8], floor: usize, first: usize) -> Option<Value> {
    let colon =
        first + memchr::memchr(b':', &line[first..line.len().min(first + MAX_DATE_LENGTH)])?;
    let clock = run_start(line, first, colon, DIGIT);
    let date = line[first..clock].strip_suffix(b" ").filter(|_| is_clock(line, clock))?;
    let mut fields =
        date.split(|&byte| byte == b' ').filter(|field| !field.is_empty()).map(unmarked);
    let day = fields.next()?;
    let (digits, rest) = day.split_at(run_end(day, 0, DIGIT));
    let is_whole_date =
        day.chunk_by(|a, b| is(*a, DIGIT) == is(*b, DIGIT)).count() >= 5 && day.len() >= 8;
    if !is_whole_date && (digits.len() > 2 || !matches!(rest, b"" | b"st" | b"nd" | b"rd" | b"th"))
    {
        return None;
    }
    let (mut has_year, mut has_word) = (is_whole_date, false);
    for field in fields {
        match field {
            [_, _, _, _] if !has_year && all(field, DIGIT) => has_year = true,
            _ if may_be_in_date(field) => has_word = true,
            _ => return None,
        }
    }
    let start = std::iter::successors(Some(first), |&at| date_word_before(line, floor, at))
        .take(3)
        .last()?;
    let end = || after_part(line, part_end(line, clock), true, !has_year && start < first);
    (has_word || start < first).then(|| Value::new(start..end(), SlotKind::Time))
}

/// The start of the word before the space before `at`, if it may be a day or a month.
fn date_word_before(line: &[u8], floor: usize, at: usize) -> Option<usize> {
    let before = line[floor..at].strip_suffix(b" ")?;
    let before = unmarked(before.strip_suffix(b" ").unwrap_or(before));
    let near = before[before.len().saturating_sub(MAX_DATE_LENGTH)..].utf8_chunks().last()?;
    let word = near.valid().rsplit(|c: char| !c.is_alphabetic()).next()?.as_bytes();
    let start = floor + before.len() - word.len();
    let is_whole =
        near.invalid().is_empty() && line[..start].last().is_none_or(|&byte| !is(byte, CHUNK));
    // In a sentence, `to` and `out` are English.
    let is_english = || line[..start].ends_with(b" ") && sense(word) != Sense::Unknown;
    (is_whole && !is_english() && may_be_in_date(word)).then_some(start)
}

/// A field of a date, without the dot and the comma that may end it.
fn unmarked(field: &[u8]) -> &[u8] {
    let field = field.strip_suffix(b",").unwrap_or(field);
    field.strip_suffix(b".").unwrap_or(field)
}

/// Whether `body`, which starts with this many digits, is a date.
#[inline(always)]
fn is_date(body: &[u8], digits: usize) -> bool {
    let digit = |byte| is(byte, DIGIT);
    match (digits, &body[digits..]) {
        (4, &[mark @ (b'-' | b'/' | b'.'), a, b, same, c, d, ref rest @ ..]) => {
            let ends = matches!(rest, [] | [b'T' | b'_' | b'-', b'0'..=b'9', ..]);
            mark == same && [a, b, c, d].into_iter().all(digit) && ends
        }
        (2, &[b'.', a, b, b'.', c, d, e, f]) => [a, b, c, d, e, f].into_iter().all(digit),
        (8, [b'T', clock @ ..]) => run_end(clock, 0, DIGIT) >= 2,
        (1 | 2, [mark @ (b'-' | b'/'), rest @ ..]) => {
            let (month, year) = rest.split_at(run_end(rest, 0, LETTER | DIGIT));
            (is_calendar(month) || matches!(month.len(), 1 | 2) && all(month, DIGIT))
                && matches!(year, [same, year @ ..]
                    if same == mark && matches!(year.len(), 2 | 4) && all(year, DIGIT))
        }
        _ => false,
    }
}

/// Whether a time of day starts at `at`, or a date in digits and then one, as in `05-09 07:00:01`.
#[inline(always)]
fn is_clock(line: &[u8], at: usize) -> bool {
    let rest = match line[at..] {
        [
            b'0'..=b'9',
            b'0'..=b'9',
            b'-' | b'.' | b'/',
            b'0'..=b'9',
            b'0'..=b'9',
            b' ',
            ref rest @ ..,
        ] => rest,
        ref rest => rest,
    };
    let ([b'0'..=b'9', b':', rest @ ..] | [b'0'..=b'9', b'0'..=b'9', b':', rest @ ..]) = rest
    else {
        return false;
    };
    match *rest {
        // A hardware address has more groups, or letters in them.
        [_, _, b':', _, _, b':', _, _, b':', ..]
        | [_, _, b':', b'a'..=b'f', b'0'..=b'9' | b'a'..=b'f', b':', ..] => false,
        [b'0'..=b'9', b'0'..=b'9', next, ..] => !is(next, LETTER | DIGIT | UNDER),
        [b'0'..=b'9', b'0'..=b'9'] => true,
        _ => false,
    }
}

/// Where the names of a day and a month start that lead up to `at`; `at` if there are none.
#[inline(always)]
fn calendar_start(line: &[u8], floor: usize, mut at: usize) -> usize {
    for _ in 0..2 {
        let gap = match line[floor..at] {
            [.., b'a'..=b'z', b' '] => 1,
            [.., b'a'..=b'z', b' ' | b',', b' '] => 2,
            _ => break,
        };
        let word = run_start(line, floor, at - gap, CHUNK);
        if !is_calendar(&line[word..at - gap]) {
            break;
        }
        at = word;
    }
    at
}

/// The start of the number after the name of a month that follows `end`, as in `9 May 2031`.
#[inline(always)]
fn month_end(line: &[u8], end: usize) -> Option<usize> {
    let [b' ', b'A'..=b'Z', ..] = line[end..] else { return None };
    let word = run_end(line, end + 1, LETTER);
    let is_month =
        matches!(line[word..], [b' ', b'0'..=b'9', ..]) && is_calendar(&line[end + 1..word]);
    is_month.then_some(word + 1)
}

/// The end of the time whose first number is at `first`. A date in words may still want its year.
fn time_end(line: &[u8], first: usize, wants_year: bool) -> usize {
    let end = part_end(line, first);
    after_part(line, end, line[first..end].contains(&b':'), wants_year)
}

/// The end of a time of which a part ends at `end`.
#[inline]
fn after_part(line: &[u8], mut end: usize, mut has_clock: bool, mut wants_year: bool) -> usize {
    loop {
        let next = match line[end..] {
            [b',' | b' ', b' ', b'0'..=b'9', ..] => end + 2,
            [b' ', ..] => end + 1,
            _ => return end,
        };
        let word = &line[next..run_end(line, next, CHUNK)];
        end = match word {
            [b'0'..=b'9', ..] if !has_clock && is_clock(line, next) => {
                has_clock = true;
                part_end(line, next)
            }
            [_, _, _, _] if wants_year && all(word, DIGIT) => {
                wants_year = false;
                next + 4
            }
            [b'+' | b'-', b'0'..=b'9', b'0'..=b'9', ..]
                if has_clock && is_offset(&line[next + 1..]) =>
            {
                part_end(line, next + 1)
            }
            _ if has_clock && let Some(end) = zone_end(line, next) => end,
            _ => match month_end(line, end).filter(|_| !has_clock) {
                Some(year) => part_end(line, year),
                None => return end,
            },
        };
    }
}

/// Whether `text` starts with `0200` or `02:00`.
fn is_offset(text: &[u8]) -> bool {
    run_end(text, 0, DIGIT) == 4 || is_clock(text, 0)
}

/// The end of digits and letters from `at` on, with the marks that stand before more digits.
fn part_end(line: &[u8], mut at: usize) -> usize {
    loop {
        at = run_end(line, at, LETTER | DIGIT);
        match line[at..] {
            [b':' | b'.' | b'-' | b'/' | b'+' | b'_', b'0'..=b'9', ..]
                if is(line[at - 1], DIGIT) => {}
            [b'-' | b'/', b'0'..=b'9', ..] => {}
            [b'-' | b'/', b'A'..=b'Z', _, _, b'-' | b'/', b'0'..=b'9', ..] => {}
            [b',', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ref rest @ ..]
                if matches!(line[..at], [.., b':', _, _]) && rest.first() != Some(&b'.') => {}
            _ => return at,
        }
        at += 1;
    }
}
