//! Cuts a text into blocks of whole lines.

use std::io::Read;

use memchr::{memchr, memchr_iter, memrchr};
use regpat_core::{is_blank, without_line_end};

use super::block::{Block, MAX_LENGTH};
use super::kind::Kind;
use crate::error::{Cause, Fault};

/// The most bytes read at once. A block stays in the processor's cache while it is searched.
const READ_SIZE: usize = 128 << 10;
/// The reads double from this size, so that a short file, or a look at a long one, costs little.
const FIRST_READ_SIZE: usize = 16 << 10;
/// The most bytes that are looked at after the first lines, to tell what a text is.
const MAX_AHEAD: usize = 1 << 20;

/// Never waits for more than the next whole line.
pub(crate) struct Lines<R> {
    text: R,
    /// The whole lines that were looked at, but not yet handed over.
    ahead: Vec<u8>,
    /// The start of the next line, which came with the last block.
    carried: Vec<u8>,
    read_size: usize,
    next_line: u64,
    ended: bool,
    /// Whether the text has ended in the middle of a line.
    pub(crate) lacks_last_end: bool,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(text: R) -> Self {
        let (ahead, carried) = Default::default();
        let (read_size, next_line) = (FIRST_READ_SIZE, 1);
        Self { text, ahead, carried, read_size, next_line, ended: false, lacks_last_end: false }
    }

    /// Reads ahead until `judge` answers, or has seen all that it will. It gets the text's first
    /// lines, and whether that is so.
    pub(crate) fn look_ahead<T>(
        &mut self,
        judge: impl Fn(&[u8], bool) -> Option<T>,
    ) -> Result<Option<T>, Fault> {
        let (mut more, mut added) = (Vec::new(), 0);
        loop {
            let is_all = self.ended || added > MAX_AHEAD;
            let verdict = judge(&self.ahead, is_all);
            if verdict.is_some() || is_all {
                return Ok(verdict);
            }
            let line = |ahead| 1 + memchr_iter(b'\n', ahead).count() as u64;
            self.read(&mut more).map_err(|cause| cause.at(line(&self.ahead)))?;
            if self.ahead.is_empty() {
                std::mem::swap(&mut self.ahead, &mut more);
            } else {
                self.ahead.try_reserve(more.len())?;
                self.ahead.extend(&more);
                added += more.len();
            }
        }
    }

    /// If only CRs divide the text, as on old Macs, makes them its line ends and says so.
    ///
    /// In any other text a CR is part of its line, as in a progress bar.
    pub(crate) fn divide_at_crs(&mut self) -> Result<bool, Fault> {
        let has_only_crs = self.look_ahead(|start, is_all| {
            let (first, rest) = start.split_at(memchr(b'\n', start)?);
            let is_divided = memchr(b'\r', without_line_end(first)).is_some() && is_blank(rest);
            (is_all || !is_divided).then_some(is_divided)
        })? == Some(true);
        if has_only_crs {
            self.ahead.truncate(self.ahead.trim_ascii_end().len());
            self.ahead.iter_mut().filter(|byte| **byte == b'\r').for_each(|cr| *cr = b'\n');
            self.ahead.push(b'\n');
        }
        Ok(has_only_crs)
    }

    /// Reads until a line ends, and says whether there was one. `block` gets all whole lines read.
    pub(crate) fn fill(&mut self, block: &mut Block) -> Result<bool, Fault> {
        block.first_line = self.next_line;
        let filled = self.fill_unnumbered(block).map_err(|cause| cause.at(self.next_line))?;
        self.next_line += memchr_iter(b'\n', &block.text).count() as u64;
        Ok(filled)
    }

    /// As [`fill`](Self::fill), without the cost of counting the lines.
    pub(crate) fn fill_unnumbered(&mut self, block: &mut Block) -> Result<bool, Cause> {
        block.kind = Kind::Lines;
        block.origins.clear();
        if self.ahead.is_empty() {
            self.read(&mut block.text)?;
        } else {
            block.text = std::mem::take(&mut self.ahead);
        }
        Ok(!block.text.is_empty())
    }

    /// Writes over what `text` holds, which spares zeroing it for each read.
    fn read(&mut self, text: &mut Vec<u8>) -> Result<(), Cause> {
        let mut filled = self.carried.len();
        text.resize(filled + self.read_size, 0);
        text[..filled].copy_from_slice(&self.carried);
        self.carried.clear();
        while !self.ended {
            let count = self.text.read(&mut text[filled..])?;
            self.ended = count == 0;
            self.read_size = (2 * count).clamp(self.read_size, READ_SIZE);
            let new = &text[filled..filled + count];
            let first = &text[..filled + memchr(b'\n', new).unwrap_or(count)];
            if first.strip_suffix(b"\r").unwrap_or(first).len() > MAX_LENGTH {
                let has_crs = memchr(b'\r', without_line_end(first)).is_some();
                return Err(if has_crs { Cause::OnlyCrs } else { Cause::TooLong }(MAX_LENGTH));
            }
            if let Some(last_end) = memrchr(b'\n', new) {
                self.carried.extend(&new[last_end + 1..]);
                text.truncate(filled + last_end + 1);
                return Ok(());
            }
            filled += count;
            text.try_reserve(count)?;
            text.resize(filled + self.read_size, 0);
        }
        text.truncate(filled);
        self.lacks_last_end |= filled > 0;
        text.extend((filled > 0).then_some(b'\n'));
        Ok(())
    }
}
