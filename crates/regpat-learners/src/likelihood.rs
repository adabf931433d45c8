//! The likelihood learner, in three parts. Each knows only those before it:
//!
//! - [`model`] says what a pattern is worth on a sample;
//! - [`search`] finds the patterns that are worth the most;
//! - [`decide`] says when to answer, and with what.
//!
//! Their numbers are in [`tuning`]. These words recur:
//!
//! - A pattern's *evidence* is its log-likelihood ratio against `*`, its *cost* is minus its log
//!   prior, and its *score* is the difference. All are in nats.
//! - The *doubt* is the posterior odds against the best pattern.
//! - A block's *surprise* is minus the log of the chance that all examples have it by accident.
//! - The *guide* is the pattern from which a beam estimates how many symbols the target needs. A
//!   *blind* beam has no guide, and tries a fixed estimate.
//! - A *stray* is an example that does not come from the pattern, such as a title line.

mod decide;
mod model;
mod search;
mod tuning;

use regpat_core::Source;
use serde::{Deserialize, Serialize};

pub(crate) use self::decide::Guesser;
pub use self::decide::{Candidate, Fit, FitError, FitOptions, Verdict};
pub(crate) use self::model::{Background, Hypothesis, Sample};
pub(crate) use self::search::wider;
use crate::{Learner, Outcome, Probability, Told};

/// Learns any regular pattern by weighing how unlikely the examples are to match it by chance.
///
/// It is told the alphabet alone. On a [`Source`] it reads until the odds against its best pattern
/// are below δ. On a fixed sample, [`fit`](Self::fit) gives the best pattern, its confidence and
/// its rivals. Beside the paper's model it weighs planted blocks, backgrounds with memory or
/// drift, and errors. The odds are among the patterns that it examined: they are measured to be right, not
/// proved so. It is deterministic.
///
/// ```
/// use rand::SeedableRng;
/// use regpat_core::{Alphabet, Pattern, Source};
/// use regpat_learners::{Learner, Likelihood, Told};
/// use regpat_sampling::{Distribution, SkippingSource, Stream};
///
/// let (target, alphabet): (Pattern, _) = ("2*012*21*".parse()?, Alphabet::of_size(3)?);
/// let distribution = Distribution::new(alphabet.clone());
/// let mut source = SkippingSource::new(&target, &distribution, Stream::seed_from_u64(1))?;
/// assert_eq!(Likelihood::default().learn(&Told::new(alphabet), &mut source).hypothesis?, target);
/// assert!(source.counts().positives < 500);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Likelihood {
    /// δ, the odds against its answer that it accepts: 10⁻⁴.
    pub delta: Probability,
    /// The most positive examples that it reads from a source, skipped ones included: 100,000.
    pub max_examples: u64,
    /// The longest example that it weighs: 10⁶ symbols.
    pub longest_example: usize,
    /// The most steps of searching, each about one look for a symbol in an example: 4·10⁹.
    pub max_work: u64,
}

impl Default for Likelihood {
    fn default() -> Self {
        Self {
            delta: Probability(1e-4),
            max_examples: 100_000,
            longest_example: 1_000_000,
            max_work: 4_000_000_000,
        }
    }
}

impl Learner for Likelihood {
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome {
        match decide::learn(self, &told.alphabet, source) {
            Ok((pattern, confidence)) => Outcome::from(Ok(pattern)).with_confidence(confidence),
            Err(cause) => Err(cause).into(),
        }
    }

    /// The [fit](Self::fit) of the sample, with its confidence.
    fn answer(&self, _: &Told, sample: &[&[u8]]) -> Outcome {
        Outcome::of_fit(self.fit(sample))
    }
}
