//! The paper's model and its rivals, weighed together.

use foldhash::HashMap;

use super::Model;
use super::background::Background;
use super::conditioned::Conditioned;
use super::hypothesis::{Element, Hypothesis};
use super::markov::{Contexts, Markov};
use super::planted::{Planted, Planting};
use super::sample::Sample;
use super::score::Scorer;
use crate::likelihood::tuning::rivals::{FAR_WORSE, FAR_WORSE_IN_ALL, MODEL_COST, WEAK, ZONES};

/// Scores a pattern by the sum of its likelihoods under three models: the paper's, the same on a
/// background with memory or drift, and planted blocks. So a model counts as far as it fits.
///
/// The evidence comes from a *subset* of the sample, since the rivals are slow. A pattern
/// may miss examples there. Those are taken for background, and saying which they are has a cost.
pub(crate) struct Ensemble<'a> {
    sample: &'a Sample,
    paper: Scorer<'a>,
    /// The log-likelihood of the subset under the paper's background, less that background's cost.
    paper_base: f64,
    conditioned: Option<Conditioned>,
    /// The background that fitted best at the start.
    markov: Markov,
    planting: Planting,
    known: HashMap<Hypothesis, Likelihoods>,
    known_conditioned: HashMap<Hypothesis, Likelihoods>,
    /// The log-likelihood of `*`.
    origin: f64,
    /// The steps left. Then the blocks of new patterns are no longer tried as planted ones.
    work: u64,
}

/// The log-likelihoods of one pattern, each less the cost of its model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Likelihoods {
    pub paper: f64,
    /// The better of the rivals'.
    pub rival: f64,
}

impl Likelihoods {
    fn sum(self) -> f64 {
        self.paper.max(self.rival) + (-(self.paper - self.rival).abs()).exp().ln_1p()
    }
}

impl<'a> Ensemble<'a> {
    /// With the backgrounds fitted on the supposition that `start` is the truth. `symbols` are at
    /// least two, and hold those of `subset`.
    pub(crate) fn new(
        sample: &'a Sample,
        subset: &'a Sample,
        symbols: &[Element],
        start: &Hypothesis,
        work: u64,
    ) -> Self {
        let mut paper = Scorer::fitted(subset, symbols, start);
        let free = paper.free_counts(start);
        let bound = symbols.iter().zip(&free).map(|(&symbol, free)| {
            let count = subset.counts()[usize::from(symbol)] as f64;
            (count - free) * paper.background.log_probability(&[symbol])
        });
        let paper_base = bound.sum::<f64>() + Contexts::single(symbols.len()).log_likelihood(&free);

        let mut free = subset.occupied();
        Planted::fit(subset, &Markov::without_context(subset, symbols), start).for_each_place(
            |places, share| {
                free[places].iter_mut().for_each(|free| *free = (*free - share).max(0.0))
            },
        );
        let markov = Markov::select(subset, symbols, &free, &ZONES);
        let conditioned = (!markov.contexts.is_single()).then(|| {
            Conditioned::fitted(subset, paper.background.alphabet(), markov.clone(), start)
        });
        // Zones may only stand in for planted blocks that `start` lacks, and would then blur them.
        let level =
            markov.contexts.has_zones().then(|| Markov::select(subset, symbols, &free, &[]));
        let planting = Planting::new(subset, level.unwrap_or_else(|| markov.clone()));
        let mut ensemble = Self {
            sample,
            paper,
            paper_base,
            conditioned: conditioned.flatten(),
            markov,
            planting,
            known: HashMap::default(),
            known_conditioned: HashMap::default(),
            origin: 0.0,
            work,
        };
        ensemble.origin = ensemble.likelihoods(&Hypothesis::any()).sum();
        ensemble
    }

    /// Plants blocks in the background with zones from now on, if that suits `hypothesis` better.
    /// Returns whether it does, and so whether all scores are out of date.
    pub(crate) fn try_zones(&mut self, hypothesis: &Hypothesis) -> bool {
        if !self.markov.contexts.has_zones() {
            return false;
        }
        let (subset, mut work) = (self.subset(), self.work);
        let zoned = Planting::new(subset, self.markov.clone());
        let mut fit = |planting: &Planting| planting.log_likelihood(subset, hypothesis, &mut work);
        let is_better = fit(&zoned) > fit(&self.planting);
        if is_better {
            self.planting = zoned;
            self.known.clear();
            self.origin = self.likelihoods(&Hypothesis::any()).sum();
        }
        is_better
    }

