//! The stopping rule: how much to read from a source, and when to search and to answer.

use regpat_core::{Alphabet, Pattern, Source, Stop};

use super::Likelihood;
use super::edits::wider;
use super::outlook::Guess;
use super::ranking::{Ranking, Scored};
use super::sample::Sample;
use super::score::Scorer;
use super::search::{Effort, search};
use super::shape::{Shape, Token};
use crate::GaveUp;

const FIRST_BATCH: usize = 16;

/// Reads until the odds against the best pattern are below δ.
pub(super) fn learn(
    settings: &Likelihood,
    alphabet: &Alphabet,
    source: &mut dyn Source,
) -> Result<Pattern, GaveUp> {
    let symbols: Vec<Token> = alphabet.symbols().iter().map(|&symbol| symbol.into()).collect();
    let delta = settings.delta.get();
    let mut work = settings.max_work;
    let mut sample = Sample::new();
    let mut kept: Vec<Shape> = Vec::new();
    let mut guide = Shape::any();
    let (mut wanted, mut max_len) = (FIRST_BATCH, settings.max_length);
    let mut blind_at = 0;
    let mut wide_rounds = 0;
    let mut last_best = Shape::any();
    loop {
        while sample.spans().len() < wanted {
            read(settings, source, max_len, &mut sample)?;
        }
        let mut scorer = Scorer::fitted(&sample, &symbols, &guide);
        let mut ranking = Ranking::new();
        ranking.add(&mut scorer, kept.drain(..).filter(|shape| sample.is_matched_by(shape)));
        let survived = ranking.best().shape == last_best;
        ranking.climb(&mut scorer, &mut work);
        let mut doubt = ranking.doubt(&scorer, ranking.best());
        let mut ripe = ripeness(&mut scorer, &guide, delta);
        let settled = survived && ranking.best().shape == last_best && doubt < 0.1f64;
        if !settled {
            let is_ripe = ripe > 0.6f64;
            wide_rounds += usize::from(is_ripe);
            let blind = wanted >= blind_at;
            if blind {
                blind_at = (wanted as f64 * 1.3f64) as usize;
            }
            let width = if is_ripe {
                (16.0f64 * 1.3f64.powi(wide_rounds as i32 - 1)).min(128.0f64)
            } else {
                8.0f64
            } as usize;
            let effort = Effort {
                blind_width: if blind { 2 } else { 0 },
                width,
                examples: usize::MAX,
                misses: 0,
            };
            search(&mut scorer, &mut ranking, effort, &mut work);
            ranking.climb(&mut scorer, &mut work);
            doubt = ranking.doubt(&scorer, ranking.best());
        }
        let best = ranking.best();
        let lead = ranking.lead().unwrap_or(best);
        if doubt < delta {
            return Ok(best.shape.pattern());
        }
        if work == 0 {
            return Err(GaveUp::Limit("the work allowed ran out"));
        }
        guide = lead.shape.clone();
        last_best = best.shape.clone();
        kept.extend(
            ranking.ranked().iter().take(8).chain([lead]).map(|scored| scored.shape.clone()),
        );
        ripe = ripeness(&mut scorer, &guide, delta);
        let growth = if doubt < 0.1f64 {
            1.0 + (0.8 * (doubt / delta).ln() / (3.0 - doubt.ln())).clamp(0.02, 0.3)
        } else {
            (0.8f64 / ripe).clamp(1.12f64, 1.6f64)
        };
        wanted = (wanted as f64 * growth).ceil() as usize;
        let spans = sample.spans();
        let edge = spans[0].len() + 5 * (spans[FIRST_BATCH - 1].len() - spans[0].len());
        let anchors = guide.prefix().len() + guide.suffix().len();
        max_len = edge
            .max(anchors + Guess::like(&guide, &scorer.chance).reach(5.0) as usize + 8)
            .min(settings.max_length);
    }
}

/// How large the sample is, as a share of what would be needed to settle on `shape`.
fn ripeness(scorer: &mut Scorer, shape: &Shape, delta: f64) -> f64 {
    let evidence = scorer.evidence(shape);
    let losses: Vec<f64> = wider(shape, scorer.chance.is_binary())
        .map(|shape| evidence - Scored::new(scorer, shape).evidence)
        .collect();
    let count = losses.len().max(1) as f64;
    losses.iter().sum::<f64>() / count / (count / delta).ln()
}

/// Adds the next example of at most `max_len` symbols to `sample`.
fn read(
    settings: &Likelihood,
    source: &mut dyn Source,
    max_len: usize,
    sample: &mut Sample,
) -> Result<(), GaveUp> {
    let mut draws = 1u128 << 16;
    loop {
        if source.counts().positives >= u128::from(settings.max_examples) {
            return Err(GaveUp::Limit("the examples allowed ran out"));
        }
        match source.next_positive(max_len, draws) {
            Ok(example) if sample.symbols() + example.len() > Sample::CAPACITY => {
                return Err(GaveUp::Limit("the examples fill the memory allowed"));
            }
            Ok(example) => return Ok(sample.push(example)),
            Err(Stop::Budget) => draws = draws.saturating_mul(2),
            Err(stop) => return Err(stop.into()),
        }
    }
}
