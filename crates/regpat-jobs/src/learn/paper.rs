//! The paper's learners on a fixed list of examples, which they take for independent draws.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::num::NonZeroUsize;

use regpat_core::{Alphabet, Examples};
use regpat_learners::{Anchored, Descriptive, Learner, Lrp, Sequential, Shortest, Size, Told};

use super::learned::{Evidence, LearnError, Learned};
use super::options::{LearnOptions, Method};

/// The lines that test the sequential learner's assumptions, beyond those that its proof reads.
const AUDITED_LINES: usize = 20_000;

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

/// The proof needs the examples in a random order, and a file may be sorted. They are shuffled by a
/// hash of them all, which is taken for random: one fixed shuffle would always read the same ranks.
pub(super) fn by_sequential(
    examples: &[&[u8]],
    options: &LearnOptions,
) -> Result<Learned, LearnError> {
    let mut sorted = examples.to_vec();
    sorted.sort_unstable();
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let seed = hasher.hash_one(&sorted);
    let mut shuffled: Vec<_> = sorted.into_iter().enumerate().collect();
    shuffled.sort_by_cached_key(|&(place, _)| hasher.hash_one((seed, place)));
    let shuffled: Vec<_> = shuffled.into_iter().map(|(_, line)| line).collect();
    let learner = Sequential { audit: AUDITED_LINES, ..Sequential::default() };
    let learned = run(learner, Method::Sequential, &shuffled, options)?;
    Ok(Learned { missed: learned.pattern.misses(examples), ..learned })
}

/// Runs `learner`, which is `method`'s, between the prefix and the suffix that all examples share.
pub(super) fn learn(
    learner: impl Learner,
    method: Method,
    examples: &[&[u8]],
    options: &LearnOptions,
) -> Result<Learned, LearnError> {
    run(Anchored::new(learner).reading(examples.len()), method, examples, options)
}

fn run(
    learner: impl Learner,
    method: Method,
    examples: &[&[u8]],
    options: &LearnOptions,
) -> Result<Learned, LearnError> {
    let told = Told { block_length: options.block_length, ..Told::new(alphabet(examples)) };
    let outcome = learner.learn(&told, &mut Examples::new(examples));
    let pattern = outcome.hypothesis.map_err(LearnError::GaveUp)?;
    let missed = pattern.misses(examples);
    // A line that the pattern misses shows that the proof's assumptions do not hold.
    let proved = outcome.confidence.filter(|_| missed.is_empty());
    let evidence =
        proved.map_or(Evidence::Unweighed(method), |confidence| Evidence::Proved { confidence });
    Ok(Learned {
        slots: Vec::new(),
        format_without_strays: None,
        mined: Vec::new(),
        pattern,
        evidence,
        missed,
        strays: None,
    })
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
