//! The chance of each vote on a ballot, from one forward and one backward table.
//!
//! An example is the ballot's prefix, a *body*, and the ballot's suffix. Forward: the chance that
//! the ballot's blocks end after n symbols of the body, with the target's automaton in state s.
//! Backward: the mass of all positive examples that go on from there.

use std::collections::{BTreeMap, HashMap};

use regpat_core::{Automaton, Ballot, Frequencies, Pattern, State};

use crate::chain::Chain;
use crate::{Distribution, Lengths, Sampler};

/// The share of the positive examples that the forward table may drop.
const NEGLIGIBLE: f64 = 1e-17;

#[derive(Clone, Debug)]
pub(crate) struct Votes {
    chain: Chain,
    frequencies: Frequencies,
    lengths: Lengths,
    /// The last ballot, whose blocks `arrivals` has passed.
    ballot: Ballot,
    /// The symbols in the ballot's ends.
    trimmed: usize,
    /// The chance of the ballot's ends, over the chance of a positive example.
    scale: f64,
    /// 1 for the states from which the ballot's suffix leads to acceptance, else 0.
    finishes: Vec<f64>,
    /// The symbols after which the state has forgotten all but the blocks it has passed.
    memory: usize,
    horizon: usize,
    arrivals: BTreeMap<State, Vec<f64>>,
    /// Row n, column s: the backward mass.
    onward: Vec<f64>,
}

impl Votes {
    pub(crate) fn new(
        target: &Pattern,
        distribution: &Distribution,
        sampler: &Sampler,
        ballot: &Ballot,
    ) -> Self {
        let frequencies = distribution.frequencies.clone();
        let chain = Chain::new(target, &frequencies);
        let automaton = &chain.automaton;
        let run = |state, word| run(automaton, &frequencies, state, word);
        let (prefix, suffix) = ballot.ends();
        let chance = |a: &[u8], b: &[u8]| frequencies.of_word(&[a, b].concat());
        let positive = chance(target.prefix(), target.suffix()) * sampler.mass(usize::MAX);
        let finishes = |state| f64::from(run(state, suffix) == automaton.accepting());
        let mut votes = Self {
            lengths: distribution.lengths,
            ballot: ballot.clone(),
            trimmed: prefix.len() + suffix.len(),
            scale: chance(prefix, suffix) / positive,
            finishes: (0..automaton.state_count()).map(finishes).collect(),
            memory: target.suffix().len() + 1,
            horizon: sampler.horizon(),
            arrivals: BTreeMap::from([(run(Automaton::START, prefix), vec![1.0])]),
            onward: Vec::new(),
            chain,
            frequencies,
        };
        ballot.blocks().iter().for_each(|block| votes.pass(block));
        votes
    }

    /// Whether `ballot` only adds blocks to the last one, as LRP's next step does.
    pub(crate) fn leads_to(&self, ballot: &Ballot) -> bool {
        ballot.ends() == self.ballot.ends() && ballot.blocks().starts_with(self.ballot.blocks())
    }

    /// The shares of the positive examples that vote for each candidate, and then that end.
    pub(crate) fn shares(&mut self, ballot: &Ballot) -> Vec<f64> {
        for block in &ballot.blocks()[self.ballot.blocks().len()..] {
            self.pass(block);
            self.ballot.push(block.clone());
        }
        let latest = self.arrivals.values().map(Vec::len).max().unwrap_or(0);
        self.tabulate_onward(latest + ballot.block_length());

        let width = self.finishes.len();
        let candidates: Vec<_> =
            (0..ballot.candidate_count()).map(|i| ballot.candidate(i)).collect();
        let mut shares = vec![0.0; candidates.len() + 1];
        for (&state, arrivals) in &self.arrivals {
            let mut by_successor = vec![None; width];
            for (share, candidate) in shares.iter_mut().zip(&candidates) {
                let next = run(&self.chain.automaton, &self.frequencies, state, candidate);
                let onward = self.onward[candidate.len() * width + next..].iter().step_by(width);
                let mass: f64 = *by_successor[next]
                    .get_or_insert_with(|| arrivals.iter().zip(onward).map(|(a, b)| a * b).sum());
                *share += mass * self.frequencies.of_word(candidate) * self.scale;
            }
            if self.finishes[state] > 0.0 {
                let weighted = arrivals.iter().zip(self.trimmed..);
                let ending: f64 = weighted.map(|(mass, n)| mass * self.lengths.weight(n)).sum();
                shares[candidates.len()] += ending * self.scale;
            }
        }
        shares
    }

