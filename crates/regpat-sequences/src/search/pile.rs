//! A layout's reads, piled up terminal by terminal, which vote on the next layout.

use std::ops::Range;

use crate::align::Cell;
use crate::model::{Background, Layout, NO_GAP, usual_lengths};
use crate::search::trial::Trial;
use crate::search::walk::{Ballot, Column, Direction, Stretch, Walk};
use crate::tuning::{ERRORS, GAP_TAIL, LEAST_SEEN, MOST, SHORT, WALK};

/// A multiple alignment of the reads, at the terminals only.
pub(crate) struct Pile<'a> {
    reads: Vec<&'a [u8]>,
    columns: Vec<Column>,
    background: &'a Background,
    /// The layout that was aligned, for all but its blocks and gaps.
    layout: Layout,
}

impl<'a> Pile<'a> {
    pub(crate) fn new(trial: &'a Trial) -> Self {
        let column = |(index, &symbol): (usize, &u8)| Column {
            symbol,
            cells: trial.members().map(|member| member.alignment.cells[index]).collect(),
        };
        let columns: Vec<_> =
            trial.layout.blocks.iter().flatten().enumerate().map(column).collect();
        let held = columns.iter().flat_map(|c| &c.cells).filter(|cell| cell.span().is_some());
        let errors: usize = trial.members().map(|member| member.alignment.errors).sum();
        let errors = (errors as f64 / held.count().max(1) as f64).clamp(ERRORS.0, ERRORS.1);
        let reads = trial.members().map(|member| &member.strand[..]).collect();
        let layout = Layout { errors, ..trial.layout.clone() };
        Self { reads, columns, background: trial.background, layout }
    }

