//! What a pattern is worth on a sample. Nothing here searches or decides.

mod background;
mod hypothesis;
mod prior;
mod sample;
mod score;
mod spelling;

pub(crate) use self::background::Background;
pub(crate) use self::hypothesis::{Element, Hypothesis, VARIABLE};
pub(crate) use self::prior::Prior;
pub(crate) use self::sample::{BATCH, Sample, Span};
pub(crate) use self::score::Scorer;
pub(crate) use self::spelling::Spelling;
