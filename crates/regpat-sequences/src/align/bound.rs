//! An upper bound on a motif's score in a read, from the k-mers that the read has.

use crate::align::kmers::{K, Kmer, KmerSet};
use crate::tuning::LOST;

/// A motif, cut into k-mers that do not overlap. Each that a read lacks means at least one error.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    /// Each k-mer, with the most bits that the motif gives if the read ends before that k-mer does.
    kmers: Vec<(f64, Kmer)>,
    /// The most bits if the read ends anywhere, and the bits of the whole motif.
    peak: f64,
    whole: f64,
    /// What an error costs.
    error: f64,
}

impl Bound {
    /// `odds[n]` are those of the first `n` of `columns`. Each error multiplies them by `discount`.
    pub(crate) fn new(columns: &[Option<(u8, f64)>], odds: &[f64], discount: f64) -> Self {
        let (mut kmers, mut code, mut length, mut peak) = (Vec::new(), Kmer::default(), 0, 1.0_f64);
        for (column, &odds) in columns.iter().zip(&odds[1..]) {
            (code, length) =
                column.map_or((code, 0), |(symbol, _)| (code.then(symbol), length + 1));
            if length == K {
                kmers.push((peak.log2(), code));
                length = 0;
            }
            peak = peak.max(odds);
        }
        let whole = odds[columns.len()].log2();
        Self { kmers, peak: peak.log2(), whole, error: -discount.log2() }
    }

    /// The most bits from a read with these `kmers` if it holds the whole motif, and if it may also
    /// cut the motif short.
    #[inline]
    pub(crate) fn bits(&self, kmers: &KmerSet) -> (f64, f64) {
        let (mut cost, mut cut) = (0.0, 0.0_f64);
        for &(before, kmer) in &self.kmers {
            cut = cut.max(before - cost);
            cost += f64::from(kmers.lacks(kmer)) * self.error;
        }
        ((self.whole - cost).max(LOST.log2()), cut.max(self.peak - cost))
    }
}
