//! Weighing the patterns that the paper's model favours under the other models too.

use regpat_core::Pattern;

use super::answer::{Fit, Verdict};
use super::conclusion::{Terms, conclude};
use super::consensus::strong_blocks;
use super::extension::extended;
use super::subset::subset;
use super::support::{Bar, significant};
use super::words::common_word_evidence;
use crate::likelihood::model::{Ensemble, Hypothesis, Model, Scorer};
use crate::likelihood::search::Ranking;
use crate::likelihood::tuning::consensus::EVIDENCE_SHARE;
use crate::likelihood::tuning::fitting::MARGIN;
use crate::likelihood::tuning::rivals::{
    FIRM, LITTLE, SURE_SURPRISE, SURPRISE, SURPRISE_IF_SUPPORTED,
};

/// What all models together make of a sample.
pub(super) struct Judgement {
    /// The fit, if every example has to match.
    pub fit: Fit,
    /// The likeliest pattern that matches every example.
    pub best: Hypothesis,
    /// If the examples have errors or are a mixture: the constants that most of them share.
    pub consensus: Option<Pattern>,
}

impl Judgement {
    /// With these `odds` that the examples have errors, which leave the pattern as it is or narrow it.
    pub(super) fn doubted(mut self, odds: f64) -> Self {
        if self.fit.verdict == Verdict::Decided {
            self.fit.verdict = Verdict::TooFew;
        }
        self.fit.confidence.iter_mut().for_each(|confidence| *confidence /= 1.0 + odds);
        self.fit.rivals.iter_mut().for_each(|rival| rival.probability /= 1.0 + odds);
        self
    }
}

/// Judges the patterns that the search has ranked under the paper's model. `lines` are those of
/// the scorer's sample that count as evidence.
pub(super) fn judge(
    terms: Terms,
    lines: &[&[u8]],
    scorer: &mut Scorer,
    ranking: &mut Ranking,
    work: &mut u64,
) -> Judgement {
    let (sample, symbols) = (scorer.sample, scorer.background.symbols().to_vec());
    let mut paper = Scorer::new(sample, scorer.background.clone());
    let found = ranking.best().hypothesis.clone();
    if symbols.len() < 2 || lines.len() < 2 {
        let fit = conclude(terms, scorer, ranking, (&mut paper, None), work);
        return Judgement { fit, best: found, consensus: None };
    }

    let start = significant(&mut paper, &found, Bar::alone(least_surprise(SURPRISE, lines.len())));
    let subset = subset(lines, &found, &scorer.background);
    let mut ensemble = Ensemble::new(sample, &subset, &symbols, &start, terms.work);
    let standing = Lead::of(&mut ensemble, &[&found, &start], ranking.best().evidence);
    let broken = |ensemble: &Ensemble, hypothesis: &Hypothesis| {
        let extended = (standing != Lead::Alone).then(|| extended(ensemble, hypothesis));
        extended.filter(|extended| !sample.is_matched_by(extended))
    };

    // Fragments take long to weigh, and are not printed.
    let mut consensus = broken(&ensemble, &found);
    let second = (standing != Lead::Alone && consensus.is_none()).then(|| {
        let starts = [ranking.best_few(), vec![start]].concat();
        weigh_again(terms, &mut ensemble, starts, &mut paper, lines.len())
    });
    // If the paper's model still leads, its answer from the whole sample beats one from a subset.
    let is_partial = subset.spans().len() < lines.len() || ensemble.is_spent();
    let second = second.filter(|(_, best)| {
        !(is_partial && standing == Lead::Ahead && ensemble.paper_lead(best) > 0.0)
    });
    let (fit, best) = second.unwrap_or_else(|| {
        (conclude(terms, scorer, ranking, (&mut paper, None), work), found.clone())
    });
    if best != found {
        consensus = broken(&ensemble, &best);
    }
    let consensus =
        consensus.map(|consensus| strong_blocks(&mut paper, &consensus)).or_else(|| {
            let strong = strong_blocks(&mut paper, &best);
            // Where the paper's model fails, weak blocks may be fragments of the very words to find.
            let explained = if standing == Lead::Behind { &strong } else { &best };
            let word = common_word_evidence(&ensemble, explained);
            (word > MARGIN.max(EVIDENCE_SHARE * ensemble.evidence(&best))).then_some(strong)
        });
    let consensus = consensus.as_ref().map(Hypothesis::pattern);
    tracing::debug!(best = %best.pattern(), ?standing, ?consensus, "judged");
    Judgement { fit, best, consensus }
}

