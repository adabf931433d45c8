//! A background with memory and drift: a symbol's odds may depend on the symbols before it, on the
//! example's length, and on how far along the example it stands.

use super::hypothesis::Element;
use super::sample::Sample;
use crate::likelihood::tuning::rivals::{CLASSES, CONTEXT_COST, CONTEXTS, PER_CELL, SMOOTHING};

/// The symbols' probabilities in each context, and the context of each symbol of one sample.
#[derive(Clone)]
pub(crate) struct Markov {
    pub contexts: Contexts,
    /// By a symbol's place in the sample: its context times |Σ|, plus its rank.
    pub cells: Vec<u32>,
    /// By cell.
    pub probabilities: Vec<f64>,
    /// By rank, whatever the context.
    pub pooled: Vec<f64>,
}

impl Markov {
    /// The background that describes `sample` best, if `free` gives the chance that the symbol at
    /// each place is no terminal. It has one zone, or one of these numbers of `zones`.
    pub(crate) fn select(
        sample: &Sample,
        symbols: &[Element],
        free: &[f64],
        zones: &[usize],
    ) -> Self {
        let total: f64 = free.iter().sum();
        let fit = |[order, classes, zones]: [usize; 3]| {
            let contexts = Contexts::new(sample, symbols.len(), order, classes, zones);
            let count = symbols.len().pow(order as u32) * classes * zones;
            let is_affordable = count <= CONTEXTS.max(symbols.len())
                && contexts.cell_count() as f64 * PER_CELL <= total;
            is_affordable.then(|| Self::fitted(sample, symbols, contexts, free))
        };
        let mut choice = [0, 1, 1];
        let mut best = Self::fitted(sample, symbols, Contexts::single(symbols.len()), free);
        let orders: Vec<usize> = (1..=CONTEXTS.ilog(symbols.len()).max(1) as usize).collect();
        // Memory and drift can each pass for a little of the other, so the best step goes first.
        loop {
            let steps = [&orders[..], &CLASSES, zones].into_iter().enumerate().flat_map(
                |(kind, values)| {
                    values.iter().filter(move |&&value| value > choice[kind]).map(move |&value| {
                        std::array::from_fn(|at| if at == kind { value } else { choice[at] })
                    })
                },
            );
            let fits = steps.filter_map(|step| Some((step, fit(step)?)));
            match fits.max_by(|a, b| a.1.0.total_cmp(&b.1.0)) {
                Some(richer) if richer.1.0 > best.0 => (choice, best) = richer,
                _ => return best.1,
            }
        }
    }

    /// The frequencies of all the symbols of `sample`.
    pub(crate) fn without_context(sample: &Sample, symbols: &[Element]) -> Self {
        Self::fitted(sample, symbols, Contexts::single(symbols.len()), &sample.occupied()).1
    }

    /// The log-likelihood of the `free` symbols, and the background fitted to them.
    pub(super) fn fitted(
        sample: &Sample,
        symbols: &[Element],
        contexts: Contexts,
        free: &[f64],
    ) -> (f64, Self) {
        let cells = contexts.cells(sample, symbols);
        let mut markov = Self { contexts, cells, probabilities: Vec::new(), pooled: Vec::new() };
        let counts = markov.counts(free);
        markov.fit(&counts);
        (markov.contexts.log_likelihood(&counts), markov)
    }

    pub(crate) fn has_memory(&self) -> bool {
        self.contexts.histories > 1
    }

    /// The sum of `weights`, which go by place, in each cell.
    pub(crate) fn counts(&self, weights: &[f64]) -> Vec<f64> {
        let mut counts = vec![0.0; self.contexts.cell_count()];
        self.cells.iter().zip(weights).for_each(|(&cell, weight)| counts[cell as usize] += weight);
        counts
    }

    /// Takes the probabilities from `counts`.
    pub(crate) fn fit(&mut self, counts: &[f64]) {
        let size = self.contexts.size;
        let pooled = self.contexts.pool(counts);
        let total = pooled.iter().sum::<f64>() + 0.5 * size as f64;
        self.pooled = pooled.iter().map(|count| (count + 0.5) / total).collect();
        self.probabilities.clear();
        for (context, row) in counts.chunks(size).enumerate() {
            let trust = f64::from(self.contexts.is_fitted(context));
            let total = trust * row.iter().sum::<f64>() + SMOOTHING;
            let smoothed = row.iter().zip(&self.pooled).map(|(n, p)| trust * n + SMOOTHING * p);
            self.probabilities.extend(smoothed.map(|count| count / total));
        }
    }

    /// The log-likelihood of the symbols in `all`, with that of the `free` ones taken under a
    /// background fitted to them alone, less the cost of fitting it.
    pub(crate) fn log_likelihood(&self, all: &[f64], free: &[f64]) -> f64 {
        let bound = all.iter().zip(free).zip(&self.probabilities);
        bound.map(|((all, free), p)| (all - free) * p.ln()).sum::<f64>()
            + self.contexts.log_likelihood(free)
    }

    /// The probability of the symbol at `place`.
    #[inline]
    pub(crate) fn probability(&self, place: usize) -> f64 {
        self.probabilities[self.cells[place] as usize]
    }

    /// The same, were nothing known of its context.
    #[inline]
    pub(crate) fn frequency(&self, place: usize) -> f64 {
        self.pooled[self.cells[place] as usize % self.contexts.size]
    }
}

