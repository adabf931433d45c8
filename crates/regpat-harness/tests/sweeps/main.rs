//! Sweeps, from configs to stored files.
//!
//! They are one program, since linking each file apart takes longer than running it.

mod configs;
mod questions;
mod runs;
mod stored;
