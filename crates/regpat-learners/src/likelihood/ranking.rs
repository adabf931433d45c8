//! The patterns examined, best first, and the doubt that they leave about the best.

use foldhash::HashSet;

use super::edits::{neighbours, wider};
use super::score::Scorer;
use super::shape::Shape;

/// A pattern with its score.
#[derive(Clone, Debug)]
pub(super) struct Scored {
    pub shape: Shape,
    pub evidence: f64,
    pub score: f64,
}

impl Scored {
    pub(super) fn new(scorer: &mut Scorer, shape: Shape) -> Self {
        let evidence = scorer.evidence(&shape);
        Self { score: evidence - scorer.prior.cost(&shape), evidence, shape }
    }

    /// `*`, which the others are measured against.
    pub(super) fn any() -> Self {
        Self { shape: Shape::any(), evidence: 0.0, score: 0.0 }
    }

    /// The scores if the pattern need not match, but may miss up to `allowed` examples.
    pub(super) fn but_for(self, scorer: &mut Scorer, allowed: usize) -> Option<Self> {
        let evidence = scorer.evidence_but_for(&self.shape, allowed)?;
        Some(Self { evidence, score: evidence - self.cost(), shape: self.shape })
    }

    pub(super) fn cost(&self) -> f64 {
        self.evidence - self.score
    }

    /// How well the pattern shows where to search. While the sample is small, `*` has the best
    /// score and tells nothing, so here the cost counts for little.
    pub(super) fn promise(&self) -> f64 {
        self.evidence - 0.1 * self.cost()
    }
}

/// Distinct patterns that match the sample, best first. It starts with `*`, and so is never empty.
pub(super) struct Ranking {
    ranked: Vec<Scored>,
    seen: HashSet<Shape>,
    /// The patterns whose neighbours have been added.
    explored: HashSet<Shape>,
}

impl Ranking {
    /// Those of `shapes` that match the sample. If the first does not, those a little wider than it
    /// that do.
    pub(super) fn of(scorer: &mut Scorer, shapes: Vec<Shape>) -> Self {
        let seen = HashSet::from_iter([Shape::any()]);
        let mut ranking = Self { ranked: vec![Scored::any()], seen, explored: HashSet::default() };
        let sample = scorer.sample;
        let first = shapes.first().cloned();
        ranking.add(scorer, shapes.into_iter().filter(|shape| sample.is_matched_by(shape)));
        if let Some(refuted) = first.filter(|first| !ranking.has(first)) {
            let wider = wider(&refuted, scorer.chance.is_binary());
            ranking.add(scorer, wider.filter(|shape| sample.is_matched_by(shape)));
        }
        ranking
    }

    /// The patterns worth scoring again when the sample has changed. Edits bring back the rest.
    pub(super) fn keepers(&self) -> Vec<Shape> {
        let top = &self.ranked[..self.ranked.len().min(4)];
        let lead = self.lead().filter(|lead| top.iter().all(|scored| scored.shape != lead.shape));
        top.iter().chain(lead).map(|scored| scored.shape.clone()).collect()
    }

    pub(super) fn best(&self) -> &Scored {
        &self.ranked[0]
    }

    pub(super) fn ranked(&self) -> &[Scored] {
        &self.ranked
    }

    pub(super) fn has(&self, shape: &Shape) -> bool {
        self.seen.contains(shape)
    }

    pub(super) fn has_explored(&self, shape: &Shape) -> bool {
        self.explored.contains(shape)
    }

    /// The most promising pattern that has a block.
    pub(super) fn lead(&self) -> Option<&Scored> {
        let with_blocks =
            self.ranked.iter().filter(|scored| scored.shape.blocks().next().is_some());
        with_blocks.max_by(|a, b| a.promise().total_cmp(&b.promise()))
    }

    /// Adds `shapes`, which must match the sample.
    pub(super) fn add(&mut self, scorer: &mut Scorer, shapes: impl IntoIterator<Item = Shape>) {
        let new: Vec<_> = shapes.into_iter().filter(|shape| !self.has(shape)).collect();
        self.add_scored(new.into_iter().map(|shape| Scored::new(scorer, shape)));
    }

    pub(super) fn add_scored(&mut self, patterns: impl IntoIterator<Item = Scored>) {
        self.ranked
            .extend(patterns.into_iter().filter(|scored| self.seen.insert(scored.shape.clone())));
        self.ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    /// Scores every pattern again, with other frequencies.
    pub(super) fn rescore(&mut self, scorer: &mut Scorer) {
        self.seen.clear();
        let shapes: Vec<_> = self.ranked.drain(..).map(|scored| scored.shape).collect();
        self.add(scorer, shapes);
    }

    /// Strikes out the patterns that are not `admissible`, unless that is all of them.
    pub(super) fn retain(&mut self, admissible: impl Fn(&Shape) -> bool) {
        let kept: Vec<_> =
            self.ranked.iter().filter(|scored| admissible(&scored.shape)).cloned().collect();
        if !kept.is_empty() {
            self.ranked = kept;
        }
    }

    /// Adds the neighbours of `shape`, and says whether that is new.
    pub(super) fn explore(&mut self, scorer: &mut Scorer, shape: &Shape, work: &mut u64) -> bool {
        let is_new = self.explored.insert(shape.clone());
        if is_new {
            let found = neighbours(scorer.sample, &scorer.chance, shape);
            let steps =
                (scorer.sample.spans().len() + 64 * scorer.chance.symbols().len() + found.len())
                    * shape.tokens().len();
            *work = work.saturating_sub(2 * steps as u64);
            self.add(scorer, found);
        }
        is_new
    }

    /// Adds the best pattern's neighbours until it stays the best, or `work` is spent.
    pub(super) fn climb(&mut self, scorer: &mut Scorer, work: &mut u64) {
        while self.explore(scorer, &self.best().shape.clone(), work) && *work > 0 {}
    }

    /// The other patterns, but for those with the language of `of`.
    pub(super) fn rivals<'a>(
        &'a self,
        scorer: &Scorer,
        of: &'a Scored,
    ) -> impl Iterator<Item = &'a Scored> + use<'a> {
        let (pattern, alphabet) = (of.shape.pattern(), scorer.chance.alphabet());
        self.ranked.iter().filter(move |other| {
            // Only over two symbols has a language several patterns, and they have the same
            // evidence.
            let may_be_same = alphabet.size() == 2
                && (other.evidence - of.evidence).abs() < 1e-6 * (1.0 + of.evidence);
            other.shape != of.shape
                && !(may_be_same && other.shape.pattern().same_language(&pattern, &alphabet))
        })
    }
}
