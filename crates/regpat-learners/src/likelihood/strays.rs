//! Finding the few examples that keep a much better pattern from matching.

use regpat_core::Pattern;

use super::beam::Plan;
use super::fit::Fit;
use super::inference::Task;
use super::ranking::Ranking;
use super::sample::Sample;
use super::score::Scorer;
use super::search::{Effort, Search};
use super::shape::Shape;

/// The examples that the search looks at.
const EXAMPLES: usize = 2048;
/// The most times that strays are taken out, each time with a better pattern.
const ROUNDS: usize = 4;

/// The fit of all but a few of `lines`, or all but `tolerated`, if it is far better than `pattern`,
/// which matches them all. The lines are distinct, and shortest first.
pub(super) fn fit_without(
    task: &Task,
    lines: &[&[u8]],
    pattern: &Pattern,
    tolerated: usize,
) -> Option<Fit> {
    let few = (lines.len() / 50).max(3).min(lines.len() / 5);
    let allowed = few.max(tolerated).min(lines.len() / 2);
    let mut search = Search::new(task.settings.max_work / 32);
    let (mut hint, mut rest) = better_without(task, &mut search, lines, pattern, allowed)?;
    for _ in 1..ROUNDS {
        let allowed = allowed - (lines.len() - rest.len());
        let Some(better) = better_without(task, &mut search, &rest, &hint, allowed) else { break };
        (hint, rest) = better;
    }
    let mut fit = task.infer(&rest, Some(&hint));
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
    task: &Task,
    search: &mut Search,
    lines: &[&'a [u8]],
    pattern: &Pattern,
    allowed: usize,
) -> Option<(Pattern, Vec<&'a [u8]>)> {
    // Strays may all be shorter than the rest, so the examples looked at reach well past them.
    let stride = (4 * allowed).div_ceil(EXAMPLES).max(1);
    let spread: Vec<&[u8]> = lines.iter().copied().step_by(stride).take(EXAMPLES).collect();
    let sample = Sample::of(task.weighed(&spread));
    let misses = allowed.min(sample.spans().len() / 2);
    if misses == 0 {
        return None;
    }
    let symbols = sample.symbols();
    let shape = Shape::of(pattern, symbols.len() == 2);
    let mut scorer = Scorer::fitted(&sample, &symbols, &shape);
    let mut ranking = Ranking::of(&mut scorer, vec![shape]);
    let plan = |width| Plan { width, examples: EXAMPLES, misses };
    search.run(
        &mut scorer,
        &mut ranking,
        Effort { blind: plan(4), blind_steps: u64::MAX, guided: plan(16) },
    );

    let missed = |pattern: &Pattern, most: usize| {
        let matcher = pattern.matcher();
        lines.iter().filter(|line| !matcher.is_match(line)).take(most + 1).count()
    };
    let best = ranking
        .ranked()
        .iter()
        .take(8)
        .find(|scored| missed(&scored.shape.pattern(), allowed) <= allowed)?;
    let mut close = ranking
        .ranked()
        .iter()
        .take_while(|scored| scored.score > best.score + task.settings.delta.get().ln());
    if close.any(|scored| missed(&scored.shape.pattern(), 0) == 0) {
        return None;
    }
    let pattern = best.shape.pattern();
    let matcher = pattern.matcher();
    Some((pattern, lines.iter().copied().filter(|line| matcher.is_match(line)).collect()))
}
