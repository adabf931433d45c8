//! Patterns and the matcher, against brute force.
//!
//! They are one program, since linking each file apart takes longer than running it.

mod brute_force;
mod matcher;
