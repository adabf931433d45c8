//! The prior on what values look like: numbers, codes, addresses, paths and times.
//!
//! Every mined line passes through here, so this works on bytes, and skips plain words unread.

use std::ops::Range;

use crate::lex::bytes::{CHUNK, DIGIT, FENCE, HEX, JOINER, LETTER, SLASH, UNDER};
use crate::lex::bytes::{all, chunk_end, find_clue, is, run_end, run_start};
use crate::lex::lexicon::sense;

/// Where `line` holds values, in order.
pub(crate) fn values(line: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    let mut floor = 0;
    std::iter::from_fn(move || {
        loop {
            let clue = find_clue(line, at)?;
            let chunk = run_start(line, at, clue, CHUNK)..chunk_end(line, clue);
            at = chunk.end;
            if let Some(value) = value_in(line, floor, chunk) {
                at = continued(line, value.end);
                floor = at;
                return Some(value.start..at);
            }
        }
    })
}

/// Where `line` holds numbers and random-looking runs: the values inside a value.
pub(crate) fn numbers(line: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let digit = at + line[at..].iter().position(u8::is_ascii_digit)?;
        let run = run_start(line, at, digit, LETTER)..run_end(line, digit, LETTER | DIGIT);
        let text = &line[run.clone()];
        let is_random = match digit_runs(text) {
            1 => run.start == digit && text.len() > 3 && all(text, HEX),
            2 => all(text, HEX),
            _ => true,
        };
        let number = if is_random { run } else { digit..run_end(line, digit, DIGIT) };
        at = number.end;
        Some(number)
    })
}

/// The value in a chunk: a run of letters, digits and the marks that join them.
///
/// The value may reach beyond the chunk, but not back past `floor`.
#[inline(always)]
fn value_in(line: &[u8], floor: usize, chunk: Range<usize>) -> Option<Range<usize>> {
    let text = &line[chunk.clone()];
    let first = chunk.start + text.iter().position(|&byte| is(byte, LETTER | DIGIT | UNDER))?;
    let end = run_start(line, first, chunk.end, JOINER);
    let (lead, body) = (&line[chunk.start..first], &line[first..end]);
    let before = &line[floor..chunk.start];

    let is_tag = before.ends_with(b"<") && is(body[0], LETTER) && all(body, LETTER | DIGIT);
    if is_tag && (body.len() == 2 || lead == b"/") {
        return None;
    }
    if lead.iter().any(|&byte| is(byte, SLASH)) {
        let start = match before {
            [.., b':'] if lead.starts_with(b"//") || lead.starts_with(b"\\") => {
                run_start(line, floor, chunk.start - 1, LETTER | DIGIT)
            }
            _ => chunk.start,
        };
        return Some(start..path_end(line, end));
    }
    if is(body[0], DIGIT) {
        let signed = matches!(lead, b"-" | b"+" | b".")
            && line[..chunk.start].last().is_none_or(|byte| b" \t=:,([{<|".contains(byte));
        return Some(with_hex_groups(line, floor, first - usize::from(signed)..end));
    }
    let count = |test: fn(u8) -> bool| body.iter().filter(|&&byte| test(byte)).count();
    let (slashes, dots) = (count(|byte| is(byte, SLASH)), count(|byte| byte == b'.'));
    if slashes > 1 || slashes > 0 && dots > 0 {
        return Some(first..path_end(line, end));
    }
    if dots > 0 && is_address(body) && !line[end..].starts_with(b"()") {
        return Some(first..end);
    }
    let code = code_start(body)?;
    let has_port = matches!(line[end..], [b':', b'0'..=b'9', b'0'..=b'9', ..]);
    let start = if has_port { first } else { first + code };
    Some(with_hex_groups(line, floor, start..end))
}

/// Whether `body` is a host, a file, a mail address or a like name with dots.
fn is_address(body: &[u8]) -> bool {
    let Some(dot) = body.iter().rposition(|&byte| byte == b'.') else { return false };
    let (stem, last) = (&body[..dot], &body[dot + 1..]);
    if stem.ends_with(b".") || last.ends_with(b"Exception") || last.ends_with(b"Error") {
        return false;
    }
    stem.iter().any(|byte| b".@".contains(byte)) || has_extension(body)
}

