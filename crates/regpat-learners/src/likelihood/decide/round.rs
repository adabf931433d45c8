//! Search, challenge and doubt: the step that is repeated until the examples decide.

use super::stopping::doubt;
use crate::likelihood::model::Scorer;
use crate::likelihood::search::{Effort, Ranking, Search};

/// One attempt to decide on a sample.
pub(super) struct Round {
    pub delta: f64,
    /// Whether to search anew, or only to challenge the best pattern.
    pub searches: bool,
    /// Whether the frequencies follow the best pattern. A learner that reads on fits them anyway.
    pub refits: bool,
}

impl Round {
    /// Searches, challenges a pattern that would be the answer, and returns the doubt that is left.
    pub(super) fn run(
        &self,
        search: &mut Search,
        scorer: &mut Scorer,
        ranking: &mut Ranking,
        effort: impl Fn(&Scorer, &Search) -> Effort,
    ) -> f64 {
        if self.searches {
            let effort = effort(scorer, search);
            search.run(scorer, ranking, effort);
            self.refit(scorer, ranking, &mut search.work);
        }
        let before = doubt(scorer, ranking);
        if before >= self.delta {
            return before;
        }
        let plan = effort(scorer, search).guided;
        search.challenge(scorer, ranking, plan);
        self.refit(scorer, ranking, &mut search.work);
        doubt(scorer, ranking)
    }

    /// Fits the frequencies to the best pattern, and scores all patterns by them.
    fn refit(&self, scorer: &mut Scorer, ranking: &mut Ranking, work: &mut u64) {
        if !self.refits {
            return;
        }
        let best = &ranking.best().hypothesis;
        let refitted = Scorer::fitted(scorer.sample, scorer.background.symbols(), best);
        if refitted.background != scorer.background {
            *scorer = refitted;
            ranking.rescore(scorer);
            ranking.climb(scorer, work);
        }
    }
}
