//! What a runtime puts before a program's line. Inside it, the line is read as if it stood alone.

use std::ops::Range;

use crate::level::Level;
use crate::lex::bytes::{is_in_key, run_end, zeroed};
use crate::tuning::MAX_SOURCE_LENGTH;

/// One prefix. A line may have several, as when a CI stamps the output of a compose file.
#[derive(Default)]
pub(crate) struct Envelope {
    /// The digits of syslog's priority: `<11>`.
    pub(crate) priority: Option<Range<usize>>,
    /// The host or the stream, which is a value whatever it is called.
    pub(crate) origin: Option<Range<usize>>,
    /// The name of the program or the service.
    pub(crate) source: Range<usize>,
    /// Whether the runtime has cut a long line here, so that the next holds more of it.
    pub(crate) is_partial: bool,
    /// Where the line itself starts.
    pub(crate) end: usize,
}

impl Envelope {
    /// The envelope that starts at `start`, if one does.
    #[inline]
    pub(crate) fn at(line: &[u8], start: usize) -> Option<Self> {
        let (priority, after) = match line[start..] {
            [b'<', b'0'..=b'9', ..] => {
                let digits = start + 1..run_end(line, start + 1, |byte| byte.is_ascii_digit());
                line.get(digits.end).filter(|&&close| close == b'>' && digits.len() <= 3)?;
                // RFC 5424 has a version after it.
                let version =
                    if matches!(line[digits.end + 1..], [b'0'..=b'9', b' ', ..]) { 2 } else { 0 };
                (Some(digits.clone()), digits.end + 1 + version)
            }
            _ => (None, start),
        };
        let envelope = match time_end(line, after) {
            Some(end) => {
                let is_syslog = line[after].is_ascii_uppercase();
                let named = cri(line, end).or_else(|| syslog(line, end, is_syslog));
                named.unwrap_or_else(|| Self { end: level_start(line, end), ..Self::default() })
            }
            None if priority.is_some() => Self { end: after, ..Self::default() },
            None => service(line, start)?,
        };
        Some(Self { priority, ..envelope })
    }
}

/// The place after the timestamp at `start` and its space: a CI's, a container runtime's or syslog's.
#[inline]
fn time_end(line: &[u8], start: usize) -> Option<usize> {
    let clock = match line[start..] {
        [b'[', b'a'..=b'z', ..] => run_end(line, start + 1, |byte| byte.is_ascii_lowercase()) + 1,
        [b'[', ..] => start + 1,
        [b'0'..=b'9', ..] | [b'A'..=b'S', _, _, b' ', ..] => start,
        _ => return None,
    };
    let rest = line.get(clock..)?;
    let is_clock = |text: &[u8; 8]| {
        text[2] == b':' && text.map(|b| if b.is_ascii_digit() { b'0' } else { b }) == *b"00:00:00"
    };
    let is_syslog = |after_month: &[u8]| matches!(after_month, b" 00 00:00:00" | b"  0 00:00:00");
    let length = match rest.first_chunk().map(zeroed).as_ref() {
        Some(b"0000-00-00T00:00" | b"0000-00-00 00:00") => 16,
        Some([b'A'..=b'S', b'a'..=b'z', b'a'..=b'z', rest @ .., _]) if is_syslog(rest) => 15,
        _ if rest.first_chunk().is_some_and(is_clock) => 8,
        _ => return None,
    };
    let end = run_end(line, clock + length, |byte| matches!(byte, b'+'..=b':' | b'Z'));
    match line[end..] {
        [b']', b' ', ..] if clock > start => Some(end + 2),
        [b' ', ..] if clock == start => Some(end + 1),
        _ => None,
    }
}

/// The place after the spaces at `start` if they pad a level, as Spring's do, and indent nothing.
#[inline]
fn level_start(line: &[u8], start: usize) -> usize {
    let word = run_end(line, start, |byte| byte == b' ');
    let is_level = || {
        let end = run_end(line, word, |byte| byte.is_ascii_uppercase());
        matches!(line[end..], [b' ', next, ..] if next != b'=')
            && Level::named(&line[word..end]).is_some()
    };
    if word > start && is_level() { word } else { start }
}

/// What Kubernetes's container runtimes write after the time: `stdout F `.
#[inline]
fn cri(line: &[u8], start: usize) -> Option<Envelope> {
    let rest = line[start..].strip_prefix(b"stdout ").or(line[start..].strip_prefix(b"stderr "))?;
    let ([tag @ (b'F' | b'P')] | [tag @ (b'F' | b'P'), b' ', ..]) = rest else { return None };
    let (origin, end) =
        (Some(start..start + "stdout".len()), line.len().min(start + "stdout F ".len()));
    Some(Envelope { origin, is_partial: *tag == b'P', end, ..Envelope::default() })
}

/// What syslog and journald write after the time: `host program[pid]: `. After a time in any
/// other form than syslog's own, only the process's number tells it from a message.
#[inline]
fn syslog(line: &[u8], start: usize, is_syslog: bool) -> Option<Envelope> {
    let host = start..run_end(line, start, is_in_key);
    line.get(host.end).filter(|&&space| space == b' ' && !host.is_empty())?;
    let source = host.end + 1..run_end(line, host.end + 1, |b| is_in_key(b) || b"/()".contains(&b));
    let colon = match line[source.end..] {
        [b'[', b'0'..=b'9', ..] => run_end(line, source.end + 1, |byte| byte.is_ascii_digit()) + 1,
        _ => Some(source.end).filter(|_| is_syslog)?,
    };
    let is_tag = matches!(line.get(colon..)?, [b':'] | [b':', b' ', ..]) && !source.is_empty();
    let (is_host, end) =
        (|| Level::named(&line[host.clone()]).is_none(), line.len().min(colon + 2));
    (is_tag && is_host()).then(|| Envelope {
        origin: Some(host),
        source,
        end,
        ..Envelope::default()
    })
}

/// What docker compose writes: `web-1  | `.
#[inline]
fn service(line: &[u8], start: usize) -> Option<Envelope> {
    let near = &line[..line.len().min(start + MAX_SOURCE_LENGTH)];
    near.get(start).filter(|first| first.is_ascii_lowercase())?;
    memchr::memchr(b'|', &near[start..])?;
    let source = start..run_end(near, start, is_in_key);
    let bar = run_end(near, source.end, |byte| byte == b' ');
    let is_service = bar > source.end
        && matches!(line[bar..], [b'|'] | [b'|', b' ', ..])
        && Level::named(&line[source.clone()]).is_none();
    is_service.then(|| Envelope { source, end: line.len().min(bar + 2), ..Envelope::default() })
}
