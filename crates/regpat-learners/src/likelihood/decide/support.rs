//! What a sample that does not decide still supports.

use super::stopping::unexamined;
use crate::likelihood::model::{Hypothesis, Model, Scorer};
use crate::likelihood::search::{Ranking, Scored, wider};
use crate::likelihood::tuning::fitting::{AVOIDING_STEPS, MARGIN, WIDENINGS};

/// The best pattern, widened until it includes every close rival and has no doubtful part.
pub(super) fn supported(
    model: &mut impl Model,
    ranking: &Ranking,
    admissible: impl Fn(&Hypothesis) -> bool,
) -> Scored {
    let best = ranking.best();
    let alphabet = model.background().alphabet();
    let close = ranking.ranked().iter().take_while(|rival| rival.score > best.score - MARGIN);
    let mut outside: Vec<_> = close.map(|rival| rival.hypothesis.pattern()).collect();
    let mut current = best.clone();
    loop {
        let pattern = current.hypothesis.pattern();
        while outside
            .last()
            .is_some_and(|rival| rival.witness_outside(&pattern, &alphabet).is_none())
        {
            outside.pop();
        }
        let of = &current.hypothesis;
        let widened = wider(of, model.spelling());
        let spelling = model.background().spelling();
        let is_wider =
            |wide: &Hypothesis| spelling.canonical(wide.clone()) != spelling.canonical(of.clone());
        let widened: Vec<_> = widened.filter(|wide| is_wider(wide) && admissible(wide)).collect();
        let mut options: Vec<_> =
            widened.iter().filter_map(|wide| Scored::beside(model, wide.clone(), of)).collect();
        if options.is_empty() && !outside.is_empty() {
            options.extend(widened.into_iter().map(|wide| Scored::new(model, wide)));
        }
        options.sort_by(|a, b| b.score.total_cmp(&a.score));
        let includes = |option: &&Scored| {
            outside.last().is_some_and(|rival| {
                rival.witness_outside(&option.hypothesis.pattern(), &alphabet).is_none()
            })
        };
        let doubtful = options.first().filter(|option| {
            option.score > current.score - MARGIN || unexamined(&current).ln() > -MARGIN
        });
        match doubtful
            .or_else(|| options.iter().take(WIDENINGS).find(includes))
            .or(options.first().filter(|_| !outside.is_empty()))
        {
            Some(option) => current = option.clone(),
            None => return current,
        }
    }
}

/// `hypothesis` without the blocks that the examples would have had anyway.
///
/// With gaps of any law, such a block can stand in for whatever the models lack, such as a symbol
/// that is only common at its place.
pub(super) fn significant(scorer: &mut Scorer, hypothesis: &Hypothesis, bar: Bar) -> Hypothesis {
    let mut hypothesis = hypothesis.clone();
    loop {
        let mut blocks: Vec<_> =
            scorer.surprises(&hypothesis, usize::MAX).into_iter().zip(0..).collect();
        blocks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let score = Scored::new(scorer, hypothesis.clone()).score;
        let weak = blocks.into_iter().take_while(|&(surprise, _)| surprise < bar.alone);
        let mut options = weak.map(|(surprise, index)| {
            (surprise, Scored::new(scorer, hypothesis.without_block(index)))
        });
        match options
            .find(|(surprise, wide)| *surprise < bar.supported || wide.score > score - MARGIN)
        {
            Some((_, wide)) => hypothesis = wide.hypothesis,
            None => return hypothesis,
        }
    }
}

/// The [surprise](Scorer::surprises) that a block needs.
#[derive(Clone, Copy)]
pub(super) struct Bar {
    /// The bar for any block.
    pub alone: f64,
    /// The lower bar for a block that the paper's model supports.
    pub supported: f64,
}

impl Bar {
    /// Whatever the paper's model says.
    pub(super) const fn alone(surprise: f64) -> Self {
        Self { alone: surprise, supported: surprise }
    }
}

/// Looks for patterns that match no negative, by editing the one that matches the fewest. If there
/// are any, the ranking keeps only those.
pub(super) fn avoid(
    model: &mut impl Model,
    ranking: &mut Ranking,
    negatives: &[&[u8]],
    work: &mut u64,
) {
    for _ in 0..AVOIDING_STEPS {
        let mut fewest = (usize::MAX, Hypothesis::any());
        for scored in ranking.ranked() {
            let count = count_matches(&scored.hypothesis, negatives, fewest.0);
            if count < fewest.0 {
                fewest = (count, scored.hypothesis.clone());
            }
        }
        if !ranking.explore(model, &fewest.1, work) || *work == 0 {
            break;
        }
    }
    ranking.retain(|hypothesis| avoids(hypothesis, negatives));
}

pub(super) fn avoids(hypothesis: &Hypothesis, negatives: &[&[u8]]) -> bool {
    negatives.is_empty() || count_matches(hypothesis, negatives, 1) == 0
}

/// How many of `lines` match, up to `most`.
fn count_matches(hypothesis: &Hypothesis, lines: &[&[u8]], most: usize) -> usize {
    let matcher = hypothesis.pattern().matcher();
    lines.iter().filter(|line| matcher.is_match(line)).take(most).count()
}
