//! A bounded sample of reads that does not depend on their order.

use std::collections::BTreeMap;

use regpat_core::{LineKind, Pattern, Template, is_blank, lines};
use xxhash_rust::xxh3::xxh3_64;

use crate::label::Labeler;
use crate::model::{Background, Layout, NO_GAP, exact_template};
use crate::search::search;
use crate::tuning::{MOST_TEMPLATES, SAMPLE_BYTES, SAMPLE_READS, VIEW};
use crate::view::{END, view};

/// The distinct reads with the lowest hashes: up to 4,000 of them, in up to 1 MB.
///
/// It is the same for any order of the reads, however they are shared out among samples that are
/// then merged, and however often each comes. Of a read longer than 2,000 it keeps the two ends.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    reads: BTreeMap<u64, Vec<u8>>,
    bytes: usize,
    /// The lowest hash that had to go. None from there on may come in, even if it would fit.
    ceiling: Option<u64>,
    offered: u64,
}

impl Sample {
    /// Offers each line of `text`.
    pub fn add_lines(&mut self, text: &[u8]) {
        lines(text).for_each(|read| self.add(read));
    }

    /// Offers one read. A blank one is ignored.
    pub fn add(&mut self, read: &[u8]) {
        if !is_blank(read) {
            self.offered += 1;
            let mut ends = Vec::new();
            let read = view(read, &mut ends);
            self.keep(xxh3_64(read), read);
        }
    }

    /// Adds what was offered to `other`.
    pub fn merge(&mut self, other: &Self) {
        self.offered += other.offered;
        self.ceiling = self.ceiling.into_iter().chain(other.ceiling).min();
        if let Some(ceiling) = self.ceiling {
            self.bytes -= self.reads.split_off(&ceiling).values().map(Vec::len).sum::<usize>();
        }
        other.reads.iter().for_each(|(&hash, read)| self.keep(hash, read));
    }

    fn keep(&mut self, hash: u64, read: &[u8]) {
        if self.ceiling.is_some_and(|ceiling| hash >= ceiling) || self.reads.contains_key(&hash) {
            return;
        }
        self.reads.insert(hash, read.to_vec());
        self.bytes += read.len();
        while self.reads.len() > SAMPLE_READS || self.bytes > SAMPLE_BYTES {
            let Some((hash, read)) = self.reads.pop_last() else { break };
            self.bytes -= read.len();
            self.ceiling = Some(hash);
        }
    }

    /// The reads that are held, in the order of their hashes. A few bytes of 255 stand for the
    /// middle of a long one.
    pub fn reads(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.reads.values().map(Vec::as_slice)
    }

    /// Whether the reads are runs of symbols, such as DNA, proteins or bits, and not text, words,
    /// numbers or ids.
    pub fn is_symbols(&self) -> bool {
        let starts = self.reads().map(|read| &read[..read.len().min(END)]);
        LineKind::of(starts) == LineKind::Symbols
    }

    /// Finds the templates, and gives what labels reads with them. One of them is `*`, for junk.
    pub fn fit(&self) -> Labeler {
        self.fit_beside(&[])
    }

    /// As [`fit`](Self::fit), but keeps the `known` templates as they are, and looks for more only in
    /// the reads that they leave.
    pub fn fit_beside(&self, known: &[Template]) -> Labeler {
        let mut labeler = Labeler::new(known.to_vec());
        let mut is_left = |read: &[u8]| {
            labeler.label(read).is_none_or(|label| label.template.pattern.terminal_count() == 0)
        };
        let upper: Vec<_> =
            self.reads().filter(|read| is_left(read)).map(<[u8]>::to_ascii_uppercase).collect();
        let reads: Vec<_> = upper.iter().map(Vec::as_slice).collect();
        let background = Background::fit(&reads);
        let mut found = background.as_ref().map_or_else(Vec::new, |background| {
            let found = search(&reads, self.reads.len(), background);
            if found.is_empty() { self.copies(&reads, background) } else { found }
        });
        if !self.reads().flatten().any(u8::is_ascii_uppercase) {
            found.iter_mut().for_each(to_lower_case);
        }
        let size = background.map_or(4, |background| background.size());
        found.push(exact_template(Pattern::from_blocks([[]; 0]), size));
        found.retain(|new| known.iter().all(|old| old.id != new.id));
        Labeler::new([known, &found].concat())
    }

    /// Each read as its own template, if there are only a few, and they come again and again.
    fn copies(&self, reads: &[&[u8]], background: &Background) -> Vec<Template> {
        const TIMES: u64 = 10;
        if self.reads.len() > MOST_TEMPLATES || self.offered < TIMES * self.reads.len() as u64 {
            return Vec::new();
        }
        let is_plain = |read: &[u8]| read.iter().all(|byte| background.symbols().contains(byte));
        let plain = reads.iter().filter(|read| read.len() < VIEW && is_plain(read));
        let layout = |read: &&[u8]| Layout::new(vec![read.to_vec()], vec![NO_GAP; 2]);
        plain.map(|read| layout(read).template(background.size())).collect()
    }
}

fn to_lower_case(template: &mut Template) {
    let constants = template.pattern.constants().iter().map(|block| block.to_ascii_lowercase());
    let reads = template.reads.take();
    *template = Template::new(Pattern::from_constants(constants), []);
    template.reads = reads;
}
