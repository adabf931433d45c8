//! The part that a line plays in a stack trace, told by its layout.

use memchr::memchr_iter;

use crate::automaton::Automaton;
use crate::tuning::{LEVEL_WITHIN_WORDS, STAMP_WITHIN_BYTES};
use crate::vocabulary::is_exception;

/// Compiled from `layout/grammar.rs`.
static LAYOUTS: Automaton<Layout> = include!(concat!(env!("OUT_DIR"), "/layouts.rs"));

/// What a line looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    Blank,
    /// It has a time in its header or is JSON, so it always starts a record.
    Stamped,
    /// A call in a trace.
    Frame,
    /// A file and a line, under the name of a call that stands on a line of its own, as in Go.
    Location,
    /// A heading that frames follow: `Stack trace:`.
    Heading,
    /// A heading that indented lines follow: `stack backtrace:`.
    ListHeading,
    /// A heading that indented lines follow, and then the exception, as in Python.
    Traceback,
    /// It says that another exception follows: `During handling of the above exception`.
    Link,
    /// Another exception, with the words that link it: `Caused by: ...`.
    Cause,
    /// It starts with the name of an exception.
    Exception,
    /// It says that a thread panicked, and the next line says why.
    Panic,
    /// It belongs to a trace only after one: `... 3 more`.
    Trailer,
    Indented,
    Plain,
    /// Stamped, an exception or plain. That matters only near a trace, so it is decided only there.
    Undecided,
}

impl Layout {
    pub(super) fn of(line: &[u8]) -> Self {
        match Self::at_a_glance(line) {
            Self::Undecided => unmarked(line),
            layout => layout,
        }
    }

    /// The layout as far as the first bytes tell it, which for most lines is `Undecided`.
    #[inline]
    pub(super) fn at_a_glance(line: &[u8]) -> Self {
        let line = line.trim_ascii_end();
        let found =
            if LAYOUTS.rules_out(line) { None } else { LAYOUTS.longest(line, 0, line.len()) };
        match (found, line) {
            (Some((layout, end)), _) if end == line.len() => layout,
            (_, []) => Self::Blank,
            (_, [b' ' | b'\t', ..]) => Self::Indented,
            _ => Self::Undecided,
        }
    }
}

/// Whether `line` starts with a qualified name and a colon, as any exception does.
pub(super) fn starts_with_class(line: &[u8]) -> bool {
    let (name, rest) = first_name(line);
    name.contains(&b'.') && matches!(rest, [] | [b':', ..])
}

/// Whether a word in capitals ends the header of `line`, as a level would: `LOG:`, `DETAIL:`.
pub(super) fn has_tag(line: &[u8]) -> bool {
    let is_name = |name: &[u8]| name.len() > 2 && name.iter().all(u8::is_ascii_uppercase);
    let is_tag = |word: &[u8]| word.strip_suffix(b":").is_some_and(is_name);
    line.split(|&byte| byte == b' ').take(LEVEL_WITHIN_WORDS).any(is_tag)
}

/// Whether `line` is the header that .NET's console logger writes above a message: `info: Shop.Cart[0]`.
pub(super) fn is_dotnet_header(line: &[u8]) -> bool {
    let [header @ .., b'0'..=b'9', b']'] = line.trim_ascii_end() else { return false };
    let level = header.rsplit(|&byte| byte == b' ').nth(1);
    matches!(level, Some(b"trce:" | b"dbug:" | b"info:" | b"warn:" | b"fail:" | b"crit:"))
}

/// Whether `line` opens a JSON object that is printed over several lines, of which `next` is the second.
pub(super) fn opens_object(line: &[u8], next: &[u8]) -> bool {
    line.trim_ascii_end().ends_with(b"{")
        && indent(next) > indent(line)
        && next[indent(next)..].starts_with(b"\"")
}

pub(super) fn indent(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}

#[inline]
fn unmarked(line: &[u8]) -> Layout {
    let (name, rest) = first_name(line);
    let header = &line[..line.len().min(STAMP_WITHIN_BYTES)];
    let is_digits = |at: usize| matches!(line[at..], [b'0'..=b'9', b'0'..=b'9', ..]);
    let is_clock = |colon: usize| colon >= 2 && is_digits(colon - 2) && is_digits(colon + 1);
    if is_exception(name) && matches!(rest, [] | [b':', ..] | [b' ', b'(' | b'[', ..]) {
        Layout::Exception
    } else if matches!(line, b"{" | [b'{', b'"', ..]) || memchr_iter(b':', header).any(is_clock) {
        Layout::Stamped
    } else {
        Layout::Plain
    }
}

#[inline]
fn first_name(line: &[u8]) -> (&[u8], &[u8]) {
    line.split_at(line.iter().position(|&byte| byte == b' ' || byte == b':').unwrap_or(line.len()))
}
