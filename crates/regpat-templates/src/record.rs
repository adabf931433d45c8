//! Records: a line with the lines that continue it, such as a stack trace.

mod layout;
pub(crate) mod reading;
pub(crate) mod split;
