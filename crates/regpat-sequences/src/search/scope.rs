//! What all parts of a search share.

use std::cell::Cell;

use crate::model::Background;
use crate::tuning::STEPS;

/// The background that layouts are weighed against, and a limit on the work.
///
/// The limit is in steps and not in time, so that the result is the same on every machine.
pub(crate) struct Scope {
    pub(crate) background: Background,
    steps_left: Cell<usize>,
}

impl Scope {
    pub(crate) fn new(background: Background) -> Self {
        Self { background, steps_left: Cell::new(STEPS) }
    }

    /// Whether no further seed, block or branch may be tried.
    pub(crate) fn is_spent(&self) -> bool {
        self.steps_left.get() == 0
    }

    pub(crate) fn spend(&self, steps: usize) {
        self.steps_left.set(self.steps_left.get().saturating_sub(steps));
    }
}
