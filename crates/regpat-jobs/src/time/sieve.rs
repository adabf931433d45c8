//! Which lines of a block lie between two times.

use std::ops::Range;

use memchr::memchr_iter;
use regpat_core::lines;
use regpat_io::Sieve;
use regpat_templates::Reading;

use super::clock::Clock;

/// Keeps the records whose nanoseconds are in `window`, in a log that starts with this `clock`.
pub(super) fn sieve(mut clock: Clock, window: Range<i64>) -> Sieve {
    let (mut offset, mut are_stamped) = (0, Vec::new());
    Box::new(move |text| {
        offset += text.len();
        if let Some((is_kept, count)) = clock.skip(text, offset, &window) {
            return vec![is_kept; count];
        }
        are_stamped.clear();
        let is_kept = |line| {
            are_stamped.push(clock.read(line));
            window.contains(&clock.time.nanoseconds)
        };
        let mut kept: Vec<_> = lines(text).map(is_kept).collect();
        keep_records_whole(text, &are_stamped, &mut kept);
        kept
    })
}

/// Keeps or drops all lines of a record together, by the first of them that has a time.
fn keep_records_whole(text: &[u8], are_stamped: &[bool], kept: &mut [bool]) {
    // Finding which lines are one record is costly, and only matters where kept and dropped lines meet.
    let differ = |pair: &[bool]| pair[0] != pair[1];
    let edges = kept.windows(2).position(differ).zip(kept.windows(2).rposition(differ));
    let Some((first, last)) = edges else { return };
    let (reading, end) = (Reading::default(), memchr_iter(b'\n', text).nth(first));
    let (before, rest) = text.split_at(reading.whole_entries(&text[..end.map_or(0, |at| at + 1)]));
    let (mut line, mut records) = (memchr_iter(b'\n', before).count(), reading.entries(rest));
    while let Some(record) = records.next().filter(|_| line <= last) {
        let own = line..line + record.line_count();
        let verdict = kept[own.clone().find(|&at| are_stamped[at]).unwrap_or(line)];
        line = own.end;
        kept[own].fill(verdict);
    }
}
