//! Learning from a source: read, search, and ask the stopping rule, in turn.

use regpat_core::{Alphabet, Pattern, Source, Stop};

use super::answer::Verdict;
use super::conclusion::Terms;
use super::round::Round;
use super::{rivals, stopping};
use crate::likelihood::model::{Element, Hypothesis, Sample, Scorer};
use crate::likelihood::search::{Effort, Guess, Plan, Ranking, Search};
use crate::likelihood::tuning::reading::{
    BLIND_EXAMPLES, BLIND_NARROWER, BLIND_STEPS, FIRST_BATCH, LEAST_TELLING, MISFIT, MISFIT_GROWTH,
    STALE, TELLING_REACH, USEFUL_REACH, USEFUL_SPARE, USEFUL_SPREAD, WIDTH_PER_EXAMPLE, WIDTHS,
};
use crate::{GaveUp, Likelihood};

/// Reads until the odds against the best pattern are below δ. The rivals of the paper's model are
/// slow, so they have their say only once a quick test has found fault with it.
pub(crate) fn learn(
    settings: &Likelihood,
    alphabet: &Alphabet,
    source: &mut dyn Source,
) -> Result<Pattern, GaveUp> {
    let symbols: Vec<Element> = alphabet.symbols().iter().map(|&symbol| symbol.into()).collect();
    let delta = settings.delta.get();
    let mut sample = Sample::new();
    let mut search = Search::new(settings.max_work);
    let mut kept = Vec::new();
    let (mut wanted, mut max_len) = (FIRST_BATCH, settings.longest_example);
    // The size of the sample at the last search.
    let mut searched_at = 0;
    // Whether the examples have shown that they do not come from the paper's model.
    let mut is_misfit = false;
    loop {
        while sample.spans().len() < wanted {
            read(settings, source, max_len, &mut sample)?;
        }
        if let Some(word) = sample.only_word() {
            return Ok(Pattern::from_constants([word]));
        }
        let mut scorer = Scorer::fitted(&sample, &symbols, &search.guide.hypothesis);
        let mut ranking = Ranking::of(&mut scorer, kept);
        ranking.climb(&mut scorer, &mut search.work);
        let best = ranking.best();
        let stands =
            best.hypothesis == search.found && best.score > 0.0 && stopping::unexamined(best) < 1.0;
        let searches = !stands || wanted as f64 > STALE * searched_at as f64;
        let doubt = Round { delta, searches, refits: false }.run(
            &mut search,
            &mut scorer,
            &mut ranking,
            |scorer, search| effort(scorer, search, settings.max_work - search.work),
        );
        if searches {
            searched_at = wanted;
        }
        let best = ranking.best();
        tracing::debug!(examples = wanted, best = %best.hypothesis.pattern(), score = best.score, doubt, "checkpoint");
        if search.work == 0 {
            return Err(GaveUp::Limit("the work allowed ran out"));
        }
        if doubt < delta && !is_misfit {
            let best = &best.hypothesis;
            if scorer.misfit(best) <= MISFIT {
                return Ok(best.pattern());
            }
            is_misfit = true;
        }
        if is_misfit
            && let Some(answer) = agreed(settings, &mut scorer, &mut ranking, &mut search.work)
        {
            return Ok(answer);
        }
        let growth =
            if is_misfit { MISFIT_GROWTH } else { stopping::growth(&search.guide, doubt, delta) };
        kept = ranking.keepers();
        wanted = (wanted as f64 * growth).ceil() as usize;
        max_len = longest_useful(&scorer, &search.guide.hypothesis).min(settings.longest_example);
    }
}

/// The pattern that all models together decide on, if they do.
fn agreed(
    settings: &Likelihood,
    scorer: &mut Scorer,
    ranking: &mut Ranking,
    work: &mut u64,
) -> Option<Pattern> {
    let sample = scorer.sample;
    let lines: Vec<&[u8]> = sample.spans().iter().map(|&span| sample.text(span)).collect();
    let judgement = rivals::judge(Terms::of(settings, &[]), &lines, scorer, ranking, work);
    let is_decided = judgement.fit.verdict == Verdict::Decided && judgement.consensus.is_none();
    is_decided.then_some(judgement.fit.pattern)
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
    let reach =
        Guess::beyond(search.guide.hypothesis.blocks(), &scorer.background).reach(TELLING_REACH);
    let telling = spans.partition_point(|span| span.len() as f64 <= reach);
    // A poor guide must not keep the beams narrow for good.
    let telling = telling.max(spans.len() / LEAST_TELLING);
    let width = ((telling as f64 * WIDTH_PER_EXAMPLE) as usize).clamp(WIDTHS.0, WIDTHS.1);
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

/// The length beyond which examples tell nothing. The guide may be far too general, so the spread
/// of the shortest examples has its say too.
fn longest_useful(scorer: &Scorer, guide: &Hypothesis) -> usize {
    let spans = scorer.sample.spans();
    let by_sample =
        spans[0].len() + USEFUL_SPREAD * (spans[FIRST_BATCH / 2].len() - spans[0].len());
    let by_guide = Guess::beyond(guide.blocks(), &scorer.background).reach(USEFUL_REACH) as usize;
    by_sample
        .max(by_guide.saturating_add(guide.prefix().len() + guide.suffix().len() + USEFUL_SPARE))
}
