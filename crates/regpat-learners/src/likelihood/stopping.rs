//! The stopping rule: how much doubt is left about the best pattern, and how many more examples
//! should end it.

use super::ranking::{Ranking, Scored};
use super::score::Scorer;

/// The search seldom misses a pattern that costs up to this many nats.
const COVERED_COST: f64 = 18.0;

/// The odds against the best pattern. A learner answers when they are below δ.
pub(super) fn doubt(scorer: &Scorer, ranking: &Ranking) -> f64 {
    let best = ranking.best();
    if !ranking.has_explored(&best.shape) {
        return f64::INFINITY;
    }
    let examined: f64 =
        ranking.rivals(scorer, best).map(|rival| (rival.score - best.score).exp()).sum();
    examined + unexamined(best)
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

/// By what factor the sample should grow before the next look. Steps shrink as the end comes near.
pub(super) fn growth(guide: &Scored, doubt: f64, delta: f64) -> f64 {
    if doubt < 0.1 {
        // The log of the doubt falls about in proportion to the sample.
        return 1.0 + (0.8 * (doubt / delta).ln() / (3.0 - doubt.ln())).clamp(0.02, 0.2);
    }
    // The further the most promising pattern is from beating `*`, the longer the way.
    (1.15 - guide.score / 200.0).clamp(1.15, 2.0)
}
