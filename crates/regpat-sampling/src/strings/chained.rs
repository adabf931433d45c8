use rand::RngExt;
use regpat_core::{Automaton, Pattern, State};

use crate::markov::pick;
use crate::{Markov, Stream};

/// A row that differs from the one before by less than this share is the last: rounding alone moves
/// a sum of some tens of terms nearly as much.
const SETTLED: f64 = 1e-13;

/// Writes the strings of a Markov chain that match a pattern, its prefix and suffix included.
#[derive(Clone, Debug)]
pub(super) struct Chained {
    markov: Markov,
    automaton: Automaton,
    /// Row r, for each state and each last symbol: the chance that r more symbols lead to
    /// acceptance. The last row stands for all later ones.
    rows: Vec<Vec<f64>>,
}

impl Chained {
    pub(super) fn new(pattern: &Pattern, markov: &Markov, max_len: usize) -> Self {
        let automaton = Automaton::new(pattern, markov.alphabet());
        let size = markov.alphabet().size();
        let places = 0..automaton.state_count() * size;
        let last = places.clone().map(|at| f64::from(at / size == automaton.accepting())).collect();
        let mut chained = Self { markov: markov.clone(), automaton, rows: vec![last] };
        for left in 1..=max_len {
            let chance = |at| chained.weights(at / size, Some(at % size), left).sum();
            let row: Vec<f64> = places.clone().map(chance).collect();
            let mut pairs = row.iter().zip(&chained.rows[left - 1]);
            if pairs.all(|(new, old)| (new - old).abs() <= SETTLED * new) {
                break;
            }
            chained.rows.push(row);
        }
        chained
    }

    /// The chance that n symbols match, for each n. The last stands for all later ones.
    pub(super) fn shares(&self) -> Vec<f64> {
        let empty = f64::from(self.automaton.accepting() == Automaton::START);
        let longer = (1..=self.rows.len()).map(|n| self.weights(Automaton::START, None, n).sum());
        [empty].into_iter().chain(longer).collect()
    }

    pub(super) fn write(&self, length: usize, word: &mut Vec<u8>, stream: &mut Stream) {
        let (mut state, mut last) = (Automaton::START, None);
        for left in (1..=length).rev() {
            let goal = stream.random::<f64>() * self.weights(state, last, left).sum::<f64>();
            let rank = pick(self.weights(state, last, left), goal);
            word.push(self.markov.alphabet().symbols()[rank]);
            (state, last) = (self.automaton.next(state, rank), Some(rank));
        }
    }

    /// For each symbol, the chance that it is the first of `left` symbols that lead to acceptance.
    fn weights(&self, state: State, last: Option<usize>, left: usize) -> impl Iterator<Item = f64> {
        let (row, steps) = (&self.rows[left.min(self.rows.len()) - 1], self.markov.after(last));
        let successors = self.automaton.successors(state).zip(steps).enumerate();
        successors.map(|(rank, (next, step))| step * row[next * steps.len() + rank])
    }
}
