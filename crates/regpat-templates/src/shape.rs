//! A line's shape: what is left of it when its values are masked.

mod crowd;
pub(crate) mod masked;
pub(crate) mod memo;
mod reader;
pub(crate) mod seen;
pub(crate) mod table;
