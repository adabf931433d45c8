//! Which beams to run: narrow ones on blind guesses, then wider ones on the guess that did best.

use super::beam::{self, LONGEST_BLOCK, Plan};
use super::outlook::Guess;
use super::ranking::{Ranking, Scored};
use super::score::Scorer;

/// Blind guesses at the pattern's mean wait, in lengths of the shortest example, each with its standard
/// deviation as a share of the mean. The longer the blocks, the further a short example lies below the mean.
const GUESSES: [(f64, f64); 6] =
    [(1.2, 0.1), (1.7, 0.2), (2.5, 0.3), (5.0, 0.45), (0.8, 0.3), (0.4, 0.4)];
/// The patterns that one beam adds to the ranking.
const FINALISTS: usize = 4;

/// How hard to search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort {
    /// The width of the beams on blind guesses; 0 for none.
    pub blind_width: usize,
    pub width: usize,
    /// The most examples to look at.
    pub examples: usize,
    /// How many examples a pattern may miss.
    pub misses: usize,
}

/// Adds the best patterns that it finds to `ranking`.
pub(super) fn search(scorer: &mut Scorer, ranking: &mut Ranking, effort: Effort, work: &mut u64) {
    let plan = Plan {
        guess: Guess { mean: 1.0, variance: 1.0 },
        width: effort.width,
        longest_block: LONGEST_BLOCK,
        examples: effort.examples,
        misses: effort.misses,
    };
    if effort.blind_width > 0 {
        for guess in blind_guesses(scorer, effort.misses) {
            run(scorer, ranking, Plan { guess, width: effort.blind_width, ..plan }, work);
        }
    }
    let mut tried = None;
    for _ in 0..2 {
        let Some(lead) = ranking.lead() else { break };
        let guess = Guess::like(&lead.shape, &scorer.chance);
        if tried.is_some_and(|tried: Guess| {
            (tried.mean - guess.mean).abs() < 0.3f64 * tried.variance.sqrt()
        }) {
            break;
        }
        tried = Some(guess);
        let (blocks, longest) = lead
            .shape
            .blocks()
            .fold((0, 0), |(n, longest), block| (n + 1, block.len().max(longest)));
        // Longer blocks cost most of the time, and a long pattern that has none is unlikely to need them.
        let longest_block = if blocks > 12 { longest } else { LONGEST_BLOCK };
        let guess = Guess { mean: guess.reach(0.0f64), ..guess };
        run(scorer, ranking, Plan { guess, longest_block, ..plan }, work);
    }
}

/// Guesses from the length of the shortest example after the first `skipped`.
fn blind_guesses(scorer: &Scorer, skipped: usize) -> impl Iterator<Item = Guess> + use<> {
    let shortest = scorer.sample.spans().get(skipped).map_or(0, |span| span.len()) as f64;
    GUESSES.into_iter().map(move |(factor, spread)| {
        let mean = factor * shortest;
        Guess { mean, variance: (spread * mean).powi(2) }
    })
}

fn run(scorer: &mut Scorer, ranking: &mut Ranking, plan: Plan, work: &mut u64) {
    let shapes = beam::search(scorer, plan, work);
    let mut finalists: Vec<Scored> =
        shapes.into_iter().map(|shape| Scored::new(scorer, shape)).collect();
    if plan.misses > 0 {
        ranking.add_scored(finalists.into_iter().filter_map(
            |Scored { shape, evidence, score }| {
                let kept = scorer.evidence_but_for(&shape, plan.misses)?;
                Some(Scored { shape, evidence: kept, score: score + kept - evidence })
            },
        ));
        return;
    }
    for (key, count) in
        [(Scored::promise as fn(&Scored) -> f64, 1), (|scored| scored.score, FINALISTS)]
    {
        finalists.sort_by(|a, b| key(b).total_cmp(&key(a)));
        ranking.add_scored(
            finalists
                .iter()
                .filter(|scored| scorer.sample.is_matched_by(&scored.shape))
                .take(count)
                .cloned(),
        );
    }
}
