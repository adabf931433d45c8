//! The rival that some examples are wrong: a much better pattern that matches only the rest.

use regpat_core::Pattern;

use super::consensus::misses_at_most;
use super::extension::extended;
use super::inference::Inference;
use super::rivals::{Judgement, Lead};
use super::subset::subset;
use super::support::{Bar, significant};
use crate::likelihood::model::{Ensemble, Hypothesis, Model, Sample, Scorer};
use crate::likelihood::search::{Effort, Plan, Ranking, Scored, Search, wider};
use crate::likelihood::tuning::rivals::SURPRISE;
use crate::likelihood::tuning::strays::{
    BLIND_EXAMPLES, CANDIDATES, ERRORS_COST, EXAMPLES, FEW, MANY, ROUNDS, WIDTHS, WORK_SHARE,
};

/// What speaks for leaving examples out.
pub(super) enum StraySearch {
    Nothing,
    /// A pattern that misses some has these odds, which are better than even but below 1/δ.
    Doubt(f64),
    /// This pattern is far better, and misses too many to name.
    Many(Pattern),
    /// The lines are judged far better without a few, or without as many as are tolerated.
    Few(Box<Judgement>),
}

/// `lines` are distinct and shortest first, and `exact` is the judgement of them all.
pub(super) fn find(
    inference: &Inference,
    lines: &[&[u8]],
    exact: &Judgement,
    tolerated: usize,
) -> StraySearch {
    let few = (lines.len() / FEW.0).max(FEW.1).min(lines.len() / FEW.2);
    let allowed = few.max(tolerated).min(lines.len() / 2);
    // Among near-copies, what many lines share proves nothing.
    let many = if exact.fit.near_copies > 0 || few == 0 { 0.0 } else { MANY };
    let mut search = Search::new(inference.settings.max_work / WORK_SHARE);
    let clear = -inference.settings.delta.get().ln();
    let broken = exact.consensus.as_ref().filter(|consensus| !misses_at_most(consensus, lines, 0));
    let broken = broken.map(|consensus| Rival {
        hypothesis: Hypothesis::of(consensus),
        consensus: consensus.clone(),
        lead: clear,
    });
    let rival = match broken {
        Some(broken) if tolerated == 0 || misses_at_most(&broken.consensus, lines, allowed) => {
            Some(broken)
        }
        _ => better_without(inference, &mut search, lines, &exact.best, (allowed, many)),
    };
    let rival = match rival {
        Some(rival) if rival.lead >= clear => rival,
        Some(Rival { lead, .. }) if lead > ERRORS_COST => {
            return StraySearch::Doubt((lead - ERRORS_COST).exp());
        }
        _ => return StraySearch::Nothing,
    };
    let mut hint = rival.hypothesis;
    let mut rest = matching(&hint, lines);
    if lines.len() - rest.len() > allowed {
        return StraySearch::Many(rival.consensus);
    }
    for _ in 1..ROUNDS {
        let allowed = allowed - (lines.len() - rest.len());
        match better_without(inference, &mut search, &rest, &hint, (allowed, 0.0)) {
            Some(better) if better.lead >= clear => hint = better.hypothesis,
            _ => break,
        }
        rest = matching(&hint, &rest);
    }

    let hint = hint.pattern();
    let mut judgement = inference.infer(&rest, Some(&hint));
    let (matcher, fit) = (hint.matcher(), &mut judgement.fit);
    let taken_out = lines.iter().filter(|line| !matcher.is_match(line));
    let (let_back, strays): (Vec<&[u8]>, Vec<_>) =
        taken_out.partition(|line| fit.pattern.is_match(line));
    fit.rivals.retain(|rival| let_back.iter().all(|line| rival.pattern.is_match(line)));
    if strays.is_empty() {
        StraySearch::Doubt(clear.exp())
    } else {
        StraySearch::Few(Box::new(judgement))
    }
}

/// A pattern that misses some lines.
struct Rival {
    hypothesis: Hypothesis,
    /// The same, extended.
    consensus: Pattern,
    /// By how much it beats the best pattern that misses none, after paying to name the lines.
    lead: f64,
}

