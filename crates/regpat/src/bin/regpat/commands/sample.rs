//! `regpat sample`

use std::ffi::OsString;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use regpat::{Alphabet, Pattern};
use regpat_core::Frequencies;
use regpat_sampling::{Lengths, MAX_EXAMPLE_LENGTH, Sampler, Stream};

use crate::notation;
use crate::rows::{Cell, Rows, Style};

const DEFAULT_MAX_LENGTH: usize = 1000;
/// The bytes of examples that are printed together.
const BATCH: usize = 64 << 10;

/// Print random strings that match a pattern
///
/// As in the paper, a string of n random symbols is drawn with probability 1/((n + 1)(n + 2)), and
/// kept if it matches.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regpat sample '*012*21*' --alphabet 012 --count 2000
  regpat sample '*GAT*ACA*' --alphabet ACGT --frequencies 15,35,35,15 --length 50")]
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
    #[command(flatten)]
    style: Style,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let mut sampler = sampler(&notation::pattern(&args.pattern)?, args)?;
    let mut stream = Stream::seed_from_u64(args.seed);
    Rows::print_header(args.style, &["text"])?;
    let mut left = args.count;
    while left > 0 {
        let (mut rows, mut size) = (Rows::new(args.style), 0);
        while left > 0 && size < BATCH {
            let example = sampler.draw(&mut stream);
            rows.push([("text", Cell::Last(example))])?;
            (left, size) = (left - 1, size + example.len() + 1);
        }
        rows.print()?;
    }
    Ok(())
}

fn sampler(pattern: &Pattern, args: &Args) -> Result<Sampler> {
    let alphabet = args.alphabet.clone().map_or_else(|| own_alphabet(pattern), Ok)?;
    let ends_lines = b"\n\r".iter().any(|&end| alphabet.rank(end).is_some());
    ensure!(!ends_lines || !args.style.is_plain(), r"lines cannot hold \n or \r: add --json");
    let frequencies = match &args.frequencies {
        Some(weights) => Frequencies::new(alphabet, weights)?,
        None => alphabet.into(),
    };
    let shortest = pattern.terminal_count();
    let (lengths, longest) = match &args.length {
        Some(range) => (Lengths::uniform(*range.start(), *range.end())?, *range.end()),
        None => {
            (Lengths::default(), args.max_length.unwrap_or(DEFAULT_MAX_LENGTH.max(2 * shortest)))
        }
    };
    ensure!(longest >= shortest, "the shortest match has {shortest} symbols, more than {longest}");
    ensure!(longest <= MAX_EXAMPLE_LENGTH, "--max-length can be at most {MAX_EXAMPLE_LENGTH}");
    Ok(Sampler::new(pattern, &frequencies, lengths, longest)?)
}

fn own_alphabet(pattern: &Pattern) -> Result<Alphabet> {
    let mut symbols: Vec<u8> = pattern.terminals().collect();
    symbols.sort_unstable();
    symbols.dedup();
    Alphabet::new(symbols).ok().context("the pattern has too few symbols: add --alphabet 01, say")
}

fn range(text: &str) -> Result<RangeInclusive<usize>> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    let range = least.parse().and_then(|least| Ok(least..=most.parse()?));
    range.ok().context("write a length, such as 50, or a range, such as 20-40")
}
