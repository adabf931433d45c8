//! The bets that the guess has not lost a block to a few strays.
//!
//! The proof lets one example refute a block. A *stray*, which is junk or has an error, would refute
//! true ones, and leave a proof of too wide a pattern. So each way to put one more block into the
//! guess must be lacked by about as many examples as chance has it, and not just by some.

use std::collections::{BTreeMap, BTreeSet};

use regpat_core::{Alphabet, Pattern};

use super::length::LEAST_SHARE;
use super::rests::widest_values;
use super::tuning::SURPRISE;
use crate::GaveUp;

/// A sequential test of a guess against each pattern that has one block more, and some junk.
pub(super) struct StrayBets<'a> {
    terms: Terms<'a>,
    /// G of the guess, for the lengths that are bet on.
    shares: Vec<f64>,
    /// The bets that are not yet won, for each of the guess's variables, sorted by block.
    open: Vec<Vec<Bet>>,
    /// By length, the logarithm of the factor for an example that has room for a further block.
    /// That depends only on how the block overlaps itself, so many blocks share a row.
    losses: Vec<Vec<f64>>,
    row_of_overlaps: BTreeMap<Vec<bool>, usize>,
    /// The examples looked at.
    seen: usize,
    /// The logarithm of the wealth on each block that no example has had room for. Those are too
    /// many to list.
    unseen_wealth: f64,
}

/// What [`StrayBets`] are placed on.
#[derive(Clone)]
pub(super) struct Terms<'a> {
    pub(super) guess: Pattern,
    pub(super) alphabet: &'a Alphabet,
    /// The length of the further block.
    pub(super) block_length: usize,
    /// No bet is placed on longer examples.
    pub(super) longest: usize,
    /// The bets are fair if the target has the further block, and at most this share is junk.
    pub(super) junk: f64,
    /// The logarithm of the wealth that wins a bet.
    pub(super) goal: f64,
}

/// The bet that a variable's value need not hold `block`.
struct Bet {
    block: Vec<u8>,
    /// Its row of the losses.
    row: usize,
    /// The logarithm of its wealth.
    wealth: f64,
}

impl<'a> StrayBets<'a> {
    pub(super) fn new(terms: Terms<'a>) -> Self {
        let Terms { guess, alphabet, longest, .. } = &terms;
        Self {
            shares: guess
                .shares(&(*alphabet).clone().into())
                .take(longest.saturating_add(1))
                .collect(),
            open: (0..=guess.blocks().len()).map(|_| Vec::new()).collect(),
            losses: Vec::new(),
            row_of_overlaps: BTreeMap::new(),
            seen: 0,
            unseen_wealth: 0.0,
            terms,
        }
    }

    /// Bets on the new ones among `examples`, which all match the guess. Says whether every bet is
    /// won, and gives up if one is lost beyond luck.
    pub(super) fn go_on<'e>(
        &mut self,
        examples: impl Iterator<Item = &'e [u8]>,
    ) -> Result<bool, GaveUp> {
        let Terms { alphabet, block_length, goal, .. } = self.terms;
        let bets = self.open.len() as f64 * (alphabet.size() as f64).powf(block_length as f64);
        let ruin = -SURPRISE - bets.ln();
        for example in examples.skip(self.seen) {
            self.seen += 1;
            if self.shares.get(example.len()).is_some_and(|&share| share >= LEAST_SHARE) {
                self.place(example);
            }
            if self.open.iter().flatten().any(|bet| bet.wealth < ruin) {
                return Err(GaveUp::Limit(
                    "too many examples match a longer pattern than its own: \
                     some are junk or have errors, or the block length is wrong",
                ));
            }
            if self.unseen_wealth >= goal && self.open.iter().all(Vec::is_empty) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The logarithm of the wealth on `block` in this variable, unless that bet is won.
    #[cfg(test)]
    pub(super) fn wealth(&self, variable: usize, block: &[u8]) -> f64 {
        let bet = self.open[variable].iter().find(|bet| bet.block == block);
        bet.map_or(self.unseen_wealth, |bet| bet.wealth)
    }

    fn place(&mut self, example: &[u8]) {
        let Terms { block_length, junk, goal, .. } = self.terms;
        let win = -junk.ln();
        for (variable, value) in widest_values(&self.terms.guess, example).enumerate() {
            if self.unseen_wealth < goal {
                self.list(variable, value);
            }
            let bets = &mut self.open[variable];
            let held = held(bets, value, block_length);
            for (bet, is_held) in bets.iter_mut().zip(held) {
                bet.wealth += if is_held { self.losses[bet.row][example.len()] } else { win };
            }
            bets.retain(|bet| bet.wealth < goal);
        }
        self.unseen_wealth += win;
    }

    /// Lists the bets on the blocks that this variable has room for, and has not had before.
    fn list(&mut self, variable: usize, value: &[u8]) {
        let blocks = value.windows(self.terms.block_length);
        let new: BTreeSet<_> =
            blocks.filter(|block| position(&self.open[variable], block).is_err()).collect();
        for block in new {
            let bet =
                Bet { block: block.to_vec(), row: self.row(block), wealth: self.unseen_wealth };
            self.open[variable].push(bet);
        }
        self.open[variable].sort_by(|a, b| a.block.cmp(&b.block));
    }

    fn row(&mut self, block: &[u8]) -> usize {
        let overlaps = (1..block.len()).map(|shift| block.starts_with(&block[shift..])).collect();
        *self.row_of_overlaps.entry(overlaps).or_insert_with(|| {
            // The waits for the blocks add up, so G does not depend on where the block goes.
            let blocks = self.terms.guess.blocks().iter().map(Vec::as_slice).chain([block]);
            let longer = Pattern::from_blocks(blocks);
            let loss = |(longer, ours): (f64, &f64)| {
                let holds = (longer / ours).clamp(f64::MIN_POSITIVE, 1.0);
                (holds / (1.0 - self.terms.junk * (1.0 - holds))).ln()
            };
            let symbols = self.terms.alphabet.clone().into();
            self.losses.push(longer.shares(&symbols).zip(&self.shares).map(loss).collect());
            self.losses.len() - 1
        })
    }
}

fn position(bets: &[Bet], block: &[u8]) -> Result<usize, usize> {
    bets.binary_search_by(|bet| bet.block.iter().cmp(block))
}

/// Which of the bets' blocks `value` holds.
fn held(bets: &[Bet], value: &[u8], block_length: usize) -> Vec<bool> {
    let (mut held, mut missing) = (vec![false; bets.len()], bets.len());
    for block in value.windows(block_length) {
        if missing == 0 {
            break;
        }
        if let Ok(index) = position(bets, block) {
            missing -= usize::from(!std::mem::replace(&mut held[index], true));
        }
    }
    held
}
