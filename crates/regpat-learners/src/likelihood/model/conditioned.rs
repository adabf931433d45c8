//! The paper's model on a background with memory or drift: random strings, on condition that they
//! match. Waits no longer add up there, so the chance of a match comes from the pattern's automaton.

use foldhash::HashMap;
use regpat_core::{Alphabet, Automaton};

use super::hypothesis::Hypothesis;
use super::markov::Markov;
use super::sample::{Sample, Span};
use crate::likelihood::tuning::score::{CACHE_ENTRIES, FITTING_ROUNDS};

/// Scores patterns on one sample.
pub(crate) struct Conditioned {
    alphabet: Alphabet,
    markov: Markov,
    /// The log-likelihood of the sample under the background alone, less the background's cost.
    base: f64,
}

impl Conditioned {
    /// With log-likelihoods that are measured from that of the background alone.
    pub(super) fn new(alphabet: Alphabet, markov: Markov) -> Self {
        Self { alphabet, markov, base: 0.0 }
    }

    /// With the probabilities of `markov` fitted anew, on the supposition that `hypothesis` is the
    /// truth. `None` if the tables are too large, or their values too small.
    pub(crate) fn fitted(
        sample: &Sample,
        alphabet: Alphabet,
        markov: Markov,
        hypothesis: &Hypothesis,
    ) -> Option<Self> {
        let all = markov.counts(&sample.occupied());
        let mut model = Self::new(alphabet, markov);
        let (chain, spans) = (model.chain(hypothesis), sample.matched_by(hypothesis));
        for _ in 0..FITTING_ROUNDS {
            let surpluses = model.surpluses(&chain, &spans)?;
            let free: Vec<f64> = all.iter().zip(surpluses).map(|(n, s)| (n - s).max(0.0)).collect();
            model.markov.fit(&free);
            model.base = model.markov.log_likelihood(&all, &free);
        }
        Some(model)
    }

    /// The log-likelihood of the sample, if the examples at `spans` had to match `hypothesis`. It
    /// takes its steps from `work`.
    pub(crate) fn log_likelihood(
        &self,
        hypothesis: &Hypothesis,
        spans: &[Span],
        work: &mut u64,
    ) -> Option<f64> {
        let chain = self.chain(hypothesis);
        let mut sum = self.base;
        for (class, spans) in self.by_class(spans) {
            let chances = self.chances(&chain, class, spans)?;
            *work = work.saturating_sub((chances.len() * self.alphabet.size() / 2) as u64);
            sum -= spans.iter().map(|span| chances[span.len() * chain.len()].ln()).sum::<f64>();
        }
        sum.is_finite().then_some(sum)
    }

    /// How many more symbols each cell is expected to hold because the examples match.
    fn surpluses(&self, chain: &[Pair], spans: &[Span]) -> Option<Vec<f64>> {
        let Markov { contexts, cells, probabilities, .. } = &self.markov;
        let mut surpluses = vec![0.0; contexts.cell_count()];
        for (class, spans) in self.by_class(spans) {
            let chances = self.chances(chain, class, spans)?;
            for span in spans {
                let mut node = 0;
                let cells = &cells[span.start as usize..span.end as usize];
                for (&cell, left) in cells.iter().zip((1..=span.len()).rev()) {
                    let row = (contexts.zone(class, left) + chain[node].history) * contexts.size;
                    let then = &chances[(left - 1) * chain.len()..];
                    let now = 1.0 / chances[left * chain.len() + node];
                    for (cell, &next) in (row..).zip(&chain[node].next) {
                        surpluses[cell] += probabilities[cell] * (then[next] * now - 1.0);
                    }
                    node = chain[node].next[cell as usize - row];
                }
            }
        }
        surpluses.iter().all(|surplus| surplus.is_finite()).then_some(surpluses)
    }

    /// The chance of ending in a match, by the symbols left and then by the node.
    fn chances(&self, chain: &[Pair], class: usize, spans: &[Span]) -> Option<Vec<f64>> {
        let Markov { contexts, probabilities, .. } = &self.markov;
        let longest = Some(spans.last()?.len()).filter(|n| n * chain.len() <= CACHE_ENTRIES)?;
        let mut chances: Vec<f64> = chain.iter().map(|node| f64::from(node.accepts)).collect();
        chances.resize((longest + 1) * chain.len(), 0.0);
        for left in 1..=longest {
            let rows = &probabilities[contexts.zone(class, left) * contexts.size..];
            let (then, now) = chances[(left - 1) * chain.len()..].split_at_mut(chain.len());
            for (now, node) in now.iter_mut().zip(chain) {
                let steps = node.next.iter().zip(&rows[node.history * contexts.size..]);
                *now = steps.map(|(&next, probability)| probability * then[next]).sum();
            }
        }
        Some(chances)
    }

    /// The pairs of a state of the pattern's automaton and a history that can occur, the start
    /// first. They are few, since deep in a block the state tells the history.
    fn chain(&self, hypothesis: &Hypothesis) -> Vec<Pair> {
        let automaton = Automaton::new(&hypothesis.pattern(), &self.alphabet);
        let histories = self.markov.contexts.successors();
        let mut pairs = vec![(Automaton::START, 0)];
        let mut numbers = HashMap::from_iter([(pairs[0], 0)]);
        let mut chain = Vec::new();
        while let Some(&(state, history)) = pairs.get(chain.len()) {
            let successors =
                automaton.successors(state).zip(&histories[history * self.alphabet.size()..]);
            let next = successors.map(|(state, &history)| {
                *numbers.entry((state, history)).or_insert_with(|| {
                    pairs.push((state, history));
                    pairs.len() - 1
                })
            });
            chain.push(Pair {
                history,
                accepts: state == automaton.accepting(),
                next: next.collect(),
            });
        }
        chain
    }

    fn by_class<'s>(&self, spans: &'s [Span]) -> impl Iterator<Item = (usize, &'s [Span])> {
        let class = |span: &Span| self.markov.contexts.class_of(span.len());
        spans.chunk_by(move |a, b| class(a) == class(b)).map(move |spans| (class(&spans[0]), spans))
    }
}

/// A state of the automaton together with a history.
struct Pair {
    history: usize,
    accepts: bool,
    /// The node after each symbol.
    next: Vec<usize>,
}
