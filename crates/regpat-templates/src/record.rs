//! Records: a line as a terminal would show it, with the lines that continue it.

pub(crate) mod entry;
pub(crate) mod envelope;
mod layout;
mod line;
pub(crate) mod reader;
pub(crate) mod reading;
pub(crate) mod split;
