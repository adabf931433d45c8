//! Addresses and other names with dots: `192.0.2.7:80`, `fe80::a`, `ada@example.org`, `notes.txt`.

use regpat_core::SlotKind;

use crate::lex::bytes::{
    DIGIT, HEX, JOINER, LETTER, UNDER, all, chunk_end, is, run_end, run_start,
};
use crate::lex::chunk::Chunk;
use crate::lex::lexicon::is_exception;
use crate::lex::path::has_extension;
use crate::lex::value::Value;

/// The host, file or qualified name that a chunk's body is.
#[inline(always)]
pub(super) fn dotted(chunk: &Chunk) -> Option<Value> {
    let &Chunk { line, first, body, .. } = chunk;
    if !is_dotted(body) {
        return None;
    }
    let end = members_end(line, chunk.end);
    if is_exception(&line[first..end]) || line[end..].starts_with(b"()") {
        return None;
    }
    let last = &body[run_start(body, 0, body.len(), LETTER | DIGIT | UNDER)..];
    let is_domain = matches!(last, b"com" | b"org" | b"net" | b"edu" | b"gov" | b"io" | b"local");
    let kind = match body.iter().filter(|byte| b".@".contains(byte)).count() {
        _ if is_domain || body.contains(&b'@') => SlotKind::Address,
        2.. if last.len() == 2 && all(last, LETTER) && last != b"gz" => SlotKind::Address,
        _ if has_extension(body) => SlotKind::Path,
        _ => SlotKind::Id,
    };
    Some(Value::new(first..end, kind))
}

/// Whether `body` is four numbers with dots between them.
#[inline(always)]
pub(super) fn is_ipv4(body: &[u8]) -> bool {
    body.len() <= "255.255.255.255".len()
        && body.iter().filter(|&&byte| byte == b'.').count() == 3
        && body.iter().all(|&byte| byte == b'.' || is(byte, DIGIT))
}

/// `value` with what colons join to it: a port, a line number, or more groups as in `fe:ab:00:11`.
#[inline(always)]
pub(super) fn with_groups(line: &[u8], floor: usize, value: Value) -> Value {
    if line.get(value.end()) != Some(&b':') && !line[floor..value.start()].ends_with(b":") {
        return value;
    }
    let is_path = matches!(value.kind, SlotKind::Path | SlotKind::Url);
    let start = if is_path { value.start() } else { groups_start(line, floor, value) };
    let end = groups_end(line, value.end());
    let kind = match value.kind {
        kind if is_path || (start..end) == value.range() => kind,
        SlotKind::Number
            if line[start] != b':'
                && line[start..end].iter().all(|&byte| byte == b':' || is(byte, DIGIT)) =>
        {
            SlotKind::Id
        }
        _ => SlotKind::Address,
    };
    Value::new(start..end, kind)
}

fn is_dotted(body: &[u8]) -> bool {
    let Some(dot) = body.iter().rposition(|&byte| byte == b'.') else { return false };
    let stem = &body[..dot];
    !stem.ends_with(b".") && (stem.iter().any(|byte| b".@".contains(byte)) || has_extension(body))
}

/// The end of a qualified name with the members that a compiler made up: `.<init>`, `$0`.
fn members_end(line: &[u8], mut end: usize) -> usize {
    loop {
        end = match line[end..] {
            [b'$', b'{', ..] => return end,
            [b'$', ..] => run_start(line, end + 1, chunk_end(line, end + 1), JOINER),
            [b'.', b'<', ..] if line.get(run_end(line, end + 2, LETTER)) == Some(&b'>') => {
                run_end(line, end + 2, LETTER) + 1
            }
            _ => return end,
        };
    }
}

/// The start of the groups that lead up to `value`. One alone, as in `fd:3`, is a key.
fn groups_start(line: &[u8], floor: usize, value: Value) -> usize {
    let mut start = value.start();
    let mut colons = usize::from(line[value.end()..].starts_with(b":"));
    while line[floor..start].ends_with(b":") {
        let width = 1 + usize::from(line[floor..start].ends_with(b"::"));
        let group = run_start(line, floor, start - width, LETTER | DIGIT | UNDER)..start - width;
        if !(matches!(group.len(), 2 | 4) || group.is_empty() && width == 2)
            || !all(&line[group.clone()], HEX)
        {
            break;
        }
        (start, colons) = (group.start, colons + width);
    }
    if colons > 1 { start } else { value.start() }
}

fn groups_end(line: &[u8], mut end: usize) -> usize {
    let mut colons = 0;
    loop {
        let next = match line[end..] {
            [b':', b':', ..] => end + 2,
            [b':', ..] => end + 1,
            _ => return end,
        };
        colons += next - end;
        let stop = run_start(line, next, chunk_end(line, next), JOINER);
        let part = &line[next..stop];
        let least = if colons > 1 { 1 } else { 2 };
        let is_more = part.first().is_some_and(u8::is_ascii_digit)
            || (least..=4).contains(&part.len()) && all(part, HEX)
            || is_dotted(part) && !is_exception(part);
        if !is_more {
            return end;
        }
        end = stop;
    }
}
