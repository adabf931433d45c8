//! The part that a line plays in a stack trace, told by its layout.

use memchr::memchr_iter;

use crate::tuning::{LEVEL_WITHIN_WORDS, STAMP_WITHIN_BYTES};
use crate::vocabulary::is_exception;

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
    Outline,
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
    /// Stamped, an exception or plain. Which of them matters only near a trace.
    Usual,
}

impl Layout {
    pub(super) fn of(line: &[u8]) -> Self {
        match Self::at_a_glance(line) {
            Self::Usual => unmarked(line),
            layout => layout,
        }
    }

    /// The layout as far as the first bytes tell it, which for most lines is `Usual`.
    #[inline]
    pub(super) fn at_a_glance(line: &[u8]) -> Self {
        match line {
            [] => Self::Blank,
            [b' ' | b'\t', ..] => indented(line),
            _ => marker(line).unwrap_or(Self::Usual),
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
    let is_tag = |word: &[u8]| matches!(word, [name @ .., b':'] if name.len() > 2 && name.iter().all(u8::is_ascii_uppercase));
    line.split(|&byte| byte == b' ').take(LEVEL_WITHIN_WORDS).any(is_tag)
}

/// Whether `line` is the header that .NET's console logger writes above a message: `info: Shop.Cart[0]`.
pub(super) fn is_dotnet_header(line: &[u8]) -> bool {
    let mut fields = line.trim_ascii_end().rsplit(|&byte| byte == b' ');
    matches!(fields.next(), Some([.., b'0'..=b'9', b']']))
        && matches!(
            fields.next(),
            Some(b"trce:" | b"dbug:" | b"info:" | b"warn:" | b"fail:" | b"crit:")
        )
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

fn indented(line: &[u8]) -> Layout {
    let text = line.trim_ascii();
    let ends_in_number =
        |text: &[u8]| text.rsplit(|&byte| byte == b':').next().is_some_and(is_number);
    match text {
        [] => Layout::Blank,
        // Node lists an error's properties after its last frame.
        [b'a', b't', b' ', call @ .., b' ', b'{'] if call.contains(&b':') => Layout::Outline,
        _ if text.starts_with(b"+ Exception Group Traceback") => Layout::Outline,
        [b'a', b't', b' ', call @ ..]
            if call.contains(&b'(') && call.contains(&b')') || ends_in_number(call) =>
        {
            Layout::Frame
        }
        _ if text.starts_with(b"File \"") && text.windows(8).any(|part| part == b"\", line ") => {
            Layout::Frame
        }
        _ if text.starts_with(b"from ") && text.windows(4).any(|part| part == b":in ") => {
            Layout::Frame
        }
        _ if text.starts_with(b"Caused by: ") || text.starts_with(b"---> ") => Layout::Cause,
        _ if ["... ", "thrown ", "Suppressed: ", "--- End of "]
            .iter()
            .any(|start| text.starts_with(start.as_bytes())) =>
        {
            Layout::Trailer
        }
        _ if line[0] == b'\t'
            && text
                .split(|&byte| byte == b' ')
                .next()
                .is_some_and(|file| ends_in_number(file) && file.contains(&b'/')) =>
        {
            Layout::Location
        }
        _ => Layout::Indented,
    }
}

/// The layout of a line that a language's runtime writes in so many words.
#[inline]
fn marker(line: &[u8]) -> Option<Layout> {
    let starts = |start: &str| line.starts_with(start.as_bytes());
    let is = |text: &str| starts(text) && line.trim_ascii_end().len() == text.len();
    Some(match line[0] {
        b'#' if is_numbered_frame(line) => Layout::Frame,
        b'T' if starts("Traceback (most recent call last)") => Layout::Traceback,
        b'T' if starts("The above exception was the direct cause") => Layout::Link,
        b'D' if starts("During handling of the above exception") => Layout::Link,
        b'C' if is("Caused by:") => Layout::Outline,
        b'C' if starts("Caused by: ") => Layout::Cause,
        b'N' if starts("Next ") && is_exception(first_name(&line[5..]).0) => Layout::Cause,
        b'[' if starts("[previous exception]") => Layout::Cause,
        b'[' if is("[stacktrace]") || starts("[signal ") => Layout::Heading,
        b'S' if is("Stack trace:") => Layout::Heading,
        b'S' if is("Stack backtrace:") => Layout::Outline,
        b's' if is("stack backtrace:") => Layout::Outline,
        b'g' if starts("goroutine ") && line.ends_with(b"]:") => Layout::Heading,
        b't' if starts("thread '") && line.windows(12).any(|part| part == b" panicked at") => {
            Layout::Panic
        }
        b'n' if starts("note: ") && line.windows(9).any(|part| part == b"BACKTRACE") => {
            Layout::Trailer
        }
        b'-' if starts("--- End of ") => Layout::Trailer,
        b'}' if is("}") => Layout::Trailer,
        b'"' if starts("\"}") => Layout::Trailer,
        _ => return None,
    })
}

#[inline]
fn unmarked(line: &[u8]) -> Layout {
    let (name, rest) = first_name(line);
    let header = &line[..line.len().min(STAMP_WITHIN_BYTES)];
    let is_clock = |colon: usize| {
        colon >= 2
            && matches!(
                line[colon - 2..],
                [b'0'..=b'9', b'0'..=b'9', _, b'0'..=b'9', b'0'..=b'9', ..]
            )
    };
    if is_exception(name) && matches!(rest, [] | [b':', ..] | [b' ', b'(' | b'[', ..]) {
        Layout::Exception
    } else if matches!(line, b"{" | [b'{', b'"', ..]) || memchr_iter(b':', header).any(is_clock) {
        Layout::Stamped
    } else {
        Layout::Plain
    }
}

/// Whether `line` is a call as PHP numbers it: `#3 /srv/a.php(12): run()`.
fn is_numbered_frame(line: &[u8]) -> bool {
    let mut words = line[1..].splitn(2, |&byte| byte == b' ');
    let is_call = |call: &[u8]| {
        call.starts_with(b"{main}")
            || call.starts_with(b"[internal function]")
            || call.windows(4).any(|part| matches!(part, [b'0'..=b'9', b')', b':', b' ']))
    };
    words.next().is_some_and(is_number) && words.next().is_some_and(is_call)
}

#[inline]
fn first_name(line: &[u8]) -> (&[u8], &[u8]) {
    line.split_at(line.iter().position(|&byte| byte == b' ' || byte == b':').unwrap_or(line.len()))
}

fn is_number(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}
