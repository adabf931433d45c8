use rand::RngExt;
use regpat_core::{Alphabet, Frequencies, Pattern};

use crate::distribution::{check_mass, check_terminals};
use crate::{Error, Lengths, Stream};

/// The least chance of a step. The chain then forgets its start within some thousands of symbols.
const LEAST_STEP: f64 = 1e-4;
/// The mean waits after which a block is missing with a chance below f64's precision: −ln 10⁻¹⁵.
const CERTAIN_WAITS: f64 = 35.0;

/// A Markov chain of symbols, in which any symbol can follow any. It starts in its stationary law.
#[derive(Clone, Debug, PartialEq)]
pub struct Markov {
    /// The law of the next symbol after each symbol.
    steps: Vec<Frequencies>,
    start: Frequencies,
}

impl Markov {
    /// Row i has the weights of the symbols that follow symbol i, both in the alphabet's order.
    pub fn new(alphabet: &Alphabet, rows: &[Vec<f64>]) -> Result<Self, Error> {
        let size = alphabet.size();
        if rows.len() != size || rows.iter().any(|row| row.len() != size) {
            return Err(Error::Matrix(size));
        }
        let law = |weights: &[f64]| Frequencies::new(alphabet.clone(), weights);
        let steps: Vec<_> = rows.iter().map(|row| law(row)).collect::<Result<_, _>>()?;
        let least = steps.iter().flat_map(Frequencies::probabilities).copied().fold(1.0, f64::min);
        Error::check_range(least >= LEAST_STEP, "the chance of a step", "at least 0.0001", least)?;
        Ok(Self { start: law(&stationary(&steps))?, steps })
    }

    pub(crate) fn alphabet(&self) -> &Alphabet {
        self.start.alphabet()
    }

    /// The law of the symbol after the one of this rank, or of the first.
    #[inline]
    pub(crate) fn after(&self, rank: Option<usize>) -> &[f64] {
        rank.map_or(&self.start, |rank| &self.steps[rank]).probabilities()
    }

    /// Appends `count` symbols, going on from the last one of `word`.
    pub(crate) fn extend(&self, word: &mut Vec<u8>, count: usize, stream: &mut Stream) {
        let mut rank = word.last().and_then(|&symbol| self.alphabet().rank(symbol));
        word.extend((0..count).map(|_| {
            let next = pick(self.after(rank).iter().copied(), stream.random());
            self.alphabet().symbols()[*rank.insert(next)]
        }));
    }

    /// Frequencies in proportion to each symbol's least chance.
    pub(crate) fn rarities(&self) -> Frequencies {
        let least: Vec<_> =
            self.alphabet().symbols().iter().map(|&s| self.least_chance(&[s])).collect();
        Frequencies::new(self.alphabet().clone(), &least).expect("positive chances")
    }

    /// Checks that `target` has examples, and that a table can follow them up to `max_len`.
    pub(crate) fn check(
        &self,
        target: &Pattern,
        lengths: Lengths,
        max_len: usize,
    ) -> Result<(), Error> {
        check_terminals(target, self.alphabet())?;
        let waits = || target.blocks().iter().map(|block| 1.0 / self.least_chance(block));
        let mixing = self.alphabet().symbols().iter().map(|&s| 1.0 / self.least_chance(&[s]));
        let longest_wait = waits().chain(mixing).fold(0.0, f64::max);
        let rows = waits().sum::<f64>() + CERTAIN_WAITS * longest_wait;
        let terminals = target.terminal_count();
        let rows = rows.min(max_len.min(lengths.max()) as f64);
        Error::check_table(terminals, self.alphabet().size(), rows)?;
        check_mass(target, lengths, |word| self.least_chance(word))
    }

    /// A lower bound on the chance of `word`, whatever came before.
    fn least_chance(&self, word: &[u8]) -> f64 {
        let least = |rank: usize| {
            self.steps.iter().map(|law| law.probabilities()[rank]).fold(1.0, f64::min)
        };
        word.iter().map(|&symbol| self.alphabet().rank(symbol).map_or(0.0, least)).product()
    }
}

/// The first place at which the running sum of `weights` passes `goal`, or the last that has weight.
#[inline]
pub(crate) fn pick(weights: impl Iterator<Item = f64>, mut goal: f64) -> usize {
    let mut picked = 0;
    for (place, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        (picked, goal) = (place, goal - weight);
        if goal < 0.0 {
            break;
        }
    }
    picked
}

/// A row of the matrix to the power 2²⁰, which is as far as [`LEAST_STEP`] lets the start be felt.
fn stationary(steps: &[Frequencies]) -> Vec<f64> {
    let mut power: Vec<Vec<f64>> = steps.iter().map(|law| law.probabilities().to_vec()).collect();
    for _ in 0..20 {
        let entry =
            |row: &[f64], to: usize| row.iter().zip(&power).map(|(p, next)| p * next[to]).sum();
        power = power.iter().map(|row| (0..row.len()).map(|to| entry(row, to)).collect()).collect();
    }
    power.swap_remove(0)
}
