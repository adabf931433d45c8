//! A second opinion on what the paper's model has found, from its rivals.

use regpat_core::Pattern;

use super::answer::{Fit, Verdict};
use super::conclusion::{Terms, conclude};
use super::consensus::plain;
use super::mending::mended;
use super::panel::panel;
use super::support::{Bar, shown};
use super::words::common_word_evidence;
use crate::likelihood::model::{Ensemble, Hypothesis, Model, Scorer};
use crate::likelihood::search::Ranking;
use crate::likelihood::tuning::consensus::EVIDENCE_SHARE;
use crate::likelihood::tuning::fitting::MARGIN;
use crate::likelihood::tuning::rivals::{
    FIRM, LITTLE, SURE_SURPRISE, SURPRISE, SURPRISE_IF_SECONDED,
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
    let mut gauge = Scorer::new(sample, scorer.background.clone());
    let found = ranking.best().hypothesis.clone();
    if symbols.len() < 2 || lines.len() < 2 {
        let fit = conclude(terms, scorer, ranking, (&mut gauge, None), work);
        return Judgement { fit, best: found, consensus: None };
    }

    let start = shown(&mut gauge, &found, Bar::alone(least_surprise(SURPRISE, lines.len())));
    let panel = panel(lines, &found, &scorer.background);
    let mut ensemble = Ensemble::new(sample, &panel, &symbols, &start, terms.work);
    let standing = Standing::of(&mut ensemble, &[&found, &start], ranking.best().evidence);
    let torn = |ensemble: &Ensemble, hypothesis: &Hypothesis| {
        let mended = (standing != Standing::Alone).then(|| mended(ensemble, hypothesis));
        mended.filter(|mended| !sample.is_matched_by(mended))
    };

    // Shreds take long to weigh, and are not printed.
    let mut consensus = torn(&ensemble, &found);
    let second = (standing != Standing::Alone && consensus.is_none()).then(|| {
        let starts = [ranking.keepers(), vec![start]].concat();
        weigh_again(terms, &mut ensemble, starts, &mut gauge, lines.len())
    });
    // If the paper's model keeps its lead, an opinion on less than all the evidence adds nothing.
    let is_partial = panel.spans().len() < lines.len() || ensemble.is_spent();
    let second = second.filter(|(_, best)| {
        !(is_partial && standing == Standing::Ahead && ensemble.paper_lead(best) > 0.0)
    });
    let (fit, best) = second.unwrap_or_else(|| {
        (conclude(terms, scorer, ranking, (&mut gauge, None), work), found.clone())
    });
    if best != found {
        consensus = torn(&ensemble, &best);
    }
    let consensus = consensus.map(|consensus| plain(&mut gauge, &consensus)).or_else(|| {
        let plain = plain(&mut gauge, &best);
        // Where the paper's model fails, faint blocks may be shreds of the very words to find.
        let explained = if standing == Standing::Behind { &plain } else { &best };
        let word = common_word_evidence(&ensemble, explained);
        (word > MARGIN.max(EVIDENCE_SHARE * ensemble.evidence(&best))).then_some(plain)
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
    gauge: &mut Scorer,
    examples: usize,
) -> (Fit, Hypothesis) {
    let (mut ranking, mut work) = (Ranking::of(ensemble, starts), terms.work);
    ranking.climb(ensemble, &mut work);
    if ensemble.try_zones(&ranking.best().hypothesis) {
        ranking = Ranking::of(ensemble, ranking.keepers());
        ranking.climb(ensemble, &mut work);
    }
    let best = ranking.best().hypothesis.clone();
    let bar = bar(ensemble, gauge, &best, examples, work == 0);
    (conclude(terms, ensemble, &mut ranking, (gauge, bar), &mut work), best)
}

/// The surprise that the blocks of `best` need, after a climb that ended there or `was_cut_short`.
fn bar(
    ensemble: &mut Ensemble,
    gauge: &mut Scorer,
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
    let [alone, seconded] =
        [SURPRISE, SURPRISE_IF_SECONDED].map(|least| least_surprise(least, examples));
    // A block that neither surprises nor gains much may only make up for laws that fit badly, and
    // then the climb is likely to have lost its way.
    let least = ensemble.evidence(best) - FIRM * ensemble.panel().spans().len() as f64;
    let mut blocks = gauge.surprises(best, examples).into_iter().enumerate();
    let is_shaky = blocks.any(|(index, surprise)| {
        surprise < alone && ensemble.evidence(&best.without_block(index)) > least
    });
    if is_shaky && ensemble.planted(best).has_steps {
        strict
    } else {
        Some(Bar { alone, seconded })
    }
}

fn least_surprise((each, in_all): (f64, f64), examples: usize) -> f64 {
    (each * examples as f64).clamp(in_all, SURE_SURPRISE)
}

/// How the paper's model does against its rivals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Standing {
    /// It needs no second opinion.
    Alone,
    Ahead,
    Behind,
}

impl Standing {
    /// Going by `hypotheses`, of which the first has this `evidence` from the whole sample. If the
    /// panel holds little of that, it is enough that no rival clearly beats the paper's model there.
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
