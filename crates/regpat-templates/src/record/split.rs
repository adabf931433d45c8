//! Splits text into records.

use std::collections::VecDeque;

use memchr::memrchr;
use regpat_core::lines;

use crate::record::entry::Entry;
use crate::record::layout::{
    Layout, has_tag, indent, is_dotnet_header, opens_object, starts_with_class,
};
use crate::record::line::Line;
use crate::tuning::{MAX_MESSAGE_LINES, MAX_RECORD_BYTES};

/// The most blank lines inside a trace.
const MAX_BLANKS: usize = 2;
/// The most lines after a record that decide where it ends.
const LOOKAHEAD: usize = MAX_BLANKS + MAX_MESSAGE_LINES + 1;

/// The records of `text`, which is whole lines. A blank line outside a trace is a record of its own.
#[inline]
pub(super) fn entries(text: &[u8], joins_lines: bool) -> impl Iterator<Item = Entry<'_>> {
    Splitter {
        text,
        lines: lines(text),
        ahead: VecDeque::new(),
        usual: 0,
        joins_lines,
        depth: 0,
        source: 0,
    }
}

/// The length of the start of `text` whose records are whole, whatever lines come after `text`.
pub(super) fn whole_entries(text: &[u8]) -> usize {
    if let Some(start) = last_sure_start(text) {
        return start;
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
    // A stamped line starts a record, and so does a plain one that enough others stand around.
    let (mut end, mut plain, mut is_stamped) = (text.len(), 0, false);
    while end > 0 {
        let start = memrchr(b'\n', &text[..end - 1]).map_or(0, |at| at + 1);
        let line = Line::new(lines(&text[start..end]).next().unwrap_or_default());
        let layout = Layout::of(line.inner());
        plain = if layout == Layout::Plain && !line.is_partial { plain + 1 } else { 0 };
        if is_stamped && !line.is_partial || plain > MAX_MESSAGE_LINES + 2 {
            return Some(end);
        }
        (end, is_stamped) = (start, layout == Layout::Stamped);
    }
    None
}

/// Whether `line` is of a kind that is never a whole record: a frame in an envelope, the brace of an
/// object that is printed over several lines, or the header of a message of .NET.
pub(crate) fn is_continued(line: &[u8]) -> bool {
    let (unwrapped, inner) = (Line::new(line), |line: &Line| line.inner().to_vec());
    let is_wrapped = unwrapped.depth > 0 || unwrapped.shown != line;
    let inner = inner(&unwrapped);
    inner == b"{"
        || is_dotnet_header(&inner)
        || is_wrapped
            && matches!(Layout::of(&inner), Layout::Frame | Layout::Location | Layout::Traceback)
}

struct Splitter<'t, L> {
    text: &'t [u8],
    lines: L,
    ahead: VecDeque<Line<'t>>,
    /// How many of the last lines that were read are usual.
    usual: usize,
    joins_lines: bool,
    /// The most envelopes that a line of the current record may have, and the program that they name.
    depth: u8,
    source: u32,
}

/// What the lines of a record so far let follow.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// There is only the first line, and perhaps lines indented under it.
    Message,
    /// Frames have begun.
    Trace,
    /// Any indented line belongs to the trace.
    Outline,
    /// The same, and the first line that is not indented names the exception.
    Traceback,
}

impl<'t, L: Iterator<Item = &'t [u8]>> Iterator for Splitter<'t, L> {
    type Item = Entry<'t>;

    #[inline]
    fn next(&mut self) -> Option<Entry<'t>> {
        if !self.joins_lines {
            return self.lines.next().map(Entry::of_line);
        }
        while self.ahead.len() < LOOKAHEAD && self.read() {}
        let is_alone = self.usual >= self.ahead.len();
        let mut first = self.ahead.pop_front()?;
        if is_alone || first.layout == Layout::Blank {
            return Some(Entry::new(first));
        }
        (self.depth, self.source, first.layout) =
            (first.depth, first.source, Layout::of(first.inner()));
        let mut record = Entry::new(first.clone());
        match self.peek(0) {
            Some(Layout::Indented) if opens_object(first.inner(), self.ahead[0].inner()) => {
                self.continue_object(&mut record, indent(first.inner()));
            }
            _ => self.continue_trace(&mut record, &first),
        }
        Some(record)
    }
}

