//! The patterns examined, best first, and the doubt that they leave about the best.

use foldhash::HashSet;

use super::edits::{neighbours, wider};
use crate::likelihood::model::{Hypothesis, Model, Scorer};
use crate::likelihood::tuning::search::{KEPT, PROMISE_COST};

/// A pattern with its score.
#[derive(Clone, Debug)]
pub(crate) struct Scored {
    pub hypothesis: Hypothesis,
    pub evidence: f64,
    pub score: f64,
}

impl Scored {
    pub(crate) fn new(model: &mut impl Model, hypothesis: Hypothesis) -> Self {
        let evidence = model.evidence(&hypothesis);
        Self { score: evidence - model.cost(&hypothesis), evidence, hypothesis }
    }

    /// For a pattern that is one edit from `of`; `None` if it is plainly far worse.
    pub(crate) fn beside(
        model: &mut impl Model,
        hypothesis: Hypothesis,
        of: &Hypothesis,
    ) -> Option<Self> {
        let evidence = model.evidence_beside(&hypothesis, of)?;
        Some(Self { score: evidence - model.cost(&hypothesis), evidence, hypothesis })
    }

    /// `*`, which the others are measured against.
    pub(crate) fn any() -> Self {
        Self { hypothesis: Hypothesis::any(), evidence: 0.0, score: 0.0 }
    }

    /// The scores if the pattern need not match, but may miss up to `allowed` examples.
    pub(crate) fn but_for(self, scorer: &mut Scorer, allowed: usize) -> Option<Self> {
        let evidence = scorer.evidence_but_for(&self.hypothesis, allowed)?;
        Some(Self { evidence, score: evidence - self.cost(), hypothesis: self.hypothesis })
    }

    pub(crate) fn cost(&self) -> f64 {
        self.evidence - self.score
    }

    /// How well the pattern shows where to search. While the sample is small, `*` has the best
    /// score and tells nothing, so here the cost counts for little.
    pub(crate) fn promise(&self) -> f64 {
        self.evidence - PROMISE_COST * self.cost()
    }
}

/// Distinct patterns that match the sample, best first. It starts with `*`, and so is never empty.
pub(crate) struct Ranking {
    ranked: Vec<Scored>,
    seen: HashSet<Hypothesis>,
    /// The patterns whose neighbours have been added.
    explored: HashSet<Hypothesis>,
}

impl Ranking {
    /// Those of `hypotheses` that match the sample. If the first does not, those a little wider than it
    /// that do.
    pub(crate) fn of(model: &mut impl Model, hypotheses: Vec<Hypothesis>) -> Self {
        let seen = HashSet::from_iter([Hypothesis::any()]);
        let mut ranking = Self { ranked: vec![Scored::any()], seen, explored: HashSet::default() };
        let first = hypotheses.first().cloned();
        ranking.add_matching(model, hypotheses);
        if let Some(refuted) = first.filter(|first| !ranking.has(first)) {
            ranking.add_matching(model, wider(&refuted, model.spelling()).collect());
        }
        ranking
    }

    /// The patterns worth scoring again when the sample has changed. Edits bring back the rest.
    pub(crate) fn best_few(&self) -> Vec<Hypothesis> {
        let top = &self.ranked[..self.ranked.len().min(KEPT)];
        let lead = self
            .lead()
            .filter(|lead| top.iter().all(|scored| scored.hypothesis != lead.hypothesis));
        top.iter().chain(lead).map(|scored| scored.hypothesis.clone()).collect()
    }

    pub(crate) fn best(&self) -> &Scored {
        &self.ranked[0]
    }

    pub(crate) fn ranked(&self) -> &[Scored] {
        &self.ranked
    }

    pub(crate) fn has(&self, hypothesis: &Hypothesis) -> bool {
        self.seen.contains(hypothesis)
    }

    pub(crate) fn has_explored(&self, hypothesis: &Hypothesis) -> bool {
        self.explored.contains(hypothesis)
    }

