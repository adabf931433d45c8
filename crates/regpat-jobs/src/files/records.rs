//! Reading a log in blocks of whole records, for crates that build on these jobs.

use std::num::NonZeroUsize;
use std::time::Duration;

use regpat_core::is_blank;
use regpat_io::{Block, Input, Reader};
use regpat_templates::{Entry, Reading};

use crate::error::Error;

/// A reader that never parts a line from its stack trace. The last line of a live stream waits for
/// one no longer than `patience`, if that is given.
pub fn whole_records(
    input: &Input,
    reading: Reading,
    patience: Option<Duration>,
) -> Result<Reader<'static>, regpat_io::Error> {
    let patience = patience.filter(|_| input.size().is_none());
    input.open()?.keeping_whole(move |lines| reading.whole_entries(lines), patience)
}

/// Gives `visit` each record of `block`, after the number of its first line.
#[inline]
pub fn each_record<'b>(
    reading: &Reading,
    block: &'b Block,
    mut visit: impl FnMut(u64, &Entry<'b>),
) {
    let mut line = block.records().next().map_or(1, |first| first.line);
    let mut records = reading.entries(block.text());
    // It is only lent, since moving a record takes a measurable share of the time.
    while let Some(record) = &records.next() {
        visit(line, record);
        line += record.line_count() as u64;
    }
}

/// The threads that were asked for, or else one a core.
pub fn or_one_a_core(threads: Option<NonZeroUsize>) -> NonZeroUsize {
    threads.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
}

/// The first records of `input` that are not blank, if they are text. It must not be a stream.
pub fn first_block(input: &Input) -> Result<Block, Error> {
    let is_filled = |block: &Result<Block, _>| !block.as_ref().is_ok_and(|b| is_blank(b.text()));
    match input.open()?.find(is_filled).transpose()? {
        None => Err(Error::NothingToCompare(input.to_string())),
        Some(block) if is_binary(block.text()) => Err(Error::Binary(input.to_string())),
        Some(block) => Ok(block),
    }
}

/// A log may have a run of zeros where a machine crashed, but few other control characters.
fn is_binary(block: &[u8]) -> bool {
    let zeros = block.iter().take_while(|&&byte| byte == 0).count();
    let start = &block[zeros..block.len().min(zeros + (8 << 10))];
    let count = |test: fn(u8) -> bool| start.iter().filter(|&&byte| test(byte)).count();
    let (inner_zeros, controls) = (count(|b| b == 0), count(|b| matches!(b, 1..=6 | 14..=26)));
    start == b"\n" || zeros + inner_zeros > 0 && 50 * controls > start.len() - inner_zeros
}