impl<'t, L: Iterator<Item = &'t [u8]>> Splitter<'t, L> {
    /// Adds the lines of a JSON object, up to the brace that is indented as its first line is.
    fn continue_object(&mut self, record: &mut Entry<'t>, outer: usize) {
        while record.text().len() < MAX_RECORD_BYTES
            && self.peek(0).is_some_and(|next| next != Layout::Stamped)
        {
            let inner = self.ahead[0].inner();
            let is_last = indent(inner) <= outer;
            if is_last && !inner.trim_ascii_start().starts_with(b"}") {
                break;
            }
            let line = self.take(record);
            record.cover(b"", line.inner());
            if is_last {
                break;
            }
        }
    }

    fn continue_trace(&mut self, record: &mut Entry<'t>, first: &Line) {
        let (mut state, mut last) = (next_state(State::Message, first.layout), first.layout);
        let (mut is_logged, mut causes, mut lists_causes) = (None, [None, None], false);
        let is_dotnet = is_dotnet_header(first.inner());
        // Its message is indented under it, after any scopes.
        while is_dotnet && self.peek(0) == Some(Layout::Indented) {
            let line = self.take(record);
            if !line.inner().trim_ascii_start().starts_with(b"=> ") {
                record.cover(b"\n", line.inner());
                break;
            }
        }
        while record.text().len() < MAX_RECORD_BYTES {
            let blanks =
                (0..MAX_BLANKS).take_while(|&at| self.peek(at) == Some(Layout::Blank)).count();
            let Some(layout) = self.peek(blanks) else { break };
            let is_near = blanks == 0;
            let (count, is_cause) = match (layout, state) {
                (Layout::Blank | Layout::Stamped | Layout::Panic, _) => break,
                (Layout::Traceback, State::Trace) if last != Layout::Link => break,
                (Layout::Cause, _) => (1, true),
                (
                    Layout::Frame
                    | Layout::Heading
                    | Layout::Outline
                    | Layout::Traceback
                    | Layout::Link,
                    _,
                ) => (1, false),
                (Layout::Location | Layout::Trailer, State::Trace) if is_near => (1, false),
                (Layout::Trailer, State::Outline) if is_near => (1, false),
                (
                    Layout::Indented | Layout::Location | Layout::Trailer,
                    State::Outline | State::Traceback,
                ) if is_near => (1, false),
                (Layout::Plain | Layout::Exception, State::Traceback)
                    if is_near && last != Layout::Traceback =>
                {
                    (1, true)
                }
                (Layout::Plain | Layout::Exception, _)
                    if is_near && last == Layout::Panic && first.inner().ends_with(b":") =>
                {
                    (1, true)
                }
                (Layout::Plain, _) if is_near && self.is_call() => (2, false),
                (Layout::Indented | Layout::Location, State::Message)
                    if is_near
                        && !self.is_exception()
                        && (is_dotnet || self.is_stamped(first, 0))
                        && *is_logged.get_or_insert_with(|| self.is_logged(first)) =>
                {
                    (1, false)
                }
                (Layout::Indented, State::Trace)
                    if is_near && self.peek(1) == Some(Layout::Frame) =>
                {
                    (1, false)
                }
                (Layout::Plain | Layout::Exception | Layout::Indented, _)
                    if state == State::Message || last == Layout::Cause =>
                {
                    match self.message_length(blanks, first, last) {
                        Some(count) => (count, last != Layout::Cause && last != Layout::Exception),
                        None => break,
                    }
                }
                _ => break,
            };
            for number in 0..blanks + count {
                let line = self.take(record);
                // Under a frame stands its source code, which tells of nothing that happened.
                let is_code = last == Layout::Frame && line.layout == Layout::Indented;
                if matches!(
                    line.layout,
                    Layout::Plain | Layout::Indented | Layout::Exception | Layout::Cause
                ) && !is_code
                    && (count == 1 || is_cause)
                {
                    record.note(line.inner(), lists_causes);
                }
                last = line.layout;
                if last == Layout::Outline {
                    lists_causes = line.inner().starts_with(b"Caused by:");
                }
                if is_cause && number == blanks {
                    let place = usize::from(causes[0].is_some());
                    causes[place] = Some(line);
                }
            }
            state = match (state, is_cause) {
                (State::Traceback, true) => State::Trace,
                _ => next_state(state, last),
            };
        }
        let [cause, root] = causes.each_ref().map(|line| line.as_ref().map(Line::inner));
        for cause in cause.into_iter().chain(root.filter(|_| root != cause)) {
            record.cover(b"\n", cause);
        }
    }

    /// Moves the next line into `record`.
    fn take(&mut self, record: &mut Entry<'t>) -> Line<'t> {
        let line = self.ahead.pop_front().expect("the line was looked at");
        let end = offset(self.text, line.written) + line.written.len();
        record.extend(&self.text[offset(self.text, record.text())..end], line.count);
        self.depth = line.depth;
        line
    }

    /// Whether `first` has a time or a header of its own, which the line at `at` lacks.
    fn is_stamped(&self, first: &Line, at: usize) -> bool {
        first.layout == Layout::Stamped || first.depth > self.ahead[at].depth
    }

    /// Whether a logger wrote `first`, so that the indented line after it is no output of a build.
    fn is_logged(&self, first: &Line) -> bool {
        Entry::new(first.clone()).level().is_some()
            || self.ahead[0].inner().starts_with(b"\t") && has_tag(first.inner())
    }

    /// Whether the next line names an exception, however it is indented, and a frame follows it.
    fn is_exception(&mut self) -> bool {
        self.peek(1) == Some(Layout::Frame)
            && Layout::of(self.ahead[0].inner().trim_ascii()) == Layout::Exception
    }

    /// Whether the next line is a call whose location follows it.
    fn is_call(&mut self) -> bool {
        let line = self.ahead[0].inner();
        let is_name =
            line.ends_with(b")") || line.starts_with(b"created by ") || !line.contains(&b' ');
        is_name && self.peek(1) == Some(Layout::Location)
    }

    /// How many lines from `at` on are an exception and its message, if frames follow them.
    fn message_length(&mut self, at: usize, first: &Line, last: Layout) -> Option<usize> {
        let has_frame = self.peek(at + 1) == Some(Layout::Frame);
        let (line, depth) = (self.ahead[at].inner(), self.ahead[at].depth);
        let goes_on = at == 0
            && (self.is_stamped(first, 0) || matches!(last, Layout::Exception | Layout::Cause));
        let most = match self.ahead[at].layout {
            _ if goes_on || Layout::of(line.trim_ascii()) == Layout::Exception => MAX_MESSAGE_LINES,
            Layout::Plain if has_frame && starts_with_class(line) => 1,
            _ => return None,
        };
        for count in 1..=most {
            match self.peek(at + count).filter(|_| self.ahead[at + count].depth == depth)? {
                Layout::Frame | Layout::Heading | Layout::Cause => return Some(count),
                Layout::Plain | Layout::Indented | Layout::Blank => {}
                _ => return None,
            }
        }
        None
    }

    /// The layout of the line at `at`. One with an envelope that the record lacks starts another record.
    fn peek(&mut self, at: usize) -> Option<Layout> {
        while self.ahead.len() <= at && self.read() {}
        let line = self.ahead.get_mut(at)?;
        if line.layout == Layout::Usual {
            line.layout = Layout::of(line.inner());
        }
        let is_foreign = line.depth > self.depth || line.source != 0 && line.source != self.source;
        Some(if is_foreign { Layout::Stamped } else { line.layout })
    }

    /// Reads one more line ahead, and says whether there was one.
    #[inline]
    fn read(&mut self) -> bool {
        let Some(written) = self.lines.next() else { return false };
        let mut line = Line::new(written);
        while line.is_partial
            && line.written.len() < MAX_RECORD_BYTES
            && let Some(rest) = self.lines.next()
        {
            let start = offset(self.text, line.written);
            line.append(&self.text[start..offset(self.text, rest) + rest.len()], &Line::new(rest));
        }
        line.layout = Layout::at_a_glance(line.inner());
        self.usual = if line.layout == Layout::Usual { self.usual + 1 } else { 0 };
        self.ahead.push_back(line);
        true
    }
}

fn next_state(state: State, line: Layout) -> State {
    match (line, state) {
        (Layout::Traceback, _) => State::Traceback,
        (Layout::Outline | Layout::Panic, _) => State::Outline,
        (Layout::Heading | Layout::Link, _) => State::Trace,
        (Layout::Frame | Layout::Location | Layout::Cause, State::Message) => State::Trace,
        _ => state,
    }
}

/// Where `part` starts in `text`, of which it is a slice.
fn offset(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