    pub(crate) fn subset(&self) -> &'a Sample {
        self.paper.sample
    }

    /// `hypothesis`, planted in the subset.
    pub(crate) fn planted(&self, hypothesis: &Hypothesis) -> Planted {
        Planted::fit(self.subset(), &self.planting.markov, hypothesis)
    }

    pub(crate) fn markov(&self) -> &Markov {
        &self.markov
    }

    /// Whether some patterns were weighed without the rival models, for lack of time.
    pub(crate) fn is_spent(&self) -> bool {
        self.work == 0
    }

    /// The evidence from the subset under the paper's model.
    pub(crate) fn paper_evidence(&mut self, hypothesis: &Hypothesis) -> f64 {
        self.when_conditioned(hypothesis).paper - self.paper_base
    }

    /// By how much the paper's model beats its rivals with `hypothesis`.
    pub(crate) fn paper_lead(&mut self, hypothesis: &Hypothesis) -> f64 {
        let Likelihoods { paper, rival } = self.likelihoods(hypothesis);
        paper - rival
    }

    pub(crate) fn likelihoods(&mut self, hypothesis: &Hypothesis) -> Likelihoods {
        if let Some(&known) = self.known.get(hypothesis) {
            return known;
        }
        let mut likelihoods = self.when_conditioned(hypothesis);
        if self.work > 0 {
            let planted = self.planting.log_likelihood(self.subset(), hypothesis, &mut self.work);
            let cost = self.rival_cost(self.subset().misses(hypothesis).count());
            likelihoods.rival = likelihoods.rival.max(planted - cost);
        }
        self.known.insert(hypothesis.clone(), likelihoods);
        likelihoods
    }

    /// Without planted blocks, which take the longest.
    fn when_conditioned(&mut self, hypothesis: &Hypothesis) -> Likelihoods {
        if let Some(&known) = self.known_conditioned.get(hypothesis) {
            return known;
        }
        let (subset, examples) = (self.subset(), self.subset().spans().len());
        let paper = self.paper.evidence_but_for(hypothesis, examples).unwrap_or(f64::NEG_INFINITY);
        let rival = self.conditioned.as_ref().filter(|_| self.work > 0).and_then(|model| {
            let spans = subset.matched_by(hypothesis);
            Some((
                model.log_likelihood(hypothesis, &spans, &mut self.work)?,
                examples - spans.len(),
            ))
        });
        let rival = rival.map_or(f64::NEG_INFINITY, |(fit, missed)| fit - self.rival_cost(missed));
        let likelihoods = Likelihoods { paper: self.paper_base + paper, rival };
        self.known_conditioned.insert(hypothesis.clone(), likelihoods);
        likelihoods
    }

    fn rival_cost(&mut self, missed: usize) -> f64 {
        MODEL_COST + self.paper.prior.choice_cost(self.paper.sample.spans().len(), missed)
    }
}

impl Model for Ensemble<'_> {
    const GOES_BY_LANGUAGE: bool = false;

    fn sample(&self) -> &Sample {
        self.sample
    }

    fn background(&self) -> &Background {
        &self.paper.background
    }

    fn evidence(&mut self, hypothesis: &Hypothesis) -> f64 {
        self.likelihoods(hypothesis).sum() - self.origin
    }

    fn cost(&mut self, hypothesis: &Hypothesis) -> f64 {
        self.paper.prior.cost(hypothesis)
    }

    fn evidence_beside(&mut self, neighbour: &Hypothesis, of: &Hypothesis) -> Option<f64> {
        let (near, own) = (self.when_conditioned(neighbour), self.when_conditioned(of));
        let gain = Some(near.rival - own.rival).filter(|gain| gain.is_finite());
        let gain = gain.unwrap_or(near.paper - own.paper);
        if -gain > (FAR_WORSE * self.subset().spans().len() as f64).max(FAR_WORSE_IN_ALL) {
            return None;
        }
        if !neighbour.narrows(of) {
            return Some(self.evidence(neighbour));
        }
        // Gaps may have any law, also one that leaves no trace of a terminal but that it is always
        // there. So only an example without it speaks against it.
        let least = self.evidence(of).max(near.sum() - self.origin);
        let is_weak = gain < WEAK && !self.background().spelling().are_synonyms(neighbour, of);
        Some(if is_weak { least } else { least.max(self.evidence(neighbour)) })
    }
}
