//! What all parts of a search share.

use std::cell::Cell;

use crate::model::Background;
use crate::tuning::{LEAST_READS, LEAST_SHARE, STEPS};

/// The background that layouts are weighed against, and a limit on the work.
///
/// The limit is in steps and not in time, so that the result is the same on every machine.
pub(crate) struct Context {
    pub(crate) background: Background,
    /// The reads in the sample, with those that known templates took.
    pub(crate) sample_size: usize,
    steps_left: Cell<usize>,
}

impl Context {
    pub(crate) fn new(background: Background, sample_size: usize) -> Self {
        Self { background, sample_size, steps_left: Cell::new(STEPS) }
    }

    /// The fewest reads that a layout may have.
    pub(crate) fn least_reads(&self) -> usize {
        LEAST_READS.max((LEAST_SHARE * self.sample_size as f64) as usize)
    }

    /// Whether no further seed may be tried.
    pub(crate) fn is_spent(&self) -> bool {
        self.steps_left.get() == 0
    }

    pub(crate) fn spend(&self, steps: usize) {
        self.steps_left.set(self.steps_left.get().saturating_sub(steps));
    }
}
