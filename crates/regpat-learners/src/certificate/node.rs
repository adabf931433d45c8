//! The tree of all patterns.
//!
//! A pattern's [automaton](regpat_core::Automaton) has a row of successors for each of its states,
//! and state k means that k terminals are matched. A node of depth k is the first k rows. They
//! decide when a string first arrives at state k. A pattern of k terminals is such a node and one
//! last row.

use regpat_core::{Alphabet, Pattern};

/// The state of strings that have missed a constant prefix.
pub(super) const DEAD: u32 = u32::MAX;

/// The patterns whose automata start with the same rows.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub depth: usize,
    /// The rows, end to end.
    pub rows: Vec<u32>,
    /// No two have the same row, and so the same language. The first has no variable at its end.
    pub ends: Vec<End>,
}

/// A pattern that ends at a node.
#[derive(Clone, Debug)]
pub(super) struct End {
    /// Its terminals, and `None` for each variable.
    spelling: Vec<Option<u8>>,
    /// The successors of the state that accepts.
    pub row: Vec<u32>,
}

impl Node {
    /// The empty pattern and `*` end here.
    pub(super) fn root(symbols: usize) -> Self {
        let empty = End { spelling: Vec::new(), row: vec![DEAD; symbols] };
        Self { depth: 0, rows: Vec::new(), ends: vec![empty.clone(), empty.opened(0)] }
    }

    /// The nodes of one terminal more. Over two symbols several spellings can give one child, as
    /// `*01` and `*0*1` do.
    pub(super) fn children(&self, alphabet: &Alphabet) -> Vec<Self> {
        let (mut children, depth) = (Vec::<Self>::new(), self.depth + 1);
        for (rank, &symbol) in alphabet.symbols().iter().enumerate() {
            let first = children.len();
            for end in &self.ends {
                let mut rows = [&self.rows[..], &end.row].concat();
                rows[self.rows.len() + rank] = depth as u32;
                // Knuth, Morris and Pratt: the new state goes on as the one that the symbol led to.
                let row = match end.row[rank] {
                    DEAD => vec![DEAD; alphabet.size()],
                    state => rows[state as usize * alphabet.size()..][..alphabet.size()].to_vec(),
                };
                let longer = End { spelling: [&end.spelling[..], &[Some(symbol)]].concat(), row };
                match children[first..].iter_mut().find(|child| child.rows == rows) {
                    Some(twin) if twin.ends.iter().any(|end| end.row == longer.row) => {}
                    Some(twin) => twin.ends.push(longer),
                    None => {
                        let open = longer.opened(depth);
                        children.push(Self { depth, rows, ends: vec![longer, open] });
                    }
                }
            }
        }
        children
    }
}

impl End {
    /// The same with a variable after it, so that its last state, `depth`, is never left.
    fn opened(&self, depth: usize) -> Self {
        let spelling = [&self.spelling[..], &[None]].concat();
        Self { spelling, row: vec![depth as u32; self.row.len()] }
    }

    pub(super) fn is_open(&self) -> bool {
        self.spelling.last() == Some(&None)
    }

    /// The terminals after the last variable, and whether they are the whole pattern.
    pub(super) fn last_constant(&self) -> (Vec<u8>, bool) {
        let constant = self.spelling.rsplit(Option::is_none).next().unwrap_or_default();
        (constant.iter().flatten().copied().collect(), constant.len() == self.spelling.len())
    }

    pub(super) fn pattern(&self) -> Pattern {
        let constants = self.spelling.split(Option::is_none);
        Pattern::from_constants(constants.map(|run| Vec::from_iter(run.iter().flatten().copied())))
    }
}
