//! `regpat compare`

use std::ffi::{OsStr, OsString};

use anyhow::{Result, bail, ensure};

use crate::cli::notation;
use crate::cli::rows::{Cell, Rows, Style};
use crate::cli::terminal::{print, printable, quoted};
use crate::{Alphabet, Comparison, Pattern};

/// At worst, comparing takes time and memory in the product of the patterns' lengths.
const MAX_TERMINALS: usize = 4000;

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
    let (a, b) = (operand(&args.a, &alphabet)?, operand(&args.b, &alphabet)?);
    let (verdict, only_a, only_b) = match a.compare(&b, &alphabet) {
        Comparison::Equal => ("equal", None, None),
        Comparison::Narrower { only_other } => ("narrower", None, Some(only_other)),
        Comparison::Wider { only_self } => ("wider", Some(only_self), None),
        Comparison::Incomparable { only_self, only_other } => {
            ("incomparable", Some(only_self), Some(only_other))
        }
    };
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

fn operand(text: &OsStr, alphabet: &Alphabet) -> Result<Pattern> {
    let pattern = notation::pattern(text)?;
    let (name, terminals) = (quoted(text.as_encoded_bytes()), pattern.terminal_count());
    if let Some(symbol) = alphabet.missing_from(&pattern) {
        bail!("{name} has {}, which is not in the alphabet", quoted([symbol]));
    }
    ensure!(
        terminals <= MAX_TERMINALS,
        "{name} has {terminals} terminals, and the limit for comparing is {MAX_TERMINALS}"
    );
    Ok(pattern)
}
