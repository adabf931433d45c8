use rand::{Rng, RngExt};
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
    /// For the table's first rows, each state and each symbol: the step that it makes.
    steps: Vec<Step>,
    /// The symbols written so far. No more steps than this are tabulated, so a short trial stays cheap.
    written: usize,
}

/// A symbol's place among those that can come next.
#[derive(Clone, Copy, Debug)]
struct Step {
    /// The chance of the symbols before it, in units of 2⁻⁶³.
    after: u64,
    /// Where the steps that follow it start, or [`DONE`].
    next: u32,
    symbol: u8,
}

/// The pattern has been matched.
const DONE: u32 = u32::MAX;
/// The most steps that are tabulated: 1 MB, which stays in a core's cache.
const MAX_STEPS: usize = 1 << 16;

impl Blocks {
    pub(super) fn new(pattern: &Pattern, frequencies: &Frequencies) -> Self {
        Self {
            chain: Chain::new(pattern, frequencies),
            frequencies: frequencies.clone(),
            symbols: Symbols::new(frequencies),
            matcher: pattern.matcher(),
            table: Vec::new(),
            steps: Vec::new(),
            written: 0,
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
            self.chain.step_back(&row, &mut next);
            std::mem::swap(&mut row, &mut next);
            share
        })
    }

    pub(super) fn write(&mut self, length: usize, word: &mut Vec<u8>, stream: &mut Stream) {
        if length * self.chain.automaton.state_count() < self.table.len() {
            self.tabulate_steps(length);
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

    /// Works out the steps of further rows up to `length`, within the limit that `written` sets.
    fn tabulate_steps(&mut self, length: usize) {
        let (automaton, symbols) = (&self.chain.automaton, self.frequencies.alphabet().symbols());
        let (width, size) = (automaton.state_count(), symbols.len());
        self.written += length;
        let most = ((length + 1) * width * size).min(self.written).min(MAX_STEPS);
        while self.steps.len() + width * size <= most {
            // Row 0 is never asked.
            let fewer = (self.steps.len() / (width * size)).saturating_sub(1);
            for state in 0..width {
                let successors =
                    || automaton.successors(state).zip(self.frequencies.probabilities());
                let weights =
                    || successors().map(|(next, p)| (next, p * self.table[fewer * width + next]));
                let (total, mut sum) = (weights().map(|(_, weight)| weight).sum::<f64>(), 0.0);
                self.steps.extend(weights().zip(symbols).map(|((next, weight), &symbol)| {
                    let after = (sum / total * 2_f64.powi(63)) as u64;
                    sum += weight;
                    let is_done = next == automaton.accepting();
                    let next = if is_done { DONE } else { ((fewer * width + next) * size) as u32 };
                    Step { after, next, symbol }
                }));
            }
        }
    }

    /// Weighs each symbol by the chance that it leaves for the rest to match.
    fn walk(&self, mut left: usize, word: &mut Vec<u8>, stream: &mut Stream) {
        let automaton = &self.chain.automaton;
        let (width, accepting) = (automaton.state_count(), automaton.accepting());
        let mut state = Automaton::START;
        let size = self.frequencies.alphabet().size();
        while state != accepting && left * width * size >= self.steps.len() {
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
        let mut at = if state == accepting { DONE } else { ((left * width + state) * size) as u32 };
        // A copy of the generator, and a slice to write into, can stay in registers.
        let (mut random, start) = (stream.clone(), word.len());
        word.resize(start + left, 0);
        let mut places = word[start..].iter_mut();
        while at != DONE
            && let Some(place) = places.next()
        {
            let (goal, steps) = (random.next_u64() >> 1, &self.steps[at as usize..][..size]);
            let step = steps[steps[1..].iter().filter(|step| step.after <= goal).count()];
            (*place, at) = (step.symbol, step.next);
        }
        (*stream, left) = (random, places.len());
        word.truncate(word.len() - left);
        self.symbols.extend(word, left, stream);
    }
}
