//! The bet that the target is no shorter than the guess.

use regpat_core::{Alphabet, Pattern};

/// Shares below this have lost their precision, so no bet is placed on such short examples.
pub(super) const LEAST_SHARE: f64 = 1e-290;

/// For each length, the logarithm of what an example that matches the guess wins.
///
/// That is the likelihood ratio of the guess against the guess without its last block.
pub(super) struct LengthBet(Vec<f64>);

impl LengthBet {
    /// Examples of more than `longest` symbols win nothing, which only lowers the wealth.
    pub(super) fn new(guess: &Pattern, alphabet: &Alphabet, longest: usize) -> Self {
        let blocks = guess.blocks();
        let shorter = Pattern::from_blocks(blocks[..blocks.len().saturating_sub(1)].to_vec());
        let symbols = alphabet.clone().into();
        let shares =
            guess.shares(&symbols).zip(shorter.shares(&symbols)).take(longest.saturating_add(1));
        let gain = |(ours, wider): (f64, f64)| match ours {
            LEAST_SHARE.. => (wider / ours).ln(),
            _ => 0.0,
        };
        Self(shares.map(gain).collect())
    }

    /// The logarithm of the wealth won on examples of these lengths, all of which match the guess.
    pub(super) fn wealth(&self, lengths: impl Iterator<Item = usize>) -> f64 {
        lengths.filter_map(|length| self.0.get(length)).sum()
    }
}
