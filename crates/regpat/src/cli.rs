//! The `regpat` command, for the binary and for other programs that carry it.
//!
//! Unlike the rest of the crate it prints, and `mine --follow` takes over the process's Ctrl-C.

mod commands;
mod input;
mod listing;
mod notation;
mod rows;
mod terminal;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use regpat_sweep::{Registry, Terminal};

use self::commands::{bound, compare, diff, learn, r#match, mine, sample};
use self::terminal::{Status, is_closed_pipe};

/// Runs the command line `args`, which starts with the program's name, and gives the exit status.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let Cli { command, verbose } = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(message) => {
            // If the stream is closed or full, there is nowhere to say so.
            let _ = message.print();
            return if message.use_stderr() { Status::Error } else { Status::Success } as u8;
        }
    };
    Terminal::init(verbose);
    let status = match dispatch(command) {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => Status::Success,
        Err(error) => {
            terminal::error(&error);
            Status::Error
        }
    };
    status as u8
}

/// Learns patterns such as `user * logged in` or `*GAT*ACA*` from examples, and puts them to use.
///
/// In a pattern, `*` is a variable and may be empty. `\*` and `\\` are literal, and `\t`, `\n`, `\r`
/// and `\xHH` write other bytes. A pattern matches whole lines.
#[derive(Parser)]
#[command(name = "regpat", version, after_help = AFTER_HELP, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show the learners' steps on standard error
    #[arg(long, global = true, display_order = 100)]
    verbose: bool,
}

const AFTER_HELP: &str = "\
Examples:
  regpat learn names.txt
  regpat mine server.log
  regpat why failed.log
  regpat diff passed.log failed.log
  regpat match 'user * logged in' --extract server.log
  regpat sample '*012*21*' --alphabet 012 --count 2000 | regpat learn

Exit status: 2 for an error; 1 if `match` finds nothing, `diff` or `why` finds something or
`learn` has no pattern; otherwise 0.";

#[derive(Subcommand)]
enum Command {
    Learn(learn::Args),
    Mine(mine::Args),
    Match(r#match::Args),
    Diff(diff::Args),
    Why(diff::WhyArgs),
    Sample(sample::Args),
    Compare(compare::Args),
    Bound(bound::Args),
    /// Run the experiments that a TOML file describes, and write their tables and plots
    #[command(after_help = "\
Examples:
  regpat sweep --example > trial.toml
  regpat sweep trial.toml --trials 100 --out results")]
    Sweep(regpat_sweep::Args),
    /// Print the script that completes these commands in a shell
    #[command(after_help = "Example:\n  source <(regpat completions bash)")]
    Completions {
        shell: Shell,
    },
}

fn dispatch(command: Command) -> Result<Status> {
    match command {
        Command::Learn(args) => return learn::run(&args),
        Command::Match(args) => return r#match::run(args),
        Command::Diff(args) => return diff::run(args),
        Command::Why(args) => return diff::why(&args),
        Command::Sweep(args) => {
            if regpat_sweep::run(args, &Registry::default())? != ExitCode::SUCCESS {
                return Ok(Status::Failure);
            }
        }
        Command::Mine(args) => mine::run(&args)?,
        Command::Sample(args) => sample::run(&args)?,
        Command::Compare(args) => compare::run(&args)?,
        Command::Bound(args) => bound::run(&args)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "regpat", &mut script);
            terminal::print(script)?;
        }
    }
    Ok(Status::Success)
}