    /// Moves `arrivals` on to the end of the next occurrence of `block`.
    fn pass(&mut self, block: &[u8]) {
        let Search { width, edges, exits } = self.search(block);
        let entries = std::mem::take(&mut self.arrivals).into_values().collect::<Vec<_>>();
        let last_entry = entries.iter().map(Vec::len).max().unwrap_or(0);
        let mut arrivals = vec![Vec::new(); exits.len()];
        let (mut now, mut next) = (vec![0.0; width], vec![0.0; width]);
        for n in 0.. {
            for (mass, entry) in now.iter_mut().zip(&entries) {
                *mass += entry.get(n).unwrap_or(&0.0);
            }
            for (arrival, &(pair, _)) in arrivals.iter_mut().zip(&exits) {
                arrival.push(std::mem::take(&mut now[pair]));
            }
            let at_stake = || now.iter().sum::<f64>() * self.lengths.tail(n + self.trimmed);
            if n >= last_entry && at_stake() * self.scale < NEGLIGIBLE {
                break;
            }
            next.fill(0.0);
            for &(from, to, probability) in &edges {
                next[to] += now[from] * probability;
            }
            std::mem::swap(&mut now, &mut next);
        }
        self.arrivals = exits.iter().map(|&(_, state)| state).zip(arrivals).collect();
        // After wrong blocks every state is possible, but few are worth carrying on.
        let most_at_stake = self.lengths.tail(self.trimmed) * self.scale;
        self.arrivals.retain(|_, masses| masses.iter().sum::<f64>() * most_at_stake >= NEGLIGIBLE);
    }

    /// The product of the target's automaton and `block`'s, from the states in `arrivals`.
    fn search(&self, block: &[u8]) -> Search {
        let target = &self.chain.automaton;
        let finder = Automaton::new(&Pattern::from_blocks([block]), self.frequencies.alphabet());
        let mut pairs: Vec<_> = self.arrivals.keys().map(|&s| (s, Automaton::START)).collect();
        let mut numbers: HashMap<_, _> = pairs.iter().copied().zip(0..).collect();
        let mut search = Search::default();
        while let Some(&(state, found)) = pairs.get(search.width) {
            if found == finder.accepting() {
                search.exits.push((search.width, state));
            } else {
                let successors = target.successors(state).zip(finder.successors(found));
                for (pair, &probability) in successors.zip(self.frequencies.probabilities()) {
                    let to = *numbers.entry(pair).or_insert_with(|| {
                        pairs.push(pair);
                        pairs.len() - 1
                    });
                    search.edges.push((search.width, to, probability));
                }
            }
            search.width += 1;
        }
        search
    }

    /// Makes `onward` right in its first `rows` rows.
    fn tabulate_onward(&mut self, rows: usize) {
        let width = self.finishes.len();
        if self.onward.len() > (rows + self.memory) * width {
            return;
        }
        // Past the last row every block has been found, so a draw matches with a fixed chance.
        let last = (rows + self.memory).max(self.horizon) * 5 / 4;
        let mut settled = self.finishes.clone();
        for _ in 0..self.memory {
            let after = std::mem::replace(&mut settled, vec![0.0; width]);
            self.chain.step_back(&after, &mut settled);
        }
        let beyond =
            settled[self.chain.automaton.accepting()] * self.lengths.tail(last + self.trimmed);
        self.onward = vec![0.0; (last + 1) * width];
        self.onward[last * width..][..self.chain.automaton.dead()].fill(beyond);
        for n in (0..last).rev() {
            let (row, after) = self.onward[n * width..].split_at_mut(width);
            let weight = self.lengths.weight(n + self.trimmed);
            self.chain.step_back(after, row);
            row.iter_mut().zip(&self.finishes).for_each(|(mass, ends)| *mass += weight * ends);
        }
    }
}

/// A Markov chain on numbered pairs of states.
#[derive(Default)]
struct Search {
    width: usize,
    edges: Vec<(usize, usize, f64)>,
    /// The pairs in which the block has been found, with the target's state there.
    exits: Vec<(usize, State)>,
}

fn run(automaton: &Automaton, frequencies: &Frequencies, state: State, word: &[u8]) -> State {
    word.iter().fold(state, |state, &symbol| {
        frequencies.alphabet().rank(symbol).map_or(automaton.dead(), |r| automaton.next(state, r))
    })
}
