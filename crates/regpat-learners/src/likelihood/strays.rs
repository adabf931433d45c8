//! Finding the few examples that keep a much better pattern from matching.

use regpat_core::Pattern;

use super::fit::Fit;
use super::inference::{Task, symbols_of};
use super::ranking::{Ranking, Scored};
use super::sample::Sample;
use super::score::Scorer;
use super::search::{Effort, search};
use super::shape::Shape;

/// The examples that the search looks at.
const EXAMPLES: usize = 2048;

/// The fit of all but a few of `lines`, or all but `tolerated`, if it is far better than `pattern`, which
/// matches them all. The lines are distinct, and shortest first.
pub(super) fn fit_without(
    task: &Task,
    lines: &[&[u8]],
    pattern: &Pattern,
    tolerated: usize,
) -> Option<Fit> {
    let few = (lines.len() / 50).max(3).min(lines.len() / 5);
    let allowed = few.max(tolerated).min(lines.len() / 2);
    // Strays may all be shorter than the rest, so the examples looked at reach well past them.
    let spread: Vec<&[u8]> = lines
        .iter()
        .copied()
        .step_by((4 * allowed).div_ceil(EXAMPLES).max(1))
        .take(EXAMPLES)
        .collect();
    let mut sample = Sample::new();
    task.weighed(&spread).iter().for_each(|line| sample.push(line));
    let misses = allowed.min(sample.spans().len() / 2);
    if misses == 0 {
        return None;
    }

    let mut scorer = Scorer::fitted(&sample, &symbols_of(&sample), &Shape::of(pattern, false));
    let shape = Shape::of(pattern, scorer.chance.is_binary());
    let plain = Scored::new(&mut scorer, shape);
    let bar = plain.score.max(0.0) - task.settings.delta.get().ln();
    let mut ranking = Ranking::new();
    ranking.add_scored([plain]);
    let effort = Effort { blind_width: 4, width: 32, examples: EXAMPLES, misses };
    search(&mut scorer, &mut ranking, effort, &mut (task.settings.max_work / 4));

    let mut candidates = ranking.ranked().iter().take(8).take_while(|scored| scored.score > bar);
    let (hint, rest) = candidates.find_map(|scored| {
        let hint = scored.shape.pattern();
        let matcher = hint.matcher();
        let rest: Vec<&[u8]> =
            lines.iter().copied().filter(|line| matcher.is_match(line)).collect();
        (1..=allowed).contains(&(lines.len() - rest.len())).then_some((hint, rest))
    })?;
    let fit = task.infer(&rest, Some(&hint));
    let matcher = fit.pattern.matcher();
    lines.iter().any(|line| !matcher.is_match(line)).then_some(fit)
}
