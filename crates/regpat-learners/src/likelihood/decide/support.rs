//! What a sample that does not decide still supports.

use regpat_core::Matcher;

use super::stopping::unexamined;
use crate::likelihood::model::{Hypothesis, Scorer};
use crate::likelihood::search::{Ranking, Scored, wider};
use crate::likelihood::tuning::fitting::{AVOIDING_STEPS, MARGIN, WIDENINGS};

/// The best pattern, widened until it includes every close rival and has no doubtful part.
pub(super) fn supported(
    scorer: &mut Scorer,
    ranking: &Ranking,
    admissible: impl Fn(&Hypothesis) -> bool,
) -> Scored {
    let best = ranking.best();
    let alphabet = scorer.background.alphabet();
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
        let hypotheses =
            wider(&current.hypothesis, scorer.background.spelling()).filter(&admissible);
        let mut options: Vec<_> =
            hypotheses.map(|hypothesis| Scored::new(scorer, hypothesis)).collect();
        options.retain(|option| option.hypothesis != current.hypothesis);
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

/// Looks for patterns that match no negative, by editing the one that matches the fewest. If there
/// are any, the ranking keeps only those.
pub(super) fn avoid(
    scorer: &mut Scorer,
    ranking: &mut Ranking,
    negatives: &[&[u8]],
    work: &mut u64,
) {
    for _ in 0..AVOIDING_STEPS {
        let mut fewest = (usize::MAX, Hypothesis::any());
        for scored in ranking.ranked() {
            let count =
                matched(&scored.hypothesis.pattern().matcher(), negatives).take(fewest.0).count();
            if count < fewest.0 {
                fewest = (count, scored.hypothesis.clone());
            }
        }
        if !ranking.explore(scorer, &fewest.1, work) || *work == 0 {
            break;
        }
    }
    ranking.retain(|hypothesis| avoids(hypothesis, negatives));
}

pub(super) fn avoids(hypothesis: &Hypothesis, negatives: &[&[u8]]) -> bool {
    negatives.is_empty() || matched(&hypothesis.pattern().matcher(), negatives).next().is_none()
}

fn matched(matcher: &Matcher, negatives: &[&[u8]]) -> impl Iterator<Item = ()> {
    negatives.iter().filter(|negative| matcher.is_match(negative)).map(drop)
}
