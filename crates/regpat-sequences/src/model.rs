//! What reads are taken to be: a mixture of [`Layout`]s and junk, on a [`Background`]; or else
//! [`Draws`] that match one of some patterns.
//!
//! The model gives probabilities and costs in bits. It knows nothing of how it is searched.

mod background;
mod exact;
mod gap;
mod layout;
mod mixture;

pub(crate) use background::{Background, UNKNOWN};
pub(crate) use exact::{Draws, exact_template, is_exact};
pub(crate) use gap::{GapLaw, NO_GAP, usual_lengths};
pub(crate) use layout::{Layout, is_solid};
pub(crate) use mixture::{Mixture, surprise};
