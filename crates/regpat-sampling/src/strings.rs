//! Random strings of a given length that hold some blocks in order.

mod binary;
mod blocks;
mod chained;
mod letters;

use regpat_core::{Frequencies, Pattern};

use crate::cdf::Cdf;
use crate::{Markov, Stream};
use blocks::Blocks;
use chained::Chained;
use letters::Letters;

/// The strings that match `*α₁*…*αₘ*`, for lengths up to a limit.
#[derive(Clone, Debug)]
pub(crate) struct Strings {
    /// The chance that n random symbols match. It ends at the limit, or where it reaches 1.
    shares: Vec<f64>,
    writer: Writer,
}

#[derive(Clone, Debug)]
enum Writer {
    /// With its shares again, to search them.
    Letters(Letters, Cdf),
    Blocks(Blocks),
    Chained(Chained),
}

impl Strings {
    pub(crate) fn new(blocks: &[Vec<u8>], frequencies: &Frequencies, max_len: usize) -> Self {
        if frequencies.is_uniform() && blocks.iter().all(|block| block.len() == 1) {
            let letters = Letters::new(&blocks.concat(), frequencies.alphabet());
            let shares = until_certain(letters.shares(), max_len);
            Self { writer: Writer::Letters(letters, Cdf::new(shares.clone())), shares }
        } else {
            let mut blocks = Blocks::new(&Pattern::from_blocks(blocks.to_vec()), frequencies);
            let shares = until_certain(blocks.tabulate(), max_len);
            Self { shares, writer: Writer::Blocks(blocks) }
        }
    }

    /// The strings of a Markov chain that match the whole of `pattern`.
    pub(crate) fn chained(pattern: &Pattern, markov: &Markov, max_len: usize) -> Self {
        let chained = Chained::new(pattern, markov, max_len);
        Self { shares: chained.shares(), writer: Writer::Chained(chained) }
    }

    /// The chance of a match for all lengths past the [`shares`](Self::shares).
    pub(crate) fn final_share(&self) -> f64 {
        match self.writer {
            Writer::Chained(_) => self.shares.last().copied().unwrap_or(0.0),
            _ => 1.0,
        }
    }

    /// The chance that n random symbols match, for each n.
    pub(crate) fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// Appends `length` random symbols, given that they match. The share must be positive.
    pub(crate) fn write(&mut self, length: usize, word: &mut Vec<u8>, stream: &mut Stream) {
        match &mut self.writer {
            Writer::Letters(letters, shares) => letters.write(length, shares, word, stream),
            Writer::Blocks(blocks) => blocks.write(length, word, stream),
            Writer::Chained(chained) => chained.write(length, word, stream),
        }
    }
}

/// Cuts rising `shares` after `max_len`, or where f64 cannot tell them from 1.
fn until_certain(shares: impl Iterator<Item = f64>, max_len: usize) -> Vec<f64> {
    let mut last = 0.0;
    let rising = |&share: &f64| std::mem::replace(&mut last, share) < share || share < 0.5;
    shares.take(max_len.saturating_add(1)).take_while(rising).collect()
}
