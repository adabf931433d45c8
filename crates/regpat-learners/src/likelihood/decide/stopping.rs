//! The stopping rule: how much doubt is left about the best pattern, and how many more examples
//! should end it.

use crate::likelihood::model::Model;
use crate::likelihood::search::{Ranking, Scored};
use crate::likelihood::tuning::stopping::{
    COVERED_COST, FAR_GROWTH, FAR_SCALE, NEAR_DOUBT, NEAR_GROWTH, NEAR_OFFSET, NEAR_STRIDE,
};

/// The odds against the best pattern. A learner answers when they are below δ.
pub(super) fn doubt(model: &impl Model, ranking: &Ranking) -> f64 {
    if !ranking.has_explored(&ranking.best().hypothesis) {
        return f64::INFINITY;
    }
    examined(model, ranking) + unexamined(ranking.best())
}

/// The odds against the best pattern from the rivals in the ranking.
pub(super) fn examined(model: &impl Model, ranking: &Ranking) -> f64 {
    let best = ranking.best();
    ranking.rivals(model, best).map(|rival| (rival.score - best.score).exp()).sum()
}

/// The odds against `pattern` from rivals that the search has missed.
///
/// A search that has lost the truth can end on a pattern that is right in part and that no edit
/// improves. The longer the pattern, the better such a one can score. So the rivals unseen are
/// given a score of the pattern's cost beyond what the search covers, which is above that of the
/// wrong patterns measured.
pub(super) fn unexamined(pattern: &Scored) -> f64 {
    if pattern.cost() > 0.0 {
        ((pattern.cost() - COVERED_COST).max(0.0) - pattern.score).exp()
    } else {
        0.0
    }
}

/// The equal examples after which the odds against a constant are δ.
///
/// A pattern with a variable gives nothing but its shortest string for as long as the law of the
/// lengths likes. With a uniform prior on that string's chance, n equal examples come once in n + 1
/// times.
pub(super) fn equal_examples_needed(delta: f64) -> usize {
    delta.recip().ceil() as usize
}

/// By what factor the sample should grow before the next look. Steps shrink as the end comes near.
pub(super) fn growth(guide: &Scored, doubt: f64, delta: f64) -> f64 {
    if doubt < NEAR_DOUBT {
        // The log of the doubt falls about in proportion to the sample.
        let needed = NEAR_STRIDE * (doubt / delta).ln() / (NEAR_OFFSET - doubt.ln());
        return 1.0 + needed.clamp(NEAR_GROWTH.0, NEAR_GROWTH.1);
    }
    // The further the most promising pattern is from beating `*`, the longer the way.
    (FAR_GROWTH.0 - guide.score / FAR_SCALE).clamp(FAR_GROWTH.0, FAR_GROWTH.1)
}
