use regpat_core::{Automaton, Frequencies, Pattern, State};

/// A pattern's automaton fed with random symbols: a Markov chain.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub(crate) automaton: Automaton,
    /// The symbols from one state to another are merged, since few of a state's successors differ.
    edges: Vec<Vec<Edge>>,
}

#[derive(Clone, Debug)]
struct Edge {
    to: State,
    probability: f64,
}

impl Chain {
    pub(crate) fn new(pattern: &Pattern, frequencies: &Frequencies) -> Self {
        let automaton = Automaton::new(pattern, frequencies.alphabet());
        let edges_from = |from| {
            let mut edges: Vec<Edge> = Vec::new();
            for (to, &probability) in automaton.successors(from).zip(frequencies.probabilities()) {
                match edges.iter_mut().find(|edge| edge.to == to) {
                    Some(edge) => edge.probability += probability,
                    None => edges.push(Edge { to, probability }),
                }
            }
            edges
        };
        Self { edges: (0..automaton.dead()).map(edges_from).collect(), automaton }
    }

    /// Sets `before[s]` to the mean of `after` over the states that one symbol leads to from s. It
    /// leaves the dead state's alone.
    pub(crate) fn step_back(&self, after: &[f64], before: &mut [f64]) {
        let term = |edge: &Edge| edge.probability * after[edge.to];
        for (before, edges) in before.iter_mut().zip(&self.edges) {
            *before = match &edges[..] {
                // Nearly every state has two or three successors.
                [a, b] => term(a) + term(b),
                [a, b, c] => term(a) + term(b) + term(c),
                edges => edges.iter().map(term).sum(),
            };
        }
    }
}
