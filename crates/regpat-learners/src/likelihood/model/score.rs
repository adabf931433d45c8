//! The score of a pattern: the evidence for it, less its cost, in nats.
//!
//! Given its length n, an example is a random string on condition that it matches. So a pattern
//! that matches makes it 1/p(n) times as likely as `*` does, where p(n) is the chance that n random
//! symbols match.

use foldhash::HashMap;

use super::Model;
use super::background::Background;
use super::hypothesis::{Element, Hypothesis};
use super::prior::Prior;
use super::sample::Sample;
use crate::likelihood::tuning::score::{
    CACHE_ENTRIES, FITTING_ROUNDS, HORIZON, LEAST_FREE_SHARE, LEVEL_AFTER,
};

/// Tables start this low, to have the whole range of `f64` to grow in.
const SCALE: f64 = 1e-300;

/// Scores patterns on one sample, taking it that they match it.
pub(crate) struct Scorer<'a> {
    pub sample: &'a Sample,
    pub background: Background,
    pub prior: Prior,
    /// For a class of blocks: p by the symbols to spare, over the terminals' probability.
    tables: HashMap<u64, Vec<f64>>,
    /// The sum of the logs of a class's table over the examples, by the number of terminals.
    sums: HashMap<(u64, usize), f64>,
    examples: f64,
    /// The most entries in a table. Much longer examples than most earn too little to be worth the
    /// time.
    pub(super) horizon: usize,
    /// The entries in all tables.
    cached: usize,
}

impl<'a> Scorer<'a> {
    pub(crate) fn new(sample: &'a Sample, background: Background) -> Self {
        let examples = sample.lengths().iter().map(|&(_, count)| count as f64).sum();
        let spans = sample.spans();
        let length = |at: usize| spans.get(at).map_or(0, |span| span.len());
        let horizon = length(spans.len().saturating_sub(1))
            .min(HORIZON.0 * length(spans.len() / 2) + HORIZON.1)
            + 1;
        Self {
            sample,
            prior: Prior::new(background.symbols().len()),
            background,
            tables: HashMap::default(),
            sums: HashMap::default(),
            examples,
            horizon,
            cached: 0,
        }
    }

    /// The same, with tables that reach to the longest example.
    pub(crate) fn reaching_all(self) -> Self {
        Self { horizon: self.sample.spans().last().map_or(0, |span| span.len()) + 1, ..self }
    }

    /// A scorer with the symbols' frequencies fitted on the supposition that `hypothesis` is the truth.
    /// They are equal unless the sample speaks against that.
    pub(crate) fn fitted(sample: &'a Sample, symbols: &[Element], hypothesis: &Hypothesis) -> Self {
        let mut scorer = Self::new(sample, Background::new(symbols, |_| 1.0));
        for round in 0..FITTING_ROUNDS {
            let mut free = [0.0; 256];
            for (&symbol, count) in symbols.iter().zip(scorer.free_counts(hypothesis)) {
                free[usize::from(symbol)] = count + 0.5;
            }
            let free = |symbol: Element| free[usize::from(symbol)];
            let background = Background::new(symbols, free);
            let size = symbols.len() as f64;
            let total: f64 = symbols.iter().map(|&symbol| free(symbol)).sum();
            let gain: f64 =
                symbols.iter().map(|&a| free(a) * (background.probability(a) * size).ln()).sum();
            if round == 0 && gain < (size - 1.0) / 2.0 * total.ln() {
                break;
            }
            scorer = Self::new(sample, background);
        }
        scorer
    }

    /// How many of each symbol the examples would hold, did they not have to match `hypothesis`.
    pub(crate) fn free_counts(&mut self, hypothesis: &Hypothesis) -> Vec<f64> {
        let surpluses = self.surpluses(hypothesis);
        let free = |&symbol: &Element| {
            let count = self.sample.counts()[usize::from(symbol)] as f64;
            (count - surpluses[usize::from(symbol)]).max(count * LEAST_FREE_SHARE)
        };
        self.background.symbols().iter().map(free).collect()
    }

    /// The evidence for `hypothesis` if it may miss up to `allowed` examples. Those earn nothing, and
    /// saying which they are has a cost.
    pub(crate) fn evidence_but_for(
        &mut self,
        hypothesis: &Hypothesis,
        allowed: usize,
    ) -> Option<f64> {
        let missed: Vec<_> =
            self.sample.misses(hypothesis).take(allowed + 1).map(|span| (span.len(), 1)).collect();
        let count = missed.len();
        (count <= allowed).then(|| {
            let lost = self.blocks_evidence(hypothesis, missed)
                + count as f64 * self.anchors_evidence(hypothesis);
            self.evidence(hypothesis)
                - lost
                - self.prior.choice_cost(self.sample.spans().len(), count)
        })
    }

    /// ln p(n) for the sample's lengths. The scorer must be [reaching all](Self::reaching_all).
    pub(crate) fn log_chances(&mut self, hypothesis: &Hypothesis) -> Vec<f64> {
        let lengths = self.sample.lengths().iter().map(|&(length, _)| length);
        let (anchors, offset) = (self.anchors_evidence(hypothesis), self.table_offset(hypothesis));
        let terminals: usize = hypothesis.segments().map(<[Element]>::len).sum();
        let table = self.table(hypothesis);
        let at =
            |slack: usize| table.get(slack).map_or(0.0, |entry| (entry.ln() + offset).min(0.0));
        lengths.map(|n| n.checked_sub(terminals).map_or(f64::NEG_INFINITY, at) - anchors).collect()
    }

