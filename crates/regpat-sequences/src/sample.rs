//! A bounded sample of reads that does not depend on their order.

use std::collections::BTreeMap;

use regpat_core::{LineKind, is_blank, lines};
use xxhash_rust::xxh3::xxh3_64;

use crate::majority::Majorities;
use crate::tuning::{COPIED, FEW_READS, SAMPLE_BYTES, SAMPLE_READS};
use crate::view::{END, view};

/// The distinct reads with the lowest hashes: up to 4,000 of them, in up to 1 MB.
///
/// It is the same for any order of the reads, however they are shared out among samples that are
/// then merged, and however often each comes. Of a read longer than 2,000 it keeps the two ends.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// Each with the number of times that it came.
    reads: BTreeMap<u64, (Vec<u8>, u64)>,
    bytes: usize,
    /// The lowest hash that was dropped. No read with this or a higher one is taken, even if there
    /// is room, or the sample would depend on the order.
    cutoff: Option<u64>,
    offered: u64,
    majorities: Majorities,
}

impl Sample {
    /// Offers each line of `text`.
    pub fn add_lines(&mut self, text: &[u8]) {
        lines(text).for_each(|read| self.add(read));
    }

    /// Offers one read, without any spaces around it. A blank one is ignored.
    pub fn add(&mut self, read: &[u8]) {
        if !is_blank(read) {
            self.offered += 1;
            let mut ends = Vec::new();
            let read = view(read.trim_ascii(), &mut ends);
            let hash = xxh3_64(read);
            self.majorities.add(hash, read);
            self.keep(hash, read, 1);
        }
    }

    /// Adds what was offered to `other`.
    pub fn merge(&mut self, other: &Self) {
        self.offered += other.offered;
        self.majorities.merge(&other.majorities);
        self.cutoff = self.cutoff.into_iter().chain(other.cutoff).min();
        if let Some(cutoff) = self.cutoff {
            self.bytes -=
                self.reads.split_off(&cutoff).values().map(|(read, _)| read.len()).sum::<usize>();
        }
        other.reads.iter().for_each(|(&hash, (read, copies))| self.keep(hash, read, *copies));
    }

    fn keep(&mut self, hash: u64, read: &[u8], copies: u64) {
        if self.cutoff.is_some_and(|cutoff| hash >= cutoff) {
            return;
        } else if let Some((_, count)) = self.reads.get_mut(&hash) {
            *count += copies;
            return;
        }
        self.reads.insert(hash, (read.to_vec(), copies));
        self.bytes += read.len();
        while self.reads.len() > SAMPLE_READS || self.bytes > SAMPLE_BYTES {
            let Some((hash, (read, _))) = self.reads.pop_last() else { break };
            self.bytes -= read.len();
            self.cutoff = Some(hash);
        }
    }

    /// The reads that are held, in the order of their hashes. A few bytes of 255 stand for the
    /// middle of a long one.
    pub fn reads(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.counted().map(|(read, _)| read)
    }

    /// The same, each with the number of times that it came.
    pub(crate) fn counted(&self) -> impl ExactSizeIterator<Item = (&[u8], u64)> {
        self.reads.values().map(|(read, copies)| (&read[..], *copies))
    }

    /// Whether the reads are runs of symbols, such as DNA, proteins or bits, and not text, words,
    /// numbers or ids.
    pub fn is_symbols(&self) -> bool {
        let starts = self.reads().map(|read| &read[..read.len().min(END)]);
        LineKind::of(starts) == LineKind::Symbols
    }

    /// The reads that came very often. If there are only a few distinct reads, those are all of them.
    /// Otherwise they are those that make up a large share of the input, as an adapter dimer may.
    pub(crate) fn copied(&self) -> Vec<&[u8]> {
        let (few, times) = FEW_READS;
        if self.reads.len() <= few && self.offered >= times * self.reads.len() as u64 {
            return self.reads().collect();
        }
        self.majorities.winners(times.max((COPIED * self.offered as f64) as u64)).collect()
    }
}
