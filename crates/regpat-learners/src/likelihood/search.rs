//! The search: narrow beams on blind guesses, wide ones on the guess that did best, then edits.

use std::ops::Range;

use super::beam::{self, Plan};
use super::chance::Chance;
use super::constants::long_constants;
use super::frame::Frame;
use super::outlook::Guess;
use super::ranking::{Ranking, Scored};
use super::score::Scorer;
use super::shape::Shape;

/// Blind guesses at the pattern's mean wait, in lengths of the shortest example, each with its
/// standard deviation as a share of the mean. The longer the blocks, the further a short example
/// lies below the mean.
const GUESSES: [(f64, f64); 6] =
    [(1.2, 0.1), (1.7, 0.2), (2.5, 0.3), (5.0, 0.45), (0.8, 0.3), (0.4, 0.4)];
/// The patterns that one beam adds to the ranking.
const FINALISTS: usize = 3;
/// The sizes of pattern at which a beam's runners-up are scored too.
const CLOSE_SIZES: usize = 6;
/// The best patterns whose neighbours are examined before an answer.
const CLOSE_RIVALS: usize = 12;
/// From this many blocks on, a pattern is searched again in windows rather than whole.
const MANY_BLOCKS: usize = 16;

/// How hard to search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort {
    /// The beams on blind guesses.
    pub blind: Plan,
    /// A blind guess sits out once it has taken this many steps in all.
    pub blind_steps: u64,
    /// The beams on guesses from earlier results.
    pub guided: Plan,
}

/// What one search hands on to the next.
pub(super) struct Search {
    /// The steps left.
    pub work: u64,
    /// The most promising pattern of the last search. Later examples may have refuted it.
    pub guide: Scored,
    blind_steps: [u64; GUESSES.len()],
    backward: bool,
}

impl Search {
    pub(super) fn new(work: u64) -> Self {
        Self { work, guide: Scored::any(), blind_steps: [0; GUESSES.len()], backward: false }
    }

    /// Adds the best patterns that it finds to `ranking`.
    pub(super) fn run(&mut self, scorer: &mut Scorer, ranking: &mut Ranking, effort: Effort) {
        let constants = long_constants(scorer.sample, scorer.chance.is_binary());
        ranking.add(scorer, [constants]);
        self.probe(scorer, ranking, effort);
        let lead = ranking.lead().filter(|lead| lead.promise() > 0.6 * self.guide.promise());
        let mut guide = lead.unwrap_or(&self.guide).shape.clone();
        loop {
            self.follow(scorer, ranking, &guide, effort.guided);
            // Windows and edits need a pattern that matches every example.
            if effort.guided.misses == 0 {
                let mut repaired = Shape::any();
                while let Some(lead) =
                    ranking.lead().filter(|lead| is_nearly_good(lead) && lead.shape != repaired)
                {
                    repaired = lead.shape.clone();
                    self.repair(scorer, ranking, &repaired, effort.guided);
                }
                ranking.climb(scorer, &mut self.work);
            }
            // A new pattern that beats `*`, but not by much, may be right in part, and gives a
            // better guess.
            let best = ranking.best();
            if best.shape == guide
                || best.score <= 0.0
                || best.score > best.cost()
                || self.work == 0
            {
                break;
            }
            guide = best.shape.clone();
        }
        self.guide = ranking.lead().unwrap_or(ranking.best()).clone();
    }

    /// Looks hard for rivals to a pattern that is about to be given as the answer.
    pub(super) fn challenge(&mut self, scorer: &mut Scorer, ranking: &mut Ranking, plan: Plan) {
        loop {
            let best = ranking.best().shape.clone();
            if best.blocks().count() < MANY_BLOCKS {
                self.follow(scorer, ranking, &best, plan);
                let close: Vec<_> = ranking
                    .ranked()
                    .iter()
                    .take(CLOSE_RIVALS)
                    .map(|scored| scored.shape.clone())
                    .collect();
                for rival in close {
                    ranking.explore(scorer, &rival, &mut self.work);
                }
            }
            self.repair(scorer, ranking, &best, plan);
            for window in weak_runs(&best, &scorer.chance) {
                self.rework(
                    scorer,
                    ranking,
                    &best,
                    window,
                    Plan { width: plan.width.min(16), ..plan },
                );
            }
            ranking.climb(scorer, &mut self.work);
            if ranking.best().shape == best || self.work == 0 {
                return;
            }
        }
    }

    /// Runs a beam on the guess that the truth is like `guide`, in the other direction than the
    /// last one.
    fn follow(&mut self, scorer: &mut Scorer, ranking: &mut Ranking, guide: &Shape, plan: Plan) {
        self.backward = !self.backward;
        let frame = Frame::of_anchors(scorer.sample, &scorer.chance, plan);
        let plan = Plan { width: width_for(guide, plan), ..plan };
        self.beam(scorer, ranking, &frame, Guess::beyond(guide.blocks(), &scorer.chance), plan);
    }

