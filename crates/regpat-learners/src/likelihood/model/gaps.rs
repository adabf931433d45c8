//! The laws of the gaps' lengths between planted blocks.
//!
//! A law is a staircase of weights, which can take any form at a cost for each step. An example's
//! length is given, so its gaps add up to its *slack*: the symbols that are no terminals. A way to
//! share out the slack has a chance in proportion to the product of its gaps' weights. With no
//! steps all ways are equally likely, as they are if all gaps have one geometric law.

use std::ops::Range;

use crate::likelihood::tuning::rivals::{BIN_GROWTH, IDLE, LEAST_SPLIT, UNSEEN};

/// A law for each gap of a pattern.
pub(crate) struct Gaps {
    /// The bins in which lengths are counted: the least length of each, and one past the greatest.
    edges: Vec<usize>,
    /// The number of examples with each slack.
    examples: Vec<f64>,
    pub laws: Vec<Law>,
    /// The total weight of the ways to share out each slack.
    totals: Vec<f64>,
}

/// The weights of one gap's lengths.
#[derive(Clone)]
pub(crate) struct Law {
    /// Lengths, and the weight of each of them.
    steps: Vec<(Range<usize>, f64)>,
    /// By length.
    pub weights: Vec<f64>,
}

impl Gaps {
    /// `count` gaps without steps, for examples with these `slacks`.
    pub(crate) fn flat(count: usize, slacks: impl Iterator<Item = usize>) -> Self {
        let mut examples = vec![0.0];
        for slack in slacks {
            examples.resize(examples.len().max(slack + 1), 0.0);
            examples[slack] += 1.0;
        }
        let size = examples.len();
        let next = |&edge: &usize| (edge < size).then(|| size.min(edge + 1 + edge / BIN_GROWTH));
        let edges = std::iter::successors(Some(0), next).collect();
        let mut gaps = Self { edges, examples, laws: Vec::new(), totals: unit(size) };
        for _ in 0..count {
            // This scale keeps the totals within the range of `f64`.
            let law = Law::new(vec![(0..size, 1.0 / gaps.totals.iter().sum::<f64>())]);
            gaps.totals = law.convolve(&gaps.totals);
            gaps.laws.push(law);
        }
        gaps
    }

    /// The sum over the examples of the log of the total weight of their slack.
    pub(crate) fn log_totals(&self) -> f64 {
        let present = self.examples.iter().zip(&self.totals).filter(|&(&count, _)| count > 0.0);
        present.map(|(count, total)| count * total.ln()).sum()
    }

    /// The places where a weight changes, in all laws.
    pub(crate) fn step_count(&self) -> usize {
        self.laws.iter().map(|law| law.steps.len() - 1).sum()
    }

    /// The cost of the laws, given how often each length was `seen` in each gap.
    pub(crate) fn cost(&self, seen: &[Vec<f64>]) -> f64 {
        // Even a flat law leaves its gap empty, if the steps of the others take up all the slack.
        let is_idle = |seen: &&Vec<f64>| seen[0] > IDLE.0 * seen.iter().sum::<f64>();
        let idle = if self.step_count() > 0 { seen.iter().filter(is_idle).count() } else { 0 };
        self.step_count() as f64 * self.step_cost() + idle as f64 * IDLE.1
    }

    /// The cost of saying where a step is, and how high.
    pub(crate) fn step_cost(&self) -> f64 {
        (self.edges.len() as f64).ln() + 0.5 * self.examples.iter().sum::<f64>().max(1.0).ln()
    }

    /// The steps that [`refit`](Self::refit) takes.
    pub(crate) fn work(&self) -> usize {
        self.laws.len() * self.edges.len() * self.examples.len() / 2
    }