/// Whether `name` ends as files and hosts do, in a dot and a few small letters.
pub(crate) fn has_extension(name: &[u8]) -> bool {
    let extension = &name[run_start(name, 0, name.len(), LETTER | DIGIT)..];
    name.len() > 3
        && name[..name.len() - extension.len()].ends_with(b".")
        && matches!(extension, [b'a'..=b'z', rest @ ..] if rest.len() < 4)
        && !extension.iter().any(u8::is_ascii_uppercase)
        && !sense(extension).is_telling()
}

/// Where the first part of `body` that is a code starts: all of `x86_64`, the end of `rack-12`.
fn code_start(body: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        let digit = at + body[at..].iter().position(u8::is_ascii_digit)?;
        let word = LETTER | DIGIT | UNDER;
        let part = run_start(body, at, digit, word)..run_end(body, digit, word);
        if !is_name(&body[part.clone()], digit - part.start) {
            let before = &body[..part.start.saturating_sub(1)];
            let is_whole = at > 0 || before.ends_with(b"_") || before.len() > 3 && all(before, HEX);
            return Some(if is_whole { 0 } else { part.start });
        }
        at = part.end;
    }
}

/// Whether a part whose first digit is at `digit` is a word with a small number in it, as `eth0` is.
fn is_name(part: &[u8], digit: usize) -> bool {
    let after = run_end(part, digit, DIGIT);
    digit > 1
        && after - digit <= 2
        && is(part[digit - 1], LETTER)
        && !part[after..].iter().any(u8::is_ascii_digit)
        && !(part.len() > 3 && all(part, HEX))
}

/// The end of a path or URL that reaches `from` at least, less the marks of the sentence around it.
fn path_end(line: &[u8], from: usize) -> usize {
    let rest = &line[from..];
    let ends = |at: usize| match rest[at] {
        b',' | b';' => rest.get(at + 1).is_none_or(|&next| !is(next, DIGIT)),
        // Text without spaces goes on right after a path's last letter.
        0xE0.. => line[from + at - 1].is_ascii_alphanumeric(),
        byte => is(byte, FENCE),
    };
    let path = &rest[..(0..rest.len()).find(|&at| ends(at)).unwrap_or(rest.len())];
    from + path.iter().rposition(|byte| !b".:!?".contains(byte)).map_or(0, |last| last + 1)
}

/// `value` with the groups that lead up to it, as in `fe:ab:00:11`. One alone, as in `fd:3`, is a key.
#[inline(always)]
fn with_hex_groups(line: &[u8], floor: usize, value: Range<usize>) -> Range<usize> {
    let mut start = value.start;
    let mut colons = usize::from(line[value.end..].starts_with(b":"));
    while line[floor..start].ends_with(b":") {
        let group = run_start(line, floor, start - 1, LETTER | DIGIT | UNDER)..start - 1;
        if !matches!(group.len(), 2 | 4) || !all(&line[group.clone()], HEX) {
            break;
        }
        (start, colons) = (group.start, colons + 1);
    }
    if colons > 1 { start..value.end } else { value }
}

/// The end of a value at `end` with what belongs to it: a port, more groups, a time, a year.
#[inline(always)]
fn continued(line: &[u8], mut end: usize) -> usize {
    loop {
        let is_time = matches!(line[..end], [.., b'0'..=b'9', b':', _, _]);
        let next = match line[end..] {
            [b':', b':', ..] => end + 2,
            [b':', ..] => end + 1,
            [b' ', b'0'..=b'9', b'0'..=b'9', b':', b'0'..=b'9', ..] => end + 1,
            [b',', b'0'..=b'9', ..] if is_time => end + 1,
            [b' ', b'1', b'9', _, _, ..] | [b' ', b'2', b'0', _, _, ..]
                if is_time && chunk_end(line, end + 1) == end + 5 =>
            {
                end + 1
            }
            [b' ', b'+' | b'-', b'0' | b'1', _, _, _, ..] if is_time => end + 2,
            [b' ', b'H', b'T', b'T', b'P', b'/', b'0'..=b'9', ..] => end + 6,
            _ => return end,
        };
        let stop = run_start(line, next, chunk_end(line, next), JOINER);
        let part = &line[next..stop];
        let is_more = part.first().is_some_and(u8::is_ascii_digit)
            || part.len() <= 4 && part.len() > 1 && all(part, HEX)
            || is_address(part);
        if !is_more {
            return end;
        }
        end = stop;
    }
}

fn digit_runs(text: &[u8]) -> usize {
    text.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty()).count()
}
