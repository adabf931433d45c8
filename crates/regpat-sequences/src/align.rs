//! Finding blocks in a read that has errors.
//!
//! An [`Aligner`] weighs a read against a layout of the model, and a [`Panel`] picks the best of
//! several, passing over those whose [`ceiling`] is too low. A [`TolerantMatcher`] counts the errors
//! against a plain pattern. All stand on the bit vectors of [`myers`].

mod aligner;
mod ceiling;
mod found;
mod motif;
mod myers;
mod panel;
mod row;
mod tolerant;
#[cfg(test)]
mod twin;
mod words;

pub(crate) use aligner::{Aligner, Alignment};
pub use found::Found;
pub(crate) use motif::Cell;
pub(crate) use panel::Panel;
pub use tolerant::{TolerantMatcher, TolerantOptions};
