//! `regpat compare`

use std::ffi::OsString;

use anyhow::Result;
use regpat_jobs::prose::printable;

use crate::cli::notation;
use crate::cli::rows::{Cell, Rows, Style};
use crate::cli::terminal::print;
use crate::{Alphabet, Relation};

/// Say whether pattern A is equal to B, narrower, wider or incomparable
///
/// The verdict is about the strings that they match, and is exact. Unless they are equal, it comes
/// with a shortest string that only one of them matches.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regpat compare 'user * logged in' 'user *'
  regpat compare '*01*' '*0*1*' --alphabet 01")]
pub(crate) struct Args {
    /// A pattern
    a: OsString,
    /// Another
    b: OsString,
    /// The symbols that strings are made of, as in 012 or ACGT [default: all bytes]
    #[arg(long, value_name = "SYMBOLS", value_parser = notation::alphabet)]
    alphabet: Option<Alphabet>,
    #[command(flatten)]
    style: Style,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let alphabet = args.alphabet.clone().unwrap_or_else(Alphabet::all_bytes);
    let (a, b) = (notation::pattern(&args.a)?, notation::pattern(&args.b)?);
    let Relation { verdict, only_a, only_b, .. } = Relation::of(&a, &b, &alphabet)?;
    let verdict = verdict.to_string();
    if args.style.is_plain() {
        let line = |name, witness: Option<Vec<u8>>| match witness.as_deref() {
            None => String::new(),
            Some([]) => format!("only {name} matches the empty string\n"),
            Some(witness) => format!("only {name} matches: {}\n", printable(witness)),
        };
        return print(format!("{verdict}\n{}{}", line("A", only_a), line("B", only_b)));
    }
    let row = [
        ("verdict", Cell::Text(verdict.as_bytes())),
        ("only_a", only_a.as_deref().map_or(Cell::Empty, Cell::Text)),
        ("only_b", only_b.as_deref().map_or(Cell::Empty, Cell::Text)),
    ];
    Rows::print_one(args.style, &row)
}