/// What a symbol's odds may depend on. A context is a class of lengths, a zone of the example,
/// counted from its end, and a history of the last symbols.
#[derive(Clone)]
pub(crate) struct Contexts {
    /// |Σ|.
    pub size: usize,
    /// The number of histories. The first is the empty one.
    pub histories: usize,
    /// Those before this one are short, as at the start of an example.
    first_full: usize,
    /// The greatest length in each class.
    pub classes: Vec<usize>,
    zones: usize,
}

impl Contexts {
    /// With a memory of `order` symbols, and classes that hold about equal numbers of examples.
    pub(crate) fn new(
        sample: &Sample,
        size: usize,
        order: usize,
        classes: usize,
        zones: usize,
    ) -> Self {
        let spans = sample.spans();
        let last_of = |class: usize| spans.get((spans.len() * class).div_ceil(classes).max(1) - 1);
        let mut classes: Vec<_> =
            (1..=classes).filter_map(last_of).map(|span| span.len()).collect();
        classes.dedup();
        let first_full = (0..order as u32).map(|length| size.pow(length)).sum();
        Self { size, histories: first_full + size.pow(order as u32), first_full, classes, zones }
    }

    /// One context for all symbols.
    pub(crate) fn single(size: usize) -> Self {
        Self { size, histories: 1, first_full: 0, classes: vec![usize::MAX], zones: 1 }
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.classes.len() * self.zones * self.histories * self.size
    }

    pub(crate) fn is_single(&self) -> bool {
        self.cell_count() == self.size
    }

    pub(crate) fn has_zones(&self) -> bool {
        self.zones > 1
    }

    pub(crate) fn class_of(&self, length: usize) -> usize {
        self.classes.partition_point(|&longest| longest < length)
    }

    /// The context of the empty history, with `left` symbols to go. Add another history to it.
    #[inline]
    pub(crate) fn zone(&self, class: usize, left: usize) -> usize {
        let zone = if self.zones == 1 { 0 } else { (left - 1) * self.zones / self.classes[class] };
        (class * self.zones + zone) * self.histories
    }

    /// The history that follows each history and rank, by cell.
    pub(crate) fn successors(&self) -> Vec<usize> {
        let full = self.histories - self.first_full;
        let forget = |long: usize| {
            long.checked_sub(self.first_full).map_or(long, |over| self.first_full + over % full)
        };
        (1..=self.histories * self.size).map(forget).collect()
    }

    /// The log-likelihood of symbols with these `counts`, less the cost of the probabilities. The
    /// symbols are equally likely, and contexts alike, unless the counts pay for a difference.
    pub(crate) fn log_likelihood(&self, counts: &[f64]) -> f64 {
        let pooled = self.pool(counts);
        let total = pooled.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let logs: Vec<f64> = pooled.iter().map(|count| (count / total).max(1e-300).ln()).collect();
        let (mut gain, mut rows) = (0.0, 0.0);
        for (context, row) in counts.chunks(self.size).enumerate() {
            let sum: f64 = row.iter().sum();
            if self.is_fitted(context) && sum >= 1.0 {
                let cells = row.iter().zip(&logs).filter(|&(&count, _)| count > 0.0);
                gain += cells.map(|(count, log)| count * ((count / sum).ln() - log)).sum::<f64>();
                rows += 1.0;
            }
        }
        let even = -total * (self.size as f64).ln();
        let skew = pooled.iter().zip(&logs).map(|(count, log)| count * log).sum::<f64>() - even;
        let freedom = self.size as f64 - 1.0;
        even + net_gain(skew, freedom) + net_gain(gain, (rows - 1.0) * freedom)
    }

    /// Short histories have the pooled probabilities: their own would pass for a prefix.
    fn is_fitted(&self, context: usize) -> bool {
        context % self.histories >= self.first_full
    }

    fn pool(&self, counts: &[f64]) -> Vec<f64> {
        let mut pooled = vec![0.0; self.size];
        for row in counts.chunks(self.size) {
            pooled.iter_mut().zip(row).for_each(|(sum, count)| *sum += count);
        }
        pooled
    }

    fn cells(&self, sample: &Sample, symbols: &[Element]) -> Vec<u32> {
        let mut ranks = [0; 256];
        symbols.iter().enumerate().for_each(|(rank, &symbol)| ranks[usize::from(symbol)] = rank);
        let successors = self.successors();
        let mut cells = vec![0; sample.places()];
        for &span in sample.spans() {
            let (class, mut history) = (self.class_of(span.len()), 0);
            for (at, &symbol) in sample.text(span).iter().enumerate() {
                let cell = history * self.size + ranks[usize::from(symbol)];
                let zone = self.zone(class, span.len() - at);
                cells[span.start as usize + at] = (zone * self.size + cell) as u32;
                history = successors[cell];
            }
        }
        cells
    }
}

/// What is left of a gain in log-likelihood once its `parameters` are paid for, under a normal
/// prior of the best width. Unlike a fixed price for each, this lets a slight effect cost little.
fn net_gain(gain: f64, parameters: f64) -> f64 {
    let by_chance = parameters / 2.0;
    if parameters <= 0.0 || gain <= by_chance {
        return 0.0;
    }
    (gain - by_chance * (1.0 + (gain / by_chance).ln()) - CONTEXT_COST).max(0.0)
}
