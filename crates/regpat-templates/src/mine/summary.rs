//! What is known of the records of one shape, or of one template.

use regpat_core::Outcomes;
use xxhash_rust::xxh3::xxh3_64;

use crate::outcome::{RecordOutcome, counts};
use crate::tuning::MAX_DISTINCT_LINES;

/// Some records, summed up in a way that does not depend on their order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Summary {
    pub(super) count: u64,
    /// How many of them lost words of their shape, only so that it fits the budget.
    pub(super) given_up: u64,
    /// The first of them in byte order.
    pub(super) example: Vec<u8>,
    /// Hashes of some different ones.
    pub(super) lines: Vec<u32>,
    pub(super) outcomes: Outcomes,
}

impl Summary {
    #[inline]
    pub(super) fn add(&mut self, text: &[u8], outcome: &RecordOutcome) {
        if self.count == 0 || text < &self.example[..] {
            text.clone_into(&mut self.example);
        }
        self.count += 1;
        if self.lines.len() < MAX_DISTINCT_LINES {
            self.note(xxh3_64(text) as u32);
        }
        counts::add(&mut self.outcomes, outcome, 1);
    }

    pub(super) fn merge(&mut self, other: Self) {
        if self.count == 0 || other.count > 0 && other.example < self.example {
            self.example = other.example;
        }
        self.count += other.count;
        self.given_up += other.given_up;
        other.lines.into_iter().for_each(|line| self.note(line));
        counts::merge(&mut self.outcomes, other.outcomes);
    }

    fn note(&mut self, line: u32) {
        if self.lines.len() < MAX_DISTINCT_LINES && !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }
}
