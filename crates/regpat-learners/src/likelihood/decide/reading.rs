//! Learning from a source: read, search, and ask the stopping rule, in turn.

use regpat_core::{Alphabet, Pattern, Source, Stop};

use super::answer::Verdict;
use super::conclusion::Terms;
use super::online::OnlineSearch;
use super::{rivals, stopping};
use crate::likelihood::model::{Element, Sample, Scorer};
use crate::likelihood::search::Ranking;
use crate::likelihood::tuning::reading::{FIRST_BATCH, MISFIT, MISFIT_GROWTH};
use crate::{GaveUp, Likelihood};

/// Reads until the odds against the best pattern are below δ, and gives it with its confidence. The
/// rivals of the paper's model are slow, so they are weighed only once a quick test has
/// rejected it.
pub(crate) fn learn(
    settings: &Likelihood,
    alphabet: &Alphabet,
    source: &mut dyn Source,
) -> Result<(Pattern, f64), GaveUp> {
    let symbols: Vec<Element> = alphabet.symbols().iter().map(|&symbol| symbol.into()).collect();
    let delta = settings.delta.get();
    let mut sample = Sample::new();
    let mut online = OnlineSearch::new(settings.max_work);
    let (mut wanted, mut max_len) = (FIRST_BATCH, settings.longest_example);
    // Whether the examples have shown that they do not come from the paper's model.
    let mut is_misfit = false;
    loop {
        while sample.spans().len() < wanted {
            read(settings, source, max_len, &mut sample)?;
        }
        if let Some(word) = sample.only_word() {
            let needed = stopping::equal_examples_needed(delta);
            if wanted >= needed {
                return Ok((Pattern::from_constants([word]), confidence(1.0 / wanted as f64)));
            }
            wanted = needed.min(2 * wanted);
            continue;
        }
        let mut scorer = Scorer::fitted(&sample, &symbols, &online.search.guide.hypothesis);
        let (mut ranking, doubt) = online.look(&mut scorer, delta)?;
        if doubt < delta && !is_misfit {
            let best = &ranking.best().hypothesis;
            if scorer.misfit(best) <= MISFIT {
                return Ok((best.pattern(), confidence(doubt)));
            }
            is_misfit = true;
        }
        let search = &mut online.search;
        if is_misfit
            && let Some(answer) = agreed(settings, &mut scorer, &mut ranking, &mut search.work)
        {
            return Ok(answer);
        }
        let growth =
            if is_misfit { MISFIT_GROWTH } else { stopping::growth(&search.guide, doubt, delta) };
        online.kept = ranking.best_few();
        wanted = (wanted as f64 * growth).ceil() as usize;
        max_len = online.longest_useful(&scorer).min(settings.longest_example);
    }
}

fn confidence(doubt: f64) -> f64 {
    1.0 / (1.0 + doubt)
}

/// The pattern that all models together decide on, if they do, with its confidence.
fn agreed(
    settings: &Likelihood,
    scorer: &mut Scorer,
    ranking: &mut Ranking,
    work: &mut u64,
) -> Option<(Pattern, f64)> {
    let lines = scorer.sample.lines();
    let judgement = rivals::judge(Terms::of(settings, &[]), &lines, scorer, ranking, work);
    let is_decided = judgement.fit.verdict == Verdict::Decided && judgement.consensus.is_none();
    is_decided.then_some(judgement.fit.pattern).zip(judgement.fit.confidence)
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
