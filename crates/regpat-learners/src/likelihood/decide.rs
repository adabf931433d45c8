//! When to answer, and with what: [`reading`] on a source, and [`fit`] on a fixed sample.

mod answer;
mod conclusion;
mod consensus;
mod copies;
mod diagnostics;
mod extension;
mod fit;
mod guesser;
mod inference;
mod masking;
mod online;
mod reading;
mod rivals;
mod round;
mod stopping;
mod strays;
mod subset;
mod support;
mod words;

pub use self::answer::{Candidate, Fit, Verdict};
pub use self::fit::{FitError, FitOptions};
pub(crate) use self::guesser::Guesser;
pub(super) use self::reading::learn;
