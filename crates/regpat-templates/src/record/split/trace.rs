//! Joins a stack trace, or the other lines of a message, to the line before them.

use memchr::memmem;

use crate::record::entry::Entry;
use crate::record::layout::Layout::{self, *};
use crate::record::layout::{has_tag, is_dotnet_header, starts_with_class};
use crate::record::line::Line;
use crate::record::split::window::Window;
use crate::tuning::{MAX_BLANKS, MAX_MESSAGE_LINES, MAX_RECORD_BYTES};
use crate::value::secret::key_end;

/// Moves the lines that continue `first` from `window` into its `record`.
pub(super) fn continue_record<'t>(
    window: &mut Window<'t, impl Iterator<Item = &'t [u8]>>,
    record: &mut Entry<'t>,
    first: &Line,
) {
    // .NET's message is indented under its header, after any scopes.
    while is_dotnet_header(first.inner()) && window.peek(0) == Some(Indented) {
        let line = window.take(record);
        if !line.inner().trim_ascii_start().starts_with(b"=> ") {
            record.cover(b"\n", line.inner());
            break;
        }
    }
    let (state, last) = (State::InMessage.after(first.layout), first.layout);
    let mut trace = Trace { window, first, state, last, is_logged: None };
    let (mut causes, mut lists_causes) = ([None, None], false);
    while record.text().len() < MAX_RECORD_BYTES {
        let blanks = (0..MAX_BLANKS).take_while(|&at| trace.window.peek(at) == Some(Blank)).count();
        let Some((count, is_cause)) = trace.next_lines(blanks) else { break };
        for number in 0..blanks + count {
            let line = trace.window.take(record);
            // Under a frame stands its source code, which tells of nothing that happened.
            let is_code = trace.last == Frame && line.layout == Indented;
            let is_text = matches!(line.layout, Plain | Indented | Exception | Cause) && !is_code;
            if is_text && (count == 1 || is_cause) {
                record.note(line.inner(), lists_causes);
            } else if line.layout == ListHeading {
                lists_causes = line.inner().starts_with(b"Caused by:");
            }
            trace.last = line.layout;
            if is_cause && number == blanks {
                causes[usize::from(causes[0].is_some())] = Some(line);
            }
        }
        let is_raised = is_cause && trace.state == State::InTraceback;
        trace.state = if is_raised { State::InFrames } else { trace.state.after(trace.last) };
    }
    let [cause, root] = causes.each_ref().map(|line| line.as_ref().map(Line::inner));
    for cause in cause.into_iter().chain(root.filter(|_| root != cause)) {
        record.cover(b"\n", cause);
    }
}

/// Where a record has got to, which decides what lines may continue it.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(clippy::enum_variant_names, reason = "they stand beside the layouts in patterns")]
enum State {
    /// There is only the first line, and perhaps lines indented under it.
    InMessage,
    InFrames,
    /// Any indented line belongs to the trace.
    InList,
    /// The same, and the first line that is not indented names the exception.
    InTraceback,
}

impl State {
    fn after(self, line: Layout) -> Self {
        match line {
            Traceback => Self::InTraceback,
            ListHeading | Panic => Self::InList,
            Heading | Link => Self::InFrames,
            Frame | Location | Cause if self == Self::InMessage => Self::InFrames,
            _ => self,
        }
    }
}

/// A record that is being continued.
struct Trace<'a, 't, L> {
    window: &'a mut Window<'t, L>,
    first: &'a Line<'a>,
    state: State,
    /// The layout of its last line.
    last: Layout,
    is_logged: Option<bool>,
}

impl<'t, L: Iterator<Item = &'t [u8]>> Trace<'_, 't, L> {
    /// How many lines continue it after so many `blanks`, and whether the first names an exception.
    fn next_lines(&mut self, blanks: usize) -> Option<(usize, bool)> {
        use State::*;
        let (is_near, last) = (blanks == 0, self.last);
        let awaits_reason = last == Panic && self.first.inner().ends_with(b":");
        Some(match (self.window.peek(blanks)?, self.state) {
            (_, InMessage) if is_near && self.is_end_of_key() => (1, false),
            (Traceback, InFrames) if last != Link => return None,
            (Cause, _) => (1, true),
            (Frame | Heading | ListHeading | Traceback | Link, _) => (1, false),
            (Location | Trailer, InFrames | InList | InTraceback) if is_near => (1, false),
            (Indented, InList | InTraceback) if is_near => (1, false),
            (Indented, InFrames) if is_near && self.window.peek(1) == Some(Frame) => (1, false),
            (Indented | Location, InMessage) if is_near && self.continues_message() => (1, false),
            (Plain | Exception, InTraceback) if is_near && last != Traceback => (1, true),
            (Plain | Exception, _) if is_near && awaits_reason => (1, true),
            (Plain, _) if is_near && self.is_call() => (2, false),
            (Plain | Exception | Indented, state) if state == InMessage || last == Cause => {
                (self.message_length(blanks)?, last != Cause && last != Exception)
            }
            _ => return None,
        })
    }

    /// Whether the first line has a time or a header of its own, which the next lacks.
    fn is_stamped(&self) -> bool {
        self.first.layout == Stamped || self.first.depth > self.window.ahead[0].depth
    }

    /// Whether the next line, which is indented, is more of a logger's message, and no output of a build.
    fn continues_message(&mut self) -> bool {
        let (first, has_frame) = (self.first, self.window.peek(1) == Some(Frame));
        let next = self.window.inner(0);
        let is_logged = || {
            Entry::new(first.clone()).level().is_some()
                || next.starts_with(b"\t") && has_tag(first.inner())
        };
        !(has_frame && Layout::of(next.trim_ascii()) == Exception)
            && (is_dotnet_header(first.inner()) || self.is_stamped())
            && *self.is_logged.get_or_insert_with(is_logged)
    }

    /// Whether the next line is a call whose location follows it.
    fn is_call(&mut self) -> bool {
        let line = self.window.inner(0);
        (line.ends_with(b")") || line.starts_with(b"created by ") || !line.contains(&b' '))
            && self.window.peek(1) == Some(Location)
    }

    /// Whether the next line is the short last one of a key. As a record, it would pass for a word.
    fn is_end_of_key(&mut self) -> bool {
        key_end(self.first.inner(), self.window.inner(0)).is_some()
            && self.window.peek(1).is_some()
            && memmem::find(self.window.inner(1), b"-----END ").is_some()
    }

    /// How many lines from `at` on are an exception and its message, if frames follow them.
    fn message_length(&mut self, at: usize) -> Option<usize> {
        let goes_on = at == 0 && (self.is_stamped() || matches!(self.last, Exception | Cause));
        let window = &mut *self.window;
        let has_frame = window.peek(at + 1) == Some(Frame);
        let (line, depth) = (window.inner(at), window.ahead[at].depth);
        let most = match window.ahead[at].layout {
            _ if goes_on || Layout::of(line.trim_ascii()) == Exception => MAX_MESSAGE_LINES,
            Plain if has_frame && starts_with_class(line) => 1,
            _ => return None,
        };
        for count in 1..=most {
            match window.peek(at + count).filter(|_| window.ahead[at + count].depth == depth)? {
                Frame | Heading | Cause => return Some(count),
                Plain | Indented | Blank => {}
                _ => return None,
            }
        }
        None
    }
}
