//! Splits text into records.

use std::collections::VecDeque;

use memchr::memrchr;
use regpat_core::{lines, without_colour};

use crate::lex::level::{Level, find_level};
use crate::record::layout::{Layout, has_tag, starts_with_class};
use crate::shape::masked::Shape;
use crate::tuning::{MAX_MESSAGE_LINES, MAX_RECORD_BYTES};

/// A line, with the lines that continue it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'t> {
    first: &'t [u8],
    text: &'t [u8],
    line_count: usize,
    /// The first and the last of the lines that name an exception, or say why it was thrown.
    causes: [&'t [u8]; 2],
    /// False if it is known to have no colour codes.
    pub(super) may_have_colour: bool,
}

impl<'t> Entry<'t> {
    /// The record of one line, which comes without its line end.
    #[inline]
    pub fn of_line(line: &'t [u8]) -> Self {
        Self { first: line, text: line, line_count: 1, causes: [b""; 2], may_have_colour: true }
    }

    /// Its first line.
    pub fn first_line(&self) -> &'t [u8] {
        self.first
    }

    /// All of its lines as they are, but for the last line's end.
    pub fn text(&self) -> &'t [u8] {
        self.text
    }

    /// How many lines it has.
    pub fn line_count(&self) -> usize {
        self.line_count
    }

    /// Its level, if its first line gives one: under a key, as a word in the header, or as a letter.
    ///
    /// ```
    /// use regpat_templates::{Level, Entry};
    ///
    /// assert_eq!(Entry::of_line(b"07:00:01 [warn] disk is filling").level(), Some(Level::Warn));
    /// assert_eq!(Entry::of_line(br#"{"msg":"lost","level":"error"}"#).level(), Some(Level::Error));
    /// assert_eq!(Entry::of_line(b"no error was found").level(), None);
    /// ```
    pub fn level(&self) -> Option<Level> {
        find_level(Shape::of_line(&without_colour(self.first)).text()).map(|(level, _)| level)
    }

    pub(super) fn causes(&self) -> [&'t [u8]; 2] {
        self.causes
    }
}

/// The records of `text`, which is whole lines. A blank line outside a trace is a record of its own.
#[inline]
pub(super) fn entries(text: &[u8], joins_lines: bool) -> impl Iterator<Item = Entry<'_>> {
    let is_coloured = memchr::memchr(0x1B, text).is_some();
    let lines = lines(text).map(move |line| {
        let layout = match (joins_lines, is_coloured) {
            (false, _) => Layout::Usual,
            (true, false) => Layout::at_a_glance(line),
            (true, true) => Layout::of(&without_colour(line)),
        };
        (line, layout)
    });
    Splitter { text, lines, ahead: VecDeque::new(), usual: 0, is_coloured, joins_lines }
}

/// The length of the start of `text` whose records are whole, whatever lines come after `text`.
pub(super) fn whole_entries(text: &[u8]) -> usize {
    if let Some(start) = last_sure_start(text) {
        return start;
    }
    // A record is whole once the lines that it looked ahead to are there.
    let mut unsure: usize = lines(text).count().saturating_sub(LOOKAHEAD);
    let last = entries(text, true).find(|record| {
        let is_last = record.line_count > unsure;
        unsure = unsure.saturating_sub(record.line_count);
        is_last
    });
    last.map_or(0, |record| offset(text, record.text))
}

/// The last place in `text` where a record starts, whatever lines come before and after `text`.
pub(crate) fn last_sure_start(text: &[u8]) -> Option<usize> {
    // A stamped line starts a record, and so does a plain one that enough others stand around.
    let (mut end, mut starts) = (text.len(), Vec::new());
    while end > 0 {
        let start = memrchr(b'\n', &text[..end - 1]).map_or(0, |at| at + 1);
        let line = lines(&text[start..end]).next().unwrap_or_default();
        match Layout::of(&without_colour(line)) {
            Layout::Stamped => return Some(start),
            Layout::Plain if starts.len() > MAX_MESSAGE_LINES + 1 => return Some(end),
            Layout::Plain => starts.push(start),
            _ => starts.clear(),
        }
        end = start;
    }
    None
}

/// The most blank lines inside a trace.
const MAX_BLANKS: usize = 2;
/// The most lines after a record that decide where it ends.
const LOOKAHEAD: usize = MAX_BLANKS + MAX_MESSAGE_LINES + 1;

type Line<'t> = (&'t [u8], Layout);

struct Splitter<'t, L> {
    text: &'t [u8],
    lines: L,
    ahead: VecDeque<Line<'t>>,
    /// How many of the last lines that were read are usual.
    usual: usize,
    is_coloured: bool,
    joins_lines: bool,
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

