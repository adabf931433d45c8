//! Finds the values in a line, and cuts the rest into words, spaces and marks.
//!
//! [`scan`] walks a line. It hands each chunk that may be a value to the recognisers, one for each
//! kind, and lets [`json`] and [`pairs`] say where keys and their values are.
//!
//! No recogniser tells one digit from another. So lines that differ only in their digits have their
//! values in the same places, which [`Memo`](crate::shape::memo::Memo) relies on.

mod address;
pub(crate) mod bytes;
pub(crate) mod calendar;
mod chunk;
pub(crate) mod field;
pub(crate) mod id;
mod json;
pub(crate) mod level;
pub(crate) mod lexicon;
mod number;
mod pairs;
pub(crate) mod path;
pub(crate) mod quoted;
pub(crate) mod scan;
pub(crate) mod script;
mod time;
pub(crate) mod token;
pub(crate) mod tokenize;
pub(crate) mod tone;
pub(crate) mod value;
