//! Reading users' files as whole records, and writing files without destroying any.

pub(crate) mod destination;
pub(crate) mod logs;
pub mod records;
pub(crate) mod template_file;
