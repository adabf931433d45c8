//! The next few lines of a text, which decide where a record ends.

use std::collections::VecDeque;

use crate::record::entry::Entry;
use crate::record::layout::Layout;
use crate::record::line::{Line, plain_length};
use crate::tuning::{MAX_BLANKS, MAX_MESSAGE_LINES, MAX_RECORD_BYTES};
use crate::value::secret::key_end;

/// The most lines after a record that decide where it ends.
pub(super) const LOOKAHEAD: usize = MAX_BLANKS + MAX_MESSAGE_LINES + 1;
/// Terminal codes are looked for in this many bytes at once, since most logs have none.
const PLAIN_AHEAD: usize = 4096;

pub(super) struct Window<'t, L> {
    text: &'t [u8],
    /// The lines of `text` that are still to be read.
    pub(super) lines: L,
    pub(super) ahead: VecDeque<Line<'t>>,
    /// The lines that end by this place in `text` are plain.
    plain_end: usize,
    /// How many lines were read since the last that only a trace has.
    since_trace: usize,
    /// The most envelopes that a line of the current record may have, and the program that they name.
    depth: u8,
    source: u32,
}

impl<'t, L: Iterator<Item = &'t [u8]>> Window<'t, L> {
    pub(super) fn new(text: &'t [u8], lines: L) -> Self {
        let ahead = VecDeque::new();
        Self { text, lines, ahead, plain_end: 0, since_trace: 0, depth: 0, source: 0 }
    }

    /// The first line of the next record, and whether it is clear at once that no line continues it.
    #[inline(always)]
    pub(super) fn start_record(&mut self) -> Option<(Line<'t>, bool)> {
        while self.ahead.len() < LOOKAHEAD && self.read() {}
        let is_near_trace = self.since_trace < self.ahead.len();
        let first = self.ahead.pop_front()?;
        (self.depth, self.source) = (first.depth, first.source);
        // Away from a trace, only a line that is indented under it, or the end of a key, can continue it.
        let is_under_first = |next: &Line| {
            next.layout == Layout::Indented
                && (first.layout != Layout::Indented
                    || first.depth > next.depth
                    || matches!(first.inner().trim_ascii_end(), [.., b'{' | b']']))
        };
        let may_follow =
            |next: &Line| is_under_first(next) || key_end(first.inner(), next.inner()).is_some();
        let may_go_on = is_near_trace || self.ahead.front().is_some_and(may_follow);
        let is_alone = !may_go_on || first.layout == Layout::Blank;
        Some((first, is_alone))
    }

    /// The layout of the line at `at`. One with an envelope that the lines before it lack starts another record.
    pub(super) fn peek(&mut self, at: usize) -> Option<Layout> {
        while self.ahead.len() <= at && self.read() {}
        let before = self.ahead.iter().take(at).rfind(|line| line.layout != Layout::Blank);
        let depth = before.map_or(self.depth, |line| line.depth.min(self.depth));
        let line = self.ahead.get_mut(at)?;
        if line.layout == Layout::Undecided {
            line.layout = Layout::of(line.inner());
        }
        let is_foreign = line.depth > depth || line.source != 0 && line.source != self.source;
        Some(if is_foreign { Layout::Stamped } else { line.layout })
    }

    /// What the program wrote in the line at `at`, which has been peeked at.
    pub(super) fn inner(&self, at: usize) -> &[u8] {
        self.ahead[at].inner()
    }

    /// Moves the next line, which has been peeked at, into `record`.
    pub(super) fn take(&mut self, record: &mut Entry<'t>) -> Line<'t> {
        let line = self.ahead.pop_front().expect("the line was peeked at");
        record.extend(self.span(record.text(), line.written), line.count);
        self.depth = line.depth;
        line
    }

    /// Reads one more line ahead, and says whether there was one.
    #[inline]
    fn read(&mut self) -> bool {
        let Some(written) = self.lines.next() else { return false };
        let start = offset(self.text, written);
        let end = start + written.len();
        if self.plain_end < end {
            let near = &self.text[start..self.text.len().min(end + PLAIN_AHEAD)];
            self.plain_end = start + plain_length(near);
        }
        let mut line = Line::of(written, end <= self.plain_end);
        while line.is_partial && line.written.len() < MAX_RECORD_BYTES {
            let Some(rest) = self.lines.next() else { break };
            line.append(self.span(line.written, rest), &Line::new(rest));
        }
        let layout = Layout::at_a_glance(line.inner());
        let is_common = matches!(layout, Layout::Undecided | Layout::Indented | Layout::Blank);
        self.since_trace = if is_common { self.since_trace + 1 } else { 0 };
        self.ahead.push_back(Line { layout, ..line });
        true
    }

    /// The text from the start of `first` to the end of `last`.
    fn span(&self, first: &[u8], last: &[u8]) -> &'t [u8] {
        &self.text[offset(self.text, first)..offset(self.text, last) + last.len()]
    }
}

/// Where `part` starts in `text`, of which it is a slice.
pub(super) fn offset(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
