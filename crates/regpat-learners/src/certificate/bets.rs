//! What the examples say of one node, or of one pattern.
//!
//! The guess bets that each fresh example x will match it. By the rival's account that has the
//! chance p(x), and the rival is ruled out once the product of these chances is small enough.

use regpat_core::{Alphabet, Automaton, Frequencies, Matcher, Pattern};

use super::node::{End, Node};
use super::table::{Moves, Table};
use crate::learner::check_symbols;
use crate::store::{Store, find};
use crate::{GaveUp, Probability};

/// The part of δ for the bet against a whole pattern. The nodes on its path share the rest. By
/// trial, a quarter costs 2% more examples.
pub(super) const END_SHARE: f64 = 0.5;
/// The most entries in the tables along the guess's own path, were they full: its states, times
/// themselves, times the length of an example. Longer examples are not bet on.
const MAX_ENTRIES: usize = 1 << 32;
/// The most terminals in a guess. With more, [`MAX_ENTRIES`] leaves no bet on an example that is
/// longer than the guess.
const MAX_TERMINALS: usize = 1_623;
/// More than a sum of chances can have lost by underflow.
const UNDERFLOW: f64 = 1e-300;

/// A guess and the examples that test it.
#[derive(Clone, Debug)]
pub(super) struct Bets {
    guess: Pattern,
    terminals: Vec<u8>,
    frequencies: Frequencies,
    delta: f64,
    moves: Moves,
    matcher: Matcher,
    /// The automaton of the mirrored guess, which reads the rest of an example from its end.
    mirror: Automaton,
    /// For each state of the mirror: 1 for the guess's states from which such a rest matches.
    completions: Vec<Vec<f64>>,
    /// The chance that n random symbols match the guess, up to the longest fresh example.
    shares: Vec<f64>,
    examples: Store,
    fresh: Vec<Fresh>,
    pub is_refuted: bool,
}

/// An example that is bet on.
#[derive(Clone, Debug)]
struct Fresh {
    /// Its index among all examples.
    index: usize,
    /// For each place in it, and its end: the state of the mirror that has read back to there.
    rests: Vec<u16>,
}

/// What the examples so far say of a node.
#[derive(Clone, Debug)]
pub(super) struct Standing {
    /// The place in the store at which each example first arrives at the node.
    arrivals: Vec<usize>,
    table: Table,
    /// The product of p(x) over the first `bets` fresh examples.
    pub chance: f64,
    bets: usize,
}

impl Standing {
    /// Before any example.
    pub(super) fn new() -> Self {
        Self { arrivals: Vec::new(), table: Table::default(), chance: 1.0, bets: 0 }
    }
}

impl Bets {
    pub(super) fn new(
        guess: &Pattern,
        frequencies: &Frequencies,
        delta: Probability,
    ) -> Result<Self, GaveUp> {
        if guess.terminal_count() > MAX_TERMINALS {
            return Err(GaveUp::Limit("the pattern has more than 1,623 terminals"));
        }
        let alphabet = frequencies.alphabet();
        let automaton = Automaton::new(guess, alphabet);
        let mirrored = mirror_image(guess);
        Ok(Self {
            guess: guess.clone(),
            terminals: guess.terminals().collect(),
            frequencies: frequencies.clone(),
            delta: delta.get(),
            matcher: guess.matcher(),
            mirror: Automaton::new(&mirrored, alphabet),
            completions: completions(&automaton, &mirrored, alphabet),
            moves: Moves::new(&automaton, frequencies.probabilities()),
            shares: guess.shares(frequencies).take(1).collect(),
            examples: Store::new(),
            fresh: Vec::new(),
            is_refuted: false,
        })
    }

    pub(super) fn alphabet(&self) -> &Alphabet {
        self.frequencies.alphabet()
    }

    /// Whether the node's last terminal is the guess's at that place.
    pub(super) fn is_like_guess(&self, node: &Node) -> bool {
        node.ends[0].last_constant().0.last() == self.terminals.get(node.depth - 1)
    }

    pub(super) fn add_seen(&mut self, example: &[u8]) -> Result<(), GaveUp> {
        check_symbols(example, self.alphabet())?;
        self.is_refuted |= !self.matcher.is_match(example);
        self.examples.push(example);
        Ok(())
    }

    pub(super) fn add_fresh(&mut self, example: &[u8]) -> Result<(), GaveUp> {
        self.add_seen(example)?;
        if example.len() > MAX_ENTRIES / self.mirror.state_count().pow(2) {
            return Ok(());
        }
        let mut rests = vec![Automaton::START as u16];
        for rank in example.iter().rev().filter_map(|&symbol| self.alphabet().rank(symbol)) {
            rests.push(self.mirror.next(rests[rests.len() - 1].into(), rank) as u16);
        }
        rests.reverse();
        if rests.len() > self.shares.len() {
            self.shares = self.guess.shares(&self.frequencies).take(rests.len()).collect();
        }
        self.fresh.push(Fresh { index: self.examples.len() - 1, rests });
        Ok(())
    }

    /// Every example is at the root from its start, and no bet is placed there.
    pub(super) fn at_root(&self) -> Standing {
        let (arrivals, table) =
            (self.examples.starts().to_vec(), Table::at_root(self.shares.len()));
        Standing { arrivals, table, ..Standing::new() }
    }

