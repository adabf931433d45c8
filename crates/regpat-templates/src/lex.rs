//! Reads the text of a record: [`scan`] finds its values, and [`tokenize`] cuts the rest.
//!
//! Except in a level, all digits are treated alike. So lines that differ only in the digits
//! of their values have those values in the same places, which the memo of shapes relies on.

pub(crate) mod bytes;
pub(crate) mod fields;
pub(crate) mod holds;
pub(crate) mod scan;
pub(crate) mod script;
pub(crate) mod token;
pub(crate) mod tokenize;
