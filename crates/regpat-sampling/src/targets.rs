use rand::RngExt;
use rand::seq::IndexedRandom;
use regpat_core::{Alphabet, Frequencies, Pattern};

use crate::{Error, Stream};

/// Fifty times the paper's longest target; the sampling tables grow with its square.
const MAX_TERMINALS: usize = 5_000;
/// Longer ends would make examples too rare for their draws to be counted.
const MAX_END: usize = 100;
/// The paper's Setting 2.
const LONGEST_MIXED_BLOCK: usize = 4;

/// A law of random patterns, whose terminals are independent and uniform.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Targets {
    alphabet: Alphabet,
    /// `None` in Setting 2.
    block_length: Option<usize>,
    terminals: usize,
    prefix: usize,
    suffix: usize,
}

impl Targets {
    /// Setting 1: `blocks` blocks of `block_length` terminals, at most 5,000 in all.
    pub fn blocks(alphabet: Alphabet, block_length: usize, blocks: usize) -> Result<Self, Error> {
        let fits = (1..=MAX_TERMINALS).contains(&block_length);
        Error::check_range(fits, "the block length", "from 1 to 5,000", block_length as f64)?;
        let mixed = Self::mixed(alphabet, block_length.saturating_mul(blocks))?;
        Ok(Self { block_length: Some(block_length), ..mixed })
    }

    /// Setting 2: after each of the `terminals` the block ends with probability ½, or at 4.
    pub fn mixed(alphabet: Alphabet, terminals: usize) -> Result<Self, Error> {
        let fits = terminals <= MAX_TERMINALS;
        Error::check_range(fits, "the number of terminals", "at most 5,000", terminals as f64)?;
        Ok(Self { alphabet, block_length: None, terminals, prefix: 0, suffix: 0 })
    }

    /// Theorem 2's targets: a random prefix and suffix of these lengths, at most 100 each, besides.
    pub fn with_ends(self, prefix: usize, suffix: usize) -> Result<Self, Error> {
        let longer = prefix.max(suffix);
        Error::check_range(longer <= MAX_END, "a prefix or suffix", "at most 100", longer as f64)?;
        Ok(Self { prefix, suffix, ..self })
    }

    /// Draws one pattern.
    pub fn draw(&self, stream: &mut Stream) -> Pattern {
        let symbols = self.alphabet.symbols();
        let lengths = self.block_lengths(|| stream.random());
        self.spell(&lengths, |length| {
            (0..length).filter_map(|_| symbols.choose(stream).copied()).collect()
        })
    }

    /// The pattern among these whose examples are longest and rarest, for checking limits.
    pub fn hardest(&self, frequencies: &Frequencies) -> Pattern {
        let symbols = frequencies.probabilities().iter().zip(frequencies.alphabet().symbols());
        let rarest = symbols.min_by(|a, b| a.0.total_cmp(b.0)).map_or(0, |(_, &symbol)| symbol);
        self.spell(&self.block_lengths(|| true), |length| vec![rarest; length])
    }

    fn block_lengths(&self, mut goes_on: impl FnMut() -> bool) -> Vec<usize> {
        let mut lengths = Vec::new();
        let mut left = self.terminals;
        while left > 0 {
            let longest = left.min(LONGEST_MIXED_BLOCK);
            let length = self
                .block_length
                .unwrap_or_else(|| 1 + (1..longest).take_while(|_| goes_on()).count());
            lengths.push(length);
            left -= length;
        }
        lengths
    }

    fn spell(&self, block_lengths: &[usize], mut word: impl FnMut(usize) -> Vec<u8>) -> Pattern {
        Pattern::from_blocks(block_lengths.iter().map(|&length| word(length)))
            .between(&word(self.prefix), &word(self.suffix))
    }
}
