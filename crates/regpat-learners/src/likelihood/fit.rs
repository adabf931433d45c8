//! Learning from a fixed sample, as it comes in a real file: with repeats, near-copies and stray
//! lines.

use foldhash::HashSet;
use regpat_core::Pattern;

use super::inference::Task;
use super::{Likelihood, masking, strays};

/// What [`Likelihood::fit_with`] is told besides the examples.
#[derive(Clone, Copy, Debug, Default)]
pub struct FitOptions<'a> {
    /// The share of the examples that the pattern may miss: at least 0, and below 1.
    pub tolerate: f64,
    /// Strings that the pattern should not match.
    pub negatives: &'a [&'a [u8]],
}

/// What a fixed sample says about its pattern. Indices count from 0 in the slices given, and rise.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The answer. It matches every example but the [`missed`](Self::missed). Unless the
    /// verdict is [`Verdict::Decided`], it holds only the terminals that the evidence supports, and
    /// may be `*`.
    pub pattern: Pattern,
    /// Whether the sample decides, and if not, why.
    pub verdict: Verdict,
    /// The probability that [`pattern`](Self::pattern) has exactly the true language, among the
    /// patterns examined. `None` if there are near-copies, if masking hides the pattern, or if no
    /// example is short enough to weigh.
    pub confidence: Option<f64>,
    /// The closest other patterns, likeliest first. They match the same examples. Unless the
    /// verdict is [`Verdict::Decided`], they may be likelier than the answer, and may hold chance
    /// symbols.
    pub rivals: Vec<Candidate>,
    /// The symbols, rising, with their fitted probabilities outside the pattern.
    pub frequencies: Vec<(u8, f64)>,
    /// The number of different examples. Repeats count once.
    pub distinct: usize,
    /// How many of the examples weighed were found to be near-copies of others, and gave no
    /// evidence.
    pub near_copies: usize,
    /// If the examples look like sequences with stretches masked in lower case: the pattern of
    /// their upper-case forms. It is the answer too if it matches the examples as they are; if not,
    /// the answer is `*`. The verdict, rivals, strays and frequencies are then those of the
    /// upper-case forms.
    pub unmasked: Option<Pattern>,
    /// The examples that the pattern misses, as [`FitOptions::tolerate`] allows.
    pub missed: Vec<usize>,
    /// A few examples, not tolerated, that make the pattern far more general than the rest would.
    pub strays: Option<Strays>,
    /// The negatives that the pattern matches. There are some only if no pattern found avoids them
    /// all.
    pub matched_negatives: Vec<usize>,
}

/// Whether a sample decides on one pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The odds against the pattern are below δ.
    Decided,
    /// More examples like these should decide.
    TooFew,
    /// The examples are so long that rival patterns match them by chance. It takes shorter ones to
    /// decide.
    TooLong,
    /// The examples are not independent, so no confidence is claimed.
    NearCopies,
}

/// A pattern that the sample has not ruled out.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The pattern.
    pub pattern: Pattern,
    /// Its probability among the patterns examined.
    pub probability: f64,
}

/// Examples that do not belong with the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strays {
    /// Their indices, repeats included.
    pub lines: Vec<usize>,
    /// The pattern that the other examples give.
    pub pattern: Pattern,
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
        if !(0.0..1.0).contains(&options.tolerate) {
            return Err(FitError::Tolerate(options.tolerate));
        }
        if examples.is_empty() {
            return Err(FitError::NoExamples);
        }
        let examples: Vec<&[u8]> = examples.iter().map(AsRef::as_ref).collect();
        let mut fit = if masking::is_masked(&examples) {
            self.fit_masked(&examples, options)
        } else {
            self.fit_plain(&examples, options)
        };
        let matcher = fit.pattern.matcher();
        fit.matched_negatives = indices(options.negatives, |negative| matcher.is_match(negative));
        fit.missed = indices(&examples, |example| !matcher.is_match(example));
        Ok(fit)
    }

    fn fit_plain(&self, examples: &[&[u8]], options: &FitOptions) -> Fit {
        let mut seen = HashSet::with_capacity_and_hasher(examples.len(), Default::default());
        let mut lines: Vec<&[u8]> =
            examples.iter().copied().filter(|&line| seen.insert(line)).collect();
        drop(seen);
        lines.sort_by_key(|line| line.len());

        let task = Task { settings: self, negatives: options.negatives };
        let mut fit = task.infer(&lines, None);
        // The small term keeps 0.29 × 100 from rounding down to 28.
        let tolerated = (options.tolerate * examples.len() as f64 + 1e-9) as usize;
        if let Some(rest) = strays::fit_without(&task, &lines, &fit.pattern, tolerated) {
            let matcher = rest.pattern.matcher();
            let indices = indices(examples, |example| !matcher.is_match(example));
            if indices.len() <= tolerated {
                fit = rest;
            } else {
                // With the strays in, the others' common constants made them look like near-copies.
                if fit.near_copies > 0 && rest.near_copies == 0 {
                    fit = task.infer_as_independent(&lines, None);
                }
                fit.strays = Some(Strays { lines: indices, pattern: rest.pattern });
            }
        }
        Fit { distinct: lines.len(), ..fit }
    }

    /// A masked stretch holds the same few symbols in every example, which would pass for a
    /// pattern.
    fn fit_masked(&self, examples: &[&[u8]], options: &FitOptions) -> Fit {
        let upper: Vec<Vec<u8>> =
            examples.iter().map(|example| example.to_ascii_uppercase()).collect();
        let upper: Vec<&[u8]> = upper.iter().map(Vec::as_slice).collect();
        let fit = self.fit_plain(&upper, options);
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
}

fn indices(lines: &[&[u8]], wanted: impl Fn(&[u8]) -> bool) -> Vec<usize> {
    (0..lines.len()).filter(|&index| wanted(lines[index])).collect()
}
