//! `regpat sample`

use std::ffi::OsString;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use regpat_sampling::Lengths;

use crate::cli::notation;
use crate::cli::rows::{Cell, Rows, Style};
use crate::{Alphabet, SampleOptions, Sampling};

/// The bytes of examples that are printed together.
const BATCH: usize = 64 << 10;

/// Print random strings that match a pattern
///
/// As in the paper, a string of n random symbols is drawn with probability 1/((n + 1)(n + 2)), and
/// kept if it matches. With --gaps, the wildcards are filled instead.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regpat sample '*012*21*' --alphabet 012 --count 2000
  regpat sample '*GAT*ACA*' --alphabet ACGT --frequencies 15,35,35,15 --length 50
  regpat sample '*GAT*ACA*' --alphabet ACGT --gaps 5-10 --errors 0.01 --junk 0.05
  regpat sample '*01*10*' --alphabet 01 --markov 9,1/3,7")]
pub(crate) struct Args {
    /// The pattern
    pattern: OsString,
    /// The symbols, as in 012 or ACGT [default: those of the pattern]
    #[arg(long, value_name = "SYMBOLS", value_parser = notation::alphabet)]
    alphabet: Option<Alphabet>,
    /// The symbols' weights, in the alphabet's order [default: equal]
    #[arg(long, value_name = "W,W,...", value_delimiter = ',', requires = "alphabet")]
    frequencies: Option<Vec<f64>>,
    /// How many strings to print
    #[arg(long, value_name = "N", default_value_t = 20)]
    count: u64,
    /// The same seed gives the same strings
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// One length for all strings, or a range such as 20-40 to draw it from evenly
    #[arg(long, value_name = "N", value_parser = range, conflicts_with = "max_length")]
    length: Option<RangeInclusive<usize>>,
    /// The longest string [default: 1000, or twice the shortest if that is more]
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,
    /// Fill each wildcard with this many symbols: a length, a range such as 5-10, or geometric:MEAN
    #[arg(long, value_name = "N", value_parser = gaps, conflicts_with_all = ["length", "max_length"])]
    gaps: Option<Lengths>,
    /// Draw the symbols from a Markov chain: for each symbol, the weights of the next, in the
    /// alphabet's order
    #[arg(long, value_name = "W,W/W,W", value_delimiter = '/', value_parser = weights)]
    #[arg(requires = "alphabet", conflicts_with = "frequencies")]
    markov: Option<Vec<Row>>,
    /// The chance that a symbol is replaced by another
    #[arg(long, value_name = "P", default_value_t = 0.0)]
    errors: f64,
    /// The share of the strings that are drawn without the pattern
    #[arg(long, value_name = "P", default_value_t = 0.0)]
    junk: f64,
    #[command(flatten)]
    style: Style,
}

/// A row of a Markov chain's matrix. Clap would take a bare `Vec` for several values.
type Row = Box<[f64]>;

pub(crate) fn run(args: &Args) -> Result<()> {
    let mut sampling = Sampling::new(&notation::pattern(&args.pattern)?, &options(args))?;
    let ends_lines = b"\n\r".iter().any(|&end| sampling.alphabet().rank(end).is_some());
    ensure!(!ends_lines || !args.style.is_plain(), r"lines cannot hold \n or \r: add --json");
    Rows::print_header(args.style, &["text"])?;
    let mut left = args.count;
    while left > 0 {
        let (mut rows, mut size) = (Rows::new(args.style), 0);
        while left > 0 && size < BATCH {
            let example = sampling.draw();
            rows.push([("text", Cell::Last(example))])?;
            (left, size) = (left - 1, size + example.len() + 1);
        }
        rows.print()?;
    }
    Ok(())
}

fn options(args: &Args) -> SampleOptions {
    let &Args { max_length, gaps, errors, junk, seed, .. } = args;
    SampleOptions {
        alphabet: args.alphabet.clone(),
        frequencies: args.frequencies.clone(),
        markov: args.markov.as_ref().map(|rows| rows.iter().map(|row| row.to_vec()).collect()),
        length: args.length.clone(),
        max_length,
        gaps,
        errors,
        junk,
        seed,
        ..Default::default()
    }
}

fn range(text: &str) -> Result<RangeInclusive<usize>> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    let range = least.parse().and_then(|least| Ok(least..=most.parse()?));
    range.ok().context("write a length, such as 50, or a range, such as 20-40")
}

fn gaps(text: &str) -> Result<Lengths> {
    Ok(match text.strip_prefix("geometric:") {
        Some(mean) => {
            Lengths::geometric(mean.parse().context("write the mean, as in geometric:8")?)?
        }
        None => range(text).and_then(|gaps| Ok(Lengths::uniform(*gaps.start(), *gaps.end())?))?,
    })
}

fn weights(text: &str) -> Result<Row> {
    let weights: Result<Row, _> = text.split(',').map(|weight| weight.trim().parse()).collect();
    weights.ok().context("write a row of weights for each symbol, as in 0.9,0.1/0.3,0.7")
}
