//! Planted blocks: an example is made by writing gaps of background and the pattern's constants in
//! turn. Its likelihood is a sum over all the ways to place the blocks in it.

use std::ops::Range;

use super::hypothesis::Hypothesis;
use super::markov::Markov;
use super::sample::{Sample, Span};
use super::trellis::Trellis;
use crate::likelihood::tuning::rivals::{EARLY_ROUNDS, EARLY_STEP_COST, GAP_ROUNDS, SETTLED};

/// Scores patterns as planted in one sample.
pub(crate) struct Planting {
    /// The background between the blocks, and the sample's counts in its cells.
    pub markov: Markov,
    counts: Vec<f64>,
}

impl Planting {
    pub(crate) fn new(sample: &Sample, markov: Markov) -> Self {
        Self { counts: markov.counts(&sample.occupied()), markov }
    }

    /// The log-likelihood of `sample`, less the cost of the laws and of the background, which is
    /// fitted anew to the symbols that are no terminals. It takes its steps from `work`.
    pub(crate) fn log_likelihood(
        &self,
        sample: &Sample,
        hypothesis: &Hypothesis,
        work: &mut u64,
    ) -> f64 {
        let planted = Planted::fit(sample, &self.markov, hypothesis);
        *work = work.saturating_sub((planted.work + sample.places()) as u64);
        let mut free = self.counts.clone();
        planted.for_each_place(|places, share| {
            self.markov.cells[places].iter().for_each(|&cell| free[cell as usize] -= share);
        });
        free.iter_mut().for_each(|count| *count = count.max(0.0));
        planted.evidence + self.markov.log_likelihood(&self.counts, &free)
    }
}

/// A pattern planted in the examples that it matches, with the laws of its gaps fitted to them.
pub(crate) struct Planted {
    /// The log of how much likelier that makes the examples than the background does, less the cost
    /// of the laws.
    evidence: f64,
    /// Whether any law is not flat.
    pub has_steps: bool,
    /// The work that fitting took.
    work: usize,
    trellis: Trellis,
    /// The probability of each of the trellis's places.
    posterior: Vec<f64>,
}

impl Planted {
    /// Fits the laws by expectation and maximisation, starting from flat ones.
    pub(crate) fn fit(sample: &Sample, markov: &Markov, hypothesis: &Hypothesis) -> Self {
        let trellis = Trellis::new(sample, markov, hypothesis);
        let mut gaps = trellis.flat_gaps();
        let (mut evidence, mut posterior, mut work) = (f64::NEG_INFINITY, Vec::new(), 0);
        let (mut last, mut has_steps) = (f64::NEG_INFINITY, false);
        for round in 0..GAP_ROUNDS {
            let pass = trellis.pass(&gaps);
            work += trellis.pairs + gaps.work();
            let net = pass.evidence - gaps.cost(&pass.seen);
            if net > evidence || round == 0 {
                (evidence, posterior, has_steps) = (net, pass.posterior, gaps.step_count() > 0);
            }
            if !net.is_finite() || round > EARLY_ROUNDS && net < last + SETTLED {
                break;
            }
            last = net;
            // While the blocks' places are uncertain, a step seems to gain less than it will.
            let step_cost = if round < EARLY_ROUNDS { EARLY_STEP_COST } else { gaps.step_cost() };
            gaps.refit(&pass.seen, step_cost);
            if gaps.step_count() == 0 {
                break;
            }
        }
        let evidence = if evidence.is_finite() { evidence } else { f64::NEG_INFINITY };
        Self { evidence, has_steps, work, trellis, posterior }
    }

    /// Calls `visit` with each stretch that may be a constant, and the probability that it is.
    pub(crate) fn for_each_place(&self, mut visit: impl FnMut(Range<usize>, f64)) {
        for (place, &probability) in self.trellis.places.iter().zip(&self.posterior) {
            if probability.is_finite() {
                visit(place.span.start as usize..place.span.end as usize, probability);
            }
        }
    }

    /// For each example that matches, the likeliest place of the prefix, each block and the suffix.
    pub(crate) fn alignment(&self) -> Vec<Vec<Span>> {
        let likeliest = |layer: &Range<usize>| {
            let best =
                layer.clone().max_by(|&a, &b| self.posterior[a].total_cmp(&self.posterior[b]));
            self.trellis.places[best.unwrap_or(layer.start)].span
        };
        self.trellis.examples().map(|layers| layers.iter().map(likeliest).collect()).collect()
    }
}
