//! A sweep's files: writing them safely, resuming a run, and merging shards.

mod csv_files;
mod destination;
mod folder;
mod journal;
mod log;
mod manifest;
mod merge;
mod origin;
mod work_folder;

pub use folder::Folder;
pub use journal::{Journal, Start};
