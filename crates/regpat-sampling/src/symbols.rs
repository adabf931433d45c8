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
        if let Some(weights) = &self.weights {
            return word.extend((0..count).map(|_| self.symbols[stream.sample(weights)]));
        }
        let end = word.len() + count;
        if let [only] = self.symbols[..] {
            return word.resize(end, only);
        }
        while word.len() < end {
            let (mut fraction, stop) = (stream.next_u64(), end.min(word.len() + self.batch));
            let mut digit = |base: usize| {
                let scaled = u128::from(fraction) * base as u128;
                fraction = scaled as u64;
                (scaled >> 64) as usize
            };
            if self.fours.is_empty() {
                word.extend((word.len()..stop).map(|_| self.symbols[digit(self.symbols.len())]));
            }
            // Writing too many costs less than a loop whose length cannot be predicted.
            while word.len() < stop {
                let mut fours = [[0; 4]; 4];
                fours.fill_with(|| self.fours[digit(self.fours.len())]);
                word.extend_from_slice(fours.as_flattened());
            }
            word.truncate(stop);
        }
    }
}
