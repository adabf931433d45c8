//! What a sample that does not decide still supports.

use regpat_core::Matcher;

use super::edits::wider;
use super::ranking::{Ranking, Scored};
use super::score::Scorer;
use super::shape::Shape;
use super::stopping::unexamined;

/// A terminal is kept if leaving it out loses this many nats: odds of 1,000 to 1.
const MARGIN: f64 = 6.9;

/// The best pattern, widened until it includes every close rival and has no doubtful part.
pub(super) fn supported(
    scorer: &mut Scorer,
    ranking: &Ranking,
    admissible: impl Fn(&Shape) -> bool,
) -> Scored {
    let best = ranking.best();
    let alphabet = scorer.chance.alphabet();
    let close = ranking.ranked().iter().take_while(|rival| rival.score > best.score - MARGIN);
    let mut outside: Vec<_> = close.map(|rival| rival.shape.pattern()).collect();
    let mut current = best.clone();
    loop {
        let pattern = current.shape.pattern();
        while outside
            .last()
            .is_some_and(|rival| rival.witness_outside(&pattern, &alphabet).is_none())
        {
            outside.pop();
        }
        let shapes = wider(&current.shape, scorer.chance.is_binary()).filter(&admissible);
        let mut options: Vec<_> = shapes.map(|shape| Scored::new(scorer, shape)).collect();
        options.retain(|option| option.shape != current.shape);
        options.sort_by(|a, b| b.score.total_cmp(&a.score));
        let includes = |option: &&Scored| {
            outside.last().is_some_and(|rival| {
                rival.witness_outside(&option.shape.pattern(), &alphabet).is_none()
            })
        };
        let doubtful = options.first().filter(|option| {
            option.score > current.score - MARGIN || unexamined(&current).ln() > -MARGIN
        });
        match doubtful
            .or_else(|| options.iter().take(32).find(includes))
            .or(options.first().filter(|_| !outside.is_empty()))
        {
            Some(option) => current = option.clone(),
            None => return current,
        }
    }
}

/// Looks for patterns that match no negative, by editing the one that matches the fewest. If there
/// are any, the ranking keeps only those.
pub(super) fn avoid(
    scorer: &mut Scorer,
    ranking: &mut Ranking,
    negatives: &[&[u8]],
    work: &mut u64,
) {
    const STEPS: usize = 16;
    for _ in 0..STEPS {
        let mut fewest = (usize::MAX, Shape::any());
        for scored in ranking.ranked() {
            let count =
                matched(&scored.shape.pattern().matcher(), negatives).take(fewest.0).count();
            if count < fewest.0 {
                fewest = (count, scored.shape.clone());
            }
        }
        if !ranking.explore(scorer, &fewest.1, work) || *work == 0 {
            break;
        }
    }
    ranking.retain(|shape| avoids(shape, negatives));
}

pub(super) fn avoids(shape: &Shape, negatives: &[&[u8]]) -> bool {
    negatives.is_empty() || matched(&shape.pattern().matcher(), negatives).next().is_none()
}

fn matched(matcher: &Matcher, negatives: &[&[u8]]) -> impl Iterator<Item = ()> {
    negatives.iter().filter(|negative| matcher.is_match(negative)).map(drop)
}
