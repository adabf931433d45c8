//! The examples that a pattern may miss. Every learner counts them in this one way: by their index
//! in the list that it was given, with each repeat.

use crate::{Pattern, is_blank};

/// A few examples that make a pattern far more general than the rest would.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strays {
    /// Their indices, rising.
    pub lines: Vec<usize>,
    /// The pattern that the rest give.
    pub pattern: Pattern,
    /// Their share of the examples: the least [`Tolerance`] that allows them.
    pub share: f64,
}

impl Strays {
    /// The `lines` that are not blank, and that `pattern` misses.
    pub fn missed_by(pattern: Pattern, lines: &[impl AsRef<[u8]>]) -> Self {
        let examples = lines.iter().filter(|line| !is_blank(line.as_ref())).count();
        let lines = pattern.misses(lines);
        Self { share: lines.len() as f64 / examples.max(1) as f64, lines, pattern }
    }
}

impl Pattern {
    /// The indices of the `lines` that are not blank, and do not match.
    pub fn misses(&self, lines: &[impl AsRef<[u8]>]) -> Vec<usize> {
        let matcher = self.matcher();
        let is_missed = |line: &[u8]| !matcher.is_match(line) && !is_blank(line);
        (0..lines.len()).filter(|&index| is_missed(lines[index].as_ref())).collect()
    }
}

/// The share of the examples that a pattern may miss. A repeated example counts each time.
///
/// ```
/// use regpat_core::Tolerance;
///
/// assert_eq!(Tolerance::new(0.29)?.of(100), 29);
/// assert!(Tolerance::new(1.0).is_err());
/// # Ok::<(), regpat_core::ToleranceError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance(f64);

impl Tolerance {
    /// `share` is at least 0, and below 1.
    pub fn new(share: f64) -> Result<Self, ToleranceError> {
        if (0.0..1.0).contains(&share) { Ok(Self(share)) } else { Err(ToleranceError(share)) }
    }

    /// How many of this many examples may be missed.
    pub fn of(self, examples: usize) -> usize {
        // The small term keeps 0.29 × 100 from rounding down to 28.
        (self.0 * examples as f64 + 1e-9) as usize
    }
}

/// A share that is no [`Tolerance`].
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the share to tolerate must be at least 0 and below 1, not {0}")]
pub struct ToleranceError(pub f64);
