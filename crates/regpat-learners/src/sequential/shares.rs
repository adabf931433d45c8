//! How δ is shared out.
//!
//! Each bet that could ever be placed against the target has a share, and the shares add up to at
//! most 1. A bet is won when its wealth reaches the goal 1/(δ × share). All are logarithms here.

use super::tuning::{DEPTH_RATIO, HALVING_RATIO, LENGTH_SHARE, SURPLUS_RATIO};
use crate::Probability;

pub(super) struct Shares {
    delta: f64,
    symbols: f64,
    block_length: f64,
}

impl Shares {
    pub(super) fn new(delta: Probability, symbols: usize, block_length: usize) -> Self {
        Self { delta: delta.get(), symbols: symbols as f64, block_length: block_length as f64 }
    }

    /// For one of the guesses with so many blocks.
    pub(super) fn length_goal(&self, blocks: usize) -> f64 {
        let guesses = blocks as f64 * self.block_length * self.symbols.ln();
        guesses - nth(blocks) - (self.delta * LENGTH_SHARE).ln()
    }

    /// For one of the wrong blocks after `proved` right ones, with `left` blocks taken to be left.
    pub(super) fn duel_goal(&self, proved: usize, left: usize, halvings: usize) -> f64 {
        let share = nth(proved + 1) + nth(left) + geometric(halvings, HALVING_RATIO);
        self.wrong_words(self.block_length) - share - self.rest_of_delta()
    }

    /// For one of the words of `depth` letters that start with a wrong one, after `proved` right
    /// ones and in a guess with `left` more, which is `surplus` letters shorter than the target.
    pub(super) fn race_goal(
        &self,
        proved: usize,
        left: usize,
        depth: usize,
        surplus: usize,
    ) -> f64 {
        // The first letters are the hardest to prove, so a place's share falls with the letters left.
        let place = (2.0 * left as f64).ln() + nth(proved + left);
        let share = place + geometric(depth - 1, DEPTH_RATIO) + geometric(surplus, SURPLUS_RATIO);
        let words = self.wrong_words(1.0) + (depth - 1) as f64 * self.symbols.ln();
        words - share - self.rest_of_delta()
    }

    /// The number of words of this length, less the right one.
    fn wrong_words(&self, length: f64) -> f64 {
        length * self.symbols.ln() + (-self.symbols.powf(-length)).ln_1p()
    }

    fn rest_of_delta(&self) -> f64 {
        (self.delta * (1.0 - LENGTH_SHARE)).ln()
    }
}

/// 1/(n(n + 1)), which adds up to 1 over n from 1 on.
fn nth(n: usize) -> f64 {
    -(n as f64 * (n as f64 + 1.0)).ln()
}

/// (1 − ratio)·ratioⁿ, which adds up to 1 over n from 0 on.
fn geometric(n: usize, ratio: f64) -> f64 {
    (1.0 - ratio).ln() + n as f64 * ratio.ln()
}
