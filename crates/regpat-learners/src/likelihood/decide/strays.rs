//! Finding the few examples that keep a much better pattern from matching.

use regpat_core::Pattern;

use super::answer::Fit;
use super::inference::Inference;
use crate::likelihood::model::{Hypothesis, Sample, Scorer, Spelling};
use crate::likelihood::search::{Effort, Plan, Ranking, Search};
use crate::likelihood::tuning::strays::{CANDIDATES, EXAMPLES, FEW, ROUNDS, WIDTHS, WORK_SHARE};

/// The fit of all but a few of `lines`, or all but `tolerated`, if it is far better than `pattern`,
/// which matches them all. The lines are distinct, and shortest first.
pub(super) fn fit_without(
    inference: &Inference,
    lines: &[&[u8]],
    pattern: &Pattern,
    tolerated: usize,
) -> Option<Fit> {
    let few = (lines.len() / FEW.0).max(FEW.1).min(lines.len() / FEW.2);
    let allowed = few.max(tolerated).min(lines.len() / 2);
    let mut search = Search::new(inference.settings.max_work / WORK_SHARE);
    let (mut hint, mut rest) = better_without(inference, &mut search, lines, pattern, allowed)?;
    for _ in 1..ROUNDS {
        let allowed = allowed - (lines.len() - rest.len());
        let Some(better) = better_without(inference, &mut search, &rest, &hint, allowed) else {
            break;
        };
        (hint, rest) = better;
    }
    let mut fit = inference.infer(&rest, Some(&hint));
    let matcher = hint.matcher();
    let taken_out = lines.iter().filter(|line| !matcher.is_match(line));
    let (let_back, strays): (Vec<&[u8]>, Vec<_>) =
        taken_out.partition(|line| fit.pattern.is_match(line));
    fit.rivals.retain(|rival| let_back.iter().all(|line| rival.pattern.is_match(line)));
    (!strays.is_empty()).then_some(fit)
}

/// A pattern that misses from 1 to `allowed` of `lines`, and beats those that miss none by odds of
/// 1 to δ even so; and the lines that it matches.
fn better_without<'a>(
    inference: &Inference,
    search: &mut Search,
    lines: &[&'a [u8]],
    pattern: &Pattern,
    allowed: usize,
) -> Option<(Pattern, Vec<&'a [u8]>)> {
    // Strays may all be shorter than the rest, so the examples looked at reach well past them.
    let stride = (4 * allowed).div_ceil(EXAMPLES).max(1);
    let spread: Vec<&[u8]> = lines.iter().copied().step_by(stride).take(EXAMPLES).collect();
    let sample = Sample::of(inference.weighed(&spread));
    let misses = allowed.min(sample.spans().len() / 2);
    if misses == 0 {
        return None;
    }
    let symbols = sample.symbols();
    let hypothesis = Spelling::over(&symbols).canonical(Hypothesis::of(pattern));
    let mut scorer = Scorer::fitted(&sample, &symbols, &hypothesis);
    let mut ranking = Ranking::of(&mut scorer, vec![hypothesis]);
    let plan = |width| Plan { width, examples: EXAMPLES, misses };
    search.run(
        &mut scorer,
        &mut ranking,
        Effort { blind: plan(WIDTHS.0), blind_steps: u64::MAX, guided: plan(WIDTHS.1) },
    );

    let missed = |pattern: &Pattern, most: usize| {
        let matcher = pattern.matcher();
        lines.iter().filter(|line| !matcher.is_match(line)).take(most + 1).count()
    };
    let best = ranking
        .ranked()
        .iter()
        .take(CANDIDATES)
        .find(|scored| missed(&scored.hypothesis.pattern(), allowed) <= allowed)?;
    let mut close = ranking
        .ranked()
        .iter()
        .take_while(|scored| scored.score > best.score + inference.settings.delta.get().ln());
    if close.any(|scored| missed(&scored.hypothesis.pattern(), 0) == 0) {
        return None;
    }
    let pattern = best.hypothesis.pattern();
    let matcher = pattern.matcher();
    Some((pattern, lines.iter().copied().filter(|line| matcher.is_match(line)).collect()))
}
