use regpat_core::{Automaton, Frequencies, Pattern, State};

/// A pattern's automaton fed with random symbols: a Markov chain.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub(crate) automaton: Automaton,
    /// The symbols from one state to another are merged, since few of a state's successors differ.
    edges: Vec<Edge>,
}

#[derive(Clone, Debug)]
struct Edge {
    from: State,
    to: State,
    probability: f64,
}

impl Chain {
    pub(crate) fn new(pattern: &Pattern, frequencies: &Frequencies) -> Self {
        let automaton = Automaton::new(pattern, frequencies.alphabet());
        let mut edges: Vec<Edge> = Vec::new();
        for from in 0..automaton.dead() {
            let first = edges.len();
            for (to, &probability) in automaton.successors(from).zip(frequencies.probabilities()) {
                match edges[first..].iter_mut().find(|edge| edge.to == to) {
                    Some(edge) => edge.probability += probability,
                    None => edges.push(Edge { from, to, probability }),
                }
            }
        }
        Self { automaton, edges }
    }

    /// Adds to `before[s]` the mean of `after` over the states that one symbol leads to from s.
    pub(crate) fn step_back(&self, after: &[f64], before: &mut [f64]) {
        for edge in &self.edges {
            before[edge.from] += edge.probability * after[edge.to];
        }
    }
}