    /// Brings `standing` up to date from that of the node's `parent`. Says whether the node is still
    /// not ruled out.
    pub(super) fn stands(
        &self,
        node: &Node,
        parent: &Standing,
        standing: &mut Standing,
        steps: &mut u64,
    ) -> bool {
        let Standing { arrivals, table, chance, bets } = standing;
        arrivals.reserve(self.examples.len() - arrivals.len());
        *steps = steps.saturating_sub((self.examples.len() - arrivals.len()) as u64);
        if self.arrive(node, &parent.arrivals, arrivals).is_none() {
            return false;
        }
        if table.times() < parent.table.times() {
            let depth = node.depth;
            *table = parent.table.follow((&node.rows[..], &self.moves), (depth - 1, depth), steps);
        }
        let goal = self.delta * node_share(node.depth, self.terminals.len());
        for fresh in &self.fresh[*bets..] {
            let time = arrivals[fresh.index] - self.examples.starts()[fresh.index];
            let completions = &self.completions[usize::from(fresh.rests[time])];
            *chance *= ratio(table.sum(time, completions), table.total(time));
            if *chance <= goal {
                return false;
            }
        }
        *bets = self.fresh.len();
        true
    }

    /// The pattern of `end`, unless it is ruled out or has the guess's language.
    pub(super) fn rival(
        &self,
        node: &Node,
        end: &End,
        standing: &Standing,
        steps: &mut u64,
    ) -> Option<Pattern> {
        let is_won = |chances: &[f64]| {
            let mut product = 1.0;
            self.fresh.iter().any(|fresh| {
                product *= chances[fresh.rests.len() - 1];
                product <= self.delta * END_SHARE
            })
        };
        // Every example has arrived at the node, so only its end is in question.
        let (suffix, is_whole) = end.last_constant();
        let ends_so = |word: &[u8]| if is_whole { word == suffix } else { word.ends_with(&suffix) };
        let is_ruled_out = match end.is_open() {
            true => is_won(&self.bounds_at_open_end(standing)),
            false => !self.examples.iter().all(ends_so),
        };
        if is_ruled_out {
            return None;
        }
        let rival = end.pattern();
        let is_guess = rival.same_language(&self.guess, self.alphabet());
        (!is_guess && !is_won(&self.chances_at_end(node, end, standing, steps))).then_some(rival)
    }

    /// For each length, the chance that a random string of the rival matches the guess.
    pub(super) fn chances_at_end(
        &self,
        node: &Node,
        end: &End,
        standing: &Standing,
        steps: &mut u64,
    ) -> Vec<f64> {
        let (rows, depth) = ([&node.rows[..], &end.row].concat(), node.depth);
        let table = standing.table.follow((&rows, &self.moves), (depth, depth), steps);
        let accepting = &self.completions[Automaton::START];
        (0..table.times()).map(|n| ratio(table.sum(n, accepting), table.total(n))).collect()
    }

    /// A quick upper bound on [`chances_at_end`](Self::chances_at_end) for a rival that ends with a
    /// variable: at most, all of the guess's strings are the rival's.
    pub(super) fn bounds_at_open_end(&self, standing: &Standing) -> Vec<f64> {
        let mut arrived = 0.0;
        let bound = |(length, &share)| {
            arrived += standing.table.total(length);
            ratio(share, arrived)
        };
        self.shares.iter().enumerate().map(bound).collect()
    }

    /// Extends `arrivals` to all examples; `None` if one of them never arrives at the node.
    fn arrive(&self, node: &Node, at_parent: &[usize], arrivals: &mut Vec<usize>) -> Option<()> {
        // The first occurrence of its open constant brings an example to the node.
        let (text, (block, is_prefix)) = (self.examples.text(), node.ends[0].last_constant());
        for (&at, &end) in at_parent.iter().zip(self.examples.ends()).skip(arrivals.len()) {
            let end = if is_prefix { end.min(at + 1) } else { end };
            arrivals.push(find(text, &block, at + 1 - block.len(), end)?);
        }
        Some(())
    }
}

/// The pattern of the same strings, read backwards.
pub(super) fn mirror_image(pattern: &Pattern) -> Pattern {
    let constants = pattern.constants().iter().rev().map(|run| run.iter().rev().copied());
    Pattern::from_constants(constants.map(Vec::from_iter))
}

/// The part of δ for a node of this depth, from 1. The shares fall geometrically, over about as
/// many depths as the guess has terminals.
pub(super) fn node_share(depth: usize, terminals: usize) -> f64 {
    let first = 1.0 / (terminals + 2) as f64;
    (1.0 - END_SHARE) * first * (1.0 - first).powi(depth as i32 - 1)
}

/// A conditional chance, which underflow can only make greater.
fn ratio(part: f64, whole: f64) -> f64 {
    ((part + UNDERFLOW) / whole).min(1.0)
}

/// The rests that leave the mirror in one state complete the same strings, so the shortest of them,
/// which is the guess's last terminals, stands for all. Those that leave it dead complete none.
fn completions(automaton: &Automaton, mirrored: &Pattern, alphabet: &Alphabet) -> Vec<Vec<f64>> {
    let states = 0..automaton.state_count();
    let mut all =
        vec![Vec::from_iter(states.clone().map(|q| f64::from(q == automaton.accepting())))];
    for rank in mirrored.terminals().map_while(|symbol| alphabet.rank(symbol)) {
        let after = &all[all.len() - 1];
        all.push(states.clone().map(|q| after[automaton.next(q, rank)]).collect());
    }
    all.resize(states.len(), vec![0.0; states.len()]);
    all
}
