use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};
use regpat_core::Frequencies;

use crate::Stream;

/// Draws independent symbols.
#[derive(Clone, Debug)]
pub(crate) struct Symbols {
    symbols: Vec<u8>,
    /// `None` if the symbols are equally likely.
    weights: Option<WeightedIndex<f64>>,
    /// How many equally likely symbols one random word gives.
    batch: usize,
}

impl Symbols {
    pub(crate) fn new(frequencies: &Frequencies) -> Self {
        let weigh = || WeightedIndex::new(frequencies.probabilities()).expect("positive weights");
        let weights = (!frequencies.is_uniform()).then(weigh);
        Self { weights, ..Self::uniform(frequencies.alphabet().symbols().to_vec()) }
    }

    /// One or more equally likely symbols.
    pub(crate) fn uniform(symbols: Vec<u8>) -> Self {
        // A power of two divides a word exactly. Otherwise 40 unused bits keep the bias below 2⁻⁴⁰.
        let bits = if symbols.len().is_power_of_two() { 64.0 } else { 24.0 };
        let batch = (bits / (symbols.len().max(2) as f64).log2()) as usize;
        Self { symbols, weights: None, batch }
    }

    /// Appends `count` symbols to `word`.
    #[inline]
    pub(crate) fn extend(&self, word: &mut Vec<u8>, count: usize, stream: &mut Stream) {
        let start = word.len();
        word.resize(start + count, self.symbols[0]);
        if let Some(weights) = &self.weights {
            word[start..].fill_with(|| self.symbols[stream.sample(weights)]);
        } else if self.symbols.len() > 1 {
            for batch in word[start..].chunks_mut(self.batch) {
                let mut fraction = stream.next_u64();
                for symbol in batch {
                    let scaled = u128::from(fraction) * self.symbols.len() as u128;
                    *symbol = self.symbols[(scaled >> 64) as usize];
                    fraction = scaled as u64;
                }
            }
        }
    }
}
