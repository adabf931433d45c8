//! The workspace's chores: `cargo xtask figures`, `docs` and `score`.

mod docs;
mod figures;
mod score;
mod workspace;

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
    /// Score `mine` and `learn` on a folder of labelled logs, such as Loghub's
    Score(score::Score),
}

fn main() -> ExitCode {
    let Xtask { chore, verbose } = Xtask::parse();
    Terminal::init(verbose);
    Terminal::exit(match chore {
        Chore::Figures(figures) => figures.run(),
        Chore::Docs(docs) => docs.run(),
        Chore::Score(score) => score.run(),
    })
}
