//! The score of a pattern: the evidence for it, less its cost, in nats.
//!
//! Given its length n, an example is a random string on condition that it matches. So a pattern that
//! matches makes it 1/p(n) times as likely as `*` does, where p(n) is the chance that n random
//! symbols match.

use foldhash::HashMap;

use super::chance::Chance;
use super::sample::Sample;
use super::shape::{Shape, Token};

/// What an anchored end costs: the prior odds against it are about 7 to 1.
const ANCHOR_COST: f64 = 2.0;
/// Tables start this low, to have the whole range of `f64` to grow in.
const SCALE: f64 = 1e-300;
/// The most table entries kept for reuse.
const CACHE_ENTRIES: usize = 1 << 22;

/// Scores patterns on one sample, taking it that they match it.
pub(super) struct Scorer<'a> {
    pub sample: &'a Sample,
    pub chance: Chance,
    /// For a class of blocks: p by the symbols to spare, over the terminals' probability.
    tables: HashMap<u64, Vec<f64>>,
    /// The sum of the logs of a class's table over the examples, by the number of terminals.
    sums: HashMap<(u64, usize), f64>,
    examples: f64,
}

impl<'a> Scorer<'a> {
    pub(super) fn new(sample: &'a Sample, chance: Chance) -> Self {
        let examples = sample.lengths().iter().map(|&(_, count)| count as f64).sum();
        Self { sample, chance, tables: HashMap::default(), sums: HashMap::default(), examples }
    }

    /// A scorer with the symbols' frequencies fitted on the supposition that `shape` is the truth.
    /// They are equal unless the sample speaks against that.
    pub(super) fn fitted(sample: &'a Sample, symbols: &[Token], shape: &Shape) -> Self {
        let count = |symbol: Token| sample.counts()[usize::from(symbol)] as f64;
        let mut scorer = Self::new(sample, Chance::new(symbols, |_| 1.0));
        for round in 0..3 {
            let mut free = [0.0; 256];
            for &symbol in symbols {
                let planted = scorer.surplus(shape, symbol);
                free[usize::from(symbol)] =
                    (count(symbol) - planted).max(count(symbol) / 8.0) + 0.5;
            }
            let free = |symbol| free[usize::from(symbol)];
            let chance = Chance::new(symbols, free);
            let size = symbols.len() as f64;
            let total: f64 = symbols.iter().map(|&symbol| free(symbol)).sum();
            let gain: f64 =
                symbols.iter().map(|&a| free(a) * (chance.probability(a) * size).ln()).sum();
            if round == 0 && gain < (size - 1.0) / 2.0 * total.ln() {
                break;
            }
            scorer = Self::new(sample, chance);
        }
        scorer
    }

    /// −Σ ln p(n) over the examples.
    pub(super) fn evidence(&mut self, shape: &Shape) -> f64 {
        let (mut class, mut terminals, mut log_probability) = (0u64, 0, 0.0);
        for segment in shape.segments() {
            terminals += segment.len();
            log_probability += self.chance.log_probability(segment);
        }
        for block in shape.blocks() {
            class = class.wrapping_add(self.chance.class(block));
        }
        let sum = match self.sums.get(&(class, terminals)) {
            Some(&sum) => sum,
            None => {
                let lengths = self.sample.lengths();
                let table = self.table(shape);
                let log = |length: usize| table[length.saturating_sub(terminals)].ln() - SCALE.ln();
                let sum = lengths.iter().map(|&(length, count)| count as f64 * log(length)).sum();
                self.sums.insert((class, terminals), sum);
                sum
            }
        };
        // A table that overflows gives no evidence.
        (-self.examples * log_probability - sum).max(0.0)
    }

