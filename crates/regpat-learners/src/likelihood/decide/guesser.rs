//! The likelihood learner in the service of a proof: it guesses early, and checks the model late.

use regpat_core::{Frequencies, Pattern};

use super::breaches::{self, Check};
use super::online::OnlineSearch;
use super::stopping;
use crate::GaveUp;
use crate::likelihood::model::{Background, Sample, Scorer};
use crate::likelihood::tuning::reading::FIRST_BATCH;

/// A growing sample, and the search for its likeliest pattern under known frequencies.
pub(crate) struct Guesser {
    sample: Sample,
    background: Background,
    online: OnlineSearch,
    /// The size that the sample should have at the next guess.
    wanted: usize,
    longest_useful: usize,
}

impl Guesser {
    /// The most symbols that it can hold.
    pub(crate) const CAPACITY: usize = Sample::CAPACITY;

    pub(crate) fn new(frequencies: &Frequencies, max_work: u64) -> Self {
        Self {
            sample: Sample::new(),
            background: Background::of(frequencies),
            online: OnlineSearch::new(max_work),
            wanted: FIRST_BATCH,
            longest_useful: usize::MAX,
        }
    }

    pub(crate) fn push(&mut self, example: &[u8]) {
        self.sample.push(example);
    }

    /// The examples, shortest first.
    pub(crate) fn examples(&self) -> Vec<&[u8]> {
        self.sample.lines()
    }

    pub(crate) fn len(&self) -> usize {
        self.sample.spans().len()
    }

    pub(crate) fn symbol_count(&self) -> usize {
        self.sample.total_length()
    }

    /// The example, if all are the same.
    pub(crate) fn only_word(&self) -> Option<&[u8]> {
        self.sample.only_word()
    }

    /// How many more examples the next [`guess`](Self::guess) should have.
    pub(crate) fn missing(&self) -> usize {
        self.wanted.saturating_sub(self.len())
    }

    /// The length beyond which examples seem to tell nothing.
    pub(crate) fn longest_useful(&self) -> usize {
        self.longest_useful
    }

    /// The likeliest pattern found, which matches every example, and the odds against it among the
    /// patterns examined. The sample then grows as if to bring those down to `goal`. There must be
    /// an example.
    pub(crate) fn guess(&mut self, goal: f64) -> Result<(Pattern, f64), GaveUp> {
        let mut scorer = Scorer::new(&self.sample, self.background.clone());
        // A proof follows, so the guess is not challenged, and missed rivals are not feared.
        let (ranking, _) = self.online.look(&mut scorer, 0.0)?;
        let doubt = stopping::examined(&scorer, &ranking);
        let growth = stopping::growth(&self.online.search.guide, doubt, goal);
        self.online.kept = ranking.keepers();
        self.wanted = (self.sample.spans().len() as f64 * growth).ceil() as usize;
        self.longest_useful = self.online.longest_useful(&scorer);
        Ok((ranking.best().hypothesis.pattern(), doubt))
    }

    /// Looks for [signs against the model](breaches). `pattern` has a variable, and matches every
    /// example.
    pub(crate) fn check(&self, pattern: &Pattern) -> Check {
        let scorer = Scorer::new(&self.sample, self.background.clone());
        breaches::check(&mut scorer.reaching_all(), pattern)
    }
}