    /// Keeps the terminals whose index `keep` takes.
    pub(crate) fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let mut indices = 0..;
        self.columns.retain(|_| indices.next().is_some_and(&keep));
    }

    /// Gives each terminal the symbol that most reads have, and drops those that too few agree on.
    pub(crate) fn vote(&mut self) {
        let Self { reads, columns, background, layout } = self;
        // What only one strand's reads reach was put on the read, whichever strand that was.
        let least_seen = if layout.both_strands { MOST } else { LEAST_SEEN };
        columns.retain_mut(|column| {
            let mut ballot = Ballot::new(background);
            let (mut seen, mut missing) = (0.0, 0.0);
            let before_start =
                column.cells.iter().filter(|&&cell| cell == Cell::Skipped(0)).count();
            for (cell, read) in column.cells.iter().zip(&*reads) {
                match *cell {
                    Cell::Read(at) => ballot.cast(read[usize::from(at)]),
                    Cell::Skipped(_) | Cell::Lost(_) => missing += 1.0,
                    Cell::Unseen => continue,
                }
                seen += 1.0;
            }
            // Bases are often skipped. Of many symbols, one that seems so is likelier another symbol.
            let skipped =
                column.cells.iter().filter(|cell| matches!(cell, Cell::Skipped(_))).count();
            let leeway = if background.size() > 4 { -(skipped as f64) / seen } else { 0.0 };
            let symbol = ballot.winner_within(leeway, |symbol| background.chance(&[symbol]), 0.0);
            column.symbol = symbol.unwrap_or(column.symbol);
            symbol.is_some()
                && seen >= least_seen * reads.len() as f64
                && missing <= (1.0 - MOST) * seen
                && before_start as f64 <= (SHORT + 2.0 * layout.errors) * seen
        });
    }

    /// Adds the terminals that go on from a block, and says whether there were any.
    pub(crate) fn lengthen(&mut self) -> bool {
        let before = self.columns.len();
        self.walk(0);
        self.columns.len() > before
    }

    /// Adds the terminals that lie at a fixed distance from either side of a gap.
    pub(crate) fn explore(&mut self) {
        self.walk(WALK);
    }

    fn walk(&mut self, reach: usize) {
        for direction in [Direction::Rightwards, Direction::Leftwards] {
            for gap in (0..=self.columns.len()).rev() {
                if self.is_shut(gap) {
                    continue;
                }
                let walk = self.walk_along(gap, direction, reach);
                let is_cut = self.layout.cut_short && direction == Direction::Leftwards;
                if walk.context.is_empty() && (reach == 0 || is_cut) {
                    continue;
                }
                let stretches: Vec<_> =
                    (0..self.reads.len()).map(|r| self.stretch(gap, r)).collect();
                let found = walk.along(&stretches);
                let unseen =
                    |c: &Column| c.cells.iter().filter(|&&cell| cell == Cell::Unseen).count();
                let cut = found.last().map_or(0, unseen) as f64;
                self.layout.cut_short |= cut > GAP_TAIL * self.reads.len() as f64;
                self.columns.splice(gap..gap, found);
            }
        }
    }

    /// Whether so many reads have nothing in `gap` that a walk would end before its first step.
    fn is_shut(&self, gap: usize) -> bool {
        let most = (SHORT + self.layout.errors) * self.reads.len() as f64;
        let stretches = (0..self.reads.len()).map(|read| self.stretch(gap, read));
        let is_empty =
            |stretch: &Stretch| matches!(stretch, Stretch::Closed(_, at) if at.is_empty());
        stretches.filter(is_empty).nth(most as usize).is_some()
    }

    fn walk_along(&self, gap: usize, direction: Direction, reach: usize) -> Walk<'a> {
        const FEW: usize = 6;
        let behind = &self.columns[match direction {
            Direction::Rightwards => gap.saturating_sub(FEW)..gap,
            Direction::Leftwards => gap..self.columns.len().min(gap + FEW),
        }];
        let is_right = |column: &Column, read: usize| match column.cells[read] {
            Cell::Read(at) => self.reads[read][usize::from(at)] == column.symbol,
            cell => cell == Cell::Unseen,
        };
        let in_step = (0..self.reads.len()).map(|read| behind.iter().all(|c| is_right(c, read)));
        let context = behind.iter().map(|column| column.symbol).collect();
        let (background, errors) = (self.background, self.layout.errors);
        Walk { direction, context, in_step: in_step.collect(), reach, background, errors }
    }

    /// What a read has in the gap before a column, or after the last.
    pub(crate) fn stretch(&self, gap: usize, read: usize) -> Stretch<'a> {
        let text = self.reads[read];
        let before = gap.checked_sub(1).map(|gap| self.columns[gap].cells[read]);
        let after = self.columns.get(gap).map(|column| column.cells[read]);
        let Some((_, start)) = before.map_or(Some((0, 0)), Cell::span) else {
            return before
                .filter(|&cell| cell == Cell::Unseen)
                .map_or(Stretch::Unknown, |_| Stretch::Unseen);
        };
        let within = |range: Range<usize>| range.start..range.end.max(range.start);
        match after {
            None => Stretch::Last(text, within(start..text.len())),
            Some(Cell::Unseen) => Stretch::Open(text, within(start..text.len())),
            Some(cell) => cell
                .span()
                .map_or(Stretch::Unknown, |(end, _)| Stretch::Closed(text, within(start..end))),
        }
    }

    /// What the reads have in a gap, with each one's index.
    pub(crate) fn fillings(&self, gap: usize) -> impl Iterator<Item = (usize, &'a [u8])> {
        (0..self.reads.len()).filter_map(move |read| Some((read, self.stretch(gap, read).text()?)))
    }

    /// The number of gaps, counting those of no length between terminals.
    pub(crate) fn gap_count(&self) -> usize {
        self.columns.len() + 1
    }

    /// The layout of the terminals as they lie in the reads. None if there is no terminal.
    pub(crate) fn layout(&self) -> Option<Layout> {
        let mut layout = Layout { blocks: Vec::new(), gaps: Vec::new(), ..self.layout };
        for gap in 0..self.gap_count() {
            let column = self.columns.get(gap);
            let lengths = (0..self.reads.len()).filter_map(|read| match self.stretch(gap, read) {
                Stretch::Closed(_, range) | Stretch::Last(_, range) => Some(range.len()),
                _ => None,
            });
            let lengths = usual_lengths(lengths.collect(), layout.errors);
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
}
