//! Walks along a gap in all reads at once, and finds the columns that they agree on.

use std::ops::Range;

use crate::align::Cell;
use crate::model::{Background, surprise};
use crate::tuning::{AGREEMENT, DISSENT, LEAST_SEEN, MARGIN, RUN, SHORT};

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

/// A walk from one side of a gap.
pub(crate) struct Walk<'a> {
    pub(crate) direction: Direction,
    /// The terminals behind that side, from left to right.
    pub(crate) context: Vec<u8>,
    /// Which reads have those right.
    pub(crate) in_step: Vec<bool>,
    /// The most columns in a row that it goes over without a terminal.
    pub(crate) reach: usize,
    pub(crate) background: &'a Background,
    pub(crate) errors: f64,
}

impl Walk<'_> {
    /// The terminals that it finds in these stretches of the reads, from left to right.
    pub(crate) fn along(mut self, stretches: &[Stretch]) -> Vec<Column> {
        // A read that slipped would vote wrongly from then on, so after a wrong symbol it must get
        // this many right before it votes again.
        const PROBATION: u8 = 3;
        let mut waits: Vec<_> =
            self.in_step.iter().map(|&is| if is { 0 } else { PROBATION }).collect();
        let (mut columns, mut misses) = (Vec::new(), 0);
        for distance in 0.. {
            let cells: Vec<_> =
                stretches.iter().map(|s| s.cell(distance, self.direction)).collect();
            let (mut steady, mut all) = (Votes::new(self.background), Votes::new(self.background));
            for (&(_, symbol), &wait) in cells.iter().zip(&waits) {
                symbol.inspect(|&s| all.cast(s)).filter(|_| wait == 0).inspect(|&s| steady.cast(s));
            }
            let read = cells.iter().filter(|(_, symbol)| symbol.is_some()).count() as f64;
            let short =
                cells.iter().filter(|(cell, _)| matches!(cell, Cell::Skipped(_))).count() as f64;
            let has_ended = short > (SHORT + self.errors) * (read + short);
            if misses > self.reach || has_ended || read < LEAST_SEEN * stretches.len() as f64 {
                break;
            }
            let winner = self.terminal(&steady, &all, misses);
            let at = if self.direction == Direction::Rightwards { self.context.len() } else { 0 };
            self.context.insert(at, steady.leader().1);
            let Some(symbol) = winner else {
                waits.fill(0);
                misses += 1;
                continue;
            };
            for (&(_, own), wait) in cells.iter().zip(&mut waits) {
                *wait = if own == Some(symbol) { wait.saturating_sub(1) } else { PROBATION };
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

    /// The terminal of a column, if it has one, by the votes of the `steady` reads and of `all`.
    fn terminal(&self, steady: &Votes, all: &Votes, misses: usize) -> Option<u8> {
        let Self { context, background, errors, .. } = self;
        let chance = |symbol: u8| match self.direction {
            Direction::Rightwards => background.chance_of_last(&[context, &[symbol][..]].concat()),
            Direction::Leftwards => background.chance_of_first(&[&[symbol], &context[..]].concat()),
        };
        let run = |symbol: u8| match self.direction {
            Direction::Rightwards => context.iter().rev().take_while(|&&s| s == symbol).count(),
            Direction::Leftwards => context.iter().take_while(|&&s| s == symbol).count(),
        };
        let run = run(steady.leader().1);
        // A slip anywhere in a run shows at its last column. The vote that follows, on aligned reads,
        // is not misled by that.
        let leeway =
            if misses == 0 { errors.min(DISSENT) * run.min(RUN) as f64 / 4.0 } else { 0.0 };
        let symbol =
            steady.winner(leeway, chance, if misses == 0 { MARGIN / 4.0 } else { MARGIN })?;
        // A run has its own length in each read, and those that are still in it always agree. And
        // apart from a block, reads that are one out of step agree wherever a symbol is doubled.
        let is_doubtful = run >= RUN || (misses > 0 && background.size() <= 4);
        (!is_doubtful || all.agreement() >= 1.0 - DISSENT.max(2.0 * errors)).then_some(symbol)
    }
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
pub(crate) struct Votes<'a> {
    background: &'a Background,
    votes: Vec<usize>,
}

impl<'a> Votes<'a> {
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
    /// for its name and `cost` bits more. The agreement may fall short by a share of `leeway`.
    pub(crate) fn winner(&self, leeway: f64, chance: impl Fn(u8) -> f64, cost: f64) -> Option<u8> {
        let (votes, symbol) = self.leader();
        let (all, chance) = (self.votes.iter().sum(), chance(symbol));
        let is_agreed = votes as f64 >= all as f64 * (chance + AGREEMENT * (1.0 - chance) - leeway);
        let pays = surprise(votes, all, chance) >= self.background.symbol_bits() + cost;
        (is_agreed && pays).then_some(symbol)
    }
}