impl<'t, L: Iterator<Item = Line<'t>>> Iterator for Splitter<'t, L> {
    type Item = Entry<'t>;

    #[inline]
    fn next(&mut self) -> Option<Entry<'t>> {
        let may_have_colour = self.is_coloured;
        if !self.joins_lines {
            return Some(Entry { may_have_colour, ..Entry::of_line(self.lines.next()?.0) });
        }
        while self.ahead.len() < LOOKAHEAD && self.read() {}
        let is_alone = self.usual >= self.ahead.len();
        let layout = if is_alone { Layout::Usual } else { self.peek(0)? };
        let mut record = Entry { may_have_colour, ..Entry::of_line(self.ahead.pop_front()?.0) };
        if !is_alone && layout != Layout::Blank {
            self.continue_record(&mut record, layout);
        }
        Some(record)
    }
}

impl<'t, L: Iterator<Item = Line<'t>>> Splitter<'t, L> {
    fn continue_record(&mut self, record: &mut Entry<'t>, first: Layout) {
        let (mut state, mut last) = (next_state(State::Message, first), first);
        let mut is_logged = None;
        while record.text.len() < MAX_RECORD_BYTES {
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
                    if is_near
                        && last == Layout::Panic
                        && without_colour(record.first).ends_with(b":") =>
                {
                    (1, true)
                }
                (Layout::Plain, _) if is_near && self.is_call() => (2, false),
                (Layout::Indented | Layout::Location, State::Message)
                    if is_near
                        && !self.is_exception()
                        && first == Layout::Stamped
                        && *is_logged.get_or_insert_with(|| self.is_logged(record)) =>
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
            if is_cause {
                record.causes[usize::from(!record.causes[0].is_empty())] = self.ahead[blanks].0;
            }
            let line = self.ahead[blanks + count - 1].0;
            last = self.ahead[blanks + count - 1].1;
            self.ahead.drain(..blanks + count);
            state = match (state, is_cause) {
                (State::Traceback, true) => State::Trace,
                _ => next_state(state, last),
            };
            record.line_count += blanks + count;
            record.text =
                &self.text[offset(self.text, record.first)..offset(self.text, line) + line.len()];
        }
    }

    /// Whether a logger wrote `record`, so that the indented line after it is no output of a build.
    fn is_logged(&self, record: &Entry) -> bool {
        record.level().is_some()
            || without_colour(self.ahead[0].0).starts_with(b"\t")
                && has_tag(&without_colour(record.first))
    }

    /// Whether the next line names an exception, however it is indented, and a frame follows it.
    fn is_exception(&mut self) -> bool {
        self.peek(1) == Some(Layout::Frame)
            && Layout::of(without_colour(self.ahead[0].0).trim_ascii()) == Layout::Exception
    }

    /// Whether the next line is a call whose location follows it.
    fn is_call(&mut self) -> bool {
        let line = without_colour(self.ahead[0].0);
        let is_name =
            line.ends_with(b")") || line.starts_with(b"created by ") || !line.contains(&b' ');
        is_name && self.peek(1) == Some(Layout::Location)
    }

    /// How many lines from `at` on are an exception and its message, if frames follow them.
    fn message_length(&mut self, at: usize, first: Layout, last: Layout) -> Option<usize> {
        let (line, layout) = self.ahead[at];
        let goes_on = at == 0
            && (first == Layout::Stamped || matches!(last, Layout::Exception | Layout::Cause));
        let most = match layout {
            _ if goes_on || Layout::of(without_colour(line).trim_ascii()) == Layout::Exception => {
                MAX_MESSAGE_LINES
            }
            Layout::Plain
                if self.peek(at + 1) == Some(Layout::Frame)
                    && starts_with_class(&without_colour(line)) =>
            {
                1
            }
            _ => return None,
        };
        for count in 1..=most {
            match self.peek(at + count)? {
                Layout::Frame | Layout::Heading | Layout::Cause => return Some(count),
                Layout::Plain | Layout::Indented | Layout::Blank => {}
                _ => return None,
            }
        }
        None
    }

    fn peek(&mut self, at: usize) -> Option<Layout> {
        while self.ahead.len() <= at && self.read() {}
        let (line, layout) = self.ahead.get_mut(at)?;
        if *layout == Layout::Usual {
            *layout = Layout::of(line);
        }
        Some(*layout)
    }

    /// Reads one more line ahead, and says whether there was one.
    #[inline]
    fn read(&mut self) -> bool {
        let Some(line) = self.lines.next() else { return false };
        self.usual = if line.1 == Layout::Usual { self.usual + 1 } else { 0 };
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
