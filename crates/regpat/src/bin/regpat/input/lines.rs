//! Cuts a stream into blocks of whole lines.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use memchr::{memchr, memchr_iter, memrchr};

use super::{Block, MAX_LENGTH, reserve};

/// The most bytes read at once. A block stays in the processor's cache while it is searched.
const READ_SIZE: usize = 128 << 10;

pub(super) struct Lines<R> {
    text: R,
    /// The start of the next line, which came with the last block.
    carried: Vec<u8>,
    next_line: u64,
    ended: bool,
    /// Set on reading a text that has no LF, but CRs that may be meant to end lines.
    pub(super) has_only_crs: bool,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(text: R) -> Self {
        Self { text, carried: Vec::new(), next_line: 1, ended: false, has_only_crs: false }
    }

    /// Reads until a line ends, and says whether there was one. `block` gets all whole lines read.
    pub(super) fn fill(&mut self, block: &mut Block) -> Result<bool> {
        block.first_line = self.next_line;
        let filled =
            self.fill_unnumbered(block).with_context(|| format!("line {}", self.next_line));
        let has_no_lf = self.ended && self.next_line == 1;
        self.has_only_crs |= has_no_lf && block.text.trim_ascii_end().contains(&b'\r');
        self.next_line += memchr_iter(b'\n', &block.text).count() as u64;
        filled
    }

    /// As [`fill`](Self::fill), without the cost of counting the lines.
    pub(super) fn fill_unnumbered(&mut self, block: &mut Block) -> Result<bool> {
        block.records.clear();
        self.read(&mut block.text).map(|()| !block.text.is_empty())
    }

    /// Writes over what `text` holds, which spares zeroing it for each read.
    fn read(&mut self, text: &mut Vec<u8>) -> Result<()> {
        let mut filled = self.carried.len();
        text.resize(filled + READ_SIZE, 0);
        text[..filled].copy_from_slice(&self.carried);
        self.carried.clear();
        while !self.ended {
            let count = self.text.read(&mut text[filled..])?;
            self.ended = count == 0;
            let new = &text[filled..filled + count];
            let first = &text[..filled + memchr(b'\n', new).unwrap_or(count)];
            let length = first.strip_suffix(b"\r").unwrap_or(first).len();
            ensure!(length <= MAX_LENGTH, "longer than the limit of {} MiB", MAX_LENGTH >> 20);
            if let Some(last_end) = memrchr(b'\n', new) {
                self.carried.extend(&new[last_end + 1..]);
                text.truncate(filled + last_end + 1);
                return Ok(());
            }
            filled += count;
            reserve(text, count)?;
            text.resize(filled + READ_SIZE, 0);
        }
        text.truncate(filled);
        text.extend((filled > 0).then_some(b'\n'));
        Ok(())
    }
}
