//! The kinds of value: their [`grammar`], how they are [recognised](recognise), and their [`number`]s.

pub(crate) mod grammar;
pub(crate) mod number;
pub(crate) mod recognise;
pub(crate) mod secret;
