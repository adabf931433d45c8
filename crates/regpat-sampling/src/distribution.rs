use regpat_core::{Alphabet, Frequencies, Pattern};
use serde::{Deserialize, Serialize};

use crate::{Error, Lengths};

/// The least probability that is sampled from. It leaves room above f64's least, 10⁻³⁰⁸.
pub(crate) const LEAST_MASS: f64 = 1e-250;

/// How a source draws.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    /// The law of each symbol.
    pub frequencies: Frequencies,
    /// The law of each draw's length.
    pub lengths: Lengths,
    /// What becomes of the draws that are not positive examples.
    pub presentation: Presentation,
}

/// The three presentations of Definition 6.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Presentation {
    /// Strings outside the language, and the mass that the length law leaves over, are pauses.
    #[default]
    Text,
    /// Every draw is a positive example.
    PauseFree,
    /// Every draw is a labelled string. Negative ones reach the learner as pauses, as in the proof
    /// of Theorem 1.
    Informant,
}

impl Distribution {
    /// The paper's text over an alphabet, or over symbols with these frequencies.
    pub fn new(symbols: impl Into<Frequencies>) -> Self {
        Self {
            frequencies: symbols.into(),
            lengths: Lengths::default(),
            presentation: Presentation::default(),
        }
    }

    /// Checks that `target` has examples, and that they are short enough for the sources.
    pub fn check(&self, target: &Pattern) -> Result<(), Error> {
        check_terminals(target, self.frequencies.alphabet())?;
        self.check_size(target.terminal_count(), target.blocks())?;
        check_mass(target, self.lengths, |word| self.frequencies.of_word(word))
    }

    /// Checks that tables for `terminals` states can follow examples until they hold `blocks`.
    pub(crate) fn check_size(&self, terminals: usize, blocks: &[Vec<u8>]) -> Result<(), Error> {
        let typical = typical_length(blocks, &self.frequencies);
        Error::check_size(terminals, typical.min(self.lengths.max() as f64))
    }
}

/// Checks that examples of `target` are not too rare to draw. `chance` is that of a word at one place.
pub(crate) fn check_mass(
    target: &Pattern,
    lengths: Lengths,
    chance: impl Fn(&[u8]) -> f64,
) -> Result<(), Error> {
    // A lower bound on the chance of a positive example, but for a small factor.
    let ends = chance(&[target.prefix(), target.suffix()].concat());
    let shortest = target.terminal_count();
    let mass = if target.variable_count() == 0 {
        lengths.weight(shortest)
    } else {
        let wait: f64 = target.blocks().iter().map(|block| 1.0 / chance(block)).sum();
        let at_once = chance(&target.blocks().concat()) * lengths.tail(shortest);
        lengths.tail(shortest.saturating_add(wait as usize)).max(at_once)
    };
    if ends * mass >= LEAST_MASS { Ok(()) } else { Err(Error::TooRare) }
}

pub(crate) fn check_terminals(target: &Pattern, alphabet: &Alphabet) -> Result<(), Error> {
    alphabet.missing_from(target).map_or(Ok(()), |byte| Err(Error::Terminal(byte)))
}

/// About how many random symbols it takes to see `blocks`, one after another.
pub(crate) fn typical_length(blocks: &[Vec<u8>], frequencies: &Frequencies) -> f64 {
    blocks.iter().map(|block| 1.0 / frequencies.of_word(block)).sum()
}
