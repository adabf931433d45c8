//! The paper's learners on a fixed list of examples, which they take for independent draws.

use std::num::NonZeroUsize;

use regpat_core::{Alphabet, Examples};
use regpat_learners::{Anchored, Descriptive, Hlrp, Learner, Lrp, Shortest, Size, Told};

use crate::learn::matching;
use crate::{Evidence, LearnError, LearnOptions, Learned, Method};

type Found = Result<Learned, LearnError>;

pub(crate) fn hlrp(examples: &[&[u8]], options: &LearnOptions) -> Found {
    run(Method::Hlrp, Hlrp::default(), examples, options)
}

pub(crate) fn lrp(examples: &[&[u8]], options: &LearnOptions) -> Found {
    let size = (examples.len() as f64).try_into().map_err(|_| LearnError::NoExamples)?;
    run(Method::Lrp, Lrp { size: Size::Draws(size), ..Lrp::default() }, examples, options)
}

pub(crate) fn shortest(examples: &[&[u8]], options: &LearnOptions) -> Found {
    let all =
        Shortest { examples: NonZeroUsize::MAX, max_length: usize::MAX, ..Default::default() };
    run(Method::Shortest, all, examples, options)
}

pub(crate) fn descriptive(examples: &[&[u8]], options: &LearnOptions) -> Found {
    let all =
        Descriptive { examples: NonZeroUsize::MAX, max_length: usize::MAX, ..Default::default() };
    run(Method::Descriptive, all, examples, options)
}

fn run(method: Method, learner: impl Learner, examples: &[&[u8]], options: &LearnOptions) -> Found {
    let told = Told { block_length: options.block_length, ..Told::new(alphabet(examples)) };
    let learner = Anchored::new(learner).reading(examples.len());
    let outcome = learner.learn(&told, &mut Examples::new(examples));
    let pattern = outcome.hypothesis.map_err(LearnError::GaveUp)?;
    let missed = matching(&pattern, examples, false);
    if missed.len() as f64 / examples.len() as f64 > options.tolerate {
        return Err(LearnError::Misses { pattern, missed: missed.len() });
    }
    Ok(Learned { pattern, evidence: Evidence::Unweighed(method), missed, strays: None })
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
