use rand::RngExt;
use regpat_core::{Automaton, Frequencies, Matcher, Pattern};

use crate::Stream;
use crate::chain::Chain;
use crate::symbols::Symbols;

/// From this share on, drawing until a string matches is cheap, and needs no table.
const REDRAW_FROM: f64 = 0.25;

/// Writes matching strings for any blocks and frequencies.
#[derive(Clone, Debug)]
pub(super) struct Blocks {
    chain: Chain,
    frequencies: Frequencies,
    symbols: Symbols,
    matcher: Matcher,
    /// Row r, column s: the chance that r random symbols lead from state s to acceptance.
    table: Vec<f64>,
}

impl Blocks {
    pub(super) fn new(pattern: &Pattern, frequencies: &Frequencies) -> Self {
        Self {
            chain: Chain::new(pattern, frequencies),
            frequencies: frequencies.clone(),
            symbols: Symbols::new(frequencies),
            matcher: pattern.matcher(),
            table: Vec::new(),
        }
    }

    /// The share of each length. Lengths can be written once their share has been taken.
    pub(super) fn tabulate(&mut self) -> impl Iterator<Item = f64> {
        let mut row = vec![0.0; self.chain.automaton.state_count()];
        let mut next = row.clone();
        std::iter::repeat_with(move || {
            row[self.chain.automaton.accepting()] = 1.0;
            let share = row[Automaton::START];
            if share < REDRAW_FROM {
                self.table.extend(&row);
            }
            next.fill(0.0);
            self.chain.step_back(&row, &mut next);
            std::mem::swap(&mut row, &mut next);
            share
        })
    }

    pub(super) fn write(&self, length: usize, word: &mut Vec<u8>, stream: &mut Stream) {
        if length * self.chain.automaton.state_count() < self.table.len() {
            return self.walk(length, word, stream);
        }
        let start = word.len();
        loop {
            self.symbols.extend(word, length, stream);
            if self.matcher.is_match(&word[start..]) {
                return;
            }
            word.truncate(start);
        }
    }

    /// Weighs each symbol by the chance that it leaves for the rest to match.
    fn walk(&self, mut left: usize, word: &mut Vec<u8>, stream: &mut Stream) {
        let automaton = &self.chain.automaton;
        let (width, accepting) = (automaton.state_count(), automaton.accepting());
        let mut state = Automaton::START;
        while state != accepting {
            let goal = stream.random::<f64>() * self.table[left * width + state];
            left -= 1;
            let row = &self.table[left * width..][..width];
            // Counting, with no early exit, leaves the processor no branch to mispredict.
            let (mut sum, mut rank) = (0.0, 0);
            for (next, p) in automaton.successors(state).zip(self.frequencies.probabilities()) {
                sum += p * row[next];
                rank += usize::from(sum <= goal);
            }
            if let Some(&symbol) = self.frequencies.alphabet().symbols().get(rank) {
                word.push(symbol);
                state = automaton.next(state, rank);
            } else {
                // Rounding left the sum short of the goal: draw this symbol again.
                left += 1;
            }
        }
        self.symbols.extend(word, left, stream);
    }
}
