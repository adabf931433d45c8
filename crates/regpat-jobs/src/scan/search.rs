//! Finds the lines of a block that match one pattern exactly.

use std::borrow::Cow;
use std::ops::Range;

use regpat_core::{Matcher, Pattern, lines, without_colour};
use regpat_io::{Block, Record};

use super::case::Case;

/// One pattern, prepared.
#[derive(Debug)]
pub(super) struct Search {
    matcher: Matcher,
    case: Case,
    /// Whether the pattern itself has a colour code, so that lines must keep theirs.
    sees_colour: bool,
}

impl Search {
    /// `seen` is the pattern as it is matched, against texts in this `case`.
    pub(super) fn new(seen: &Pattern, case: Case) -> Self {
        Self {
            matcher: seen.matcher(),
            case,
            sees_colour: seen.terminals().any(|byte| byte == 0x1B),
        }
    }

    /// The number of records that match, or with `invert` that do not.
    pub(super) fn count(&self, block: &Block, invert: bool) -> u64 {
        let plain = self.plain(block);
        let seen = self.case.apply(&plain);
        match invert {
            true => lines(&seen).filter(|line| !self.matcher.is_match(line)).count() as u64,
            false => self.matcher.lines(&seen).count() as u64,
        }
    }

    /// Visits those records, each with its text. A text that had colour codes is kept in `room`.
    pub(super) fn visit<'a>(
        &self,
        block: &'a Block,
        invert: bool,
        room: &'a mut Vec<u8>,
        mut visit: impl FnMut(Record<'a>, &'a [u8]),
    ) {
        let plain = match self.plain(block) {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => {
                *room = text;
                room
            }
        };
        let seen = self.case.apply(plain);
        if invert || plain.len() < block.text().len() {
            let all = block.records().zip(lines(plain)).zip(lines(&seen));
            let found = all.filter(|(_, seen)| self.matcher.is_match(seen) != invert);
            found.for_each(|((record, text), _)| visit(record, text));
        } else {
            block
                .records_at(self.matcher.lines(&seen))
                .for_each(|record| visit(record, record.text));
        }
    }

    /// Where the values lie in a text that matches.
    pub(super) fn spans(&self, text: &[u8]) -> Vec<Range<usize>> {
        self.matcher.spans(&self.case.apply(text)).unwrap_or_default()
    }

    fn plain<'b>(&self, block: &'b Block) -> Cow<'b, [u8]> {
        if self.sees_colour || block.kind().is_sequences() {
            block.text().into()
        } else {
            without_colour(block.text())
        }
    }
}
