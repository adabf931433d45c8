//! Where the guess's automaton is when a random string arrives at a rival's node.

use std::ops::Range;

use regpat_core::Automaton;

use super::node::DEAD;

/// For each time t and state q: the chance that t random symbols bring the rival's automaton to a
/// given state, and the guess's to q.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    columns: Vec<Column>,
    chances: Vec<f64>,
}

/// The entries of one time. The guess is seldom far from the rival, so most are 0 and not stored.
#[derive(Clone, Debug)]
struct Column {
    first_state: usize,
    /// Where the others are in the table's `chances`.
    entries: Range<usize>,
    total: f64,
}

/// The guess's automaton, laid out for moving a range of its states at once.
#[derive(Clone, Debug)]
pub(super) struct Moves {
    /// For each symbol: its probability, and the successor of each state.
    by_symbol: Vec<(f64, Vec<u32>)>,
    /// The most states by which one symbol takes it back, and forward.
    reach: (usize, usize),
}

impl Moves {
    pub(super) fn new(guess: &Automaton, probabilities: &[f64]) -> Self {
        let states = 0..guess.state_count();
        let successors = |rank| states.clone().map(|q| guess.next(q, rank) as u32).collect();
        let by_symbol = probabilities.iter().enumerate().map(|(rank, &p)| (p, successors(rank)));
        let moves = states.clone().flat_map(|q| guess.successors(q).map(move |next| (q, next)));
        let reach = moves.fold((0, 0), |(back, forward), (q, next)| {
            (q.saturating_sub(next).max(back), next.saturating_sub(q).max(forward))
        });
        Self { by_symbol: by_symbol.collect(), reach }
    }

    /// A range that holds all successors of `states`, among `count` states in all.
    fn after(&self, states: Range<usize>, count: usize) -> Range<usize> {
        states.start.saturating_sub(self.reach.0)..count.min(states.end + self.reach.1)
    }
}

impl Table {
    /// Both automata are at their starts at time 0.
    pub(super) fn at_root(times: usize) -> Self {
        let mut table = Self::default();
        table.push(Automaton::START, &[1.0]);
        (1..times).for_each(|_| table.push(0, &[]));
        table
    }

    /// The number of times, from 0, that it covers.
    pub(super) fn times(&self) -> usize {
        self.columns.len()
    }

    /// The sum over all states at `time`.
    pub(super) fn total(&self, time: usize) -> f64 {
        self.columns[time].total
    }

    /// The sum over the states that are `chosen`, as 1 against 0.
    pub(super) fn sum(&self, time: usize, chosen: &[f64]) -> f64 {
        let (first, chances) = self.column(time);
        chances.iter().zip(&chosen[first..]).map(|(chance, chosen)| chance * chosen).sum()
    }

    /// Given this table of the first arrivals at the rival's state `from`, that of being in `to`.
    /// The rival has these `rows`, and a state without one is left at once.
    pub(super) fn follow(
        &self,
        (rows, guess): (&[u32], &Moves),
        (from, to): (usize, usize),
        steps: &mut u64,
    ) -> Self {
        let rows: Vec<&[u32]> = rows.chunks(guess.by_symbol.len()).collect();
        let (lowest, width) = (lowest_reached(&rows, from), guess.by_symbol[0].1.len());
        // The chance of each pair of states, for the rival's from `lowest` on.
        let mut now = vec![0.0; (to + 1 - lowest) * width];
        let mut next = now.clone();
        let offset = |state: usize| (state - lowest) * width;
        // The guess's states outside `band` have no chance.
        let (mut table, mut band, mut work) = (Self::default(), 0..0, now.len() + self.times());
        table.columns.reserve(self.times());
        table.chances.reserve(self.chances.len() * 3 / 2);
        for time in 0..self.times() {
            let (first, arriving) = self.column(time);
            now[offset(from) + first..].iter_mut().zip(arriving).for_each(|(a, b)| *a += b);
            band = hull(band, first..first + arriving.len());
            table.push(band.start, &now[offset(to)..][band.clone()]);

            let mut moved = 0..0;
            for (state, row) in rows.iter().enumerate().skip(lowest) {
                let chances = &now[offset(state)..][..width];
                let live = positive(chances, band.clone());
                for (&state, (probability, successors)) in row.iter().zip(&guess.by_symbol) {
                    if state != DEAD {
                        let next = &mut next[offset(state as usize)..];
                        for (chance, &q) in
                            chances[live.clone()].iter().zip(&successors[live.clone()])
                        {
                            next[q as usize] += chance * probability;
                        }
                    }
                }
                work += row.len() * live.len();
                moved = hull(moved, live);
            }
            now.chunks_mut(width).for_each(|chances| chances[band.clone()].fill(0.0));
            std::mem::swap(&mut now, &mut next);
            band = guess.after(moved, width);
        }
        *steps = steps.saturating_sub(work as u64);
        table
    }

    fn column(&self, time: usize) -> (usize, &[f64]) {
        let Column { first_state, entries, .. } = &self.columns[time];
        (*first_state, &self.chances[entries.clone()])
    }

    fn push(&mut self, first_state: usize, chances: &[f64]) {
        let live = positive(chances, 0..chances.len());
        let (start, chances) = (live.start, &chances[live]);
        let entries = self.chances.len()..self.chances.len() + chances.len();
        let total = chances.iter().sum();
        self.columns.push(Column { first_state: first_state + start, entries, total });
        self.chances.extend(chances);
    }
}

/// The lowest state that the automaton can fall back to from `state`.
fn lowest_reached(rows: &[&[u32]], state: usize) -> usize {
    let mut lowest = state;
    for (state, row) in rows.iter().enumerate().rev() {
        if state < lowest {
            break;
        }
        lowest = row.iter().fold(lowest, |lowest, &next| lowest.min(next as usize));
    }
    lowest
}

/// `range`, without the zeros of `chances` at its ends.
fn positive(chances: &[f64], range: Range<usize>) -> Range<usize> {
    let end = range.clone().rfind(|&at| chances[at] > 0.0).map_or(range.start, |last| last + 1);
    (range.start..end).find(|&at| chances[at] > 0.0).unwrap_or(end)..end
}

fn hull(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}
