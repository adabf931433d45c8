//! From the patterns ranked under any model to an answer and a verdict.

use super::answer::{Candidate, Fit, Verdict};
use super::stopping::{doubt, unexamined};
use super::support::{Bar, avoid, avoids, significant, supported};
use crate::Likelihood;
use crate::likelihood::model::{Hypothesis, Model, Scorer};
use crate::likelihood::search::{Ranking, Scored};
use crate::likelihood::tuning::fitting::{
    LINES, RIVALS, UNTESTABLE, UNTESTABLE_TRIED, VARIED_LENGTHS,
};
use crate::likelihood::tuning::rivals::WORK_SHARE;

/// What an answer has to meet.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub delta: f64,
    pub negatives: &'a [&'a [u8]],
    /// The steps that the rival models may take.
    pub work: u64,
}

impl<'a> Terms<'a> {
    pub(super) fn of(settings: &Likelihood, negatives: &'a [&'a [u8]]) -> Self {
        Self { delta: settings.delta.get(), negatives, work: settings.max_work / WORK_SHARE }
    }
}

/// The best pattern if the doubt about it is below δ, and otherwise what the evidence supports.
/// Either way, its blocks pass the `bar`, if there is one, as `scorer` measures.
pub(super) fn conclude(
    terms: Terms,
    model: &mut impl Model,
    ranking: &mut Ranking,
    (scorer, bar): (&mut Scorer, Option<Bar>),
    work: &mut u64,
) -> Fit {
    if !terms.negatives.is_empty() {
        avoid(model, ranking, terms.negatives, work);
    }
    let best = ranking.best();
    let negatives = if avoids(&best.hypothesis, terms.negatives) { terms.negatives } else { &[] };
    let admissible = |hypothesis: &Hypothesis| avoids(hypothesis, negatives);
    let examples: usize = model.sample().lengths().iter().map(|&(_, count)| count).sum();
    let mut is_decided = examples > 1 && doubt(model, ranking) < terms.delta;
    let mut answer = if is_decided { best.clone() } else { supported(model, ranking, admissible) };
    if let Some(bar) = bar {
        let shown = significant(scorer, &answer.hypothesis, bar);
        if shown != answer.hypothesis && admissible(&shown) {
            (answer, is_decided) = (Scored::new(model, shown), false);
        }
    }

    let spelling = scorer.background.spelling();
    let written = |scored: &Scored| spelling.canonical(scored.hypothesis.clone()).pattern();
    let top = best.score.max(answer.score);
    let weight = |scored: &Scored| (scored.score - top).exp();
    let total = weight(&answer)
        + weight(best) * unexamined(best)
        + ranking.rivals(model, &answer).map(weight).sum::<f64>();
    let mut rivals: Vec<Candidate> = Vec::new();
    for rival in ranking.rivals(model, &answer).take(2 * RIVALS) {
        let (pattern, probability) = (written(rival), weight(rival) / total);
        match rivals.iter_mut().find(|known| known.pattern == pattern) {
            Some(known) => known.probability += probability,
            None => rivals.push(Candidate { pattern, probability }),
        }
    }
    rivals.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    rivals.truncate(RIVALS);
    let verdict = if is_decided { Verdict::Decided } else { shortcoming(scorer, ranking, terms) };
    let background = &scorer.background;
    let frequencies = background.symbols().iter().map(|&a| (a as u8, background.probability(a)));
    Fit {
        pattern: written(&answer),
        verdict,
        confidence: (examples > 0).then(|| weight(&answer) / total),
        rivals,
        frequencies: frequencies.collect(),
        distinct: 0,
        near_copies: 0,
        unmasked: None,
        missed: Vec::new(),
        strays: None,
        matched_negatives: Vec::new(),
    }
}

/// Why the sample does not decide. It is too long if a pattern that is still in the running has a
/// block that such examples all but never lack, and more of them would not bring shorter ones.
fn shortcoming(scorer: &mut Scorer, ranking: &Ranking, terms: Terms) -> Verdict {
    let spans = scorer.sample.spans();
    let (Some(shortest), Some(longest)) = (spans.first(), spans.last()) else {
        return Verdict::TooLong;
    };
    let may_get_shorter =
        longest.len() > VARIED_LENGTHS.0 * shortest.len() || spans.len() < VARIED_LENGTHS.1;
    if may_get_shorter && spans.len() < LINES || scorer.background.symbols().len() < 2 {
        return Verdict::TooFew;
    }
    let (rivals, examples) = (UNTESTABLE_TRIED.0, UNTESTABLE_TRIED.1.min(spans.len()));
    let bar = ranking.best().score + terms.delta.ln();
    let running = ranking.ranked().iter().take(rivals).take_while(|rival| rival.score > bar);
    let mut surprises = running.flat_map(|rival| scorer.surprises(&rival.hypothesis, examples));
    let is_untestable = surprises.any(|surprise| surprise < UNTESTABLE * examples as f64);
    if is_untestable { Verdict::TooLong } else { Verdict::TooFew }
}
