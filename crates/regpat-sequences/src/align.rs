//! Finding blocks in a read that has errors.
//!
//! An [`Aligner`] weighs a read against a layout of the model, and a [`Panel`] picks the best of
//! several, skipping those whose upper [`bound`] is too low. A [`TolerantMatcher`] counts the errors
//! against a plain pattern. All use the bit vectors of [`myers`].

mod aligner;
mod bound;
mod found;
mod kmers;
mod motif;
mod myers;
mod panel;
mod row;
mod tolerant;
#[cfg(test)]
mod twin;

pub(crate) use aligner::{Aligner, Alignment};
pub use found::Found;
pub(crate) use motif::Cell;
pub(crate) use panel::Panel;
pub use tolerant::{TolerantMatcher, TolerantOptions};
