//! The sum over all ways to plant a pattern in an example, by the forward–backward algorithm.

use std::ops::Range;

use super::gaps::{Gaps, Law};
use super::hypothesis::Hypothesis;
use super::markov::Markov;
use super::sample::{Sample, Span};

/// A place with a lower probability adds nothing to the gaps that are counted.
const NEGLIGIBLE: f64 = 1e-4;

/// Where each constant can stand in each example that matches.
pub(crate) struct Trellis {
    pub places: Vec<Place>,
    /// The places of each example's prefix, of each of its blocks, and of its suffix.
    layers: Vec<Range<usize>>,
    constants: usize,
    /// The logs of the factors that were taken out of the places' weights.
    offset: f64,
    /// The pairs of places in neighbouring layers: the work of one pass.
    pub pairs: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub span: Span,
    /// The symbols before it that are no terminals.
    slack: usize,
    /// One over the background's probability of the constant here, up to a factor.
    weight: f64,
    /// The factor for a gap that follows. Half the time it starts with no memory of the constant.
    restart: f64,
}

/// What the examples say under given laws.
pub(crate) struct Pass {
    pub evidence: f64,
    /// How often each gap is expected to have each length.
    pub seen: Vec<Vec<f64>>,
    /// The probability of each place.
    pub posterior: Vec<f64>,
}

impl Trellis {
    pub(crate) fn new(sample: &Sample, markov: &Markov, hypothesis: &Hypothesis) -> Self {
        let constants: Vec<_> = hypothesis.segments().collect();
        let (mut places, mut layers) = (Vec::new(), Vec::<Range<usize>>::new());
        let (mut offset, mut pairs, mut rooms) = (0.0, 0, Vec::new());
        let logs: Vec<f64> = markov.probabilities.iter().map(|p| -p.ln()).collect();
        for &example in sample.spans() {
            if !sample.find_rooms(example, hypothesis, &mut rooms) {
                continue;
            }
            let mut origin = example.start as usize;
            for (constant, &room) in constants.iter().zip(&rooms) {
                let (first, mut reference) = (places.len(), None);
                for span in sample.scanner().occurrences(room, constant) {
                    let (start, end) = (span.start as usize, span.end as usize);
                    let log: f64 = markov.cells[start..end].iter().map(|&c| logs[c as usize]).sum();
                    let log = log - *reference.get_or_insert(log);
                    let weight = if log == 0.0 { 1.0 } else { log.exp() };
                    let forgets = start < end && span.end < example.end && markov.has_memory();
                    let fresh = || 0.5 + 0.5 * markov.frequency(end) / markov.probability(end);
                    let restart = if forgets { fresh() } else { 1.0 };
                    places.push(Place { span, slack: start - origin, weight, restart });
                }
                offset += reference.unwrap_or(0.0);
                pairs += (places.len() - first) * layers.last().map_or(1, |last| last.len() + 4);
                layers.push(first..places.len());
                origin += constant.len();
            }
        }
        Self { places, layers, constants: constants.len(), offset, pairs }
    }

    pub(crate) fn flat_gaps(&self) -> Gaps {
        let slacks =
            self.examples().map(|layers| self.places[layers[layers.len() - 1].start].slack);
        Gaps::flat(self.constants - 1, slacks)
    }

    /// The forward and the backward pass over every example.
    pub(crate) fn pass(&self, gaps: &Gaps) -> Pass {
        let mut evidence = self.offset - gaps.log_totals();
        let mut seen: Vec<_> = gaps.laws.iter().map(|law| vec![0.0; law.weights.len()]).collect();
        // For each place: the weight of the ways to reach it, and its probability.
        let [mut reach, mut posterior] = [(); 2].map(|()| vec![1.0; self.places.len()]);
        let mut exits: Vec<Exit> = self.places.iter().map(|place| place.exit(1.0)).collect();
        for layers in self.examples() {
            for (pair, law) in layers.windows(2).zip(&gaps.laws) {
                let mut total = 0.0;
                for to in pair[1].clone() {
                    let Place { slack, weight, .. } = self.places[to];
                    reach[to] = ways(&exits[pair[0].clone()], slack, law).map(|way| way.1).sum();
                    total += reach[to] * weight;
                }
                for to in pair[1].clone() {
                    exits[to] = self.places[to].exit(reach[to] * self.places[to].weight / total);
                }
                evidence += total.ln();
            }
            for ((pair, law), seen) in layers.windows(2).zip(&gaps.laws).zip(&mut seen).rev() {
                let (before, after) = posterior.split_at_mut(pair[1].start);
                let before = &mut before[pair[0].clone()];
                before.fill(0.0);
                for (to, &probability) in pair[1].clone().zip(&*after) {
                    if probability > NEGLIGIBLE {
                        let ways = ways(&exits[pair[0].clone()], self.places[to].slack, law);
                        let share = probability / reach[to];
                        for (from, (gap, weight)) in before.iter_mut().zip(ways) {
                            *from += share * weight;
                            seen[gap] += share * weight;
                        }
                    }
                }
            }
        }
        Pass { evidence, seen, posterior }
    }

    /// The layers of each example.
    pub(crate) fn examples(&self) -> impl Iterator<Item = &[Range<usize>]> {
        self.layers.chunks(self.constants)
    }
}

/// The weight of the ways to end a constant at one place.
struct Exit {
    slack: usize,
    /// If the next constant follows at once, and if a gap does.
    weights: [f64; 2],
}

impl Place {
    fn exit(&self, weight: f64) -> Exit {
        Exit { slack: self.slack, weights: [weight, weight * self.restart] }
    }
}

/// For each of `exits` that can come before a place with this `slack`: the gap, and the weight.
#[inline(always)]
fn ways(exits: &[Exit], slack: usize, law: &Law) -> impl Iterator<Item = (usize, f64)> {
    exits.iter().map_while(move |exit| {
        let gap = slack.wrapping_sub(exit.slack);
        Some((gap, law.weights.get(gap)? * exit.weights[usize::from(gap > 0)]))
    })
}
