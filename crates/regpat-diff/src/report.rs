//! The findings, their order, and the words in which they are reported.

pub(crate) mod around;
pub(crate) mod brief;
pub(crate) mod finding;
mod markdown;
pub(crate) mod result;
mod screen;
