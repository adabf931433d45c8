//! Walks along a gap in all reads at once, and finds the columns that they agree on.

use std::ops::Range;

use crate::align::Cell;
use crate::model::{Background, surprise};
use crate::tuning::{AGREEMENT, LEAST_SEEN, MARGIN, MOST_DISAGREEING, RUN, SHORT};

/// A terminal, and what became of it in each read.
pub(crate) struct Column {
    pub(crate) symbol: u8,
    pub(crate) cells: Vec<Cell>,
}

impl Column {
    /// The number of reads whose cell `is` takes.
    pub(crate) fn count(&self, is: impl Fn(Cell) -> bool) -> f64 {
        self.cells.iter().filter(|&&cell| is(cell)).count() as f64
    }

    /// The symbols that `reads` have here, and the number of reads that reach it and have none.
    pub(crate) fn votes<'b>(
        &self,
        reads: &[&[u8]],
        background: &'b Background,
    ) -> (Votes<'b>, usize) {
        let (mut votes, mut missing) = (Votes::new(background), 0);
        for (cell, read) in self.cells.iter().zip(reads) {
            match *cell {
                Cell::Read(at) => votes.cast(read[usize::from(at)]),
                Cell::Skipped(_) | Cell::Lost(_) => missing += 1,
                Cell::Unseen => {}
            }
        }
        (votes, missing)
    }
}

/// What one read has in a gap.
pub(crate) enum Filling<'a> {
    /// This part of the read, between two terminals.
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

/// A walk from one side of a gap.
pub(crate) struct Walk<'a> {
    pub(crate) direction: Direction,
    /// The terminals behind that side, from left to right.
    pub(crate) context: Vec<u8>,
    /// For each read, whether it has those terminals without an error.
    pub(crate) in_step: Vec<bool>,
    /// The most columns in a row that it goes over without a terminal.
    pub(crate) reach: usize,
    pub(crate) background: &'a Background,
    pub(crate) errors: f64,
}

impl Walk<'_> {
    /// The terminals that it finds in these fillings of the reads, from left to right.
    pub(crate) fn along(mut self, fillings: &[Filling]) -> Vec<Column> {
        // A read with an indel would vote wrongly from then on, so after a wrong symbol it must get
        // this many right before it votes again.
        const RESYNC: u8 = 3;
        let mut waits: Vec<_> =
            self.in_step.iter().map(|&is| if is { 0 } else { RESYNC }).collect();
        let (mut columns, mut misses) = (Vec::new(), 0);
        for distance in 0.. {
            let cells: Vec<_> = fillings.iter().map(|s| s.cell(distance, self.direction)).collect();
            let (mut aligned, mut all) = (Votes::new(self.background), Votes::new(self.background));
            for (&(_, symbol), &wait) in cells.iter().zip(&waits) {
                symbol
                    .inspect(|&s| all.cast(s))
                    .filter(|_| wait == 0)
                    .inspect(|&s| aligned.cast(s));
            }
            let read = cells.iter().filter(|(_, symbol)| symbol.is_some()).count() as f64;
            let short =
                cells.iter().filter(|(cell, _)| matches!(cell, Cell::Skipped(_))).count() as f64;
            let has_ended = short > (SHORT + self.errors) * (read + short);
            if misses > self.reach || has_ended || read < LEAST_SEEN * fillings.len() as f64 {
                break;
            }
            let winner = self.terminal(&aligned, &all, misses);
            let at = if self.direction == Direction::Rightwards { self.context.len() } else { 0 };
            self.context.insert(at, aligned.leader().1);
            let Some(symbol) = winner else {
                waits.fill(0);
                misses += 1;
                continue;
            };
            for (&(_, own), wait) in cells.iter().zip(&mut waits) {
                *wait = if own == Some(symbol) { wait.saturating_sub(1) } else { RESYNC };
            }
            misses = 0;
            columns
                .push(Column { symbol, cells: cells.into_iter().map(|(cell, _)| cell).collect() });
        }
        if self.direction == Direction::Leftwards {
            columns.reverse();
        }
        columns
    }

    /// The terminal of a column, if it has one, by the votes of the `aligned` reads and of `all`.
    fn terminal(&self, aligned: &Votes, all: &Votes, misses: usize) -> Option<u8> {
        let Self { context, background, errors, .. } = self;
        let chance = |symbol: u8| match self.direction {
            Direction::Rightwards => background.chance_of_last(&[context, &[symbol][..]].concat()),
            Direction::Leftwards => background.chance_of_first(&[&[symbol], &context[..]].concat()),
        };
        let run = |symbol: u8| match self.direction {
            Direction::Rightwards => context.iter().rev().take_while(|&&s| s == symbol).count(),
            Direction::Leftwards => context.iter().take_while(|&&s| s == symbol).count(),
        };
        let run = run(aligned.leader().1);
        // An indel anywhere in a run shows as a mismatch in its last column, so less agreement is asked
        // there. The next round checks the column on realigned reads.
        let leeway = if misses == 0 {
            errors.min(MOST_DISAGREEING) * run.min(RUN) as f64 / 4.0
        } else {
            0.0
        };
        let symbol =
            aligned.winner(leeway, chance, if misses == 0 { MARGIN / 4.0 } else { MARGIN })?;
        // In two cases the aligned reads agree too easily, so all reads must. In a long run, only those
        // whose run goes on still count as aligned. And away from a block, reads that are shifted by
        // one agree wherever a symbol is doubled.
        let is_doubtful = run >= RUN || (misses > 0 && background.size() <= 4);
        (!is_doubtful || all.agreement() >= 1.0 - MOST_DISAGREEING.max(2.0 * errors))
            .then_some(symbol)
    }
}

impl<'a> Filling<'a> {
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
pub(crate) struct Votes<'a> {
    background: &'a Background,
    votes: Vec<usize>,
}

impl<'a> Votes<'a> {
    fn new(background: &'a Background) -> Self {
        Self { background, votes: vec![0; background.size()] }
    }

    fn cast(&mut self, symbol: u8) {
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

    /// The leader, if enough reads agree on it for a terminal, given its `chance` in the background.
    /// It must save the bits that describe it, and `cost` more. `leeway` lowers the share that must agree.
    pub(crate) fn winner(&self, leeway: f64, chance: impl Fn(u8) -> f64, cost: f64) -> Option<u8> {
        let (votes, symbol) = self.leader();
        let (all, chance) = (self.votes.iter().sum(), chance(symbol));
        let is_agreed = votes as f64 >= all as f64 * (chance + AGREEMENT * (1.0 - chance) - leeway);
        let pays = surprise(votes, all, chance) >= self.background.symbol_bits() + cost;
        (is_agreed && pays).then_some(symbol)
    }
}
