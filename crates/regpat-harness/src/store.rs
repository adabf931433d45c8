//! A sweep's files: writing them safely, resuming a run, and merging shards.

mod csv_files;
mod folder;
mod journal;
mod ledger;
mod log;
mod merge;
mod place;
mod workplace;

pub use folder::Folder;
pub use journal::{Journal, Start};
