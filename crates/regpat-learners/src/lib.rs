//! Learners of regular patterns from positive examples.

mod learner;
mod parameters;

pub use learner::{GaveUp, Learner, Outcome, Told, Unfit};
pub use parameters::{Probability, RangeError};
