//! The distinct shapes of a stream of lines, in bounded memory.
//!
//! Shapes with the same marks and spaces form a *family*. While all fit the budget, all are kept.
//! Beyond it, the heaviest families have their most varied columns masked, and at last the longest
//! shapes are given up. Each step depends on facts that more lines cannot undo, so the outcome is the
//! same in any order.

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::values::MASK;

/// The weight of the shapes that are kept: roughly their bytes in memory.
const BUDGET: usize = 32 << 20;
/// The weight of a shape beside its text.
const OVERHEAD: usize = 160;
/// How many different lines of one shape are counted.
pub(crate) const MAX_VARIETY: usize = 16;
/// The shape of the lines that were given up.
const ANYTHING: &[u8] = &[MASK, MASK];

/// Each shape with what is known of its lines.
#[derive(Clone, Debug)]
pub(crate) struct Shapes {
    seen: HashMap<Box<[u8]>, Seen>,
    blur: Blur,
    budget: usize,
    /// The weight that may be added before the next compaction.
    room: usize,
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

/// How shapes are made coarser to fit the budget.
#[derive(Clone, Debug)]
pub(crate) struct Blur {
    /// The most that one family may weigh.
    cap: usize,
    /// The masked columns of each family that outgrew the cap.
    crowded: HashMap<Vec<u8>, Vec<bool>>,
}

impl Default for Shapes {
    fn default() -> Self {
        Self::with_budget(BUDGET)
    }
}

impl Shapes {
    fn with_budget(budget: usize) -> Self {
        let blur = Blur { cap: budget / 8, crowded: HashMap::default() };
        Self { seen: HashMap::default(), blur, budget, room: budget / 4 }
    }

    /// Counts `line`, which has this shape.
    pub(crate) fn add(&mut self, shape: &[u8], line: &[u8]) {
        if let Some(seen) = self.seen.get_mut(shape) {
            return seen.add(line);
        }
        let blurred = self.blur.apply(shape);
        let seen = Seen { count: 1, example: line.to_vec(), lines: vec![xxh3_64(line)] };
        self.insert(blurred.unwrap_or_else(|| shape.into()), seen);
        if self.room == 0 {
            self.compact();
        }
    }

    /// Takes in the lines of `other`.
    pub(crate) fn merge(&mut self, other: Self) {
        self.blur.cap = self.blur.cap.min(other.blur.cap);
        for (family, masked) in other.blur.crowded {
            let ours = self.blur.crowded.entry(family).or_insert_with(|| masked.clone());
            ours.iter_mut().zip(masked).for_each(|(ours, theirs)| *ours |= theirs);
        }
        other.seen.into_iter().for_each(|(shape, seen)| self.insert(shape, seen));
        self.compact();
    }

    /// The shapes in byte order, and how a line's own shape leads to one of them.
    pub(crate) fn finish(mut self) -> (Vec<(Box<[u8]>, Seen)>, Blur) {
        self.compact();
        let mut shapes: Vec<_> = self.seen.into_iter().collect();
        shapes.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        (shapes, self.blur)
    }

    fn insert(&mut self, shape: Box<[u8]>, seen: Seen) {
        if let Some(ours) = self.seen.get_mut(&shape) {
            return ours.merge(seen);
        }
        self.room = self.room.saturating_sub(weight(&shape));
        self.seen.insert(shape, seen);
    }

