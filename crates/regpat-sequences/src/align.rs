//! Finding blocks in a read that has errors.
//!
//! An [`Aligner`] weighs a read against a layout of the model, and a [`Panel`] picks the best of
//! several. A [`TolerantMatcher`] counts the errors against a plain pattern. All stand on the bit
//! vectors of [`myers`].

mod aligner;
mod found;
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
