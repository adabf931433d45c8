//! Learning from a fixed sample, as it comes in a real file: with repeats, near-copies and stray
//! lines.

use regpat_core::{NonExhaustive, Pattern, Strays, Tolerance, ToleranceError};
use xxhash_rust::xxh3::xxh3_64;

use super::answer::{Fit, Verdict};
use super::consensus::{intact, misses_at_most, strong_blocks_in};
use super::inference::Inference;
use super::masking;
use super::rivals::Judgement;
use super::strays::{self, StraySearch};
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
        let tolerance = Tolerance::new(options.tolerate)?;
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
        // If none may be missed, the pattern has been matched against every example already.
        if tolerated > 0 {
            fit.missed = indices(&examples, |example| !matcher.is_match(example));
        }
        debug_assert!(misses_at_most(&fit.pattern, &examples, tolerated));
        Ok(fit)
    }
}

fn fit_plain(inference: &Inference, examples: &[&[u8]], tolerated: usize) -> Fit {
    let lines = distinct(examples);
    let exact = inference.infer(&lines, None);
    let Judgement { fit, consensus, .. } = match strays::find(inference, &lines, &exact, tolerated)
    {
        StraySearch::Nothing => exact,
        StraySearch::Doubt(odds) => exact.doubted(odds),
        StraySearch::Many(consensus) => Judgement { consensus: Some(consensus), ..exact },
        StraySearch::Few(rest) if misses_at_most(&rest.fit.pattern, examples, tolerated) => *rest,
        StraySearch::Few(rest) => with_strays(exact, *rest, examples),
    };
    let fit = Fit { distinct: lines.len(), ..fit };
    let Some(consensus) = consensus else { return fit };

    let intact = intact(&consensus, examples, tolerated, &fit.frequencies);
    let intact = strong_blocks_in(inference.weighed(&lines), &intact);
    let avoids = |pattern: &Pattern| !inference.negatives.iter().any(|line| pattern.is_match(line));
    let pattern =
        if avoids(&intact) || !avoids(&fit.pattern) { intact } else { fit.pattern.clone() };
    let verdict = if fit.near_copies > 0 { Verdict::NearCopies } else { Verdict::Inexact };
    Fit { pattern, rivals: Vec::new(), ..fit.without_confidence(verdict) }
}

/// The judgement of all `examples`, given that of the `rest` after a few are taken out.
fn with_strays(mut all: Judgement, rest: Judgement, examples: &[&[u8]]) -> Judgement {
    // With the strays in, the others' common constants can make them look like near-copies.
    all.fit.near_copies = rest.fit.near_copies;
    let pattern = match &rest.consensus {
        None => rest.fit.pattern,
        Some(_) => return Judgement { consensus: rest.consensus, ..all },
    };
    let strays = Strays::missed_by(pattern.clone(), examples);
    all.fit.strays = (!strays.lines.is_empty()).then_some(strays);
    Judgement { consensus: Some(pattern), ..all }
}

/// The different `examples`, shortest first. Those of one length are shuffled by a hash, so that
/// the first of them are a fair sample, and the same one in whatever order they came.
fn distinct<'a>(examples: &[&'a [u8]]) -> Vec<&'a [u8]> {
    let key = |line: &[u8]| (line.len().min(u32::MAX as usize) as u64) << 32 | xxh3_64(line) >> 32;
    let mut keyed: Vec<_> = examples.iter().map(|line| (key(line), line)).collect();
    keyed.sort_unstable_by_key(|&(key, _)| key);
    for alike in keyed.chunk_by_mut(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
        alike.sort_unstable();
    }
    keyed.dedup();
    keyed.into_iter().map(|(_, &line)| line).collect()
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
    let verdict = if fit.verdict == Verdict::NearCopies { fit.verdict } else { Verdict::Inexact };
    Fit {
        pattern: Pattern::from_constants(["", ""]),
        unmasked: Some(fit.pattern.clone()),
        rivals: Vec::new(),
        ..fit.without_confidence(verdict)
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
    #[error(transparent)]
    Tolerate(#[from] ToleranceError),
}

fn indices(lines: &[&[u8]], wanted: impl Fn(&[u8]) -> bool) -> Vec<usize> {
    (0..lines.len()).filter(|&index| wanted(lines[index])).collect()
}
