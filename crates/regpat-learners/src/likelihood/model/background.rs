//! How long random symbols take to spell a block.

use regpat_core::{Alphabet, Frequencies};

use super::hypothesis::Element;
use super::spelling::Spelling;

/// Rarer blocks are given this probability in their waits' moments, which keeps those finite.
const LEAST_PROBABILITY: f64 = 1e-100;

/// The background: every symbol is drawn on its own, with a fixed probability.
#[derive(Clone, PartialEq)]
pub(crate) struct Background {
    symbols: Vec<Element>,
    probability: [f64; 256],
    log: [f64; 256],
    least_wait: f64,
}

impl Background {
    /// Probabilities in proportion to `weight`, which must be positive.
    pub(crate) fn new(symbols: &[Element], weight: impl Fn(Element) -> f64) -> Self {
        let total: f64 = symbols.iter().map(|&symbol| weight(symbol)).sum();
        let mut background = Self {
            symbols: symbols.to_vec(),
            probability: [1.0; 256],
            log: [0.0; 256],
            least_wait: f64::INFINITY,
        };
        for &symbol in symbols {
            let probability = weight(symbol) / total;
            background.probability[usize::from(symbol)] = probability;
            background.log[usize::from(symbol)] = probability.ln();
            background.least_wait = background.least_wait.min(1.0 / probability);
        }
        background
    }

    pub(crate) fn of(frequencies: &Frequencies) -> Self {
        let symbols = frequencies.alphabet().symbols().iter().map(|&symbol| symbol.into());
        Self::new(&Vec::from_iter(symbols), |symbol| frequencies.of_word(&[symbol as u8]))
    }

    pub(crate) fn symbols(&self) -> &[Element] {
        &self.symbols
    }

    pub(crate) fn alphabet(&self) -> Alphabet {
        let bytes: Vec<u8> = self.symbols.iter().map(|&symbol| symbol as u8).collect();
        Alphabet::new(bytes).unwrap_or_else(|_| Alphabet::all_bytes())
    }

    pub(crate) fn spelling(&self) -> Spelling {
        Spelling::over(&self.symbols)
    }

    pub(crate) fn probability(&self, symbol: Element) -> f64 {
        self.probability[usize::from(symbol)]
    }

    /// The log of the probability that `run` stands at a given place.
    pub(crate) fn log_probability(&self, run: &[Element]) -> f64 {
        run.iter().map(|&symbol| self.log[usize::from(symbol)]).sum()
    }

    /// The mean wait for the commonest symbol. One symbol more makes a block's wait about that many
    /// times longer.
    pub(crate) fn least_wait(&self) -> f64 {
        self.least_wait
    }

    /// The mean of the wait for `block`.
    #[inline]
    pub(crate) fn mean_wait(&self, block: &[Element]) -> f64 {
        let probability: f64 = block.iter().map(|&symbol| self.probability(symbol)).product();
        (1.0 + self.overlaps(block).map(|(_, weight)| weight).sum::<f64>())
            / probability.max(LEAST_PROBABILITY)
    }

    /// The law of the wait for `block`.
    pub(crate) fn wait(&self, block: &[Element]) -> Wait {
        let mut overlaps = vec![(0, 1.0)];
        overlaps.extend(self.overlaps(block));
        Wait {
            length: block.len(),
            mean: self.mean_wait(block),
            log_probability: self.log_probability(block),
            overlaps,
        }
    }

    /// A hash that is the same for blocks with the same law of waiting, and that can be added up
    /// over a pattern's blocks, whose order does not change the law.
    #[inline]
    pub(crate) fn class(&self, block: &[Element]) -> u64 {
        let mix = |hash: u64, word: u64| {
            let wide = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            (wide as u64 ^ (wide >> 64) as u64).wrapping_add(0x2545_f491_4f6c_dd1d)
        };
        let seed = mix(mix(0, self.log_probability(block).to_bits()), block.len() as u64);
        self.overlaps(block)
            .fold(seed, |hash, (shift, weight)| mix(mix(hash, shift as u64), weight.to_bits()))
    }

    /// Each shift at which `block` overlaps itself, with the probability of the symbols left over.
    fn overlaps<'a>(&'a self, block: &'a [Element]) -> impl Iterator<Item = (usize, f64)> + 'a {
        (1..block.len())
            .filter(move |&shift| block[shift..].iter().zip(block).all(|(a, b)| a == b))
            .map(move |shift| {
                (shift, block[block.len() - shift..].iter().map(|&a| self.probability(a)).product())
            })
    }
}

/// The number of symbols up to the end of a block's first occurrence.
///
/// For a block of length l and probability P, its generating function is P·zˡ / D(z), with
/// D(z) = P·zˡ + (1 − z)·C(z), where C is the block's overlap polynomial (Guibas and Odlyzko).
pub(crate) struct Wait {
    pub length: usize,
    pub mean: f64,
    pub log_probability: f64,
    /// The powers and coefficients of C.
    overlaps: Vec<(usize, f64)>,
}

impl Wait {
    pub(crate) fn variance(&self) -> f64 {
        let slope: f64 = self.overlaps.iter().map(|&(shift, weight)| shift as f64 * weight).sum();
        let probability = self.log_probability.exp().max(LEAST_PROBABILITY);
        self.mean * (self.mean + 1.0 - 2.0 * self.length as f64) + 2.0 * slope / probability
    }

    /// Divides a power series by D. That convolves it with this law, but for the factor P·zˡ, which
    /// is left to the caller because it would underflow.
    pub(crate) fn convolve(&self, series: &mut [f64]) {
        let mut taps = vec![0.0; self.length + 1];
        taps[self.length] = self.log_probability.exp();
        for &(shift, weight) in &self.overlaps {
            taps[shift] += weight;
            taps[shift + 1] -= weight;
        }
        let far: Vec<_> =
            taps.iter().copied().enumerate().skip(2).filter(|&(_, tap)| tap != 0.0).collect();
        let (near, mut last) = (taps[1], 0.0);
        for at in 0..series.len() {
            let mut value = series[at];
            for &(shift, tap) in &far {
                value -= tap * series.get(at.wrapping_sub(shift)).unwrap_or(&0.0);
            }
            last = value - near * last;
            series[at] = last;
        }
    }
}
