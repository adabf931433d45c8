use crate::{Alphabet, Pattern};

/// A state of an [`Automaton`]: the number of terminals matched so far.
pub type State = usize;

/// A pattern's language over an alphabet, as a deterministic automaton.
///
/// It chains each constant's Knuth–Morris–Pratt automaton. With M terminals, state M accepts and
/// state M + 1 is dead. Symbols are given by their [rank](Alphabet::rank). Building it takes time
/// and memory in M·|Σ|.
#[derive(Clone, Debug)]
pub struct Automaton {
    width: usize,
    table: Vec<u32>,
}

impl Automaton {
    /// The state before any symbol.
    pub const START: State = 0;

    /// The automaton of the strings over `alphabet` that match `pattern`.
    pub fn new(pattern: &Pattern, alphabet: &Alphabet) -> Self {
        let width = alphabet.size();
        let dead = pattern.terminal_count() + 1;
        let mut automaton = Self { width, table: vec![dead as u32; (dead + 1) * width] };
        let mut state = Self::START;
        for (index, constant) in pattern.constants().iter().enumerate() {
            // `fallback` is the state that behaves as this one does on a mismatch.
            let mut fallback = dead;
            let first = state;
            if index > 0 {
                automaton.table[first * width..][..width].fill(first as u32);
                fallback = first;
            }
            for &terminal in constant {
                let rank = alphabet.rank(terminal);
                if let Some(rank) = rank {
                    fallback = automaton.next(fallback, rank);
                    automaton.table[state * width + rank] = state as u32 + 1;
                }
                state += 1;
                automaton
                    .table
                    .copy_within(fallback * width..(fallback + 1) * width, state * width);
            }
        }
        automaton
    }

    /// The number of states, the dead one included.
    #[inline]
    pub fn state_count(&self) -> usize {
        self.table.len() / self.width
    }

    /// The one accepting state.
    #[inline]
    pub fn accepting(&self) -> State {
        self.state_count() - 2
    }

    /// The state of strings that have missed the prefix.
    #[inline]
    pub fn dead(&self) -> State {
        self.state_count() - 1
    }

    /// The state after the symbol of this rank.
    #[inline]
    pub fn next(&self, state: State, rank: usize) -> State {
        self.table[state * self.width + rank] as State
    }

    /// The state after each symbol, in the alphabet's order.
    #[inline]
    pub fn successors(&self, state: State) -> impl Iterator<Item = State> {
        self.table[state * self.width..][..self.width].iter().map(|&next| next as State)
    }
}
