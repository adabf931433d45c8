//! Walks along a gap in all reads at once, and finds the columns that they agree on.

use std::ops::Range;

use crate::align::Cell;
use crate::model::{Background, surprise};
use crate::tuning::{AGREEMENT, LEAST_SEEN, LONE_DISSENT, MARGIN, SHORT, WALK};

/// A terminal, and what became of it in each read.
pub(crate) struct Column {
    pub(crate) symbol: u8,
    pub(crate) cells: Vec<Cell>,
}

/// What one read has in a gap.
pub(crate) enum Stretch<'a> {
    /// This part of the read.
    Closed(&'a [u8], Range<usize>),
    /// This part, after the last terminal.
    Last(&'a [u8], Range<usize>),
    /// This part, and then the read ends before the gap does.
    Open(&'a [u8], Range<usize>),
    /// The read ended before the gap.
    Unseen,
    /// A block beside the gap is lost.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Rightwards,
    Leftwards,
}

/// The terminals at fixed distances from one side of a gap, from left to right. `context` is the
/// terminals behind that side, and `in_step` says which reads have them right.
pub(crate) fn walk(
    stretches: &[Stretch],
    direction: Direction,
    (context, in_step): (&[u8], &[bool]),
    (background, errors): (&Background, f64),
) -> Vec<Column> {
    // A read that slipped would vote wrongly from then on, so after a wrong symbol it must get
    // this many right before it votes again.
    const PROBATION: u8 = 3;
    let mut waits: Vec<_> = in_step.iter().map(|&is| if is { 0 } else { PROBATION }).collect();
    let (mut columns, mut context, mut misses) = (Vec::new(), context.to_vec(), 0);
    for distance in 0.. {
        let cells = stretches.iter().map(|stretch| stretch.cell(distance, direction));
        let mut ballot = Ballot::new(background);
        let (mut read, mut short) = (0.0, 0.0);
        for ((cell, symbol), &wait) in cells.clone().zip(&waits) {
            symbol.filter(|_| wait == 0).inspect(|&symbol| ballot.cast(symbol));
            read += f64::from(symbol.is_some());
            short += f64::from(matches!(cell, Cell::Skipped(_)));
        }
        if misses == WALK
            || read < LEAST_SEEN * stretches.len() as f64
            || short > SHORT * (read + short)
        {
            break;
        }
        let chance = |symbol: u8| match direction {
            Direction::Rightwards => background.chance_of_last(&[&context[..], &[symbol]].concat()),
            Direction::Leftwards => background.chance_of_first(&[&[symbol], &context[..]].concat()),
        };
        let cost = if misses == 0 { MARGIN / 4.0 } else { MARGIN };
        // Far from a block, reads that are one out of step also agree wherever a symbol is doubled.
        let is_blurred = misses > 2
            && background.size() <= 4
            && ballot.agreement() < 1.0 - LONE_DISSENT.max(2.0 * errors);
        let winner = ballot.winner(chance, cost).filter(|_| !is_blurred);
        let at = if direction == Direction::Rightwards { context.len() } else { 0 };
        context.insert(at, ballot.leader().1);
        let Some(symbol) = winner else {
            waits.fill(0);
            misses += 1;
            continue;
        };
        for ((_, own), wait) in cells.clone().zip(&mut waits) {
            *wait = if own == Some(symbol) { wait.saturating_sub(1) } else { PROBATION };
        }
        misses = 0;
        columns.push(Column { symbol, cells: cells.map(|(cell, _)| cell).collect() });
    }
    if direction == Direction::Leftwards {
        columns.reverse();
    }
    columns
}

impl<'a> Stretch<'a> {
    /// The symbols in the gap, if it is in the read.
    pub(crate) fn text(&self) -> Option<&'a [u8]> {
        match self {
            Self::Closed(text, range) | Self::Last(text, range) | Self::Open(text, range) => {
                Some(&text[range.clone()])
            }
            Self::Unseen | Self::Unknown => None,
        }
    }

    /// The cell of a terminal at this distance from one side, and the read's symbol there.
    fn cell(&self, distance: usize, direction: Direction) -> (Cell, Option<u8>) {
        let (text, range) = match (self, direction) {
            (Self::Unknown, _) => return (Cell::Lost(0), None),
            (Self::Unseen, _) | (Self::Open(..), Direction::Leftwards) => {
                return (Cell::Unseen, None);
            }
            (Self::Closed(text, range) | Self::Last(text, range) | Self::Open(text, range), _) => {
                (text, range)
            }
        };
        let read = |at: usize| (Cell::Read(at as u16), Some(text[at]));
        match (direction, distance < range.len()) {
            (Direction::Rightwards, true) => read(range.start + distance),
            (Direction::Leftwards, true) => read(range.end - 1 - distance),
            (Direction::Leftwards, false) => (Cell::Skipped(range.start as u16), None),
            _ if matches!(self, Self::Closed(..)) => (Cell::Skipped(range.end as u16), None),
            _ => (Cell::Unseen, None),
        }
    }
}

/// The votes of reads on the symbol of a column. An unknown symbol abstains.
pub(crate) struct Ballot<'a> {
    background: &'a Background,
    votes: Vec<usize>,
}

impl<'a> Ballot<'a> {
    pub(crate) fn new(background: &'a Background) -> Self {
        Self { background, votes: vec![0; background.size()] }
    }

    pub(crate) fn cast(&mut self, symbol: u8) {
        if let Some(votes) = self.votes.get_mut(usize::from(self.background.rank(symbol))) {
            *votes += 1;
        }
    }

    /// The most votes, and the symbol that has them.
    fn leader(&self) -> (usize, u8) {
        let symbols = self.background.symbols().iter().copied();
        self.votes.iter().copied().zip(symbols).max().unwrap_or_default()
    }

    /// The leader's share of the votes.
    fn agreement(&self) -> f64 {
        self.leader().0 as f64 / self.votes.iter().sum::<usize>() as f64
    }

    /// The symbol that so many agree on that it is a terminal, given its `chance`, and that pays
    /// for its name and `cost` bits more.
    pub(crate) fn winner(&self, chance: impl Fn(u8) -> f64, cost: f64) -> Option<u8> {
        let (votes, symbol) = self.leader();
        let (all, chance) = (self.votes.iter().sum(), chance(symbol));
        let is_agreed = votes as f64 >= all as f64 * (chance + AGREEMENT * (1.0 - chance));
        let pays = surprise(votes, all, chance) >= self.background.symbol_bits() + cost;
        (is_agreed && pays).then_some(symbol)
    }
}