/// Climbs from `starts` under all models together. Returns the fit and the best pattern.
fn weigh_again(
    terms: Terms,
    ensemble: &mut Ensemble,
    starts: Vec<Hypothesis>,
    paper: &mut Scorer,
    examples: usize,
) -> (Fit, Hypothesis) {
    let (mut ranking, mut work) = (Ranking::of(ensemble, starts), terms.work);
    ranking.climb(ensemble, &mut work);
    if ensemble.try_zones(&ranking.best().hypothesis) {
        ranking = Ranking::of(ensemble, ranking.best_few());
        ranking.climb(ensemble, &mut work);
    }
    let best = ranking.best().hypothesis.clone();
    let bar = bar(ensemble, paper, &best, examples, work == 0);
    (conclude(terms, ensemble, &mut ranking, (paper, bar), &mut work), best)
}

/// The surprise that the blocks of `best` need, after a climb that ended there or `was_cut_short`.
fn bar(
    ensemble: &mut Ensemble,
    paper: &mut Scorer,
    best: &Hypothesis,
    examples: usize,
    was_cut_short: bool,
) -> Option<Bar> {
    let strict = Some(Bar::alone(SURE_SURPRISE));
    if was_cut_short || ensemble.is_spent() {
        return strict;
    }
    if ensemble.paper_lead(best) >= 0.0 {
        return None;
    }
    let [alone, supported] =
        [SURPRISE, SURPRISE_IF_SUPPORTED].map(|least| least_surprise(least, examples));
    // A block with little surprise and little evidence may only compensate for gap laws that fit
    // badly. The climb has then probably ended on a wrong pattern, so the strict bar applies.
    let least = ensemble.evidence(best) - FIRM * ensemble.subset().spans().len() as f64;
    let mut blocks = paper.surprises(best, examples).into_iter().enumerate();
    let is_shaky = blocks.any(|(index, surprise)| {
        surprise < alone && ensemble.evidence(&best.without_block(index)) > least
    });
    if is_shaky && ensemble.planted(best).has_steps {
        strict
    } else {
        Some(Bar { alone, supported })
    }
}

fn least_surprise((each, in_all): (f64, f64), examples: usize) -> f64 {
    (each * examples as f64).clamp(in_all, SURE_SURPRISE)
}

/// How the paper's model does against its rivals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lead {
    /// It is so far ahead that the other models need not be asked.
    Alone,
    /// It fits best, but not by much.
    Ahead,
    /// Another model fits better.
    Behind,
}

impl Lead {
    /// Going by `hypotheses`, of which the first has this `evidence` from the whole sample. If the
    /// subset holds little of that, it is enough that no rival clearly beats the paper's model there.
    pub(super) fn of(ensemble: &mut Ensemble, hypotheses: &[&Hypothesis], evidence: f64) -> Self {
        let share = (ensemble.paper_evidence(hypotheses[0]).max(1.0) / evidence.max(1.0)).min(1.0);
        let (mut paper, mut rival) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
        for hypothesis in hypotheses {
            let (likelihoods, cost) = (ensemble.likelihoods(hypothesis), ensemble.cost(hypothesis));
            paper = paper.max(likelihoods.paper - share * cost);
            rival = rival.max(likelihoods.rival - share * cost);
        }
        match paper - rival {
            lead if lead > MARGIN || lead > -MARGIN && share < LITTLE => Self::Alone,
            lead if lead > 0.0 => Self::Ahead,
            _ => Self::Behind,
        }
    }
}
