//! The distinct shapes of a stream of lines, in bounded memory.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::shape::Shape;
use crate::shape::blur::{Blur, weight};

/// The most that the shapes may weigh: about 100,000 of usual length.
const BUDGET: usize = 16 << 20;
/// How many different lines of one shape are counted.
pub(crate) const MAX_VARIETY: usize = 16;

/// Each shape with what is known of its lines.
#[derive(Clone, Debug)]
pub(crate) struct Shapes {
    seen: HashMap<Shape, Seen>,
    blur: Blur,
    /// The weight of `seen`.
    weight: usize,
    /// The weight at which `seen` is next fitted to the budget.
    limit: usize,
}

/// What is known of the lines of one shape.
#[derive(Clone, Debug)]
pub(crate) struct Seen {
    pub(crate) count: u64,
    /// The first of them in byte order.
    pub(crate) example: Vec<u8>,
    /// Hashes of some different ones.
    lines: Vec<u64>,
}

impl Default for Shapes {
    fn default() -> Self {
        Self::new(Blur::new(BUDGET))
    }
}

impl Shapes {
    pub(crate) fn new(blur: Blur) -> Self {
        Self { seen: HashMap::default(), weight: 0, limit: blur.budget, blur }
    }

    /// Counts `line`, which has this shape.
    pub(crate) fn add(&mut self, shape: &Shape, line: &[u8]) {
        if let Some(seen) = self.seen.get_mut(shape) {
            return seen.add(line);
        }
        let shape = self.blur.apply(shape).unwrap_or_else(|| shape.clone());
        self.insert(shape, Seen { count: 1, example: line.to_vec(), lines: vec![xxh3_64(line)] });
        if self.weight > self.limit {
            self.fit();
        }
    }

    /// Whether a thread should hand these shapes over, so that only one table grows large.
    pub(crate) fn is_heavy(&self) -> bool {
        self.weight > self.blur.budget / 8
    }

    /// Takes over the lines of `other`, which is left empty and knowing what was given up.
    pub(crate) fn take(&mut self, other: &mut Self) {
        self.blur.merge(other.blur.clone());
        other.seen.drain().for_each(|(shape, seen)| self.insert(shape, seen));
        if self.weight > self.limit {
            self.fit();
        }
        *other = Self::new(self.blur.clone());
    }

    /// The shapes in byte order, and how a line's own shape leads to one of them.
    pub(crate) fn finish(mut self) -> (Vec<(Shape, Seen)>, Blur) {
        self.fit();
        let mut shapes: Vec<_> = self.seen.into_iter().collect();
        shapes.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        (shapes, self.blur)
    }

    fn insert(&mut self, shape: Shape, seen: Seen) {
        if let Some(ours) = self.seen.get_mut(&shape) {
            return ours.merge(seen);
        }
        self.weight += weight(&shape.0);
        self.seen.insert(shape, seen);
    }

    fn fit(&mut self) {
        self.blur.fit(self.seen.keys().map(|shape| &shape.0[..]));
        self.weight = 0;
        for (shape, seen) in std::mem::take(&mut self.seen) {
            self.insert(self.blur.apply(&shape).unwrap_or(shape), seen);
        }
        self.limit = self.weight + self.blur.budget / 2;
    }
}

impl Seen {
    /// How many different lines there are, up to a small limit.
    pub(crate) fn variety(&self) -> usize {
        self.lines.len()
    }

    fn add(&mut self, line: &[u8]) {
        self.count += 1;
        if line < &self.example[..] {
            line.clone_into(&mut self.example);
        }
        if self.lines.len() < MAX_VARIETY {
            self.note(xxh3_64(line));
        }
    }

    fn merge(&mut self, other: Self) {
        self.count += other.count;
        if other.example < self.example {
            self.example = other.example;
        }
        other.lines.into_iter().for_each(|line| self.note(line));
    }

    fn note(&mut self, line: u64) {
        if self.lines.len() < MAX_VARIETY && !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Dxsm;

    use super::*;

    const SMALL: usize = 1 << 20;

    /// Two events with countless names, a rare one, and `noise` shapes of no structure.
    fn flood(rng: &mut Pcg64Dxsm, noise: usize) -> Vec<Vec<u8>> {
        let mut draw = |length, symbols: &[u8]| -> Vec<u8> {
            (0..length).map(|_| symbols[rng.random_range(..symbols.len())]).collect()
        };
        let mut shapes = vec![b"\n bell".to_vec()];
        for event in [&b"\n in "[..], b"\n out "].repeat(8000) {
            shapes.push([event, &draw(8, b"abcdefgh")].concat());
        }
        shapes.extend((0..noise).map(|_| draw(30, b"ab ,.;")));
        shapes
    }

    fn kept(shapes: &[Vec<u8>], tables: usize) -> Vec<(Shape, u64, Vec<u8>, usize)> {
        let mut all = Shapes::new(Blur::new(SMALL));
        for part in shapes.chunks(shapes.len().div_ceil(tables)) {
            let mut table = Shapes::new(Blur::new(SMALL));
            for shape in part {
                table.add(&Shape(shape.clone()), shape);
                assert!(table.weight <= 2 * SMALL);
            }
            all.take(&mut table);
        }
        let (kept, blur) = all.finish();
        for shape in shapes {
            let shape = Shape(shape.clone());
            let shape = blur.apply(&shape).unwrap_or(shape);
            assert!(kept.binary_search_by_key(&&shape, |(shape, _)| shape).is_ok());
        }
        let row = |(shape, seen): (_, Seen)| (shape, seen.count, seen.example, seen.lines.len());
        kept.into_iter().map(row).collect()
    }

    #[test]
    fn a_flood_keeps_its_events_within_the_budget_in_any_order() {
        let rng = &mut Pcg64Dxsm::seed_from_u64(1);
        for noise in [0, 9000, 12_000, 30_000] {
            let mut shapes = flood(rng, noise);
            let expected = kept(&shapes, 1);
            for (shape, count) in
                [(&b"\n bell"[..], 1), (b"\n in \xFF", 8000), (b"\n out \xFF", 8000)]
            {
                assert!(
                    expected.iter().any(|row| (&row.0.0[..], row.1) == (shape, count)),
                    "{noise}"
                );
            }
            for tables in [1, 2, 7] {
                shapes.shuffle(rng);
                assert_eq!(kept(&shapes, tables), expected);
            }
        }
    }
}
