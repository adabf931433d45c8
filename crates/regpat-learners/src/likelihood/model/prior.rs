//! The cost of a pattern: minus the log of its prior probability, against that of `*`.

use super::hypothesis::Hypothesis;
use crate::likelihood::tuning::score::ANCHOR_COST;

/// A prior that favours no number of terminals and no length of block by much.
pub(crate) struct Prior {
    symbol_cost: f64,
    log_factorials: Vec<f64>,
}

impl Prior {
    /// For an alphabet of `size` symbols.
    pub(crate) fn new(size: usize) -> Self {
        Self { symbol_cost: (size.max(2) as f64).ln(), log_factorials: vec![0.0] }
    }

    pub(crate) fn cost(&mut self, hypothesis: &Hypothesis) -> f64 {
        let (blocks, terminals) =
            hypothesis.blocks().fold((0, 0), |(n, sum), block| (n + 1, sum + block.len()));
        let anchors =
            [hypothesis.prefix(), hypothesis.suffix()].into_iter().filter(|end| !end.is_empty());
        let anchors: f64 = anchors.map(|end| ANCHOR_COST + self.symbols_cost(end.len())).sum();
        anchors + self.symbols_cost(terminals) + self.layout_cost(terminals, blocks)
    }

    /// There are m terminals with probability 1/((m + 1)(m + 2)), and all symbols are equally
    /// likely.
    pub(crate) fn symbols_cost(&self, terminals: usize) -> f64 {
        let m = terminals as f64;
        ((m + 1.0) * (m + 2.0) / 2.0).ln() + m * self.symbol_cost
    }

    /// The cost of cutting terminals into blocks. Every number of blocks is equally likely, and so
    /// is every way to cut that many: a pattern of single symbols pays little, and so does one of
    /// long blocks.
    pub(crate) fn layout_cost(&mut self, terminals: usize, blocks: usize) -> f64 {
        if blocks == 0 {
            return 0.0;
        }
        // m·C(m − 1, b − 1)
        self.log_factorial(terminals)
            - self.log_factorial(blocks - 1)
            - self.log_factorial(terminals - blocks)
    }

    /// The cost of saying which `chosen` of `all` examples are meant.
    pub(crate) fn choice_cost(&mut self, all: usize, chosen: usize) -> f64 {
        self.log_factorial(all) - self.log_factorial(chosen) - self.log_factorial(all - chosen)
    }

    #[inline]
    fn log_factorial(&mut self, n: usize) -> f64 {
        for k in self.log_factorials.len()..=n {
            self.log_factorials.push(self.log_factorials[k - 1] + (k as f64).ln());
        }
        self.log_factorials[n]
    }
}
