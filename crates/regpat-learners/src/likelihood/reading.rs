//! Learning from a source: read, search, and ask the stopping rule, in turn.

use regpat_core::{Alphabet, Pattern, Source, Stop};

use super::beam::Plan;
use super::outlook::Guess;
use super::ranking::Ranking;
use super::sample::Sample;
use super::score::Scorer;
use super::search::{Effort, Search};
use super::shape::{Shape, Token};
use super::{Likelihood, stopping};
use crate::GaveUp;

const FIRST_BATCH: usize = 32;
/// A good pattern that stays the best is searched from again when the sample has grown by this
/// factor.
const STALE: f64 = 1.6;

/// Reads until the odds against the best pattern are below δ.
pub(super) fn learn(
    settings: &Likelihood,
    alphabet: &Alphabet,
    source: &mut dyn Source,
) -> Result<Pattern, GaveUp> {
    let symbols: Vec<Token> = alphabet.symbols().iter().map(|&symbol| symbol.into()).collect();
    let delta = settings.delta.get();
    let mut sample = Sample::new();
    let mut search = Search::new(settings.max_work);
    let mut kept = Vec::new();
    let (mut wanted, mut max_len) = (FIRST_BATCH, settings.longest_example);
    // The best pattern after the last search, and the size of the sample then.
    let mut searched = (Shape::any(), 0);
    loop {
        while sample.spans().len() < wanted {
            read(settings, source, max_len, &mut sample)?;
        }
        if let Some(word) = sample.only_word() {
            return Ok(Pattern::from_constants([word]));
        }
        let mut scorer = Scorer::fitted(&sample, &symbols, &search.guide.shape);
        let mut ranking = Ranking::of(&mut scorer, kept);
        ranking.climb(&mut scorer, &mut search.work);
        let best = ranking.best();
        let stands =
            best.shape == searched.0 && best.score > 0.0 && stopping::unexamined(best) < 1.0;
        if !stands || wanted as f64 > STALE * searched.1 as f64 {
            let effort = effort(&scorer, &search, settings.max_work - search.work);
            search.run(&mut scorer, &mut ranking, effort);
            searched = (ranking.best().shape.clone(), wanted);
        }

        if stopping::doubt(&scorer, &ranking) < delta {
            let plan = effort(&scorer, &search, 0).guided;
            search.challenge(&mut scorer, &mut ranking, plan);
        }
        let doubt = stopping::doubt(&scorer, &ranking);
        let best = ranking.best();
        tracing::debug!(examples = wanted, best = %best.shape.pattern(), score = best.score, doubt, "checkpoint");
        if search.work == 0 {
            return Err(GaveUp::Limit("the work allowed ran out"));
        }
        if doubt < delta {
            return Ok(best.shape.pattern());
        }
        kept = ranking.keepers();
        wanted = (wanted as f64 * stopping::growth(&search.guide, doubt, delta)).ceil() as usize;
        max_len = longest_useful(&scorer, &search.guide.shape).min(settings.longest_example);
    }
}

/// Adds the next example of at most `max_len` symbols to `sample`.
fn read(
    settings: &Likelihood,
    source: &mut dyn Source,
    max_len: usize,
    sample: &mut Sample,
) -> Result<(), GaveUp> {
    // The draws are asked for in rising lots, so that skipped examples count against the budget.
    let mut draws = u128::from(settings.max_examples);
    while source.counts().positives < u128::from(settings.max_examples) {
        match source.next_positive(max_len, draws) {
            Ok(example) if sample.total_length() + example.len() > Sample::CAPACITY => {
                return Err(GaveUp::Limit("the examples fill the memory allowed"));
            }
            Ok(example) => {
                sample.push(example);
                return Ok(());
            }
            Err(Stop::Budget) => draws = draws.saturating_mul(2),
            Err(stop) => return Err(stop.into()),
        }
    }
    Err(GaveUp::Limit("the examples allowed ran out"))
}

/// Beams widen with the sample, so that the early searches, which mostly fail, cost little. Blind
/// guesses get a share of the work `done`.
fn effort(scorer: &Scorer, search: &Search, done: u64) -> Effort {
    let spans = scorer.sample.spans();
    let reach = Guess::beyond(search.guide.shape.blocks(), &scorer.chance).reach(1.5);
    let telling = spans.partition_point(|span| span.len() as f64 <= reach);
    // A poor guide must not keep the beams narrow for good.
    let telling = telling.max(spans.len() / 16);
    let width = ((telling as f64 * 0.3) as usize).clamp(4, 64);
    Effort {
        blind: Plan { width: (width / 16).max(2), examples: (spans.len() / 2).max(64), misses: 0 },
        blind_steps: 50_000 + done / 32 + 3 * scorer.sample.total_length() as u64,
        guided: Plan { width, examples: spans.len(), misses: 0 },
    }
}

/// The length beyond which examples tell nothing. The guide may be far too general, so the spread
/// of the shortest examples has its say too.
fn longest_useful(scorer: &Scorer, guide: &Shape) -> usize {
    let spans = scorer.sample.spans();
    let by_sample = spans[0].len() + 5 * (spans[FIRST_BATCH / 2].len() - spans[0].len());
    let by_guide = Guess::beyond(guide.blocks(), &scorer.chance).reach(4.5) as usize;
    by_sample.max(by_guide.saturating_add(guide.prefix().len() + guide.suffix().len() + 8))
}
