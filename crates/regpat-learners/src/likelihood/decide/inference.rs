//! From the distinct lines of a fixed sample to a pattern that matches them all, and a verdict.

use regpat_core::{Alphabet, Pattern};

use super::answer::{Fit, Verdict};
use super::conclusion::Terms;
use super::consensus::misses_at_most;
use super::copies;
use super::rivals::{self, Judgement};
use super::round::Round;
use crate::Likelihood;
use crate::likelihood::model::{Element, Hypothesis, Sample, Scorer, Spelling};
use crate::likelihood::search::{Effort, Plan, Ranking, Search};
use crate::likelihood::tuning::fitting::{EFFORTS, LINES, SYMBOLS, WITNESSES, WORK_SHARE};

/// What stays the same while the lines in question change.
pub(super) struct Inference<'a> {
    pub settings: &'a Likelihood,
    pub negatives: &'a [&'a [u8]],
}

impl Inference<'_> {
    /// What `lines` say, which are distinct and shortest first. A `hint` must match them all.
    pub(super) fn infer(&self, lines: &[&[u8]], hint: Option<&Pattern>) -> Judgement {
        let (weighed, work) = (self.weighed(lines), self.settings.max_work / WORK_SHARE);
        let mut judgement = self.weigh(weighed, &lines[weighed.len()..], hint, work);
        // A primer with errors is shared by all reads, and makes none a copy of another.
        if let Some(consensus) = &judgement.consensus
            && copies::share_a_primer(weighed)
                .unwrap_or_else(|| !misses_at_most(consensus, weighed, 0))
        {
            return judgement;
        }
        let mut independent = weighed.to_vec();
        while let Some(originals) = copies::originals(&independent, &judgement.fit.pattern) {
            independent = originals;
            judgement = self.weigh(&independent, lines, Some(&judgement.fit.pattern), work / 4);
            let near_copies = weighed.len() - independent.len();
            judgement.fit =
                Fit { near_copies, ..judgement.fit.without_confidence(Verdict::NearCopies) };
        }
        judgement
    }

    pub(super) fn terms(&self) -> Terms<'_> {
        Terms::of(self.settings, self.negatives)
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
    ) -> Judgement {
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
            kept = ranking.best_few();
            let mut judgement =
                rivals::judge(self.terms(), evidence, &mut scorer, &mut ranking, &mut search.work);

            let alphabet = Alphabet::all_bytes();
            let mut witnesses: Vec<&[u8]> = Vec::new();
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
            let stands = holds(&judgement.fit.pattern);
            judgement.fit.rivals.retain(|rival| holds(&rival.pattern));
            // Rivals that only rare lines refute could keep this going for long, and they change
            // little.
            witnesses.retain(|line| line.len() <= self.settings.longest_example);
            if witnesses.is_empty() || judgement.consensus.is_some() || stands && rounds > 2 {
                if !stands {
                    // Errors or lines too long to search refute it, and only what is intact is printed.
                    judgement.consensus.get_or_insert(judgement.fit.pattern);
                    judgement.fit.pattern = Hypothesis::any().pattern();
                }
                return judgement;
            }
            for line in witnesses {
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
}
