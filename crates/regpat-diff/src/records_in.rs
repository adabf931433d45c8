//! Finds some records of a block, without splitting all the rest.

use std::ops::Range;

use memchr::{memchr_iter, memrchr};
use regpat_io::Block;
use regpat_templates::{Entry, Reading};

/// Fewer lines than this are cheaper to split into records than to skip.
const WORTH_SKIPPING: u64 = 32;

/// The records of `block` that have a line in one of the rising `ranges`, each after its first line's number.
pub(crate) fn records_in<'b>(
    block: &'b Block,
    ranges: &[Range<u64>],
    reading: &Reading,
) -> Vec<(u64, Entry<'b>)> {
    let (text, mut found) = (block.text(), Vec::new());
    let first = block.records().next().map_or(1, |record| record.line);
    let after = first + count(text);
    let (mut line, mut records) = (first, reading.entries(text).peekable());
    let ahead = &ranges[ranges.partition_point(|range| range.end <= first)..];
    for range in ahead.iter().take_while(|range| range.start < after) {
        if let Some(next) = records.peek().filter(|_| range.start >= line + WORTH_SKIPPING) {
            let rest = &text[next.text().as_ptr().addr() - text.as_ptr().addr()..];
            let whole = reading.whole_entries(about_lines(rest, range.start - line));
            line += count(&rest[..whole]);
            records = reading.entries(&rest[whole..]).peekable();
        }
        while let Some(record) = records.next_if(|_| line < range.end) {
            let start = line;
            line += record.line_count() as u64;
            found.extend((line > range.start).then_some((start, record)));
        }
    }
    found
}

/// The start of `text` that is `most` whole lines, or a few less.
fn about_lines(text: &[u8], mut most: u64) -> &[u8] {
    const STRIDE: usize = 512;
    let fits = |part: &&[u8]| most.checked_sub(count(part)).inspect(|&left| most = left).is_some();
    let end = text.len().min(STRIDE * text.chunks(STRIDE).take_while(fits).count());
    &text[..memrchr(b'\n', &text[..end]).map_or(0, |last| last + 1)]
}

fn count(text: &[u8]) -> u64 {
    memchr_iter(b'\n', text).count() as u64
}

#[cfg(test)]
mod tests {
    use regpat_io::Input;

    use super::*;
    use regpat_jobs::records::each_record;

    #[test]
    fn it_gives_what_splitting_every_record_does() {
        let parts =
            ["bell\n", "\n", "07:00:01 lap\n", "a.BakeError: hot\n", "\tat a.B.c(B.java:9)\n"];
        let (rng, reading) = (&mut fastrand::Rng::with_seed(1), Reading::default());
        for _ in 0..200 {
            let part = |_| parts[rng.usize(..parts.len())].repeat(rng.usize(1..9));
            let text: String = (0..100).map(part).collect();
            let log = Input::stream("log", std::io::Cursor::new(text));
            let block = log.open().unwrap().next().unwrap().unwrap();
            let range = |n: u64| n * 150 + rng.u64(..100)..n * 150 + rng.u64(100..110);
            let ranges: Vec<_> = (0..4).map(range).collect();
            let is_wanted = |(line, record): &(u64, Entry)| {
                let after = line + record.line_count() as u64;
                ranges.iter().any(|range| range.start < after && *line < range.end)
            };
            let mut plain = Vec::new();
            each_record(&reading, &block, |line, record| plain.push((line, record.clone())));
            plain.retain(is_wanted);
            assert_eq!(records_in(&block, &ranges, &reading), plain);
        }
    }
}
