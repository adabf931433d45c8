//! `regpat sample`

use std::ffi::OsString;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use regpat_core::Frequencies;
use regpat_sampling::{
    Distribution, Generator, Lengths, MAX_EXAMPLE_LENGTH, Markov, Model, Noise, Stream,
};

use crate::cli::notation;
use crate::cli::rows::{Cell, Rows, Style};
use crate::{Alphabet, Pattern};

const DEFAULT_MAX_LENGTH: usize = 1000;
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
    let mut generator = generator(&notation::pattern(&args.pattern)?, args)?;
    let mut stream = Stream::seed_from_u64(args.seed);
    Rows::print_header(args.style, &["text"])?;
    let mut left = args.count;
    while left > 0 {
        let (mut rows, mut size) = (Rows::new(args.style), 0);
        while left > 0 && size < BATCH {
            let example = generator.draw(&mut stream);
            rows.push([("text", Cell::Last(example))])?;
            (left, size) = (left - 1, size + example.len() + 1);
        }
        rows.print()?;
    }
    Ok(())
}

fn generator(pattern: &Pattern, args: &Args) -> Result<Generator> {
    let alphabet = args.alphabet.clone().map_or_else(|| own_alphabet(pattern), Ok)?;
    let ends_lines = b"\n\r".iter().any(|&end| alphabet.rank(end).is_some());
    ensure!(!ends_lines || !args.style.is_plain(), r"lines cannot hold \n or \r: add --json");
    let rows =
        args.markov.as_ref().map(|rows| rows.iter().map(|row| row.to_vec()).collect::<Vec<_>>());
    let markov = rows.map(|rows| Markov::new(&alphabet, &rows)).transpose()?;
    let frequencies: Frequencies = match &args.frequencies {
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
    let mut model = Model::new(Distribution { lengths, ..Distribution::new(frequencies) });
    (model.markov, model.gaps) = (markov, args.gaps);
    model.noise = Noise::default().with_errors(args.errors)?.with_junk(args.junk)?;
    Ok(Generator::new(&model, pattern, longest)?)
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
