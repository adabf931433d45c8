//! Splits text into records.

mod trace;
mod window;

use memchr::{memrchr, memrchr_iter};
use regpat_core::lines;

use crate::record::entry::Entry;
use crate::record::layout::{Layout, indent, is_dotnet_header, opens_object};
use crate::record::line::Line;
use crate::record::split::window::{LOOKAHEAD, Window, offset};
use crate::tuning::{MAX_MESSAGE_LINES, MAX_RECORD_BYTES, SURE_START_LINES};
use crate::value::secret::key_end;

/// The records of `text`, which is whole lines. A blank line outside a trace is a record of its own.
#[inline]
pub(super) fn entries(text: &[u8], joins_lines: bool) -> impl Iterator<Item = Entry<'_>> {
    let mut window = Window::new(text, lines(text));
    std::iter::from_fn(move || match joins_lines {
        true => next_record(&mut window),
        false => window.lines.next().map(Entry::of_line),
    })
}

#[inline]
fn next_record<'t>(window: &mut Window<'t, impl Iterator<Item = &'t [u8]>>) -> Option<Entry<'t>> {
    let (mut first, is_alone) = window.start_record()?;
    if is_alone {
        return Some(Entry::new(first));
    }
    first.layout = Layout::of(first.inner());
    let mut record = Entry::new(first.clone());
    if window.peek(0) == Some(Layout::Indented) && opens_object(first.inner(), window.inner(0)) {
        continue_object(window, &mut record, indent(first.inner()));
    } else {
        trace::continue_record(window, &mut record, &first);
    }
    Some(record)
}

/// Adds the lines of a JSON object, up to the brace that is indented as its first line is.
fn continue_object<'t>(
    window: &mut Window<'t, impl Iterator<Item = &'t [u8]>>,
    record: &mut Entry<'t>,
    outer: usize,
) {
    let mut is_closed = false;
    while !is_closed && record.text().len() < MAX_RECORD_BYTES {
        let Some(_) = window.peek(0).filter(|&next| next != Layout::Stamped) else { break };
        is_closed = indent(window.inner(0)) <= outer;
        if !is_closed || window.inner(0).trim_ascii_start().starts_with(b"}") {
            let line = window.take(record);
            record.cover(b"", line.inner());
        }
    }
}

/// The length of the start of `text` whose records are whole, whatever lines come after `text`.
pub(super) fn whole_entries(text: &[u8]) -> usize {
    // Looking for a certain start among the last lines is far cheaper than splitting all of the text.
    let near = memrchr_iter(b'\n', text).nth(SURE_START_LINES).map_or(0, |end| end + 1);
    if let Some(start) = last_sure_start(&text[near..]) {
        return near + start;
    }
    // A record is whole once the lines that it looked ahead to are there.
    let mut unsure: usize = lines(text).count().saturating_sub(LOOKAHEAD);
    let last = entries(text, true).find(|record| {
        let is_last = record.line_count() > unsure;
        unsure = unsure.saturating_sub(record.line_count());
        is_last
    });
    last.map_or(0, |record| offset(text, record.text()))
}

/// The last place in `text` where a record starts, whatever lines come before and after `text`.
pub(crate) fn last_sure_start(text: &[u8]) -> Option<usize> {
    // A stamped line starts a record, and so does a plain one that enough others stand around, unless it ends a key.
    let mut below = Line::new(b"");
    let (mut end, mut plain, mut is_stamped) = (text.len(), 0, false);
    while end > 0 {
        let start = memrchr(b'\n', &text[..end - 1]).map_or(0, |at| at + 1);
        let line = Line::new(lines(&text[start..end]).next().unwrap_or_default());
        let layout = Layout::of(line.inner());
        plain = if layout == Layout::Plain && !line.is_partial { plain + 1 } else { 0 };
        let is_start = is_stamped && !line.is_partial || plain > MAX_MESSAGE_LINES + 2;
        if is_start && key_end(line.inner(), below.inner()).is_none() {
            return Some(end);
        }
        (end, is_stamped, below) = (start, layout == Layout::Stamped, line);
    }
    None
}

/// Whether `line` is of a kind that is never a whole record: a frame in an envelope, the brace of an
/// object that is printed over several lines, or the header of a message of .NET.
pub(crate) fn is_continued(line: &[u8]) -> bool {
    let unwrapped = Line::new(line);
    let (inner, is_wrapped) = (unwrapped.inner(), unwrapped.depth > 0 || unwrapped.shown != line);
    let is_trace =
        matches!(Layout::of(inner), Layout::Frame | Layout::Location | Layout::Traceback);
    inner == b"{" || is_dotnet_header(inner) || is_wrapped && is_trace
}