    /// Fits each law in turn to how often each length was `seen` in its gap, at `step_cost` a step.
    pub(crate) fn refit(&mut self, seen: &[Vec<f64>], step_cost: f64) {
        let shares = self.examples.iter().zip(&self.totals);
        let mut after: Vec<f64> =
            shares.map(|(&count, total)| if count > 0.0 { count / total } else { 0.0 }).collect();
        let mut tails = Vec::with_capacity(self.laws.len());
        for law in self.laws.iter().rev() {
            tails.push(tail_sums(&after));
            after = law.correlate(&tails[tails.len() - 1]);
        }

        let mut before = unit(self.examples.len());
        for ((law, seen), tails) in self.laws.iter_mut().zip(seen).zip(tails.iter().rev()) {
            let seen = tail_sums(seen);
            let observed: Vec<Observed> = (self.edges.iter())
                .map(|&edge| Observed { seen: seen[edge], exposure: dot(&before, &tails[edge..]) })
                .collect();
            let whole = observed[0].seen / observed[0].exposure;
            let steps = staircase(&observed, 0..observed.len() - 1, step_cost).1.into_iter();
            let weigh = |bins: Range<usize>| {
                let Observed { seen, exposure } = observed[bins.start].less(observed[bins.end]);
                let lengths = self.edges[bins.start]..self.edges[bins.end];
                (lengths, (seen + UNSEEN) / (exposure + UNSEEN / whole))
            };
            *law = Law::new(steps.map(weigh).collect());
            before = law.convolve(&before);
        }
        self.totals = before;
    }
}

impl Law {
    fn new(steps: Vec<(Range<usize>, f64)>) -> Self {
        let weights = steps.iter().flat_map(|(lengths, weight)| lengths.clone().map(|_| *weight));
        Self { weights: weights.collect(), steps }
    }

    /// At t, the sum over l of weight(l) · series(t − l).
    fn convolve(&self, series: &[f64]) -> Vec<f64> {
        let reversed: Vec<f64> = series.iter().rev().copied().collect();
        let mut sums = self.correlate(&tail_sums(&reversed));
        sums.reverse();
        sums
    }

    /// At t, the sum over l of weight(l) · series(t + l), from the series' `tails`.
    fn correlate(&self, tails: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; tails.len() - 1];
        for (lengths, weight) in &self.steps {
            let ends = tails[lengths.end..].iter().chain(std::iter::repeat(&0.0));
            for ((sum, start), end) in sums.iter_mut().zip(&tails[lengths.start..]).zip(ends) {
                *sum += weight * (start - end);
            }
        }
        sums
    }
}

/// How often some lengths were seen, and how often they would be at a weight of 1.
#[derive(Clone, Copy)]
struct Observed {
    seen: f64,
    exposure: f64,
}

impl Observed {
    fn less(self, other: Self) -> Self {
        Self { seen: self.seen - other.seen, exposure: (self.exposure - other.exposure).max(0.0) }
    }

    /// The log-likelihood at the best weight, but for a constant.
    fn fit(self) -> f64 {
        let is_empty = self.seen <= 0.0 || self.exposure <= 0.0;
        if is_empty { 0.0 } else { self.seen * (self.seen / self.exposure).ln() }
    }
}

/// The best steps for `bins`, and their fit less their cost. `observed` are those from each bin on.
/// It splits at the best place while that gains anything, and undoes the splits that do not pay.
fn staircase(
    observed: &[Observed],
    bins: Range<usize>,
    step_cost: f64,
) -> (f64, Vec<Range<usize>>) {
    let fit = |from: usize, to: usize| observed[from].less(observed[to]).fit();
    let whole = fit(bins.start, bins.end);
    let splits = (bins.start + 1..bins.end).map(|at| (fit(bins.start, at) + fit(at, bins.end), at));
    if let Some((split, at)) = splits.max_by(|a, b| a.0.total_cmp(&b.0))
        && split > whole + LEAST_SPLIT
    {
        let left = staircase(observed, bins.start..at, step_cost);
        let right = staircase(observed, at..bins.end, step_cost);
        if left.0 + right.0 - step_cost > whole {
            return (left.0 + right.0 - step_cost, [left.1, right.1].concat());
        }
    }
    (whole, vec![bins])
}

/// The sum of `series` from each place on, and 0 for the place after the last.
fn tail_sums(series: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; series.len() + 1];
    for (at, value) in series.iter().enumerate().rev() {
        sums[at] = sums[at + 1] + value;
    }
    sums
}

fn unit(size: usize) -> Vec<f64> {
    (0..size).map(|at| f64::from(at == 0)).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
