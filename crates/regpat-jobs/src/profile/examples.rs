//! A few records of a template.

use regpat_templates::Entry;
use xxhash_rust::xxh3::xxh3_64;

use crate::prose::Quoter;
use crate::scan::Row;

/// Of a longer record, so many lines are kept at each end.
const ENDS: usize = 30;

/// A record, as a terminal would show it and with `***` for each secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// The name of its file.
    pub file: String,
    /// The start of each line, after its number. Of very many, it has the first and the last ones.
    pub lines: Vec<(u64, Vec<u8>)>,
    /// Whether it tells of a failure.
    pub has_failed: bool,
}

/// The first record, the first failure and two as if drawn at random: each is the least in one of four orders.
#[derive(Clone, Default)]
pub(super) struct Examples([Option<((u64, u64), Example)>; 4]);

impl Examples {
    /// Adds the record of these `rows`, which starts at `place` in all inputs together.
    pub(super) fn add(&mut self, above: Option<&Row>, rows: &[Row], place: u64) {
        let (hash, has_failed) = (xxh3_64(rows[0].record.text), rows[0].has_failed);
        for (least, rank) in self.0.iter_mut().zip([0, u64::from(!has_failed), hash, !hash]) {
            if least.as_ref().is_none_or(|(least, _)| (rank, place) < *least) {
                let (head, rest) = rows.split_at(rows.len().min(ENDS));
                let ends = head.iter().chain(&rest[rest.len().saturating_sub(ENDS)..]);
                let mut quoter = Quoter::default();
                let quote =
                    |row: &Row| (row.record.line, quoter.quote(&Entry::of_line(row.record.text)));
                // A secret may have begun in the row above.
                let lines = above.into_iter().chain(ends).map(quote).skip(above.iter().len());
                let (file, lines) = (rows[0].input.to_string(), lines.collect());
                *least = Some(((rank, place), Example { file, lines, has_failed }));
            }
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (ours, theirs) in self.0.iter_mut().zip(other.0) {
            *ours = ours.take().into_iter().chain(theirs).min_by_key(|(rank, _)| *rank);
        }
    }

    /// The place of the first record, and the examples in their order.
    pub(super) fn finish(self) -> (Option<u64>, Vec<Example>) {
        let mut all: Vec<_> = self.0.into_iter().flatten().collect();
        all.sort_by_key(|((_, place), _)| *place);
        all.dedup_by_key(|((_, place), _)| *place);
        (all.first().map(|((_, place), _)| *place), all.into_iter().map(|(_, one)| one).collect())
    }
}
