//! `regpat._native`, the compiled half of the Python package. It converts and calls the `regpat`
//! library. The typed, documented half is in `python/regpat`, and results reach it as the command's JSON.
#![cfg(feature = "extension")]
#![expect(clippy::too_many_arguments, reason = "they are Python's keywords")]

mod capsule;
mod column;
mod convert;
mod diff;
mod error;
mod job;
mod learn;
mod miner;
mod page;
mod pattern;
mod scanner;
mod source;
mod sweep;
mod table;
mod templates;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        column::Column,
        diff::Diff,
        error::Error,
        learn::learn,
        miner::Miner,
        page::Page,
        pattern::Pattern,
        scanner::Scanner,
        sweep::{draw_example, sweep},
        table::Table,
        templates::Templates,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and gives its exit status.
    #[pyfunction]
    fn command(py: Python, args: Vec<OsString>) -> u8 {
        py.detach(|| regpat::cli::run(args))
    }
}
