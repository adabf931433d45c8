//! A layout's reads, piled up terminal by terminal, from which the next layout is called.

use std::ops::Range;

use regpat_core::Gap;

use crate::align::Cell;
use crate::model::{Background, Layout, NO_GAP, gap_before_run, is_run, usual_lengths};
use crate::search::fit::{Fit, Member};
use crate::search::walk::{Column, Direction, Filling, Walk};
use crate::tuning::{ERRORS, GAP_TAIL, LEAST_SEEN, MOST, RUN, SHORT, WALK};

/// A multiple alignment of the reads, at the terminals only.
pub(crate) struct Pileup<'a> {
    reads: Vec<&'a [u8]>,
    columns: Vec<Column>,
    background: &'a Background,
    /// The layout that was aligned, for all but its blocks and gaps.
    layout: Layout,
}

impl<'a> Pileup<'a> {
    /// The pileup of some `members` of `fit`.
    pub(crate) fn new(fit: &'a Fit, members: impl Iterator<Item = &'a Member<'a>> + Clone) -> Self {
        let column = |(index, &symbol): (usize, &u8)| Column {
            symbol,
            cells: members.clone().map(|member| member.alignment.cells[index]).collect(),
        };
        let columns: Vec<_> = fit.layout.blocks.iter().flatten().enumerate().map(column).collect();
        let held = columns.iter().flat_map(|c| &c.cells).filter(|cell| cell.span().is_some());
        let errors: usize = members.clone().map(|member| member.alignment.errors).sum();
        let errors = (errors as f64 / held.count().max(1) as f64).clamp(ERRORS.0, ERRORS.1);
        let reads = members.map(|member| &member.strand[..]).collect();
        let layout = Layout { errors, ..fit.layout.clone() };
        Self { reads, columns, background: fit.background, layout }
    }

    /// Keeps the terminals that `keep` marks.
    pub(crate) fn retain(&mut self, keep: &[bool]) {
        let mut keep = keep.iter();
        self.columns.retain(|_| keep.next() == Some(&true));
    }

    /// Gives each terminal the symbol that most reads have, and drops those that too few agree on.
    pub(crate) fn call(&mut self) {
        let Self { reads, columns, background, layout } = self;
        // A terminal that only the reads of one strand reach is the sequencer's, and not the molecule's.
        let least_seen = if layout.both_strands { MOST } else { LEAST_SEEN };
        columns.retain_mut(|column| {
            let (votes, missing) = column.votes(reads, background);
            let seen = reads.len() as f64 - column.count(|cell| cell == Cell::Unseen);
            let symbol = votes.winner(0.0, |symbol| background.chance(&[symbol]), 0.0);
            column.symbol = symbol.unwrap_or(column.symbol);
            let before_start = column.count(|cell| cell == Cell::Skipped(0));
            symbol.is_some()
                && seen >= least_seen * reads.len() as f64
                && missing as f64 <= (1.0 - MOST) * seen
                && before_start <= (SHORT + 2.0 * layout.errors) * seen
        });
    }

    /// Adds the terminals that lie at a fixed distance from either side of a gap.
    pub(crate) fn extend(&mut self) {
        for direction in [Direction::Rightwards, Direction::Leftwards] {
            for gap in (0..=self.columns.len()).rev() {
                let walk = self.walk_along(gap, direction);
                let is_cut = self.layout.cut_short && direction == Direction::Leftwards;
                if walk.context.is_empty() && is_cut {
                    continue;
                }
                let fillings: Vec<_> =
                    (0..self.reads.len()).map(|r| self.filling(gap, r)).collect();
                let found = walk.along(&fillings);
                let cut = found.last().map_or(0.0, |last| last.count(|cell| cell == Cell::Unseen));
                self.layout.cut_short |= cut > GAP_TAIL * self.reads.len() as f64;
                self.columns.splice(gap..gap, found);
            }
        }
    }

