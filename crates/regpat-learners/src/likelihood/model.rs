//! What a pattern is worth on a sample. Nothing here searches or decides.
//!
//! [`Scorer`] is the paper's model. [`Ensemble`] weighs it beside its rivals: [`conditioned`] on a
//! [`markov`] background, and [`planted`] blocks between [`gaps`] of any law.

mod background;
mod checks;
mod conditioned;
mod ensemble;
mod gaps;
mod hypothesis;
mod markov;
mod planted;
mod prior;
mod sample;
mod score;
mod spelling;
#[cfg(test)]
pub(super) mod tests;
mod trellis;

pub(crate) use self::background::Background;
pub(crate) use self::ensemble::Ensemble;
pub(crate) use self::hypothesis::{Element, Hypothesis, VARIABLE};
pub(crate) use self::markov::Markov;
pub(crate) use self::prior::Prior;
pub(crate) use self::sample::{BATCH, Sample, Span};
pub(crate) use self::score::Scorer;
pub(crate) use self::spelling::Spelling;

/// A way in which examples come from a pattern. Patterns are ranked and edited under any model.
pub(crate) trait Model {
    /// Whether patterns with one language have one evidence. Planted, `*01*` is not `*0*1*`.
    const GOES_BY_LANGUAGE: bool;

    /// The examples that patterns must match.
    fn sample(&self) -> &Sample;

    /// The symbols and their frequencies.
    fn background(&self) -> &Background;

    /// How it spells the patterns that it edits.
    fn spelling(&self) -> Spelling {
        if Self::GOES_BY_LANGUAGE { self.background().spelling() } else { Spelling::LITERAL }
    }

    /// The log of how much likelier `hypothesis` makes the examples than `*` does.
    fn evidence(&mut self, hypothesis: &Hypothesis) -> f64;

    /// Minus the log of its prior probability, against that of `*`.
    fn cost(&mut self, hypothesis: &Hypothesis) -> f64;

    /// The evidence for a pattern that is one edit from `of`; `None` if it is plainly far worse.
    fn evidence_beside(&mut self, neighbour: &Hypothesis, _of: &Hypothesis) -> Option<f64> {
        Some(self.evidence(neighbour))
    }
}
