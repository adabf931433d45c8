//! `cargo xtask score`. The work is a package of its own, which only this chore builds.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workspace::in_workspace;

#[derive(clap::Args)]
pub(crate) struct Score {
    /// Holds NAME.csv for each system, with the columns Content and EventTemplate
    folder: PathBuf,
    /// Score only these systems
    systems: Vec<String>,
}

impl Score {
    pub(crate) fn run(self) -> Result<()> {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["run", "--quiet", "--release", "--manifest-path"]);
        cargo
            .arg(in_workspace("xtask/score/Cargo.toml"))
            .arg("--")
            .arg(self.folder)
            .args(self.systems);
        ensure!(cargo.status().context("cannot run cargo")?.success(), "no scores were made");
        Ok(())
    }
}
