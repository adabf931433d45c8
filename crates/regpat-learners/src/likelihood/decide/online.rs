//! A search that goes on as its sample grows.

use super::round::Round;
use super::stopping;
use crate::GaveUp;
use crate::likelihood::model::{Hypothesis, Scorer};
use crate::likelihood::search::{Effort, Guess, Plan, Ranking, Search};
use crate::likelihood::tuning::reading::{
    BLIND_EXAMPLES, BLIND_NARROWER, BLIND_STEPS, FIRST_BATCH, INFORMATIVE_REACH, LEAST_INFORMATIVE,
    STALE, USEFUL_REACH, USEFUL_SPARE, USEFUL_SPREAD, WIDTH_PER_EXAMPLE, WIDTHS,
};

/// What one look at the sample hands on to the next.
pub(super) struct OnlineSearch {
    pub search: Search,
    /// The patterns that the next look starts from.
    pub kept: Vec<Hypothesis>,
    max_work: u64,
    /// The size of the sample at the last search.
    searched_at: usize,
}

impl OnlineSearch {
    pub(super) fn new(max_work: u64) -> Self {
        Self { search: Search::new(max_work), kept: Vec::new(), max_work, searched_at: 0 }
    }

    /// The patterns that suit the scorer's sample, and the doubt about the best. It is challenged
    /// once that is below `delta`.
    pub(super) fn look(
        &mut self,
        scorer: &mut Scorer,
        delta: f64,
    ) -> Result<(Ranking, f64), GaveUp> {
        let (search, examples) = (&mut self.search, scorer.sample.spans().len());
        let mut ranking = Ranking::of(scorer, std::mem::take(&mut self.kept));
        ranking.climb(scorer, &mut search.work);
        let best = ranking.best();
        let stands =
            best.hypothesis == search.found && best.score > 0.0 && stopping::unexamined(best) < 1.0;
        let searches = !stands || examples as f64 > STALE * self.searched_at as f64;
        let doubt = Round { delta, searches, refits: false }.run(
            search,
            scorer,
            &mut ranking,
            |scorer, search| effort(scorer, search, self.max_work - search.work),
        );
        if searches {
            self.searched_at = examples;
        }
        let best = ranking.best();
        tracing::debug!(examples, best = %best.hypothesis.pattern(), score = best.score, doubt, "checkpoint");
        if search.work == 0 {
            return Err(GaveUp::Limit("the work allowed ran out"));
        }
        Ok((ranking, doubt))
    }

    /// The length beyond which examples tell nothing. The guide may be far too general, so the
    /// spread of the shortest examples sets a least value.
    pub(super) fn longest_useful(&self, scorer: &Scorer) -> usize {
        let guide = &self.search.guide.hypothesis;
        let spans = scorer.sample.spans();
        let by_sample = spans[0].len()
            + USEFUL_SPREAD
                * (spans[(FIRST_BATCH / 2).min(spans.len() - 1)].len() - spans[0].len());
        let by_guide =
            Guess::beyond(guide.blocks(), &scorer.background).reach(USEFUL_REACH) as usize;
        by_sample.max(
            by_guide.saturating_add(guide.prefix().len() + guide.suffix().len() + USEFUL_SPARE),
        )
    }
}

/// Beams widen with the sample, so that the early searches, which mostly fail, cost little. Blind
/// guesses get a share of the work `done`.
fn effort(scorer: &Scorer, search: &Search, done: u64) -> Effort {
    let spans = scorer.sample.spans();
    let reach = Guess::beyond(search.guide.hypothesis.blocks(), &scorer.background)
        .reach(INFORMATIVE_REACH);
    let informative = spans.partition_point(|span| span.len() as f64 <= reach);
    // A poor guide must not keep the beams narrow for good.
    let informative = informative.max(spans.len() / LEAST_INFORMATIVE);
    let width = ((informative as f64 * WIDTH_PER_EXAMPLE) as usize).clamp(WIDTHS.0, WIDTHS.1);
    Effort {
        blind: Plan {
            width: (width / BLIND_NARROWER).max(2),
            examples: (spans.len() / 2).max(BLIND_EXAMPLES),
            misses: 0,
        },
        blind_steps: BLIND_STEPS.0
            + done / BLIND_STEPS.1
            + BLIND_STEPS.2 * scorer.sample.total_length() as u64,
        guided: Plan { width, examples: spans.len(), misses: 0 },
    }
}
