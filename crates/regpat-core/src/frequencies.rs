use crate::Alphabet;

/// An alphabet with a positive probability for each symbol: the law of a random symbol.
#[derive(Clone, Debug, PartialEq)]
pub struct Frequencies {
    alphabet: Alphabet,
    probabilities: Vec<f64>,
}

/// Why some weights are not [`Frequencies`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FrequenciesError {
    /// There is not one weight for each symbol.
    #[error("{symbols} symbols need {symbols} frequencies, not {weights}")]
    Count {
        /// The size of the alphabet.
        symbols: usize,
        /// The number of weights given.
        weights: usize,
    },
    /// A weight is zero, negative, not finite, or vanishes beside the others.
    #[error("a frequency must be a positive share of the total, and {0} is not")]
    Weight(f64),
}

impl Frequencies {
    /// Probabilities in proportion to `weights`, which follow the alphabet's order.
    pub fn new(alphabet: Alphabet, weights: &[f64]) -> Result<Self, FrequenciesError> {
        let symbols = alphabet.size();
        if weights.len() != symbols {
            return Err(FrequenciesError::Count { symbols, weights: weights.len() });
        }
        let total: f64 = weights.iter().sum();
        let unsound = weights.iter().find(|w| !w.is_finite() || **w <= 0.0);
        if let Some(&weight) = unsound.or_else(|| weights.iter().find(|w| *w / total == 0.0)) {
            return Err(FrequenciesError::Weight(weight));
        }
        Ok(Self { alphabet, probabilities: weights.iter().map(|w| w / total).collect() })
    }

    /// Equally likely symbols, as in the paper.
    pub fn uniform(alphabet: Alphabet) -> Self {
        Self { probabilities: vec![1.0 / alphabet.size() as f64; alphabet.size()], alphabet }
    }

    /// The symbols.
    #[inline]
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// Each symbol's probability, in the alphabet's order.
    #[inline]
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    /// Whether all symbols are equally likely.
    pub fn is_uniform(&self) -> bool {
        self.probabilities.iter().all(|&p| p == self.probabilities[0])
    }

    /// The probability that `word.len()` random symbols spell `word`.
    pub fn of_word(&self, word: &[u8]) -> f64 {
        let of_symbol = |&s| self.alphabet.rank(s).map_or(0.0, |rank| self.probabilities[rank]);
        word.iter().map(of_symbol).product()
    }
}

impl From<Alphabet> for Frequencies {
    fn from(alphabet: Alphabet) -> Self {
        Self::uniform(alphabet)
    }
}
