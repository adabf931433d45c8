//! The paper's learners on a fixed list of examples, which they take for independent draws.

use std::num::NonZeroUsize;

use regpat_core::{Alphabet, Examples};
use regpat_learners::{Anchored, Descriptive, Learner, Lrp, Shortest, Size, Told};

use super::learned::{Evidence, LearnError, Learned};
use super::options::{LearnOptions, Method};

pub(super) fn lrp(examples: usize) -> Result<Lrp, LearnError> {
    let size = (examples as f64).try_into().map_err(|_| LearnError::NoExamples)?;
    Ok(Lrp { size: Size::Draws(size), ..Lrp::default() })
}

pub(super) fn shortest() -> Shortest {
    Shortest { examples: NonZeroUsize::MAX, max_length: usize::MAX, ..Default::default() }
}

pub(super) fn descriptive() -> Descriptive {
    Descriptive { examples: NonZeroUsize::MAX, max_length: usize::MAX, ..Default::default() }
}

/// Runs `learner`, which is `method`'s, between the prefix and the suffix that all examples share.
pub(super) fn learn(
    learner: impl Learner,
    method: Method,
    examples: &[&[u8]],
    options: &LearnOptions,
) -> Result<Learned, LearnError> {
    let told = Told { block_length: options.block_length, ..Told::new(alphabet(examples)) };
    let learner = Anchored::new(learner).reading(examples.len());
    let outcome = learner.learn(&told, &mut Examples::new(examples));
    let pattern = outcome.hypothesis.map_err(LearnError::GaveUp)?;
    let (evidence, missed) = (Evidence::Unweighed(method), pattern.misses(examples));
    Ok(Learned { variables: Vec::new(), pattern, evidence, missed, strays: None })
}

/// The examples' symbols, and another if they have only one.
fn alphabet(examples: &[&[u8]]) -> Alphabet {
    let mut seen = [false; 256];
    examples.iter().copied().flatten().for_each(|&symbol| seen[usize::from(symbol)] = true);
    let mut symbols: Vec<u8> = (0..=u8::MAX).filter(|&symbol| seen[usize::from(symbol)]).collect();
    if let [only] = symbols[..] {
        symbols.push(only ^ 1);
    }
    Alphabet::new(symbols).expect("two or more different symbols")
}
