//! Numbers and quantities: `-0.5`, `0x1F`, `1e-9`, `12ms`, `1h2m`.

use regpat_core::SlotKind;

use crate::lex::bytes::{DIGIT, HEX, LETTER, all, is, run_end};
use crate::lex::chunk::Chunk;
use crate::lex::lexicon::{Sense, sense};
use crate::lex::value::Value;

/// The number or quantity that is all of a chunk whose body starts with a digit.
#[inline(always)]
pub(super) fn recognise(chunk: &Chunk) -> Option<Value> {
    let kind = match &chunk.body[decimal_length(chunk.body)..] {
        [] => SlotKind::Number,
        [b'x', digits @ ..] if chunk.body[1] == b'x' && all(digits, HEX) => SlotKind::Number,
        [b'e' | b'E', b'-' | b'+', digits @ ..] if all(digits, DIGIT) => SlotKind::Number,
        rest if are_units(rest) => SlotKind::Quantity,
        _ => return None,
    };
    let start = signed_start(chunk);
    Some(match chunk.after() {
        // The two ways to write µs.
        [0xC2, 0xB5, b's', ..] | [0xCE, 0xBC, b's', ..] => {
            Value::new(start..chunk.end + 3, SlotKind::Quantity)
        }
        [b',', ..] => Value::new(start..grouped_end(chunk).unwrap_or(chunk.end), kind),
        _ => Value::new(start..chunk.end, kind),
    })
}

/// The end of a number with commas between its thousands, unless it stands among columns of a CSV file.
fn grouped_end(chunk: &Chunk) -> Option<usize> {
    let &Chunk { line, start, mut end, body, .. } = chunk;
    if body.len() > 3 || !all(body, DIGIT) {
        return None;
    }
    while line.get(end) == Some(&b',') && run_end(line, end + 1, DIGIT) == end + 4 {
        end += 4;
    }
    let end = end - 1 + decimal_length(&line[end - 1..]);
    let is_apart = matches!(line[..start], [.., b' ' | b'(' | b'$' | 0x80..])
        && matches!(
            line[end..],
            [] | [b',' | b'.'] | [b' ' | b')' | 0x80.., ..] | [b',' | b'.', b' ', ..]
        );
    is_apart.then_some(end)
}

/// The start of the chunk's body, or of the sign or point that belongs to it.
#[inline(always)]
pub(super) fn signed_start(chunk: &Chunk) -> usize {
    let is_signed = matches!(chunk.lead(), b"-" | b"+" | b".")
        && chunk.line[..chunk.start].last().is_none_or(|byte| b" \t=:,([{<|\"".contains(byte));
    chunk.first - usize::from(is_signed)
}

#[inline(always)]
fn decimal_length(text: &[u8]) -> usize {
    let whole = run_end(text, 0, DIGIT);
    match text[whole..] {
        [b'.', digit, ..] if is(digit, DIGIT) => run_end(text, whole + 1, DIGIT),
        _ => whole,
    }
}

/// Whether `text` is a unit, or units with numbers between them.
fn are_units(mut text: &[u8]) -> bool {
    loop {
        let (unit, rest) = text.split_at(run_end(text, 0, LETTER));
        let is_short = matches!(unit, [b'k' | b'm' | b'K' | b'M' | b'G' | b'T'] | [_, b'i']);
        // Most codes in hex are refused at their first letter.
        if matches!(unit, [] | [b'a' | b'c' | b'e' | b'f', ..])
            || !is_short && sense(unit) != Sense::Unit
        {
            return false;
        }
        if matches!(rest, b"" | b"/s") {
            return true;
        }
        text = &rest[decimal_length(rest)..];
    }
}
