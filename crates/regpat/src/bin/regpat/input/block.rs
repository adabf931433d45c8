//! Whole lines, and where in their file they came from.

use std::ops::Range;

use memchr::memchr_iter;

/// Some whole lines of a file, or the sequences of some whole records.
#[derive(Default)]
pub(crate) struct Block {
    /// Each line ends in LF.
    pub(super) text: Vec<u8>,
    pub(super) first_line: u64,
    /// One for each line of `text` if those are sequences; otherwise none.
    pub(super) records: Vec<Record>,
    /// The records as they were written, less CRs and blank lines.
    pub(super) written: Vec<u8>,
}

pub(super) struct Record {
    /// The number of its header line.
    pub(super) line: u64,
    /// Its place in [`Block::written`], less the last LF.
    pub(super) written: Range<usize>,
}

/// A line of a [`Block`].
#[derive(Clone, Copy)]
pub(crate) struct Line<'b> {
    /// What patterns see: the line without its end, or a record's sequence.
    pub(crate) text: &'b [u8],
    /// Its number in the file, from 1.
    pub(crate) number: u64,
    /// The whole record, if the line is a sequence.
    pub(crate) record: Option<&'b [u8]>,
}

impl Block {
    pub(crate) fn text(&self) -> &[u8] {
        &self.text
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut start = 0;
        memchr_iter(b'\n', &self.text).enumerate().map(move |(index, end)| {
            let mut text = &self.text[start..end];
            while let [rest @ .., b'\r'] = text {
                text = rest;
            }
            start = end + 1;
            self.line(index, text)
        })
    }

    /// The lines at these rising places in [`text`](Self::text).
    pub(crate) fn lines_at(
        &self,
        places: impl Iterator<Item = Range<usize>>,
    ) -> impl Iterator<Item = Line<'_>> {
        let (mut index, mut counted) = (0, 0);
        places.map(move |place| {
            index += memchr_iter(b'\n', &self.text[counted..place.start]).count();
            counted = place.end;
            self.line(index, &self.text[place])
        })
    }

    fn line<'b>(&'b self, index: usize, text: &'b [u8]) -> Line<'b> {
        match self.records.get(index) {
            Some(Record { line, written }) => {
                Line { text, number: *line, record: Some(&self.written[written.clone()]) }
            }
            None => Line { text, number: self.first_line + index as u64, record: None },
        }
    }
}

impl AsRef<[u8]> for Block {
    fn as_ref(&self) -> &[u8] {
        &self.text
    }
}

impl<'b> Line<'b> {
    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim_ascii().is_empty()
    }

    /// The line, or its whole record.
    pub(crate) fn written(&self) -> &'b [u8] {
        self.record.unwrap_or(self.text)
    }

    /// A record's header, without the `>` or `@`.
    pub(crate) fn header(&self) -> Option<&'b [u8]> {
        self.record?.get(1..)?.split(|&byte| byte == b'\n').next()
    }
}
