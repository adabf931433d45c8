//! The distinct shapes of a stream of lines, in bounded memory.

use foldhash::HashMap;

use crate::shape::crowd::{fold_rarest, thin};
use crate::shape::masked::Shape;
use crate::shape::memo::Memo;
use crate::shape::seen::{Seen, weight};
use crate::tuning::{CROWD, MIN_CROWD, SHAPE_BUDGET};

/// Each shape with what is known of its lines.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    rows: Rows,
    /// The places in `rows` of recent lines.
    memo: Memo<usize>,
    budget: usize,
}

#[derive(Clone, Debug, Default)]
struct Rows {
    places: HashMap<Shape, usize>,
    seen: Vec<Seen>,
    weight: usize,
}

impl Default for Table {
    fn default() -> Self {
        Self::new(SHAPE_BUDGET)
    }
}

impl Table {
    pub(crate) fn new(budget: usize) -> Self {
        Self { rows: Rows::default(), memo: Memo::default(), budget }
    }

    /// Counts `line`.
    #[inline]
    pub(crate) fn add(&mut self, line: &[u8]) {
        let place = *self.memo.get(line, |shape, _, place| *place = self.rows.place(shape, line));
        self.rows.seen[place].add(line);
        self.fit();
    }

    /// Counts lines of which only one is known, under that one's shape.
    pub(crate) fn add_seen(&mut self, seen: Seen) {
        self.rows.insert(Shape::of_line(&seen.example), seen);
    }

    /// Whether a thread should hand these shapes over, so that only one table grows large.
    pub(crate) fn is_heavy(&self) -> bool {
        self.rows.weight > self.budget / 4
    }

    /// Takes over the lines of `other`, which is left empty.
    pub(crate) fn take(&mut self, other: &mut Self) {
        if self.rows.seen.len() < other.rows.seen.len() {
            std::mem::swap(&mut self.rows, &mut other.rows);
            self.memo.clear();
        }
        other.drain().into_iter().for_each(|(shape, seen)| self.rows.insert(shape, seen));
        self.fit();
    }

    /// The shapes in order, with their crowds masked.
    pub(crate) fn finish(mut self) -> Vec<(Shape, Seen)> {
        thin(self.drain(), CROWD)
    }

    #[inline]
    fn fit(&mut self) {
        if self.rows.weight > self.budget {
            self.halve();
        }
    }

    /// Gives up as little as frees half of the budget: ever smaller crowds, then the rarest shapes.
    #[cold]
    fn halve(&mut self) {
        let room = self.budget / 2;
        let (mut rows, mut crowd) = (self.drain(), CROWD);
        let is_heavy = |rows: &[(Shape, Seen)]| {
            rows.iter().map(|(shape, seen)| weight(shape, &seen.example)).sum::<usize>() > room
        };
        while crowd >= MIN_CROWD && is_heavy(&rows) {
            rows = thin(rows, crowd);
            crowd /= 2.0;
        }
        if is_heavy(&rows) {
            rows = fold_rarest(rows, room);
        }
        rows.into_iter().for_each(|(shape, seen)| self.rows.insert(shape, seen));
        // A single line may outweigh the budget.
        self.rows.weight = self.rows.weight.min(room);
    }

    fn drain(&mut self) -> Vec<(Shape, Seen)> {
        self.memo.clear();
        let Rows { places, mut seen, .. } = std::mem::take(&mut self.rows);
        places.into_iter().map(|(shape, place)| (shape, std::mem::take(&mut seen[place]))).collect()
    }
}

impl Rows {
    /// The place of `shape`, which `line` has. A new shape gets an empty row.
    #[inline]
    fn place(&mut self, shape: &Shape, line: &[u8]) -> usize {
        self.places
            .get(shape)
            .copied()
            .unwrap_or_else(|| self.push(shape.clone(), Seen::before(line)))
    }

    fn insert(&mut self, shape: Shape, seen: Seen) {
        match self.places.get(&shape) {
            Some(&place) => self.seen[place].merge(seen),
            None => drop(self.push(shape, seen)),
        }
    }

    fn push(&mut self, shape: Shape, seen: Seen) -> usize {
        self.weight += weight(&shape, &seen.example);
        self.places.insert(shape, self.seen.len());
        self.seen.push(seen);
        self.seen.len() - 1
    }
}
