//! What the sequential learner takes from the likelihood learner: guesses, and checks of the model.

use regpat_core::{Frequencies, Pattern};

use super::diagnostics::{self, Diagnosis};
use super::online::OnlineSearch;
use super::stopping;
use crate::GaveUp;
use crate::likelihood::model::{Background, Sample, Scorer};
use crate::likelihood::tuning::reading::FIRST_BATCH;

/// A growing sample, and the search for its likeliest pattern under known frequencies.
pub(crate) struct Guesser {
    pub sample: Sample,
    /// The size that the sample should have at the next guess.
    pub wanted: usize,
    /// The length beyond which examples seem to tell nothing.
    pub longest_useful: usize,
    background: Background,
    online: OnlineSearch,
}

impl Guesser {
    pub(crate) fn new(frequencies: &Frequencies, max_work: u64) -> Self {
        Self {
            sample: Sample::new(),
            background: Background::of(frequencies),
            online: OnlineSearch::new(max_work),
            wanted: FIRST_BATCH,
            longest_useful: usize::MAX,
        }
    }

    /// The likeliest pattern found, which matches every example, and the odds against it among the
    /// patterns examined. The sample then grows as if to bring those down to `goal`. There must be
    /// an example.
    pub(crate) fn guess(&mut self, goal: f64) -> Result<(Pattern, f64), GaveUp> {
        let mut scorer = Scorer::new(&self.sample, self.background.clone());
        // A proof follows, so there is no second search for rivals, and no term for missed ones.
        let (ranking, _) = self.online.look(&mut scorer, 0.0)?;
        let doubt = stopping::examined(&scorer, &ranking);
        let growth = stopping::growth(&self.online.search.guide, doubt, goal);
        self.online.kept = ranking.best_few();
        self.wanted = (self.sample.len() as f64 * growth).ceil() as usize;
        self.longest_useful = self.online.longest_useful(&scorer);
        Ok((ranking.best().hypothesis.pattern(), doubt))
    }

    /// Looks for [signs against the model](diagnostics). `pattern` has a variable, and matches every
    /// example.
    pub(crate) fn check(&self, pattern: &Pattern) -> Diagnosis {
        let scorer = Scorer::new(&self.sample, self.background.clone());
        diagnostics::check(&mut scorer.reaching_all(), pattern)
    }
}
