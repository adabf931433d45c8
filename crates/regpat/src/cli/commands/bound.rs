//! `regpat bound`

use anyhow::{Result, ensure};
use clap::value_parser;
use regpat_core::Pol;
use regpat_jobs::prose::counted;

use crate::Alphabet;
use crate::cli::notation;
use crate::cli::rows::{Cell, Rows, Style};
use crate::cli::terminal::{note, print};
use crate::learners::{Probability, bounds};

/// Say how many examples the paper's theorems ask for
///
/// With at most that many draws, pauses included, LRP finds a pattern of this size with probability at least
/// 1 − δ. Theorem 3 covers only two symbols and blocks of one.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regpat bound --terminals 10
  regpat bound --alphabet ACGT --block-length 3 --blocks 4 --delta 0.05")]
pub(crate) struct Args {
    /// The symbols, as in 012 or ACGT
    #[arg(long, value_name = "SYMBOLS", value_parser = notation::alphabet, default_value = "01")]
    alphabet: Alphabet,
    /// The length of every block
    #[arg(long, value_name = "C", value_parser = value_parser!(u16).range(1..), default_value_t = 1)]
    block_length: u16,
    /// The number of blocks
    #[arg(long, value_name = "M", value_parser = value_parser!(u16).range(1..), default_value_t = 10)]
    blocks: u16,
    /// The number of terminals, in place of --blocks
    #[arg(long, value_name = "T", value_parser = value_parser!(u16).range(1..), conflicts_with = "blocks")]
    terminals: Option<u16>,
    /// The chance of failure allowed, δ [default: 1/3, as in the paper]
    #[arg(long, value_name = "P")]
    delta: Option<f64>,
    #[command(flatten)]
    style: Style,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (alphabet, pol) = (&args.alphabet, Pol::default());
    let delta = Probability::try_from(args.delta.unwrap_or(1.0 / 3.0))?;
    let c = usize::from(args.block_length);
    let terminals = args.terminals.map_or(c * usize::from(args.blocks), usize::from);
    ensure!(terminals.is_multiple_of(c), "{terminals} terminals do not make whole blocks of {c}");
    let m = terminals / c;
    let theorem1 = bounds::lrp_draws(alphabet, c, pol, m, delta);
    ensure!(theorem1.is_finite(), "the theorems ask for more than {:.0e} examples", f64::MAX);
    let theorem3 =
        bounds::theorem3_applies(alphabet, c, pol).then(|| bounds::theorem3(2 * m, delta));
    if !args.style.is_plain() {
        let row = [
            ("alphabet", Cell::Number(alphabet.size() as u64)),
            ("block_length", Cell::Number(c as u64)),
            ("blocks", Cell::Number(m as u64)),
            ("delta", Cell::Real(delta.get())),
            ("theorem1", Cell::Real(theorem1)),
            ("theorem3", theorem3.map_or(Cell::Empty, Cell::Real)),
        ];
        return Rows::print_one(args.style, &row);
    }
    let theorem3 = theorem3.map(|size| format!("Theorem 3: {size:.2e} examples\n"));
    print(format!("Theorem 1: {theorem1:.2e} examples\n{}", theorem3.unwrap_or_default()))?;
    let (blocks, symbols) = (counted(m, "block"), alphabet.size());
    let delta = args.delta.map_or("1/3".into(), |delta| format!("{delta:?}"));
    note(format_args!("for {blocks} of length {c} over {symbols} symbols, with δ = {delta}"));
    Ok(())
}
