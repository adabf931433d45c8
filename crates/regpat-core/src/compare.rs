use std::collections::HashSet;

use crate::{Alphabet, Automaton, Pattern, State};

/// How one pattern's language stands to another's, with shortest strings that show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// They match the same strings.
    Equal,
    /// The other matches all that this one does, and more.
    Narrower {
        /// A string that only the other matches.
        only_other: Vec<u8>,
    },
    /// This one matches all that the other does, and more.
    Wider {
        /// A string that only this one matches.
        only_self: Vec<u8>,
    },
    /// Each matches a string that the other does not.
    Incomparable {
        /// A string that only this one matches.
        only_self: Vec<u8>,
        /// A string that only the other matches.
        only_other: Vec<u8>,
    },
}

impl Pattern {
    /// Compares the two languages over `alphabet`, exactly.
    ///
    /// At worst this takes time and memory in the product of the patterns' lengths.
    pub fn compare(&self, other: &Pattern, alphabet: &Alphabet) -> Comparison {
        match (self.witness_outside(other, alphabet), other.witness_outside(self, alphabet)) {
            (None, None) => Comparison::Equal,
            (None, Some(only_other)) => Comparison::Narrower { only_other },
            (Some(only_self), None) => Comparison::Wider { only_self },
            (Some(only_self), Some(only_other)) => {
                Comparison::Incomparable { only_self, only_other }
            }
        }
    }

    /// Whether the two patterns match the same strings over `alphabet`.
    pub fn same_language(&self, other: &Pattern, alphabet: &Alphabet) -> bool {
        let outside = |a: &Pattern, b| a.witness_outside(b, alphabet).is_some();
        if alphabet.missing_from(self).is_none() && !self.terminals().eq(other.terminals()) {
            // The terminals spell a language's one shortest string.
            return false;
        }
        !outside(self, other) && !outside(other, self)
    }

    /// A shortest string over `alphabet` that this pattern matches and `other` does not; `None` if
    /// `other`'s language includes this one's.
    pub fn witness_outside(&self, other: &Pattern, alphabet: &Alphabet) -> Option<Vec<u8>> {
        if self == other || alphabet.missing_from(self).is_some() {
            return None;
        }
        let shortest: Vec<u8> = self.terminals().collect();
        if !other.is_match(&shortest) {
            return Some(shortest);
        }
        search_product(self, other, &relevant_symbols(self, other, alphabet))
    }
}

/// Symbols in neither pattern all act alike, so two of them, printable if possible, stand for all.
fn relevant_symbols(a: &Pattern, b: &Pattern, alphabet: &Alphabet) -> Alphabet {
    let used: HashSet<u8> = a.terminals().chain(b.terminals()).collect();
    let (mut symbols, mut others): (Vec<u8>, Vec<u8>) =
        alphabet.symbols().iter().partition(|symbol| used.contains(symbol));
    others.sort_by_key(|symbol| (!symbol.is_ascii_alphanumeric(), !symbol.is_ascii_graphic()));
    symbols.extend(others.iter().take(2));
    Alphabet::new(symbols).expect("two or more of an alphabet's symbols")
}

/// A breadth-first search for a pair of states in which only `inner` accepts.
fn search_product(inner: &Pattern, outer: &Pattern, alphabet: &Alphabet) -> Option<Vec<u8>> {
    struct Visit {
        states: (State, State),
        parent: usize,
        symbol: u8,
    }
    let (inner, outer) = (Automaton::new(inner, alphabet), Automaton::new(outer, alphabet));
    let start = (Automaton::START, Automaton::START);
    let mut seen = HashSet::from([start]);
    let mut visits = vec![Visit { states: start, parent: 0, symbol: 0 }];
    let mut index = 0;
    while let Some(&Visit { states: (a, b), .. }) = visits.get(index) {
        if a == inner.accepting() && b != outer.accepting() {
            let path = std::iter::successors(Some(index), |&at| Some(visits[at].parent));
            let mut witness: Vec<u8> =
                path.take_while(|&at| at > 0).map(|at| visits[at].symbol).collect();
            witness.reverse();
            return Some(witness);
        }
        let successors = inner.successors(a).zip(outer.successors(b));
        for (states, &symbol) in successors.zip(alphabet.symbols()) {
            if states.0 != inner.dead() && seen.insert(states) {
                visits.push(Visit { states, parent: index, symbol });
            }
        }
        index += 1;
    }
    None
}
