use std::num::NonZeroUsize;

use regpat_core::{Source, Tolerance, ToleranceError};
use serde::{Deserialize, Serialize};

use crate::store::Store;
use crate::{
    Demand, Fit, FitError, FitOptions, GaveUp, Learner, Likelihood, Outcome, Probability, Shortest,
    Told, Unfit,
};

/// What `regpat learn` does with a file, as a learner: it reads a fixed number of examples, and
/// answers with [`Likelihood::fit_with`] and its confidence.
///
/// It is told nothing, not even the alphabet.
///
/// ```
/// use regpat_core::{Alphabet, Examples};
/// use regpat_learners::{FixedSample, Learner, Told};
///
/// let lines: Vec<String> = (1..=100).map(|n| format!("id={};ok", n * n)).collect();
/// let told = Told::new(Alphabet::all_bytes());
/// let outcome = FixedSample::default().learn(&told, &mut Examples::new(&lines));
/// assert_eq!(outcome.hypothesis?.to_string(), "id=*;ok");
/// assert!(outcome.confidence > Some(0.999));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct FixedSample {
    /// The examples that it reads: 1,000.
    pub examples: NonZeroUsize,
    /// It skips longer examples than this: 2,000.
    pub max_length: usize,
    /// After this many draws it makes do with the examples it has: 10¹².
    pub max_draws: u64,
    /// δ, the odds against its answer at which the sample decides: 10⁻⁴.
    pub delta: Probability,
    /// The share of the examples that the pattern may miss, from 0 to below 1: none.
    pub tolerate: Option<f64>,
}

impl Default for FixedSample {
    fn default() -> Self {
        let Shortest { examples, max_length, max_draws } = Shortest::default();
        Self { examples, max_length, max_draws, delta: Likelihood::default().delta, tolerate: None }
    }
}

impl Learner for FixedSample {
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome {
        match Store::read(source, self.examples.get(), self.max_length, self.max_draws.into()) {
            Ok(words) => self.answer(told, &words.iter().collect::<Vec<_>>()),
            Err(stop) => Err(GaveUp::from(stop)).into(),
        }
    }

    fn answer(&self, _: &Told, sample: &[&[u8]]) -> Outcome {
        let tolerate = self.tolerate.unwrap_or(0.0);
        let likelihood = Likelihood { delta: self.delta, ..Likelihood::default() };
        Outcome::of_fit(
            likelihood.fit_with(sample, &FitOptions { tolerate, ..FitOptions::default() }),
        )
    }

    fn check(&self, _: &Told, _: usize) -> Result<(), Unfit> {
        Tolerance::new(self.tolerate.unwrap_or(0.0)).map(drop).map_err(unfit)
    }

    fn demand(&self, _: &Told, _: usize) -> Demand {
        // Its end, and a slice for it.
        Demand::keeping(self.examples.get(), self.max_length, 3, self.max_draws)
    }
}

fn unfit(error: ToleranceError) -> Unfit {
    Unfit { parameter: Some("tolerate"), cause: error.to_string() }
}

impl Outcome {
    pub(crate) fn of_fit(fit: Result<Fit, FitError>) -> Self {
        match fit {
            Ok(fit) => Self { confidence: fit.confidence, ..Ok(fit.pattern).into() },
            Err(FitError::NoExamples) => Err(GaveUp::Limit("there are no examples")).into(),
            Err(FitError::Tolerate(error)) => Err(unfit(error).into()).into(),
        }
    }
}