    /// The most promising pattern that has a block.
    pub(crate) fn lead(&self) -> Option<&Scored> {
        let with_blocks =
            self.ranked.iter().filter(|scored| scored.hypothesis.blocks().next().is_some());
        with_blocks.max_by(|a, b| a.promise().total_cmp(&b.promise()))
    }

    /// Adds `hypotheses`, which must match the sample.
    pub(crate) fn add(
        &mut self,
        model: &mut impl Model,
        hypotheses: impl IntoIterator<Item = Hypothesis>,
    ) {
        let new: Vec<_> =
            hypotheses.into_iter().filter(|hypothesis| !self.has(hypothesis)).collect();
        self.add_scored(new.into_iter().map(|hypothesis| Scored::new(model, hypothesis)));
    }

    fn add_matching(&mut self, model: &mut impl Model, mut hypotheses: Vec<Hypothesis>) {
        hypotheses.retain(|hypothesis| model.sample().is_matched_by(hypothesis));
        self.add(model, hypotheses);
    }

    pub(crate) fn add_scored(&mut self, patterns: impl IntoIterator<Item = Scored>) {
        self.ranked.extend(
            patterns.into_iter().filter(|scored| self.seen.insert(scored.hypothesis.clone())),
        );
        self.ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    /// Scores every pattern again, with other frequencies.
    pub(crate) fn rescore(&mut self, model: &mut impl Model) {
        self.seen.clear();
        let hypotheses: Vec<_> = self.ranked.drain(..).map(|scored| scored.hypothesis).collect();
        self.add(model, hypotheses);
    }

    /// Strikes out the patterns that are not `admissible`, unless that is all of them.
    pub(crate) fn retain(&mut self, admissible: impl Fn(&Hypothesis) -> bool) {
        let kept: Vec<_> =
            self.ranked.iter().filter(|scored| admissible(&scored.hypothesis)).cloned().collect();
        if !kept.is_empty() {
            self.ranked = kept;
        }
    }

    /// Adds the neighbours of `hypothesis`, and says whether that is new.
    pub(crate) fn explore<M: Model>(
        &mut self,
        model: &mut M,
        hypothesis: &Hypothesis,
        work: &mut u64,
    ) -> bool {
        let is_new = self.explored.insert(hypothesis.clone());
        if is_new {
            let found = neighbours(
                model.sample(),
                model.background().symbols(),
                model.spelling(),
                hypothesis,
            );
            let steps = (model.sample().spans().len()
                + 64 * model.background().symbols().len()
                + found.len())
                * hypothesis.elements().len();
            *work = work.saturating_sub(2 * steps as u64);
            if !M::GOES_BY_LANGUAGE {
                // A narrower pattern may be worth more beside this one than it was alone.
                let is_narrower = |known: &Hypothesis| {
                    known != hypothesis && known.narrows(hypothesis) && found.contains(known)
                };
                self.ranked.retain(|known| !is_narrower(&known.hypothesis));
                self.seen.retain(|known| !is_narrower(known));
            }
            let new: Vec<_> = found.into_iter().filter(|neighbour| !self.has(neighbour)).collect();
            self.add_scored(
                new.into_iter().filter_map(|new| Scored::beside(model, new, hypothesis)),
            );
        }
        is_new
    }

    /// Adds the best pattern's neighbours until it stays the best, or `work` is spent.
    pub(crate) fn climb(&mut self, model: &mut impl Model, work: &mut u64) {
        while self.explore(model, &self.best().hypothesis.clone(), work) && *work > 0 {}
    }

    /// The other patterns, but for those with the language of `of`.
    pub(crate) fn rivals<'a, M: Model>(
        &'a self,
        model: &M,
        of: &'a Scored,
    ) -> impl Iterator<Item = &'a Scored> + use<'a, M> {
        let spelling = model.background().spelling();
        self.ranked.iter().filter(move |other| {
            // Evidence is cheaper to compare than languages are.
            let may_be_same = !M::GOES_BY_LANGUAGE
                || (other.evidence - of.evidence).abs() < 1e-6 * (1.0 + of.evidence);
            other.hypothesis != of.hypothesis
                && !(may_be_same && spelling.are_synonyms(&other.hypothesis, &of.hypothesis))
        })
    }
}
