//! The search: narrow beams on blind guesses, wide ones on the guess that did best, then edits.

mod beam;
mod constants;
mod edits;
mod effort;
mod frame;
mod lookahead;
mod node;
mod ranking;
mod scan;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::constants::long_constants;
pub(crate) use self::edits::{Editor, wider};
pub(crate) use self::effort::{Effort, Plan};
use self::frame::Frame;
pub(crate) use self::lookahead::Guess;
pub(crate) use self::ranking::{Ranking, Scored};
use super::model::{Background, Hypothesis, Scorer};
use super::tuning::search::{
    ADMITTED_BEHIND, CLOSE_RIVALS, CLOSE_SIZES, FINALISTS, GUESSES, MANY_BLOCKS, NEARLY_GOOD,
    NEW_GUIDE, REPAIR_WIDTH, SPARE_WIDTH, STRONG_VARIANCE, WEAK_RUN_WIDTH,
};

/// What one search hands on to the next.
pub(crate) struct Search {
    /// The steps left.
    pub work: u64,
    /// The most promising pattern of the last search. Later examples may have refuted it.
    pub guide: Scored,
    /// The best pattern after the last search.
    pub found: Hypothesis,
    blind_steps: [u64; GUESSES.len()],
    backward: bool,
}

impl Search {
    pub(crate) fn new(work: u64) -> Self {
        Self {
            work,
            guide: Scored::any(),
            found: Hypothesis::any(),
            blind_steps: [0; GUESSES.len()],
            backward: false,
        }
    }

    /// Adds the best patterns that it finds to `ranking`.
    pub(crate) fn run(&mut self, scorer: &mut Scorer, ranking: &mut Ranking, effort: Effort) {
        let constants = long_constants(scorer.sample, scorer.background.spelling());
        ranking.add(scorer, [constants]);
        self.probe(scorer, ranking, effort);
        let lead = ranking.lead().filter(|lead| lead.promise() > NEW_GUIDE * self.guide.promise());
        let mut guide = lead.unwrap_or(&self.guide).hypothesis.clone();
        loop {
            self.follow(scorer, ranking, &guide, effort.guided);
            // Windows and edits need a pattern that matches every example.
            if effort.guided.misses == 0 {
                let mut repaired = Hypothesis::any();
                while let Some(lead) = ranking
                    .lead()
                    .filter(|lead| is_nearly_good(lead) && lead.hypothesis != repaired)
                {
                    repaired = lead.hypothesis.clone();
                    self.repair(scorer, ranking, &repaired, effort.guided);
                }
                ranking.climb(scorer, &mut self.work);
            }
            // A new pattern that beats `*`, but not by much, may be right in part, and gives a
            // better guess.
            let best = ranking.best();
            if best.hypothesis == guide
                || best.score <= 0.0
                || best.score > best.cost()
                || self.work == 0
            {
                break;
            }
            guide = best.hypothesis.clone();
        }
        self.guide = ranking.lead().unwrap_or(ranking.best()).clone();
        self.found = ranking.best().hypothesis.clone();
    }

    /// Looks hard for rivals to a pattern that is about to be given as the answer.
    pub(crate) fn challenge(&mut self, scorer: &mut Scorer, ranking: &mut Ranking, plan: Plan) {
        loop {
            let best = ranking.best().hypothesis.clone();
            if best.blocks().count() < MANY_BLOCKS {
                self.follow(scorer, ranking, &best, plan);
                let close: Vec<_> = ranking
                    .ranked()
                    .iter()
                    .take(CLOSE_RIVALS)
                    .map(|scored| scored.hypothesis.clone())
                    .collect();
                for rival in close {
                    ranking.explore(scorer, &rival, &mut self.work);
                }
            }
            self.repair(scorer, ranking, &best, plan);
            for window in weak_runs(&best, &scorer.background) {
                self.rework(
                    scorer,
                    ranking,
                    &best,
                    window,
                    Plan { width: plan.width.min(WEAK_RUN_WIDTH), ..plan },
                );
            }
            ranking.climb(scorer, &mut self.work);
            if ranking.best().hypothesis == best || self.work == 0 {
                return;
            }
        }
    }

    /// Runs a beam on the guess that the truth is like `guide`, in the other direction than the
    /// last one.
    fn follow(
        &mut self,
        scorer: &mut Scorer,
        ranking: &mut Ranking,
        guide: &Hypothesis,
        plan: Plan,
    ) {
        self.backward = !self.backward;
        let frame = Frame::of_anchors(scorer.sample, &scorer.background, plan);
        let plan = Plan { width: width_for(guide, plan), ..plan };
        self.beam(scorer, ranking, &frame, Guess::beyond(guide.blocks(), &scorer.background), plan);
    }

    fn probe(&mut self, scorer: &mut Scorer, ranking: &mut Ranking, effort: Effort) {
        let frame = Frame::of_anchors(scorer.sample, &scorer.background, effort.blind);
        let shortest =
            frame.middles.get(effort.blind.misses - frame.misses).map_or(0, |middle| middle.len());
        // Single symbols are cheap to try, and the shortest example tells well how long they take.
        let guess = Guess::of_single_symbols(shortest, &scorer.background);
        self.beam(scorer, ranking, &frame, guess, effort.blind);
        for (index, (factor, deviation)) in GUESSES.into_iter().enumerate() {
            if self.blind_steps[index] <= effort.blind_steps {
                let (mean, work) = (factor * shortest.max(1) as f64, self.work);
                self.beam(
                    scorer,
                    ranking,
                    &frame,
                    Guess { mean, variance: (deviation * mean).powi(2) },
                    effort.blind,
                );
                self.blind_steps[index] += work - self.work;
            }
        }
    }

