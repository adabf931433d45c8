use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};
use regpat_core::Frequencies;

use crate::Stream;

/// The most symbols whose runs of four are tabled: beyond 625 runs, a short trial would not repay it.
const FEW: usize = 5;

/// Draws independent symbols.
#[derive(Clone, Debug)]
pub(crate) struct Symbols {
    symbols: Vec<u8>,
    /// `None` if the symbols are equally likely.
    weights: Option<WeightedIndex<f64>>,
    /// How many equally likely symbols one random word gives.
    batch: usize,
    /// Every run of four symbols, in order, if there are few. One product then picks four symbols.
    fours: Vec<[u8; 4]>,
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
        let size = symbols.len();
        let few = if size <= FEW { &symbols[..] } else { &[] };
        let twos: Vec<_> = few.iter().flat_map(|&a| few.iter().map(move |&b| [a, b])).collect();
        let mut fours = Vec::with_capacity(twos.len().pow(2));
        twos.iter().for_each(|&[a, b]| fours.extend(twos.iter().map(|&[c, d]| [a, b, c, d])));
        Self { symbols, weights: None, batch, fours }
    }

    /// Appends `count` symbols to `word`.
    #[inline]
    pub(crate) fn extend(&self, word: &mut Vec<u8>, count: usize, stream: &mut Stream) {
        if count == 0 {
            return;
        }
        let start = word.len();
        if let Some(weights) = &self.weights {
            return word.extend((0..count).map(|_| self.symbols[stream.sample(weights)]));
        }
        // The last run of four may reach past the end.
        word.resize(start + count + 3, self.symbols[0]);
        let mut at = if self.symbols.len() > 1 { start } else { start + count };
        while at < start + count {
            let (mut fraction, length) = (stream.next_u64(), self.batch.min(start + count - at));
            let mut digit = |base: usize| {
                let scaled = u128::from(fraction) * base as u128;
                fraction = scaled as u64;
                (scaled >> 64) as usize
            };
            if self.fours.is_empty() {
                word[at..][..length].fill_with(|| self.symbols[digit(self.symbols.len())]);
            } else {
                let fours = word[at..][..length.next_multiple_of(4)].as_chunks_mut().0;
                fours.fill_with(|| self.fours[digit(self.fours.len())]);
            }
            at += length;
        }
        word.truncate(start + count);
    }
}
