//! Sets of templates: labelling lines with them, and keeping them in files.

pub(crate) mod detail;
pub(crate) mod file;
pub(crate) mod filling;
pub(crate) mod fit;
pub(crate) mod fitted;
mod index;
pub(crate) mod labeler;
pub(crate) mod pcre;
mod pieces;
pub(crate) mod ranked;
pub(crate) mod recall;
pub(crate) mod syntax;
pub(crate) mod update;
