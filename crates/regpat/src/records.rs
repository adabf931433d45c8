use std::time::Duration;

use regpat_io::{Block, Error, Input, Reader};
use regpat_templates::{Entry, Reading};

/// A reader that never parts a line from its stack trace. The last line of a live stream waits for
/// one no longer than `patience`, if that is given.
pub(crate) fn whole_records(
    input: &Input,
    reading: Reading,
    patience: Option<Duration>,
) -> Result<Reader<'static>, Error> {
    let patience = patience.filter(|_| input.size().is_none());
    input.open()?.keeping_whole(move |lines| reading.whole_entries(lines), patience)
}

/// The records of `block`, each after the number of its first line.
#[inline]
pub(crate) fn numbered<'b>(
    reading: &Reading,
    block: &'b Block,
) -> impl Iterator<Item = (u64, Entry<'b>)> + use<'b> {
    let mut next = block.records().next().map_or(1, |first| first.line);
    reading.entries(block.text()).map(move |record| {
        next += record.line_count() as u64;
        (next - record.line_count() as u64, record)
    })
}