    /// The evidence for `shape` if it may miss up to `allowed` examples. Those earn nothing, and saying
    /// which they are has a cost.
    pub(super) fn evidence_but_for(&mut self, shape: &Shape, allowed: usize) -> Option<f64> {
        let missed: Vec<_> = self.sample.misses(shape).take(allowed + 1).collect();
        if missed.is_empty() || missed.len() > allowed {
            return missed.is_empty().then(|| self.evidence(shape));
        }
        let terminals: usize = shape.segments().map(<[Token]>::len).sum();
        let log_probability: f64 =
            shape.segments().map(|run| self.chance.log_probability(run)).sum();
        let table = self.table(shape);
        let lost: f64 = missed
            .iter()
            .map(|span| {
                SCALE.ln() - table[span.len().saturating_sub(terminals)].ln() - log_probability
            })
            .sum();
        Some(self.evidence(shape) - lost - log_choose(self.sample.spans().len(), missed.len()))
    }

    /// Minus the log of the prior probability of `shape`, against that of `*`.
    pub(super) fn cost(&self, shape: &Shape) -> f64 {
        let (blocks, terminals) =
            shape.blocks().fold((0, 0), |(n, sum), block| (n + 1, sum + block.len()));
        let anchors = [shape.prefix(), shape.suffix()].into_iter().filter(|end| !end.is_empty());
        let anchors = anchors.map(|end| ANCHOR_COST + self.run_cost(end.len()));
        self.run_cost(terminals) + layout_cost(terminals, blocks) + anchors.sum::<f64>()
    }

    /// There are m terminals with probability 1/((m + 1)(m + 2)), and all symbols are alike.
    pub(super) fn run_cost(&self, terminals: usize) -> f64 {
        let m = terminals as f64;
        ((m + 1.0) * (m + 2.0) / 2.0).ln() + m * (self.chance.symbols().len() as f64).ln()
    }

    /// How many more of `symbol` the examples are expected to hold because they match `shape`. That is
    /// the slope of Σ ln p(n) in the log of the symbol's weight.
    fn surplus(&mut self, shape: &Shape, symbol: Token) -> f64 {
        const STEP: f64 = 1e-3;
        if !shape.tokens().contains(&symbol) {
            return 0.0;
        }
        let weight = |a| self.chance.probability(a) * if a == symbol { STEP.exp() } else { 1.0 };
        let mut nudged = Self::new(self.sample, Chance::new(self.chance.symbols(), weight));
        (self.evidence(shape) - nudged.evidence(shape)) / STEP
    }

    /// The table of `shape`'s blocks, built on the longest run of its first blocks that has one.
    fn table(&mut self, shape: &Shape) -> &[f64] {
        let size = self.sample.lengths().last().map_or(0, |&(longest, _)| longest) + 1;
        if self.tables.len() * size > CACHE_ENTRIES {
            self.tables.clear();
        }
        let blocks: Vec<_> = shape.blocks().collect();
        let mut classes = vec![0u64];
        for (known, block) in blocks.iter().enumerate() {
            classes.push(classes[known].wrapping_add(self.chance.class(block)));
        }
        let known = classes.iter().rposition(|class| self.tables.contains_key(class));
        let mut table =
            known.map_or_else(|| vec![SCALE; size], |at| self.tables[&classes[at]].clone());
        for (block, &class) in blocks.iter().zip(&classes[1..]).skip(known.unwrap_or(0)) {
            self.chance.wait(block).convolve(&mut table);
            if self.tables.len() * size < CACHE_ENTRIES {
                self.tables.insert(class, table.clone());
            }
        }
        self.tables.entry(classes[blocks.len()]).or_insert(table)
    }
}

/// The cost of cutting terminals into blocks. Every number of blocks is equally likely, and so is every
/// way to cut that many: a pattern of single symbols pays little, and so does one of long blocks.
pub(super) fn layout_cost(terminals: usize, blocks: usize) -> f64 {
    if blocks == 0 { 0.0 } else { (terminals as f64).ln() + log_choose(terminals - 1, blocks - 1) }
}

/// The log of the binomial coefficient.
pub(super) fn log_choose(n: usize, k: usize) -> f64 {
    (0..k.min(n - k)).map(|i| ((n - i) as f64 / (i + 1) as f64).ln()).sum()
}
