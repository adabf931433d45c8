//! What a fit reports.

use std::fmt;

use regpat_core::{Pattern, Strays};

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
    /// patterns examined. `None` if the verdict is near-copies or inexact, or if no example is short enough to weigh.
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
    /// the answer is `*`, and inexact. The strays and frequencies are those of the upper-case forms.
    pub unmasked: Option<Pattern>,
    /// The examples that the pattern misses, as [`tolerate`](crate::FitOptions::tolerate) allows.
    pub missed: Vec<usize>,
    /// A few examples, not tolerated, that make the pattern far more general than the rest would.
    /// With them the verdict is never [`Verdict::Decided`].
    pub strays: Option<Strays>,
    /// The negatives that the pattern matches. There are some only if no pattern found avoids them
    /// all.
    pub matched_negatives: Vec<usize>,
}

/// Whether a sample decides on one pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The odds against the pattern are below δ, in all the models that fit.
    Decided,
    /// More examples like these should decide.
    TooFew,
    /// The examples are so long that rival patterns match them by chance. It takes shorter ones to
    /// decide.
    TooLong,
    /// The examples are not independent, so no confidence is claimed.
    NearCopies,
    /// Errors, stray lines or a mixture of patterns: most of what the examples share is missing
    /// from some of them, so any pattern that matches them all is a poor one. The answer holds only
    /// the constants that are intact in all, and no confidence is claimed.
    Inexact,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Decided => "decided",
            Self::TooFew => "too few",
            Self::TooLong => "too long",
            Self::NearCopies => "near-copies",
            Self::Inexact => "inexact",
        })
    }
}

impl Fit {
    /// The same, with no claim to confidence.
    pub(super) fn without_confidence(self, verdict: Verdict) -> Self {
        Self { verdict, confidence: None, ..self }
    }
}

/// A pattern that the sample has not ruled out.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The pattern.
    pub pattern: Pattern,
    /// Its probability among the patterns examined.
    pub probability: f64,
}