    fn probe(&mut self, scorer: &mut Scorer, ranking: &mut Ranking, effort: Effort) {
        let frame = Frame::of_anchors(scorer.sample, &scorer.chance, effort.blind);
        let shortest =
            frame.middles.get(effort.blind.misses - frame.misses).map_or(0, |middle| middle.len());
        // Single symbols are cheap to try, and the shortest example tells well how long they take.
        let guess = Guess::of_single_symbols(shortest, &scorer.chance);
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

    /// Searches again for two thirds of `shape`, with the third at one end fixed, and then the
    /// other. A beam goes astray where much of the pattern is still ahead, and in a window less is.
    fn repair(&mut self, scorer: &mut Scorer, ranking: &mut Ranking, shape: &Shape, plan: Plan) {
        let blocks = shape.blocks().count();
        let plan = Plan { width: width_for(shape, plan) / 2 + 4, ..plan };
        for _ in 0..2 {
            let window =
                if self.backward { blocks - blocks * 2 / 3..blocks } else { 0..blocks * 2 / 3 };
            self.rework(scorer, ranking, shape, window, plan);
        }
    }

    /// Searches again for the blocks of `shape` in `window`, in the other direction than the last
    /// beam.
    fn rework(
        &mut self,
        scorer: &mut Scorer,
        ranking: &mut Ranking,
        shape: &Shape,
        window: Range<usize>,
        plan: Plan,
    ) {
        self.backward = !self.backward;
        let guess =
            Guess::beyond(shape.blocks().take(window.end).skip(window.start), &scorer.chance);
        self.beam(scorer, ranking, &Frame::around(scorer.sample, shape, window), guess, plan);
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
        for shapes in
            beam::search(frame, &scorer.chance, guess, plan, self.backward, &mut self.work)
        {
            let mut shapes = shapes.into_iter();
            if let Some(leader) = shapes.next().map(|shape| Scored::new(scorer, shape)) {
                runners_up.push((leader.evidence + leader.score, shapes));
                finalists.push(leader);
            }
        }
        runners_up.sort_by(|a, b| b.0.total_cmp(&a.0));
        let runners_up = runners_up.into_iter().take(CLOSE_SIZES).flat_map(|(_, shapes)| shapes);
        finalists.extend(runners_up.map(|shape| Scored::new(scorer, shape)));

        if plan.misses > 0 {
            return ranking.add_scored(
                finalists.into_iter().filter_map(|scored| scored.but_for(scorer, plan.misses)),
            );
        }
        // Matching a pattern against the whole sample takes time, so only those that matter are.
        let mut admit = |ranking: &mut Ranking, key: fn(&Scored) -> f64, bar: f64, count: usize| {
            finalists.sort_by(|a, b| key(b).total_cmp(&key(a)));
            let good = finalists.iter().take_while(|scored| key(scored) > bar);
            let matching = good.filter(|scored| {
                ranking.has(&scored.shape) || scorer.sample.is_matched_by(&scored.shape)
            });
            ranking.add_scored(matching.take(count).cloned().collect::<Vec<_>>());
        };
        admit(
            ranking,
            Scored::promise,
            ranking.lead().map_or(f64::NEG_INFINITY, Scored::promise),
            1,
        );
        admit(ranking, |scored| scored.score, ranking.best().score - 10.0, FINALISTS);
    }
}

/// The fewer the blocks, the fewer the places where a beam can lose the truth.
fn width_for(shape: &Shape, plan: Plan) -> usize {
    plan.width.min(shape.blocks().count() + 6)
}

/// Whether `pattern` is long, and about as good as `*`: such a pattern is often right at one end.
fn is_nearly_good(pattern: &Scored) -> bool {
    pattern.shape.blocks().count() >= MANY_BLOCKS
        && (0.85..2.0).contains(&(pattern.evidence / pattern.cost()))
}

/// The runs of blocks between those that make up much of the variance of the wait. Next to such
/// blocks the others hardly show, until those are fixed.
fn weak_runs(shape: &Shape, chance: &Chance) -> Vec<Range<usize>> {
    let variances: Vec<f64> = shape.blocks().map(|block| chance.wait(block).variance()).collect();
    let mean = variances.iter().sum::<f64>() / variances.len() as f64;
    let mut start = 0;
    let runs = variances.split(|&variance| variance > 0.5 * mean).map(|run| {
        start += run.len() + 1;
        start - 1 - run.len()..start - 1
    });
    runs.filter(|run| run.len() > 1).collect()
}
