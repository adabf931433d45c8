//! One module a subcommand, each with its `Args` and its `run`.

pub(crate) mod bound;
pub(crate) mod compare;
pub(crate) mod diff;
pub(crate) mod learn;
pub(crate) mod r#match;
pub(crate) mod mine;
pub(crate) mod sample;
