//! The sequential learner: a guess from the likelihood learner's search, and then a
//! [`Certificate`](crate::Certificate).

mod run;
mod tuning;

use regpat_core::{Examples, Source};
use serde::{Deserialize, Serialize};

use self::run::Attempt;
use crate::{Learner, Likelihood, Outcome, Probability, Told};

/// A learner with a proved bound on its error, from not many more examples than [`Likelihood`] needs.
///
/// It is told Σ, and the symbols' frequencies if they are unequal. Let each example, given its
/// length, be a random string that matches the target. Then, for every target and every law of the
/// lengths, it is sure of a wrong pattern with probability at most δ. It gives up on examples that
/// show junk, errors or other violations of that assumption. If the first 1/δ examples are equal, it
/// answers with that string and no confidence, and δ does not bound the chance that this is wrong.
///
/// ```
/// use rand::SeedableRng;
/// use regpat_core::{Alphabet, Pattern, Source};
/// use regpat_learners::{Learner, Sequential, Told};
/// use regpat_sampling::{Distribution, SkippingSource, Stream};
///
/// let (target, alphabet): (Pattern, _) = ("2*01*2*210*".parse()?, Alphabet::of_size(3)?);
/// let distribution = Distribution::new(alphabet.clone());
/// let mut source = SkippingSource::new(&target, &distribution, Stream::seed_from_u64(1))?;
/// let outcome = Sequential::default().learn(&Told::new(alphabet), &mut source);
/// assert_eq!((outcome.hypothesis?, outcome.confidence), (target, Some(0.999)));
/// assert!(source.counts().positives < 1000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sequential {
    /// δ, the greatest chance of being sure and wrong: 10⁻³.
    pub delta: Probability,
    /// It skips longer examples than this: 20,000.
    pub max_length: usize,
    /// It gives up when it has stored this many symbols: 5·10⁷.
    pub max_symbols: usize,
    /// It gives up when it has stored this many examples: 100,000.
    pub max_examples: usize,
    /// It gives up when its search, or its proofs, have taken this many steps: 4·10⁹.
    pub max_work: u64,
    /// It gives up after this many draws, pauses included: 10¹⁸.
    pub max_draws: u64,
    /// After the proof it reads up to this many more examples, only to test its assumptions: 0.
    /// Of a fixed sample it reads them all, since they cost nothing.
    pub audit: usize,
}

impl Default for Sequential {
    fn default() -> Self {
        Self {
            delta: Probability(1e-3),
            max_length: 20_000,
            max_symbols: 50_000_000,
            max_examples: 100_000,
            max_work: Likelihood::default().max_work,
            max_draws: 10_u64.pow(18),
            audit: 0,
        }
    }
}

impl Learner for Sequential {
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome {
        Attempt::new(self, told, source).learn()
    }

    /// Without a proof that the whole sample bears out, the answer is a guess, with no confidence.
    fn answer(&self, told: &Told, sample: &[&[u8]]) -> Outcome {
        let (settings, mut source) = (Self { audit: sample.len(), ..*self }, Examples::new(sample));
        let mut run = Attempt::new(&settings, told, &mut source);
        let outcome = run.learn();
        match &outcome.hypothesis {
            // The run has not seen the examples that it skipped.
            Ok(pattern) if sample.iter().all(|example| pattern.is_match(example)) => outcome,
            _ => run.best_guess().into(),
        }
    }
}
