//! `cargo xtask score`. The work is a package of its own, which only this chore builds.

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use crate::workspace::in_workspace;

#[derive(clap::Args)]
pub(crate) struct Score {
    /// Holds NAME.csv for each system, with the columns Content and EventTemplate
    folder: PathBuf,
    /// Score only these systems
    systems: Vec<String>,
}

impl Score {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["run", "--quiet", "--release", "--manifest-path"]);
        cargo
            .arg(in_workspace("xtask/score/Cargo.toml"))
            .arg("--")
            .arg(self.folder)
            .args(self.systems);
        // Cargo or the scorer has said what went wrong.
        let has_scored = cargo.status().context("cannot run cargo")?.success();
        Ok(if has_scored { ExitCode::SUCCESS } else { ExitCode::from(2) })
    }
}
