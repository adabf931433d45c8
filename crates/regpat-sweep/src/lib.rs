//! The command line that runs sweeps: `cargo xtask figures`, `regpat sweep`, or a program of yours.
//!
//! Unlike the other crates, this one prints. A program with its own learner gets the parallel run,
//! resuming, replay, shards and the report from one call:
//!
//! ```no_run
//! # type MyLearner = regpat_learners::Hlrp;
//! use regpat_sweep::Registry;
//!
//! fn main() -> std::process::ExitCode {
//!     regpat_sweep::main(Registry::default().add::<MyLearner>("mine"))
//! }
//! ```
//!
//! `examples/custom_learner.rs` is a whole program, and `examples/custom_source.rs` one with a source
//! of its own.

mod args;
mod check;
mod replay;
mod run;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

pub use args::{Args, Options};
pub use regpat_harness::Registry;
pub use terminal::Terminal;

/// A config to start from.
const EXAMPLE: &str = include_str!("example.toml");

/// Run sweeps of regular pattern learners from TOML configs.
#[derive(Parser)]
#[command(version)]
struct Program {
    #[command(flatten)]
    args: Args,
    /// Show tracing events
    #[arg(long)]
    verbose: bool,
}

/// The whole `main` of a program that runs sweeps over the learners in `registry`.
pub fn main(registry: &Registry) -> ExitCode {
    let Program { args, verbose } = Program::parse();
    Terminal::init(verbose);
    Terminal::exit(run(args, registry))
}

/// Does what `args` ask. The status is 1 if `--check` fails.
pub fn run(args: Args, registry: &Registry) -> anyhow::Result<ExitCode> {
    if args.example {
        Terminal::print(EXAMPLE)?;
        return Ok(ExitCode::SUCCESS);
    }
    args.options.run(&args.configs, registry)
}
