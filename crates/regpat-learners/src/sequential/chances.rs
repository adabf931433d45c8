//! G(k, r): the chance that k blocks turn up, in order, in r random symbols.

use super::tuning::MAX_TABLE;
use crate::GaveUp;

/// A row ends where ln G is this near to 0, which is the rounding of the sums that it enters.
const CERTAIN: f64 = 1e-13;

/// The logarithms of G, by k and then r.
///
/// Each letter is waited for with the same law, so for c = 1 they are exact for every pattern. For
/// longer blocks they only set stakes, and take each wait for geometric with the mean |Σ|ᶜ.
pub(super) struct Chances {
    pub(super) symbols: usize,
    pub(super) block_length: usize,
    /// The chance that a wait ends with the next symbol.
    rate: f64,
    /// Row k starts at the least r that can hold k blocks.
    rows: Vec<Vec<f64>>,
    /// No example is longer, so no row need be.
    longest: usize,
    entries: usize,
}

/// ln G(k, r) for one k.
#[derive(Clone, Copy)]
pub(super) struct Row<'c> {
    least: usize,
    values: &'c [f64],
}

impl Chances {
    pub(super) fn new(symbols: usize, block_length: usize, longest: usize) -> Self {
        let c = block_length as f64;
        let rate = (1.0 / ((symbols as f64).powf(c) - c + 1.0)).max(f64::MIN_POSITIVE);
        Self { symbols, block_length, rate, rows: vec![Vec::new()], longest, entries: 0 }
    }

    /// Makes the rows up to k.
    pub(super) fn extend(&mut self, k: usize) -> Result<(), GaveUp> {
        let (hit, miss) = (self.rate.ln(), (-self.rate).ln_1p());
        while self.rows.len() <= k {
            let fewer = &self.rows[self.rows.len() - 1];
            let (mut row, mut value) = (Vec::new(), f64::NEG_INFINITY);
            for spare in 0..=self.longest {
                let before = value;
                value = ln_sum(hit + fewer.get(spare).unwrap_or(&0.0), miss + value);
                if value > -CERTAIN || value <= before {
                    break;
                }
                row.push(value);
            }
            self.entries += row.len();
            if self.entries > MAX_TABLE {
                return Err(GaveUp::Limit("the examples are too long for its tables"));
            }
            self.rows.push(row);
        }
        Ok(())
    }

    /// Row k, which must have been [made](Self::extend).
    #[inline]
    pub(super) fn row(&self, k: usize) -> Row<'_> {
        Row { least: k * self.block_length, values: &self.rows[k] }
    }
}

impl Row<'_> {
    #[inline]
    pub(super) fn at(self, r: usize) -> f64 {
        match r.checked_sub(self.least) {
            Some(spare) => self.values.get(spare).copied().unwrap_or(0.0),
            None => f64::NEG_INFINITY,
        }
    }

    /// The least r at which the value passes `level`, which is below 0.
    pub(super) fn passes(self, level: f64) -> usize {
        self.least + self.values.partition_point(|&value| value <= level)
    }

    /// From this r on, the value is 0.
    pub(super) fn end(self) -> usize {
        self.least + self.values.len()
    }
}

/// ln(eᵃ + eᵇ).
fn ln_sum(a: f64, b: f64) -> f64 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}
