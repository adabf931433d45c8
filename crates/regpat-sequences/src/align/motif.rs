//! Terminals at fixed distances from each other, which are looked for as one.

use std::ops::RangeInclusive;

use crate::align::bound::Bound;
use crate::align::myers::{Front, Piece, WIDTH};
use crate::model::is_solid;
use crate::tuning::{CLEAR_ODDS, LOST};

/// Up to [`WIDTH`] columns. The first and last are terminals; others may take any symbol.
#[derive(Clone, Debug)]
pub(crate) struct Motif {
    piece: Piece,
    is_terminal: Vec<bool>,
    /// For each number of columns, the odds against chance that they give if read without error.
    odds: Vec<f64>,
    /// For each number of errors, the factor by which they lower the odds.
    discounts: Vec<f64>,
    errors: f64,
    /// Whether it is too long to be in a read many times by chance.
    pub(crate) is_solid: bool,
    pub(crate) bound: Bound,
}

/// What became of a terminal in a read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    /// It was read, rightly or not, at this place.
    Read(u16),
    /// It was skipped just before this place.
    Skipped(u16),
    /// Its motif is not in the read, and would have put it at this place.
    Lost(u16),
    /// The read ended before it.
    Unseen,
}

impl Motif {
    /// Each column is any symbol, or a terminal with its chance in the background.
    pub(crate) fn new(columns: &[Option<(u8, f64)>], errors: f64, alphabet_size: usize) -> Self {
        let accepts = |column: usize, byte: u8| {
            columns[column].is_none_or(|(terminal, _)| terminal.eq_ignore_ascii_case(&byte))
        };
        let mut odds = vec![1.0];
        for (index, column) in columns.iter().enumerate() {
            odds.push(odds[index] * column.map_or(1.0, |(_, chance)| (1.0 - errors) / chance));
        }
        // An error is one of |Σ| − 1 substitutions, or about half as often an insertion or a deletion.
        let discount = errors / (1.0 - errors) / (1.5 * (alphabet_size - 1) as f64);
        Self {
            bound: Bound::new(columns, &odds, discount),
            piece: Piece::new(columns.len(), accepts),
            is_terminal: columns.iter().map(Option::is_some).collect(),
            odds,
            discounts: (0..=WIDTH as i32).map(|errors| discount.powi(errors)).collect(),
            errors,
            is_solid: is_solid(columns.iter().flatten().count(), alphabet_size),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.piece.len()
    }

    /// For each of `ends`, multiplies its weight by the odds that the motif ends there, and notes
    /// the errors. An end past the read's is that of a motif which the read cuts short.
    pub(crate) fn weigh(
        &self,
        read: &[u8],
        ends: RangeInclusive<usize>,
        weights: &mut [f64],
        errors: &mut Vec<u8>,
    ) {
        let (first, last, length) = (*ends.start(), *ends.end(), self.len());
        let (mut front, mut distance) = (Front::START, length as i32);
        let mut advance = |byte: &u8| {
            distance += self.piece.advance(&mut front, *byte, 0);
            distance as u8
        };
        let lead = &read[first.saturating_sub(length + 2).min(read.len())..first.min(read.len())];
        let at_first = lead.iter().fold(length as u8, |_, byte| advance(byte));
        errors.clear();
        if first <= read.len() {
            errors.push(at_first);
            errors.extend(read[first..last.min(read.len())].iter().map(advance));
        }
        let (whole, cut) = weights.split_at_mut(errors.len());
        for (weight, &errors) in whole.iter_mut().zip(&*errors) {
            *weight *= self.odds(length, errors);
        }
        for (weight, end) in cut.iter_mut().zip(first.max(read.len() + 1)..) {
            let seen = length - (end - read.len());
            let distance = front.distance(seen) as u8;
            *weight *= self.odds(seen, distance);
            errors.push(distance);
        }
    }

    #[inline]
    fn odds(&self, columns: usize, errors: u8) -> f64 {
        let odds = self.odds[columns] * self.discounts[usize::from(errors)];
        if odds > LOST { odds } else { LOST }
    }

    /// Adds a cell for each terminal, given that the motif ends at `end` with so many `errors`.
    /// Says whether the read holds the motif, as far as it goes.
    pub(crate) fn trace(
        &self,
        read: &[u8],
        end: usize,
        errors: usize,
        cells: &mut Vec<Cell>,
    ) -> bool {
        let seen = self.len() - end.saturating_sub(read.len());
        let terminals = self.is_terminal[..seen].iter().filter(|&&is| is).count();
        let held = errors
            <= ((0.5 + terminals as f64 * (2.5 * self.errors).max(0.2)) as usize).max(1)
            || self.odds(seen, errors as u8) >= CLEAR_ODDS;
        let first = cells.len();
        let columns = (0..seen).filter(|&column| self.is_terminal[column]);
        let end = end.min(read.len());
        if !held {
            cells.extend(
                columns.map(|column| Cell::Lost((end + column).saturating_sub(seen) as u16)),
            );
        } else if let Some(start) = self.start_without_indels(read, seen, end, errors) {
            cells.extend(columns.map(|column| Cell::Read((start + column) as u16)));
        } else {
            self.trace_indels(&read[..end], seen, errors, cells);
            cells[first..].reverse();
        }
        let unseen = self.is_terminal[seen..].iter().filter(|&&is| is);
        cells.extend(unseen.map(|_| Cell::Unseen));
        held
    }

    /// The motif's start, if substitutions alone explain the errors. It may end one off from `end`,
    /// since a wrong last symbol costs the same as a missing one, and is likelier.
    fn start_without_indels(
        &self,
        read: &[u8],
        seen: usize,
        end: usize,
        errors: usize,
    ) -> Option<usize> {
        if errors == 0 {
            return end.checked_sub(seen);
        }
        [end, end + 1, end.wrapping_sub(1)].into_iter().find_map(|end| {
            let start = end.checked_sub(seen)?;
            let symbols = read.get(start..end)?.iter().enumerate();
            let wrong = symbols.filter(|&(column, &byte)| !self.piece.accepts(column, byte));
            (wrong.count() <= errors).then_some(start)
        })
    }

    /// Adds the cells of the best alignment of `seen` columns with the end of `read`, last first.
    fn trace_indels(&self, read: &[u8], seen: usize, errors: usize, cells: &mut Vec<Cell>) {
        let start = read.len().saturating_sub(seen + errors);
        let mut fronts = [Front::START; 2 * WIDTH + 2];
        for (index, &byte) in read[start..].iter().enumerate() {
            fronts[index + 1] = fronts[index];
            self.piece.advance(&mut fronts[index + 1], byte, 0);
        }
        let cost = |columns: usize, at: usize| {
            if columns == 0 { 0 } else { fronts[at - start].distance(columns) }
        };
        let (mut columns, mut at) = (seen, read.len());
        while columns > 0 {
            let (here, column) = (cost(columns, at), columns - 1);
            let wrong = || usize::from(!self.piece.accepts(column, read[at - 1]));
            let cell = if at > start && cost(column, at - 1) + wrong() == here {
                at -= 1;
                Cell::Read(at as u16)
            } else if cost(column, at) + 1 == here {
                Cell::Skipped(at as u16)
            } else {
                at -= 1;
                continue;
            };
            cells.extend(self.is_terminal[column].then_some(cell));
            columns = column;
        }
    }
}

impl Cell {
    /// The symbols that the terminal takes up, if it is in the read.
    pub(crate) fn span(self) -> Option<(usize, usize)> {
        match self {
            Self::Read(at) => Some((at.into(), usize::from(at) + 1)),
            Self::Skipped(at) => Some((at.into(), at.into())),
            Self::Lost(_) | Self::Unseen => None,
        }
    }
}
