//! From the distinct lines of a fixed sample to a pattern that matches them all, and a verdict.

use regpat_core::{Alphabet, Pattern};

use super::answer::{Candidate, Fit, Verdict};
use super::copies;
use super::round::Round;
use super::stopping::{doubt, unexamined};
use super::support::{avoid, avoids, supported};
use crate::Likelihood;
use crate::likelihood::model::{Element, Hypothesis, Sample, Scorer, Spelling};
use crate::likelihood::search::{Effort, Plan, Ranking, Scored, Search};
use crate::likelihood::tuning::fitting::{
    BLUNT, EFFORTS, LINES, RIVALS, SYMBOLS, WITNESSES, WORK_SHARE,
};

/// What stays the same while the lines in question change.
pub(super) struct Inference<'a> {
    pub settings: &'a Likelihood,
    pub negatives: &'a [&'a [u8]],
}

impl Inference<'_> {
    /// The fit of `lines`, which are distinct and shortest first. A `hint` must match them all.
    pub(super) fn infer(&self, lines: &[&[u8]], hint: Option<&Pattern>) -> Fit {
        let weighed = self.weighed(lines);
        let mut fit = self.infer_as_independent(lines, hint);
        let mut independent = weighed.to_vec();
        while let Some(originals) = copies::originals(&independent, &fit.pattern) {
            independent = originals;
            let hint = fit.pattern;
            fit = Fit {
                verdict: Verdict::NearCopies,
                confidence: None,
                near_copies: weighed.len() - independent.len(),
                ..self.weigh(
                    &independent,
                    lines,
                    Some(&hint),
                    self.settings.max_work / WORK_SHARE / 4,
                )
            };
        }
        fit
    }

    /// As [`infer`](Self::infer), but without looking for near-copies.
    pub(super) fn infer_as_independent(&self, lines: &[&[u8]], hint: Option<&Pattern>) -> Fit {
        let weighed = self.weighed(lines);
        self.weigh(weighed, &lines[weighed.len()..], hint, self.settings.max_work / WORK_SHARE)
    }

    /// The first of `lines`, as many as are worth weighing.
    pub(super) fn weighed<'l, 's>(&self, lines: &'l [&'s [u8]]) -> &'l [&'s [u8]] {
        let mut symbols = 0;
        let count = lines.iter().take(LINES).take_while(|line| {
            symbols += line.len();
            line.len() <= self.settings.longest_example && symbols <= SYMBOLS
        });
        &lines[..count.count()]
    }

    /// Fits the lines that give `evidence`. Whatever it reports matches the `others` too: those
    /// that refute a pattern join the sample as witnesses, and it starts again.
    fn weigh(
        &self,
        evidence: &[&[u8]],
        others: &[&[u8]],
        hint: Option<&Pattern>,
        work: u64,
    ) -> Fit {
        let mut search = Search::new(work);
        let mut sample = Sample::of(evidence);
        let symbols = sample.symbols();
        let mut kept: Vec<Hypothesis> = hint
            .map(|hint| Spelling::over(&symbols).canonical(Hypothesis::of(hint)))
            .into_iter()
            .collect();
        let mut verified: Vec<Pattern> = Vec::new();
        let mut rounds = 0;
        loop {
            rounds += 1;
            let (mut scorer, mut ranking) = self.rank(&sample, &symbols, kept, &mut search);
            let mut fit = self.conclude(&mut scorer, &mut ranking, &mut search.work);
            kept = ranking.keepers();

            let alphabet = Alphabet::all_bytes();
            let mut witnesses = Vec::new();
            let mut holds = |pattern: &Pattern| {
                if others.is_empty()
                    || verified
                        .iter()
                        .any(|known| known.witness_outside(pattern, &alphabet).is_none())
                {
                    return true;
                }
                let (matcher, known) = (pattern.matcher(), witnesses.len());
                witnesses
                    .extend(others.iter().filter(|line| !matcher.is_match(line)).take(WITNESSES));
                if witnesses.len() == known {
                    verified.push(pattern.clone());
                }
                witnesses.len() == known
            };
            let stands = holds(&fit.pattern);
            fit.rivals.retain(|rival| holds(&rival.pattern));
            // Rivals that only rare lines refute could keep this going for long, and they change
            // little.
            if witnesses.is_empty() || stands && rounds > 2 {
                return fit;
            }
            for &line in witnesses {
                sample.push_witness(line);
            }
        }
    }

    /// Searches harder and harder until the sample decides.
    fn rank<'s>(
        &self,
        sample: &'s Sample,
        symbols: &[Element],
        kept: Vec<Hypothesis>,
        search: &mut Search,
    ) -> (Scorer<'s>, Ranking) {
        let mut scorer = Scorer::fitted(sample, symbols, &Hypothesis::any());
        let mut ranking = Ranking::of(&mut scorer, kept);
        let round = Round { delta: self.settings.delta.get(), searches: true, refits: true };
        for (blind, guided, examples) in EFFORTS {
            let plan = |width| Plan { width, examples, misses: 0 };
            let effort = Effort { blind: plan(blind), blind_steps: u64::MAX, guided: plan(guided) };
            if round.run(search, &mut scorer, &mut ranking, |_, _| effort) < round.delta {
                break;
            }
        }
        (scorer, ranking)
    }

    fn conclude(&self, scorer: &mut Scorer, ranking: &mut Ranking, work: &mut u64) -> Fit {
        if !self.negatives.is_empty() {
            avoid(scorer, ranking, self.negatives, work);
        }
        let negatives =
            if avoids(&ranking.best().hypothesis, self.negatives) { self.negatives } else { &[] };
        let examples: usize = scorer.sample.lengths().iter().map(|&(_, count)| count).sum();
        let decided = examples > 1 && doubt(scorer, ranking) < self.settings.delta.get();
        let answer = if decided {
            ranking.best().clone()
        } else {
            supported(scorer, ranking, |hypothesis| avoids(hypothesis, negatives))
        };

        let weight = |scored: &Scored| (scored.score - ranking.best().score).exp();
        let total = weight(&answer)
            + unexamined(ranking.best())
            + ranking.rivals(scorer, &answer).map(weight).sum::<f64>();
        let rivals = ranking.rivals(scorer, &answer).take(RIVALS);
        let background = &scorer.background;
        Fit {
            pattern: answer.hypothesis.pattern(),
            verdict: if decided { Verdict::Decided } else { shortcoming(scorer, ranking) },
            confidence: (examples > 0).then(|| weight(&answer) / total),
            rivals: rivals
                .map(|rival| Candidate {
                    pattern: rival.hypothesis.pattern(),
                    probability: weight(rival) / total,
                })
                .collect(),
            frequencies: background
                .symbols()
                .iter()
                .map(|&symbol| (symbol as u8, background.probability(symbol)))
                .collect(),
            distinct: 0,
            near_copies: 0,
            unmasked: None,
            missed: Vec::new(),
            strays: None,
            matched_negatives: Vec::new(),
        }
    }
}

/// Why the sample does not decide. It is too long if its examples hardly ever tell the best pattern
/// from its closest rival, and more of them would not bring shorter ones.
fn shortcoming(scorer: &Scorer, ranking: &Ranking) -> Verdict {
    let (spans, best) = (scorer.sample.spans(), ranking.best());
    let (Some(shortest), Some(median)) = (spans.first(), spans.get(spans.len() / 2)) else {
        return Verdict::TooLong;
    };
    let gap = ranking
        .rivals(scorer, best)
        .next()
        .map_or(f64::INFINITY, |rival| (rival.evidence - best.evidence).abs());
    let is_blunt = gap < BLUNT * spans.len() as f64;
    let is_short_as_can_be =
        spans.len() >= 1000 || spans.len() >= 10 && median.len() <= 2 * shortest.len();
    if is_blunt && is_short_as_can_be { Verdict::TooLong } else { Verdict::TooFew }
}
