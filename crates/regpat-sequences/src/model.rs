//! What reads are taken to be: a mixture of [`Layout`]s and junk, on a [`Background`].
//!
//! The model gives probabilities and costs in bits. It knows nothing of how it is searched.

mod background;
mod exact;
mod gap;
mod layout;
mod mixture;

pub(crate) use background::{Background, UNKNOWN, are_bases};
pub(crate) use exact::{is_exact, junk_template};
pub(crate) use gap::{GapLaw, NO_GAP, gap_before_run, usual_lengths};
pub(crate) use layout::{Layout, is_run, is_solid};
pub(crate) use mixture::{Mixture, surprise};
