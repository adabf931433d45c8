//! The workspace's chores: `cargo xtask figures` and `cargo xtask docs`.

mod docs;
mod figures;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use regpat_sweep::Terminal;

/// The workspace's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
struct Xtask {
    #[command(subcommand)]
    chore: Chore,
    /// Show tracing events
    #[arg(long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Chore {
    /// Run sweeps: by default, the paper's Figures 1 to 4
    Figures(figures::Figures),
    /// Copy the tables and plots of `cargo xtask figures --all` into the docs
    Docs(docs::Docs),
}

fn main() -> ExitCode {
    let Xtask { chore, verbose } = Xtask::parse();
    Terminal::init(verbose);
    Terminal::exit(match chore {
        Chore::Figures(figures) => figures.run(),
        Chore::Docs(docs) => docs.run(),
    })
}

/// A path from the workspace's root, kept short if that is the current folder.
fn in_workspace(path: &str) -> PathBuf {
    // Cargo sets this when it runs us too, which stays right if the checkout has moved.
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let path = Path::new(&xtask).with_file_name(path);
    let relative =
        std::env::current_dir().ok().and_then(|here| Some(path.strip_prefix(here).ok()?.into()));
    relative.unwrap_or(path)
}