    /// What turns the log of an entry of the pattern's table into ln p.
    fn table_offset(&self, hypothesis: &Hypothesis) -> f64 {
        let logs = hypothesis.blocks().map(|block| self.background.log_probability(block));
        logs.sum::<f64>() - SCALE.ln()
    }

    /// What the anchors earn from each example, whatever its length.
    fn anchors_evidence(&self, hypothesis: &Hypothesis) -> f64 {
        -self.background.log_probability(hypothesis.prefix())
            - self.background.log_probability(hypothesis.suffix())
    }

    /// What the blocks earn from so many examples of each length, in rising order. Beyond the
    /// table, p is 1.
    pub(super) fn blocks_evidence(
        &mut self,
        hypothesis: &Hypothesis,
        lengths: impl IntoIterator<Item = (usize, usize)>,
    ) -> f64 {
        let terminals: usize = hypothesis.segments().map(<[Element]>::len).sum();
        let offset = self.table_offset(hypothesis);
        let table = self.table(hypothesis);
        let terms = lengths.into_iter().map_while(|(length, count)| {
            let log = table.get(length.saturating_sub(terminals))?.ln() + offset;
            // This also disposes of a table that has overflowed.
            Some(-log.min(0.0) * count as f64)
        });
        terms.sum()
    }

    /// How many more of each symbol the examples are expected to hold because they match `hypothesis`.
    /// That is the slope of Σ ln p(n) in the log of the symbol's weight.
    fn surpluses(&mut self, hypothesis: &Hypothesis) -> [f64; 256] {
        const STEP: f64 = 1e-3;
        let evidence = self.evidence(hypothesis);
        let background = &self.background;
        let (used, unused): (Vec<Element>, Vec<Element>) =
            background.symbols().iter().partition(|a| hypothesis.elements().contains(a));
        let mut surpluses = [0.0; 256];
        for symbol in used {
            let weight = |a| background.probability(a) * if a == symbol { STEP.exp() } else { 1.0 };
            let mut nudged = Self::new(self.sample, Background::new(background.symbols(), weight));
            surpluses[usize::from(symbol)] = (evidence - nudged.evidence(hypothesis)) / STEP;
        }
        // The lengths are given, so the symbols that the pattern lacks make room for the others.
        let room = surpluses.iter().sum::<f64>()
            / unused.iter().map(|&a| background.probability(a)).sum::<f64>();
        for symbol in unused {
            surpluses[usize::from(symbol)] = -room * background.probability(symbol);
        }
        surpluses
    }

    /// The table of `hypothesis`'s blocks, built on the longest run of its first blocks that has one.
    pub(super) fn table(&mut self, hypothesis: &Hypothesis) -> &[f64] {
        let size = self.horizon;
        if self.cached >= CACHE_ENTRIES {
            self.cached = 0;
            self.tables.clear();
        }
        let blocks: Vec<_> = hypothesis.blocks().collect();
        let mut classes = vec![0u64];
        for (known, block) in blocks.iter().enumerate() {
            classes.push(classes[known].wrapping_add(self.background.class(block)));
        }
        let known = classes.iter().rposition(|class| self.tables.contains_key(class));
        let mut table = known.map_or_else(|| vec![SCALE], |at| self.tables[&classes[at]].clone());
        for (block, &class) in blocks.iter().zip(&classes[1..]).skip(known.unwrap_or(0)) {
            // A table ends where it has levelled out.
            let wait = self.background.wait(block);
            let needed = (table.len() as f64 + LEVEL_AFTER * wait.mean).min(size as f64);
            table.resize(needed as usize, table[table.len() - 1]);
            wait.convolve(&mut table);
            let level = table[table.len() - 1] * (1.0 - 1e-9);
            table.truncate(table.partition_point(|&value| value < level) + 1);
            if self.cached < CACHE_ENTRIES {
                self.cached += table.len();
                self.tables.insert(class, table.clone());
            }
        }
        self.tables.entry(classes[blocks.len()]).or_insert(table)
    }
}

impl Model for Scorer<'_> {
    const GOES_BY_LANGUAGE: bool = true;

    fn sample(&self) -> &Sample {
        self.sample
    }

    fn background(&self) -> &Background {
        &self.background
    }

    /// −Σ ln p(n) over the examples.
    fn evidence(&mut self, hypothesis: &Hypothesis) -> f64 {
        let (mut class, mut terminals) = (0u64, 0);
        for block in hypothesis.blocks() {
            class = class.wrapping_add(self.background.class(block));
            terminals += block.len();
        }
        let anchors = hypothesis.prefix().len() + hypothesis.suffix().len();
        let key = (class, terminals + anchors);
        if !self.sums.contains_key(&key) {
            let sum = self.blocks_evidence(hypothesis, self.sample.lengths().iter().copied());
            self.sums.insert(key, sum);
        }
        self.sums[&key] + self.examples * self.anchors_evidence(hypothesis)
    }

    fn cost(&mut self, hypothesis: &Hypothesis) -> f64 {
        self.prior.cost(hypothesis)
    }
}
