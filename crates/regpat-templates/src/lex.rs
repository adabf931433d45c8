//! Finds the values in a line, and cuts the rest into words, spaces and marks.

mod bytes;
pub(crate) mod lexer;
pub(crate) mod lexicon;
mod script;
pub(crate) mod token;
pub(crate) mod values;
