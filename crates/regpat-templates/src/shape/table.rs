//! The distinct shapes of a stream of lines, in bounded memory.

use foldhash::HashMap;

use crate::shape::crowd::{fold_rarest, mask, thin, weight_of};
use crate::shape::masked::Shape;
use crate::shape::memo::Memo;
use crate::shape::seen::{Seen, weight};
use crate::tuning::{CROWD, MIN_CROWD, SHAPE_BUDGET, SPILLS};

/// Each shape with what is known of its lines.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    rows: Rows,
    /// The places in `rows` of recent lines.
    memo: Memo<usize>,
    /// The weight at which crowds are next masked.
    limit: usize,
}

#[derive(Clone, Debug, Default)]
struct Rows {
    places: HashMap<Shape, usize>,
    seen: Vec<Seen>,
    weight: usize,
}

impl Default for Table {
    fn default() -> Self {
        Self { rows: Rows::default(), memo: Memo::default(), limit: SHAPE_BUDGET }
    }
}

impl Table {
    /// Counts `line`.
    #[inline]
    pub(crate) fn add(&mut self, line: &[u8]) {
        let place = *self.memo.get(line, |shape, _, place| *place = self.rows.place(shape, line));
        self.rows.seen[place].add(line);
        self.fit();
    }

    /// Counts lines that have this shape.
    pub(crate) fn insert(&mut self, shape: Shape, seen: Seen) {
        self.rows.insert(shape, seen);
        self.fit();
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = (&Shape, &Seen)> {
        self.rows.places.iter().map(|(shape, &place)| (shape, &self.rows.seen[place]))
    }

    /// Whether a thread should hand these shapes over, so that only one table grows large.
    pub(crate) fn is_heavy(&self) -> bool {
        self.rows.weight > SHAPE_BUDGET / SPILLS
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

    /// The shapes, and for each the one with its crowds masked, if it has any.
    pub(crate) fn finish(mut self) -> (Vec<(Shape, Seen)>, Vec<Option<Shape>>) {
        let mut rows = self.drain();
        rows.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut masked = vec![None; rows.len()];
        mask(&mut rows, CROWD).into_iter().for_each(|(row, shape)| masked[row] = Some(shape));
        (rows, masked)
    }

    #[inline]
    fn fit(&mut self) {
        if self.rows.weight > self.limit {
            self.shrink();
        }
    }

    /// Masks the crowds, and gives up as little more as frees half of the budget: ever smaller crowds,
    /// then the rarest shapes.
    #[cold]
    fn shrink(&mut self) {
        let room = SHAPE_BUDGET / 2;
        let is_full = self.rows.weight > SHAPE_BUDGET;
        let (mut rows, mut crowd) = (thin(self.drain(), CROWD), CROWD / 2.0);
        let is_heavy = |rows: &[(Shape, Seen)]| is_full && weight_of(rows) > room;
        while crowd >= MIN_CROWD && is_heavy(&rows) {
            rows = thin(rows, crowd);
            crowd /= 2.0;
        }
        if is_heavy(&rows) {
            rows = fold_rarest(rows, room);
        }
        rows.into_iter().for_each(|(shape, seen)| self.rows.insert(shape, seen));
        // A flood goes on, and a small table takes it fastest.
        self.limit = (4 * self.rows.weight).clamp(SHAPE_BUDGET / SPILLS, SHAPE_BUDGET);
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
