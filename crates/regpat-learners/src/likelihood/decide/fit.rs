//! Learning from a fixed sample, as it comes in a real file: with repeats, near-copies and stray
//! lines.

use foldhash::HashSet;
use regpat_core::{NonExhaustive, Pattern, Strays, Tolerance};

use super::answer::Fit;
use super::inference::Inference;
use super::{masking, strays};
use crate::Likelihood;

impl Likelihood {
    /// Learns from a fixed sample, finding the alphabet and the symbols' frequencies in it.
    ///
    /// ```
    /// use regpat_learners::{Likelihood, Verdict};
    ///
    /// let lines: Vec<String> = (1..=100).map(|n| format!("id={};ok", n * n)).collect();
    /// let fit = Likelihood::default().fit(&lines)?;
    /// assert_eq!(fit.pattern.to_string(), "id=*;ok");
    /// assert_eq!(fit.verdict, Verdict::Decided);
    /// # Ok::<(), regpat_learners::FitError>(())
    /// ```
    pub fn fit<T: AsRef<[u8]>>(&self, examples: &[T]) -> Result<Fit, FitError> {
        self.fit_with(examples, &FitOptions::default())
    }

    /// As [`fit`](Self::fit), with negative examples or with a share of examples that may miss.
    pub fn fit_with<T: AsRef<[u8]>>(
        &self,
        examples: &[T],
        options: &FitOptions,
    ) -> Result<Fit, FitError> {
        let tolerance =
            Tolerance::new(options.tolerate).map_err(|error| FitError::Tolerate(error.0))?;
        if examples.is_empty() {
            return Err(FitError::NoExamples);
        }
        let examples: Vec<&[u8]> = examples.iter().map(AsRef::as_ref).collect();
        let inference = Inference { settings: self, negatives: options.negatives };
        let tolerated = tolerance.of(examples.len());
        let mut fit = if masking::is_masked(&examples) {
            fit_masked(&inference, &examples, tolerated)
        } else {
            fit_plain(&inference, &examples, tolerated)
        };
        let matcher = fit.pattern.matcher();
        fit.matched_negatives = indices(options.negatives, |negative| matcher.is_match(negative));
        fit.missed = indices(&examples, |example| !matcher.is_match(example));
        Ok(fit)
    }
}

fn fit_plain(inference: &Inference, examples: &[&[u8]], tolerated: usize) -> Fit {
    let mut seen = HashSet::with_capacity_and_hasher(examples.len(), Default::default());
    let mut lines: Vec<&[u8]> =
        examples.iter().copied().filter(|&line| seen.insert(line)).collect();
    drop(seen);
    lines.sort_by_key(|line| line.len());

    let mut fit = inference.infer(&lines, None);
    if let Some(rest) = strays::fit_without(inference, &lines, &fit.pattern, tolerated) {
        let matcher = rest.pattern.matcher();
        if examples.iter().filter(|example| !matcher.is_match(example)).count() <= tolerated {
            fit = rest;
        } else {
            // With the strays in, the others' common constants made them look like near-copies.
            if fit.near_copies > 0 && rest.near_copies == 0 {
                fit = inference.infer_as_independent(&lines, None);
            }
            fit.strays = Some(Strays::missed_by(rest.pattern, examples))
                .filter(|strays| !strays.lines.is_empty());
        }
    }
    Fit { distinct: lines.len(), ..fit }
}

/// A masked stretch holds the same few symbols in every example, which would pass for a
/// pattern.
fn fit_masked(inference: &Inference, examples: &[&[u8]], tolerated: usize) -> Fit {
    let upper: Vec<Vec<u8>> = examples.iter().map(|example| example.to_ascii_uppercase()).collect();
    let upper: Vec<&[u8]> = upper.iter().map(Vec::as_slice).collect();
    let fit = fit_plain(inference, &upper, tolerated);
    let matcher = fit.pattern.matcher();
    if examples
        .iter()
        .zip(upper)
        .all(|(example, upper)| matcher.is_match(example) || !matcher.is_match(upper))
    {
        return Fit { unmasked: Some(fit.pattern.clone()), ..fit };
    }
    Fit {
        pattern: Pattern::from_constants(["", ""]),
        unmasked: Some(fit.pattern.clone()),
        confidence: None,
        ..fit
    }
}

/// What [`Likelihood::fit_with`] is told besides the examples.
#[derive(Clone, Copy, Debug, Default)]
pub struct FitOptions<'a> {
    /// The share of the examples that the pattern may miss: at least 0, and below 1.
    pub tolerate: f64,
    /// Strings that the pattern should not match.
    pub negatives: &'a [&'a [u8]],
    /// Leave this to `..Default::default()`.
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

/// Why a sample cannot be fitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FitError {
    /// The sample is empty.
    #[error("there are no examples to learn from")]
    NoExamples,
    /// [`FitOptions::tolerate`] is out of range.
    #[error("the share to tolerate is {0}, but must be at least 0 and below 1")]
    Tolerate(f64),
}

fn indices(lines: &[&[u8]], wanted: impl Fn(&[u8]) -> bool) -> Vec<usize> {
    (0..lines.len()).filter(|&index| wanted(lines[index])).collect()
}
