//! Some whole records, which one thread works on.

use std::ops::Range;

use memchr::memchr_iter;
use regpat_core::{is_blank, lines};

use super::kind::Kind;

/// The most bytes in a line or a sequence: 256 MiB. The longest human chromosome fits.
pub(super) const MAX_LENGTH: usize = 256 << 20;

/// Some whole records of an input, in order.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub(super) kind: Kind,
    /// Each line ends in LF.
    pub(super) text: Vec<u8>,
    pub(super) first_line: u64,
    /// One for each line of `text` if those are sequences; otherwise none.
    pub(super) origins: Vec<Origin>,
    /// The sequences' records as they were written, less CRs and blank lines.
    pub(super) written: Vec<u8>,
}

/// Where a sequence came from.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    /// The number of its header line.
    pub(super) line: u64,
    /// Its record's place in [`Block::written`], less the last LF.
    pub(super) written: Range<usize>,
}

/// A line, or a FASTA or FASTQ record.
#[derive(Clone, Copy, Debug)]
pub struct Record<'b> {
    /// What patterns see: the line without its end, or the sequence in upper case.
    pub text: &'b [u8],
    /// The number of its first line in its input, from 1.
    pub line: u64,
    /// The whole record, if it is a sequence's.
    whole: Option<&'b [u8]>,
}

impl Block {
    /// What its input holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The records' texts, as [`lines`](regpat_core::lines()).
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The records, blank lines among them.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        lines(&self.text).enumerate().map(|(index, text)| self.record(index, text))
    }

    /// The records whose texts lie at these rising places in [`text`](Self::text).
    pub fn records_at(
        &self,
        places: impl Iterator<Item = Range<usize>>,
    ) -> impl Iterator<Item = Record<'_>> {
        let (mut index, mut counted) = (0, 0);
        places.map(move |place| {
            index += memchr_iter(b'\n', &self.text[counted..place.start]).count();
            counted = place.end;
            self.record(index, &self.text[place])
        })
    }

    #[inline]
    fn record<'b>(&'b self, index: usize, text: &'b [u8]) -> Record<'b> {
        match self.origins.get(index) {
            Some(Origin { line, written }) => {
                Record { text, line: *line, whole: Some(&self.written[written.clone()]) }
            }
            None => Record { text, line: self.first_line + index as u64, whole: None },
        }
    }
}

impl AsRef<[u8]> for Block {
    fn as_ref(&self) -> &[u8] {
        &self.text
    }
}

impl<'b> Record<'b> {
    /// Whether its text is empty or all white space.
    #[inline]
    pub fn is_blank(&self) -> bool {
        is_blank(self.text)
    }

    /// The line, or the sequence's whole record, without the last line end.
    #[inline]
    pub fn written(&self) -> &'b [u8] {
        self.whole.unwrap_or(self.text)
    }

    /// A sequence's header, without the `>` or `@`. A line has none.
    #[inline]
    pub fn header(&self) -> Option<&'b [u8]> {
        lines(self.whole?).next()?.get(1..)
    }
}