    /// Searches again for two thirds of `hypothesis`, with the third at one end fixed, and then the
    /// other. A beam goes astray where much of the pattern is still ahead, and in a window less is.
    fn repair(
        &mut self,
        scorer: &mut Scorer,
        ranking: &mut Ranking,
        hypothesis: &Hypothesis,
        plan: Plan,
    ) {
        let blocks = hypothesis.blocks().count();
        let plan = Plan { width: width_for(hypothesis, plan) / 2 + REPAIR_WIDTH, ..plan };
        for _ in 0..2 {
            let window =
                if self.backward { blocks - blocks * 2 / 3..blocks } else { 0..blocks * 2 / 3 };
            self.rework(scorer, ranking, hypothesis, window, plan);
        }
    }

    /// Searches again for the blocks of `hypothesis` in `window`, in the other direction than the last
    /// beam.
    fn rework(
        &mut self,
        scorer: &mut Scorer,
        ranking: &mut Ranking,
        hypothesis: &Hypothesis,
        window: Range<usize>,
        plan: Plan,
    ) {
        self.backward = !self.backward;
        let guess = Guess::beyond(
            hypothesis.blocks().take(window.end).skip(window.start),
            &scorer.background,
        );
        self.beam(scorer, ranking, &Frame::around(scorer.sample, hypothesis, window), guess, plan);
    }

    /// Runs one beam, and ranks its finalists by their exact scores.
    fn beam(
        &mut self,
        scorer: &mut Scorer,
        ranking: &mut Ranking,
        frame: &Frame,
        guess: Guess,
        plan: Plan,
    ) {
        let mut finalists = Vec::new();
        let mut runners_up = Vec::new();
        for hypotheses in
            beam::search(frame, &scorer.background, guess, plan, self.backward, &mut self.work)
        {
            let mut hypotheses = hypotheses.into_iter();
            if let Some(leader) =
                hypotheses.next().map(|hypothesis| Scored::new(scorer, hypothesis))
            {
                runners_up.push((leader.evidence + leader.score, hypotheses));
                finalists.push(leader);
            }
        }
        runners_up.sort_by(|a, b| b.0.total_cmp(&a.0));
        let runners_up =
            runners_up.into_iter().take(CLOSE_SIZES).flat_map(|(_, hypotheses)| hypotheses);
        finalists.extend(runners_up.map(|hypothesis| Scored::new(scorer, hypothesis)));

        if plan.misses > 0 {
            // Of the whole sample they may miss the same share as of the examples looked at.
            let all = scorer.sample.spans().len();
            let misses = plan.misses * all / plan.examples.min(all).max(1);
            finalists.retain(|scored| !ranking.has(&scored.hypothesis));
            return ranking.add_scored(
                finalists.into_iter().filter_map(|scored| scored.but_for(scorer, misses)),
            );
        }
        // Matching a pattern against the whole sample takes time, so only those that matter are.
        let mut admit = |ranking: &mut Ranking, key: fn(&Scored) -> f64, bar: f64, count: usize| {
            finalists.sort_by(|a, b| key(b).total_cmp(&key(a)));
            let good = finalists.iter().take_while(|scored| key(scored) > bar);
            let matching = good.filter(|scored| {
                ranking.has(&scored.hypothesis) || scorer.sample.is_matched_by(&scored.hypothesis)
            });
            ranking.add_scored(matching.take(count).cloned().collect::<Vec<_>>());
        };
        admit(
            ranking,
            Scored::promise,
            ranking.lead().map_or(f64::NEG_INFINITY, Scored::promise),
            1,
        );
        admit(ranking, |scored| scored.score, ranking.best().score - ADMITTED_BEHIND, FINALISTS);
    }
}

/// The fewer the blocks, the fewer the places where a beam can lose the truth.
fn width_for(hypothesis: &Hypothesis, plan: Plan) -> usize {
    plan.width.min(hypothesis.blocks().count() + SPARE_WIDTH)
}

/// Whether `pattern` is long, and about as good as `*`: such a pattern is often right at one end.
fn is_nearly_good(pattern: &Scored) -> bool {
    pattern.hypothesis.blocks().count() >= MANY_BLOCKS
        && NEARLY_GOOD.contains(&(pattern.evidence / pattern.cost()))
}

/// The runs of blocks between those that make up much of the variance of the wait. Next to such
/// blocks the others hardly show, until those are fixed.
fn weak_runs(hypothesis: &Hypothesis, background: &Background) -> Vec<Range<usize>> {
    let variances: Vec<f64> =
        hypothesis.blocks().map(|block| background.wait(block).variance()).collect();
    let mean = variances.iter().sum::<f64>() / variances.len() as f64;
    let mut start = 0;
    let runs = variances.split(|&variance| variance > STRONG_VARIANCE * mean).map(|run| {
        start += run.len() + 1;
        start - 1 - run.len()..start - 1
    });
    runs.filter(|run| run.len() > 1).collect()
}
