//! The most that a read can say for a motif, going by its words alone.

use crate::align::words::{Code, WORD, Words};
use crate::tuning::LOST;

/// A motif, cut into words. Each word that a read lacks takes an error of its own.
#[derive(Clone, Debug)]
pub(crate) struct Ceiling {
    /// Each word, after the most bits that the motif gives if the read ends before that word does.
    words: Vec<(f64, Code)>,
    /// The most bits if the read ends anywhere, and the bits of the whole motif.
    peak: f64,
    whole: f64,
    /// What an error costs.
    error: f64,
}

impl Ceiling {
    /// `odds` are those of each number of `columns`, and each error leaves a `discount` of them.
    pub(crate) fn new(columns: &[Option<(u8, f64)>], odds: &[f64], discount: f64) -> Self {
        let (mut words, mut code, mut length, mut peak) = (Vec::new(), Code::default(), 0, 1.0_f64);
        for (column, &odds) in columns.iter().zip(&odds[1..]) {
            (code, length) =
                column.map_or((code, 0), |(symbol, _)| (code.then(symbol), length + 1));
            if length == WORD {
                words.push((peak.log2(), code));
                length = 0;
            }
            peak = peak.max(odds);
        }
        let whole = odds[columns.len()].log2();
        Self { words, peak: peak.log2(), whole, error: -discount.log2() }
    }

    /// The most bits from a read with these `words` if it holds the whole motif, and if it may also
    /// cut the motif short.
    #[inline]
    pub(crate) fn bits(&self, words: &Words) -> (f64, f64) {
        let (mut cost, mut cut) = (0.0, 0.0_f64);
        for &(before, word) in &self.words {
            cut = cut.max(before - cost);
            cost += f64::from(words.lack(word)) * self.error;
        }
        ((self.whole - cost).max(LOST.log2()), cut.max(self.peak - cost))
    }
}
