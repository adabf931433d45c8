use regpat_core::{Alphabet, Frequencies};

use crate::symbols::Symbols;
use crate::{Error, Markov, Stream};

/// Draws the symbols that a target does not fix.
#[derive(Clone, Debug)]
pub(crate) enum Background {
    Independent(Symbols, Alphabet),
    Markov(Markov),
}

impl Background {
    pub(crate) fn new(frequencies: &Frequencies, markov: Option<&Markov>) -> Result<Self, Error> {
        let alphabet = frequencies.alphabet();
        match markov {
            None => Ok(Self::Independent(Symbols::new(frequencies), alphabet.clone())),
            Some(markov) if markov.alphabet() == alphabet => Ok(Self::Markov(markov.clone())),
            Some(_) => Err(Error::Matrix(alphabet.size())),
        }
    }

    pub(crate) fn alphabet(&self) -> &Alphabet {
        match self {
            Self::Independent(_, alphabet) => alphabet,
            Self::Markov(markov) => markov.alphabet(),
        }
    }

    /// Appends `count` symbols to `word`.
    pub(crate) fn extend(&self, word: &mut Vec<u8>, count: usize, stream: &mut Stream) {
        match self {
            Self::Independent(symbols, _) => symbols.extend(word, count, stream),
            Self::Markov(markov) => markov.extend(word, count, stream),
        }
    }
}