/// The best pattern that misses some of `lines`, if it beats those that miss none, such as
/// `exact`. It may miss `allowed` of them, or the share `many` if that is more.
fn better_without(
    inference: &Inference,
    search: &mut Search,
    lines: &[&[u8]],
    exact: &Hypothesis,
    (allowed, many): (usize, f64),
) -> Option<Rival> {
    // Strays may all be shorter than the rest, so the examples looked at reach well past them.
    let stride = (4 * allowed).div_ceil(EXAMPLES).max(1);
    let spread: Vec<&[u8]> = lines.iter().copied().step_by(stride).take(EXAMPLES).collect();
    let spread = inference.weighed(&spread);
    let most = |of: &[&[u8]]| allowed.max((many * of.len() as f64) as usize);
    let (sample, misses) = (Sample::of(spread), most(spread).min(spread.len() / 2));
    let symbols = sample.symbols();
    if misses == 0 || symbols.len() < 2 {
        return None;
    }
    let mut scorer = Scorer::fitted(&sample, &symbols, exact);
    let mut ranking = Ranking::of(&mut scorer, vec![exact.clone()]);
    let first = &spread[..BLIND_EXAMPLES.max(4 * allowed).min(spread.len())];
    let effort = Effort {
        blind: Plan { width: WIDTHS.0, examples: first.len(), misses: most(first).min(misses) },
        blind_steps: u64::MAX,
        guided: Plan { width: WIDTHS.1, examples: EXAMPLES, misses },
    };
    search.run(&mut scorer, &mut ranking, effort);

    let is_exact = |hypothesis: &Hypothesis| {
        hypothesis == exact || misses_at_most(&hypothesis.pattern(), lines, 0)
    };
    let mut ranked = ranking.ranked().iter();
    let best = (ranked.by_ref().take(CANDIDATES))
        .find(|scored| {
            scored.hypothesis == *exact
                || misses_at_most(&scored.hypothesis.pattern(), lines, most(lines))
        })
        .filter(|best| !is_exact(&best.hypothesis))?;
    let runner_up = ranked.find(|scored| is_exact(&scored.hypothesis))?;

    let subset = subset(spread, &best.hypothesis, &scorer.background);
    let start = significant(&mut scorer, &best.hypothesis, Bar::alone(SURPRISE.1));
    let mut ensemble = Ensemble::new(&subset, &subset, &symbols, &start, inference.terms().work);

    let (hypothesis, lead) = if Lead::of(
        &mut ensemble,
        &[&best.hypothesis, exact, &start],
        best.evidence,
    ) == Lead::Alone
    {
        (best.hypothesis.clone(), best.score - runner_up.score)
    } else {
        let widened = widened(&mut ensemble, [&best.hypothesis, &start], is_exact)?;
        let exact = [exact, &runner_up.hypothesis]
            .map(|exact| Scored::new(&mut ensemble, exact.clone()).score);
        let lead = widened.0.score - widened.1.max(exact[0]).max(exact[1]);
        (widened.0.hypothesis, lead)
    };
    tracing::debug!(pattern = %hypothesis.pattern(), lead, "without some examples");
    Some(Rival { consensus: extended(&ensemble, &hypothesis).pattern(), hypothesis, lead })
}

/// The best of `starts`, widened for as long as that gains, and the best score of the exact
/// patterns on the way. `None` if it ends as an exact one: its misses were due to chance terminals.
fn widened(
    ensemble: &mut Ensemble,
    starts: [&Hypothesis; 2],
    is_exact: impl Fn(&Hypothesis) -> bool,
) -> Option<(Scored, f64)> {
    let spelling = ensemble.spelling();
    let mut options = starts.map(|start| Scored::new(ensemble, start.clone())).to_vec();
    let (mut current, mut exact) = (Scored::any(), 0.0f64);
    loop {
        options.sort_by(|a, b| b.score.total_cmp(&a.score));
        let first_exact = options.iter().find(|option| is_exact(&option.hypothesis));
        exact = exact.max(first_exact.map_or(0.0, |option| option.score));
        match options.into_iter().next().filter(|best| best.score > current.score) {
            Some(best) => current = best,
            None => {
                return (current.score > exact && !ensemble.is_spent()).then_some((current, exact));
            }
        }
        if is_exact(&current.hypothesis) {
            return None;
        }
        let of = &current.hypothesis;
        options =
            wider(of, spelling).filter_map(|wide| Scored::beside(ensemble, wide, of)).collect();
    }
}

fn matching<'a>(hypothesis: &Hypothesis, lines: &[&'a [u8]]) -> Vec<&'a [u8]> {
    let matcher = hypothesis.pattern().matcher();
    lines.iter().copied().filter(|line| matcher.is_match(line)).collect()
}
