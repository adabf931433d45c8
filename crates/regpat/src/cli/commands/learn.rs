//! `regpat learn`

mod explain;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ValueHint, value_parser};

use crate::cli::input::{self, Files};
use crate::cli::rows::{Cell, Rows, Style, print_json};
use crate::cli::terminal::{Status, note, print};
use crate::{Corpus, Error, Format, LearnError, LearnOptions, Learned, Method, json};

/// Find one pattern that matches every example
///
/// Text and lists go to the template learner, and plain runs of symbols, such as DNA, to the
/// likelihood learner. The pattern is printed alone; notes on standard error say how sure it is.
/// For a list of ids, dates or codes, a regex also has the symbols and lengths of each variable.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ls scans | regpat learn
  regpat learn ids.txt --tolerate 0.02 --format pcre
  regpat learn reads.fasta.gz --tolerate 0.01
  regpat learn good.txt --negatives bad.txt --format regex")]
pub(crate) struct Args {
    #[command(flatten)]
    files: Files,
    /// The learner [default: likelihood or template, whichever suits the lines]
    #[arg(long, value_enum, value_name = "NAME", ignore_case = true)]
    learner: Option<Method>,
    /// Strings that the pattern must not match
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    negatives: Option<PathBuf>,
    /// The share of the examples that the pattern may miss, such as 0.01
    #[arg(long, value_name = "F", default_value_t = 0.0, value_parser = share, allow_negative_numbers = true)]
    tolerate: f64,
    /// In text, keep the constants that look like values
    #[arg(long)]
    literal: bool,
    /// The length of every block, for lrp, hlrp and shortest
    #[arg(long, value_name = "C", value_parser = value_parser!(u16).range(1..))]
    #[arg(requires = "learner", required_if_eq("learner", "lrp"))]
    block_length: Option<u16>,
    /// How to print the pattern
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    style: Style,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    args.format.for_learning()?;
    let inputs = args.files.inputs()?;
    let negatives = args.negatives.as_ref().map(|path| input::beside(&inputs, path)).transpose()?;
    let negatives = negatives.map(|input| input.with_kind(args.files.kind));
    let (negatives, examples) = (Corpus::read(negatives.as_slice())?, Corpus::read(&inputs)?);
    let options = LearnOptions {
        method: args.learner,
        negatives: &negatives.examples(),
        format: args.format,
        tolerate: args.tolerate,
        literal: args.literal,
        block_length: args.block_length.map(usize::from),
        ..Default::default()
    };
    match examples.learn(&options) {
        Ok(learned) => {
            print_learned(&learned, &examples, args)?;
            explain::notes(&learned, &examples).iter().for_each(note);
            Ok(Status::Success)
        }
        Err(LearnError::NoExamples) => Err(Error::empty(&inputs).into()),
        Err(error) if error.is_no_pattern() => {
            if args.style.json {
                print_json(&json::not_learned(&error, &negatives, args.format))?;
            }
            note(explain::failure(&error, &negatives));
            Ok(Status::Failure)
        }
        Err(error) => Err(error.into()),
    }
}

fn print_learned(learned: &Learned, examples: &Corpus, args: &Args) -> Result<()> {
    let pattern = learned.text(args.format);
    if args.style.json {
        print_json(&json::learned(learned, examples, args.format))
    } else if args.style.csv {
        let learner = learned.method().to_string();
        let row = [
            ("pattern", Cell::Text(&pattern)),
            ("learner", Cell::Text(learner.as_bytes())),
            ("examples", Cell::Number(examples.len() as u64)),
            ("confidence", learned.confidence().map_or(Cell::Empty, Cell::Real)),
        ];
        Rows::print_one(args.style, &row)
    } else {
        print([&pattern[..], b"\n"].concat())
    }
}

fn share(text: &str) -> Result<f64> {
    let share = text.parse().unwrap_or(f64::NAN);
    ensure!((0.0..1.0).contains(&share), "write a share from 0 to below 1, such as 0.01 for 1%");
    Ok(share)
}
