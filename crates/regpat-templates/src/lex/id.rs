//! Codes: `lease_7`, `rack-12`, UUIDs, base64, bytes in hex.

use regpat_core::SlotKind;

use crate::lex::bytes::{CHUNK, DIGIT, HEX, LETTER, UNDER, all, is, run_end, run_start};
use crate::lex::chunk::Chunk;
use crate::lex::lexicon::{Sense, sense};
use crate::lex::value::Value;
use crate::tuning::{MAX_SMALL_RUN, MIN_BASE64, MIN_HEX_BYTES};

/// The code that a chunk's body is or ends in, where it starts with a letter.
#[inline(always)]
pub(super) fn code(chunk: &Chunk) -> Option<Value> {
    let &Chunk { first, end, body, .. } = chunk;
    let is_tag = body.len() == 2 && chunk.before().ends_with(b"<") || chunk.lead() == b"/";
    let number = number_start(body).filter(|_| !is_tag)?;
    // Only hyphens make a name of words and a number, and not of an option or of what happened.
    // In square brackets it names a thread: `[scheduling-1]`.
    let is_thread = chunk.before().ends_with(b"[") && chunk.after().starts_with(b"]");
    let tells = |sense: Sense| if is_thread { sense == Sense::Alarm } else { sense.is_telling() };
    let mut words = body[..number].split(|&byte| !is(byte, LETTER));
    let is_named = number == 0
        || chunk.lead().is_empty()
            && (is_thread || !body[..number].contains(&b'.'))
            && !words.any(|word| tells(sense(word)));
    Some(Value::new(first + if is_named { 0 } else { number }..end, SlotKind::Id))
}

/// The base64 that a chunk is: long, and with capitals and small letters well mixed.
#[inline(always)]
pub(super) fn base64(chunk: &Chunk) -> Option<Value> {
    let &Chunk { line, start, body, .. } = chunk;
    if body.len() < MIN_BASE64
        || !body[..MIN_BASE64].iter().fold(false, |any, byte| any | byte.is_ascii_uppercase())
    {
        return None;
    }
    let length =
        line[start..].iter().take_while(|&&byte| is(byte, LETTER | DIGIT) || b"+/".contains(&byte));
    let text = &line[start..start + length.count()];
    let padding =
        line[start + text.len()..].iter().take(2).take_while(|&&byte| byte == b'=').count();
    let end = start + text.len() + padding;
    let capitals = text.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    let small = text.iter().filter(|byte| byte.is_ascii_lowercase()).count();
    let is_whole =
        end >= chunk.end && line.get(end).is_none_or(|&next| !is(next, LETTER | DIGIT | UNDER));
    let is_padded = padding == 2 || padding == 1 && line.get(end).is_none_or(|&next| next == b' ');
    let has_word =
        || text.split(|byte| !byte.is_ascii_lowercase()).any(|run| run.len() > MAX_SMALL_RUN);
    let is_mixed = 4 * capitals.min(small) >= text.len() && padding == 0 && !has_word()
        || is_padded && (end - start) % 4 == 0 && 8 * capitals.min(small) >= text.len();
    (is_whole && is_mixed).then(|| Value::new(start..end, SlotKind::Id))
}

/// The bytes in hex, set apart by spaces, of which a chunk is one.
#[inline(always)]
pub(super) fn hex_bytes(chunk: &Chunk) -> Option<Value> {
    let &Chunk { line, floor, first: mut start, mut end, body, .. } = chunk;
    if body.len() != 2 || !all(body, HEX) {
        return None;
    }
    let is_byte = |at: usize| {
        line.get(at..at + 2).is_some_and(|pair| all(pair, HEX))
            && line.get(at + 2).is_none_or(|&next| !is(next, CHUNK) && next != b':')
            && line[..at].last().is_none_or(|&last| !is(last, CHUNK))
    };
    while line.get(end) == Some(&b' ') && is_byte(end + 1) {
        end += 3;
    }
    while start >= floor + 3 && line[start - 1] == b' ' && is_byte(start - 3) {
        start -= 3;
    }
    let least = MIN_HEX_BYTES[usize::from(!line[start..end].iter().any(u8::is_ascii_alphabetic))];
    (end - start + 1 >= 3 * least).then(|| Value::new(start..end, SlotKind::Id))
}

/// Replaces `values` with the numbers and random-looking runs in `line`: the values inside a value.
pub(crate) fn find_numbers(line: &[u8], values: &mut Vec<Value>) {
    values.clear();
    let (line, mut at) = (&line[..line.len().min(Value::REACH)], 0);
    while let Some(digit) = line[at..].iter().position(u8::is_ascii_digit).map(|digit| at + digit) {
        let run = run_start(line, at, digit, LETTER)..run_end(line, digit, LETTER | DIGIT);
        let text = &line[run.clone()];
        let is_random =
            match text.split(|&byte| !is(byte, DIGIT)).filter(|run| !run.is_empty()).count() {
                1 => run.start == digit && text.len() > 3 && all(text, HEX),
                2 => all(text, HEX),
                _ => true,
            };
        let number = if is_random { run } else { digit..run_end(line, digit, DIGIT) };
        let kind = if all(&line[number.clone()], DIGIT) { SlotKind::Number } else { SlotKind::Id };
        at = number.end;
        values.push(Value::new(number, kind));
    }
}

/// Where the first part of `body` starts that is no word: all of `x86_64`, the end of `rack-12`.
fn number_start(body: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        let digit = at + body[at..].iter().position(u8::is_ascii_digit)?;
        let word = LETTER | DIGIT | UNDER;
        let part = run_start(body, at, digit, word)..run_end(body, digit, word);
        if !is_word(&body[part.clone()], digit - part.start) {
            let before = &body[..part.start.saturating_sub(1)];
            let is_whole = at > 0 || before.ends_with(b"_") || before.len() > 3 && all(before, HEX);
            return Some(if is_whole { 0 } else { part.start });
        }
        at = part.end;
    }
}

/// Whether a part whose first digit is at `digit` is a word with a small number in it, as `eth0` is.
fn is_word(part: &[u8], digit: usize) -> bool {
    let after = run_end(part, digit, DIGIT);
    digit > 1
        && after - digit <= 2
        && is(part[digit - 1], LETTER)
        && !part[after..].iter().any(u8::is_ascii_digit)
        && !(part.len() > 3 && all(part, HEX))
}
