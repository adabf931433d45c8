//! Paths and URLs.

use regpat_core::SlotKind;

use crate::lex::bytes::{DIGIT, FENCE, LETTER, SLASH, all, is, run_end, run_start};
use crate::lex::chunk::Chunk;
use crate::lex::lexicon::sense;
use crate::lex::script::{Class, class_at};
use crate::lex::value::Value;
use crate::tuning::MAX_FOLDER_LENGTH;

/// The path or URL that starts with the slashes before a chunk's body.
#[inline(always)]
pub(super) fn rooted(chunk: &Chunk) -> Option<Value> {
    let (lead, before) = (chunk.lead(), chunk.before());
    let is_closing_tag =
        || lead == b"/" && before.ends_with(b"<") && all(chunk.body, LETTER | DIGIT);
    if !lead.iter().any(|&byte| is(byte, SLASH)) || is_closing_tag() {
        return None;
    }
    let prefix = || run_start(chunk.line, chunk.floor, chunk.start - 1, LETTER | DIGIT);
    let (start, kind) = match (before, lead) {
        ([.., b':'], [b'/', b'/', ..]) => (prefix(), SlotKind::Url),
        ([.., b':'], [b'\\', ..]) => (prefix(), SlotKind::Path),
        _ => (chunk.start, SlotKind::Path),
    };
    Some(Value::new(
        start..target_end(chunk.line, start).unwrap_or_else(|| path_end(chunk.line, chunk.end)),
        kind,
    ))
}

/// The path whose first slash is at `start` and is followed by no name: `/?page=2`, or `/` in a request.
pub(super) fn root(line: &[u8], start: usize) -> Option<Value> {
    let end = match line[start..] {
        [b'/', b'?' | b' ' | b'"', ..] | [b'/'] if follows_method(line, start) => {
            target_end(line, start)?
        }
        [b'/', b'?', b'a'..=b'z', ..] => path_end(line, start + 2),
        _ => return None,
    };
    Some(Value::new(start..end, SlotKind::Path))
}

/// The end of the target of a request that starts at `start`. It may hold any mark.
#[inline(always)]
fn target_end(line: &[u8], start: usize) -> Option<usize> {
    let length =
        || memchr::memchr3(b' ', b'"', b'\t', &line[start..]).unwrap_or(line.len() - start);
    follows_method(line, start).then(|| start + length())
}

#[inline(always)]
fn follows_method(line: &[u8], at: usize) -> bool {
    let [before @ .., b'A'..=b'Z', b' '] = &line[..at] else { return false };
    let word = &line[run_start(before, 0, before.len(), LETTER)..at - 1];
    matches!(word, b"GET" | b"HEAD" | b"POST" | b"PUT" | b"PATCH" | b"DELETE" | b"OPTIONS")
}

/// The path that starts with a chunk's body, or a product with its version, such as `curl/8.5`.
#[inline(always)]
pub(super) fn relative(chunk: &Chunk) -> Option<Value> {
    let &Chunk { line, first, end, body, .. } = chunk;
    let slash = body.iter().position(|&byte| is(byte, SLASH))?;
    if let Some(version) = product_end(line, first) {
        // Where a log has no quotes, a user agent has a + for each space.
        let end = match line.get(version) {
            Some(b'+') => {
                memchr::memchr2(b' ', b'\t', &line[end..]).map_or(line.len(), |at| end + at)
            }
            _ => end,
        };
        if end == version || line[version] == b'+' {
            return Some(Value::new(first..end, SlotKind::Id));
        }
    }
    let is_path = body[slash + 1..].iter().any(|&byte| is(byte, SLASH)) || body.contains(&b'.');
    is_path.then(|| Value::new(first..path_end(line, end), SlotKind::Path))
}

/// The end of the `NAME/version` that starts at `at`, if one does.
pub(super) fn product_end(line: &[u8], at: usize) -> Option<usize> {
    let is_in_name = |&byte: &u8| is(byte, LETTER | DIGIT) || byte == b'-' || byte == b'_';
    let slash = at + line[at..].iter().position(|byte| !is_in_name(byte))?;
    let [b'/', b'0'..=b'9', ..] = line[slash..] else { return None };
    let mut end = run_end(line, slash + 1, DIGIT);
    while let [b'.', b'0'..=b'9', ..] = line[end..] {
        end = run_end(line, end + 1, DIGIT);
    }
    is(line[at], LETTER).then_some(end)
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

/// The end of a path or URL that reaches `from` at least, less the marks of the sentence around it.
fn path_end(line: &[u8], from: usize) -> usize {
    let mut at = from;
    while let Some(&byte) = line.get(at) {
        at += match byte {
            b',' | b';' if !matches!(line.get(at + 1), Some(b'0'..=b'9' | b'+' | b'%')) => break,
            b'\\' if line.get(at + 1) == Some(&b'"') => break,
            b' ' if let Some(slash) = spaced_folder_end(line, at) => slash - at,
            ..0x80 if is(byte, FENCE) => break,
            ..0x80 => 1,
            _ => match class_at(line, at) {
                (Class::Mark | Class::Space, _) => break,
                // Text without spaces goes on right after a path's last letter.
                (Class::Unspaced, _) if line[at - 1].is_ascii_alphanumeric() => break,
                (_, width) => width,
            },
        };
    }
    let last = line[from..at].iter().rposition(|byte| !b".:!?".contains(byte));
    from + last.map_or(0, |last| last + 1)
}

/// The slash after a folder whose name goes on over the space at `at`: `\Program Files (x86)\`.
///
/// Each of its words must start with a capital or a bracket, or a sentence would be taken for one.
fn spaced_folder_end(line: &[u8], at: usize) -> Option<usize> {
    let is_in_name = |&byte: &u8| is(byte, LETTER | DIGIT) || b" ()".contains(&byte);
    let start = run_start(line, 0, at, LETTER | DIGIT);
    let slash = line[..start]
        .last()
        .filter(|&&byte| is(byte, SLASH) && line[start].is_ascii_uppercase())?;
    let end = at + line[at..].iter().take(MAX_FOLDER_LENGTH).position(|byte| !is_in_name(byte))?;
    let mut words = line[at + 1..end].split(|&byte| byte == b' ');
    // A slash and a digit follow the name of a product.
    let is_folder = line[end] == *slash
        && (*slash == b'\\' || !line.get(end + 1).is_some_and(u8::is_ascii_digit));
    (is_folder && words.all(|word| matches!(word, [b'A'..=b'Z' | b'(', ..]))).then_some(end)
}
