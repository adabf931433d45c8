//! Mining: the templates of mixed lines.

mod known;
pub(crate) mod mined;
pub(crate) mod miner;
mod settle;
pub(crate) mod slots;
pub(crate) mod stored;
pub(crate) mod stretch;