    fn walk_along(&self, gap: usize, direction: Direction) -> Walk<'a> {
        let behind = &self.columns[match direction {
            Direction::Rightwards => gap.saturating_sub(RUN)..gap,
            Direction::Leftwards => gap..self.columns.len().min(gap + RUN),
        }];
        let is_right = |column: &Column, read: usize| match column.cells[read] {
            Cell::Read(at) => self.reads[read][usize::from(at)] == column.symbol,
            cell => cell == Cell::Unseen,
        };
        let in_step = (0..self.reads.len()).map(|read| behind.iter().all(|c| is_right(c, read)));
        let context: Vec<_> = behind.iter().map(|column| column.symbol).collect();
        // A run differs in length from read to read, so the columns beyond it do not line up.
        let reach = if context.first_chunk().is_some_and(is_run) { 0 } else { WALK };
        let (background, errors) = (self.background, self.layout.errors);
        Walk { direction, context, in_step: in_step.collect(), reach, background, errors }
    }

    /// What a read has in the gap before a column, or after the last.
    fn filling(&self, gap: usize, read: usize) -> Filling<'a> {
        let text = self.reads[read];
        let before = gap.checked_sub(1).map(|gap| self.columns[gap].cells[read]);
        let after = self.columns.get(gap).map(|column| column.cells[read]);
        let Some((_, start)) = before.map_or(Some((0, 0)), Cell::span) else {
            return before
                .filter(|&cell| cell == Cell::Unseen)
                .map_or(Filling::Unknown, |_| Filling::Unseen);
        };
        let within = |range: Range<usize>| range.start..range.end.max(range.start);
        match after {
            None => Filling::Last(text, within(start..text.len())),
            Some(Cell::Unseen) => Filling::Open(text, within(start..text.len())),
            Some(cell) => cell
                .span()
                .map_or(Filling::Unknown, |(end, _)| Filling::Closed(text, within(start..end))),
        }
    }

    /// The symbols in a gap, of each read that has it.
    pub(crate) fn texts_in(&self, gap: usize) -> impl Iterator<Item = &'a [u8]> {
        (0..self.reads.len()).filter_map(move |read| self.filling(gap, read).text())
    }

    /// The layout of the terminals as they lie in the reads. None if there is no terminal.
    pub(crate) fn layout(&self) -> Option<Layout> {
        let mut layout = Layout { blocks: Vec::new(), gaps: Vec::new(), ..self.layout };
        for gap in 0..=self.columns.len() {
            let (lengths, column) = (self.lengths(gap), self.columns.get(gap));
            match (layout.blocks.last_mut(), column) {
                (Some(block), Some(column)) if lengths == NO_GAP => block.push(column.symbol),
                _ => {
                    layout.gaps.push(lengths);
                    layout.blocks.extend(column.map(|column| vec![column.symbol]));
                }
            }
        }
        (!layout.blocks.is_empty()).then_some(layout)
    }

    /// The usual lengths of a gap. A block can slide along a run such as poly-T at no cost, so a gap
    /// before one is measured to where the run starts.
    fn lengths(&self, gap: usize) -> Gap {
        let fillings = (0..self.reads.len()).filter_map(|read| match self.filling(gap, read) {
            Filling::Closed(text, range) | Filling::Last(text, range) => Some((text, range)),
            _ => None,
        });
        let errors = self.layout.errors;
        let usual = usual_lengths(fillings.clone().map(|(_, range)| range.len()).collect(), errors);
        let run = self.columns.get(gap..gap + RUN).filter(|_| self.background.has_strands());
        let run =
            run.filter(|run| usual != NO_GAP && run.iter().all(|c| c.symbol == run[0].symbol));
        let Some(run) = run else { return usual };
        let into_run = fillings.filter_map(|(text, range)| text.get(range.start..range.end + RUN));
        gap_before_run(into_run, run[0].symbol, errors)
    }
}
