use std::time::Duration;

use regpat_io::{Error, Input, Reader};
use regpat_templates::Reading;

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
