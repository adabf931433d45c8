//! What is known of the lines of one shape.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::shape::masked::Shape;
use crate::tuning::MAX_VARIETY;

/// Some lines, summed up in a way that does not depend on their order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Seen {
    pub(crate) count: u64,
    /// How many of them lost words of their shape, only so that it fits the budget.
    pub(crate) given_up: u64,
    /// The first of them in byte order.
    pub(crate) example: Vec<u8>,
    /// Hashes of some different ones.
    lines: Vec<u32>,
}

impl Seen {
    /// What is known just before `line` is added as the first.
    pub(crate) fn before(line: &[u8]) -> Self {
        Self { example: line.to_vec(), ..Self::default() }
    }

    /// How many different lines there are, up to a small limit.
    pub(crate) fn variety(&self) -> usize {
        self.lines.len()
    }

    /// Whether adding lines could have given this.
    pub(crate) fn is_sound(&self) -> bool {
        self.given_up <= self.count
            && self.count > 0
            && (1..=MAX_VARIETY).contains(&self.lines.len())
    }

    #[inline]
    pub(crate) fn add(&mut self, line: &[u8]) {
        self.count += 1;
        if line < &self.example[..] {
            line.clone_into(&mut self.example);
        }
        if self.lines.len() < MAX_VARIETY {
            self.note(xxh3_64(line) as u32);
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        if self.count == 0 || other.count > 0 && other.example < self.example {
            self.example = other.example;
        }
        self.count += other.count;
        self.given_up += other.given_up;
        other.lines.into_iter().for_each(|line| self.note(line));
    }

    fn note(&mut self, line: u32) {
        if self.lines.len() < MAX_VARIETY && !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }
}

/// A measure of the memory that a shape takes, in the table and while it is merged.
pub(crate) fn weight(shape: &Shape, example: &[u8]) -> usize {
    size_of::<(Shape, Seen)>()
        + shape.text().len()
        + size_of_val(shape.values())
        + example.len() / 8
}