    /// Lowers the cap until the families fit the budget, and blurs the shapes to suit.
    fn compact(&mut self) {
        let Blur { cap, crowded } = &mut self.blur;
        let mut families: HashMap<Vec<u8>, Vec<&[u8]>> = HashMap::default();
        for shape in self.seen.keys().filter(|shape| ***shape != *ANYTHING) {
            families.entry(family(shape)).or_default().push(shape);
        }
        let load = |family: &Vec<u8>, shapes: &[&[u8]]| match crowded.contains_key(family) {
            true => usize::MAX,
            false => shapes.iter().map(|shape| weight(shape)).sum(),
        };
        let loads: Vec<_> = families
            .iter()
            .map(|(family, shapes)| (weight(family), load(family, shapes)))
            .collect();
        let total = |cap: usize| -> usize {
            loads.iter().filter(|(least, _)| *least <= cap).map(|(_, load)| cap.min(*load)).sum()
        };
        while total(*cap) > self.budget {
            *cap /= 2;
        }
        for ((family, shapes), (least, load)) in families.into_iter().zip(loads) {
            if least <= *cap && load > *cap {
                let masked = crowded.entry(family).or_default();
                mask_varied_columns(&shapes, *cap / least, masked);
            }
        }
        crowded.retain(|family, _| weight(family) <= *cap);

        let mut blurred = Vec::new();
        let blur = &self.blur;
        let stale: Vec<_> = self
            .seen
            .extract_if(|shape, _| blur.apply(shape).map(|shape| blurred.push(shape)).is_some())
            .map(|(_, seen)| seen)
            .collect();
        blurred.into_iter().zip(stale).for_each(|(shape, seen)| self.insert(shape, seen));
        let kept: usize = self.seen.keys().map(|shape| weight(shape)).sum();
        self.room = (self.budget / 4).max(kept / 2);
    }
}

/// Masks the most varied columns, until the others can combine in at most `most` ways.
fn mask_varied_columns(shapes: &[&[u8]], most: usize, masked: &mut Vec<bool>) {
    let mut words: Vec<HashSet<&[u8]>> = columns(shapes[0]).map(|_| HashSet::default()).collect();
    for shape in shapes {
        for (words, word) in words.iter_mut().zip(columns(shape)) {
            words.insert(word);
        }
    }
    masked.resize(words.len(), false);
    let variety =
        |(words, masked): (&HashSet<_>, &bool)| if *masked { usize::MAX } else { words.len() };
    let varieties: Vec<_> = words.iter().zip(&*masked).map(variety).collect();
    for (masked, &own) in masked.iter_mut().zip(&varieties) {
        let mut ways = varieties.iter().scan(1usize, |ways, &other| {
            *ways = ways.saturating_mul(other.min(own));
            Some(*ways)
        });
        *masked = own > 1 && ways.any(|ways| ways > most);
    }
}

impl Blur {
    /// The coarser shape that stands for `shape`, if any does.
    pub(crate) fn apply(&self, shape: &[u8]) -> Option<Box<[u8]>> {
        if shape == ANYTHING || self.crowded.is_empty() && weight(shape) <= self.cap {
            return None;
        }
        let family = family(shape);
        if weight(&family) > self.cap {
            return Some(ANYTHING.into());
        }
        let mut masked = self.crowded.get(&family)?.iter();
        let mut blurred = Vec::with_capacity(shape.len());
        for run in runs(shape) {
            let is_masked = is_column(run[0]) && masked.next() == Some(&true);
            blurred.extend_from_slice(if is_masked { &[MASK] } else { run });
        }
        (blurred != shape).then(|| blurred.into())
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

fn weight(shape: &[u8]) -> usize {
    shape.len() + OVERHEAD
}

/// `shape` with every column masked.
fn family(shape: &[u8]) -> Vec<u8> {
    let runs = runs(shape).map(|run| if is_column(run[0]) { &[MASK] } else { run });
    runs.flatten().copied().collect()
}

/// The words and values of `shape`.
fn columns(shape: &[u8]) -> impl Iterator<Item = &[u8]> {
    runs(shape).filter(|run| is_column(run[0]))
}

fn runs(shape: &[u8]) -> impl Iterator<Item = &[u8]> {
    shape.chunk_by(|&a, &b| is_column(a) == is_column(b))
}

fn is_column(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, MASK | b'_' | b'-' | 0x80..)
}
