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

/// Gives `visit` each record of `block`, after the number of its first line.
#[inline]
pub(crate) fn each_record<'b>(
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
