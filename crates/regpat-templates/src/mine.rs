//! Mining: the templates of mixed lines.

mod finish;
pub(crate) mod list;
pub(crate) mod mined;
pub(crate) mod miner;
pub(crate) mod slots;
pub(crate) mod stored;
pub(crate) mod stretch;
mod summary;
mod table;
