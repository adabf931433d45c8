//! `regpat learn`

mod explain;
mod held;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{ValueHint, value_parser};
use regpat::learners::{GaveUp, Verdict};
use regpat::{Evidence, LearnError, LearnOptions, Learned, Method, Pattern};
use serde_json::{Value, json};

use self::held::Held;
use crate::input::{Input, Kind, Source};
use crate::notation::Format;
use crate::rows::{Cell, Rows, Style, print_json};
use crate::terminal::{note, print};

/// Find one pattern that matches every example
///
/// Text and codes go to the template learner, and plain runs of symbols, such as DNA, to the
/// likelihood learner. The pattern is printed alone; notes on standard error say how sure it is.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ls scans | regpat learn
  regpat learn reads.fasta.gz --tolerate 0.01
  regpat learn good.txt --negatives bad.txt --format regex")]
pub(crate) struct Args {
    #[command(flatten)]
    input: Input,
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

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let sources = args.input.sources();
    let negative_source = args.negatives.as_ref().map(|path| Source::new(path, args.input.kind));
    negative_source.iter().try_for_each(|source| source.ensure_apart_from(&sources))?;
    let are_sequences = sources.iter().all(|source| source.kind != Kind::Lines);
    let mut negatives = Held::read(negative_source.as_slice())?;
    if are_sequences {
        negatives.ignore_case();
    }
    let examples = Held::read(&sources)?;
    let lines = examples.lines();
    let options = LearnOptions {
        method: args.learner.or(are_sequences.then_some(Method::Likelihood)),
        negatives: &negatives.lines(),
        tolerate: args.tolerate,
        literal: args.literal,
        block_length: args.block_length.map(usize::from),
    };
    if args.input.kind.is_none() && !are_sequences {
        explain::mistaken_kind(&lines).inspect(|hint| note(hint));
    }
    match regpat::learn_with(&lines, &options) {
        Ok(learned) => {
            print_learned(&learned, &examples, args)?;
            explain::notes(&learned, &examples).iter().for_each(note);
            Ok(ExitCode::SUCCESS)
        }
        Err(LearnError::NoExamples) => Err(args.input.nothing_to_learn()),
        Err(error @ LearnError::GaveUp(GaveUp::Unfit(_))) => Err(error.into()),
        Err(
            error @ (LearnError::GaveUp(_)
            | LearnError::Misses { .. }
            | LearnError::Negatives { .. }),
        ) => {
            if args.style.json {
                print_json(&failure_json(&error, &negatives, args.format))?;
            }
            note(explain::failure(&error, &negatives));
            Ok(ExitCode::FAILURE)
        }
        Err(error) => Err(error.into()),
    }
}

fn print_learned(learned: &Learned, examples: &Held, args: &Args) -> Result<()> {
    let pattern = args.format.of(&learned.pattern);
    if args.style.json {
        print_json(&learned_json(learned, examples, args.format))
    } else if args.style.csv {
        let confidence = match &learned.evidence {
            Evidence::Likelihood(fit) => fit.confidence,
            _ => None,
        };
        let learner = explain::learner_name(learned);
        let row = [
            ("pattern", Cell::Text(&pattern)),
            ("learner", Cell::Text(learner.as_bytes())),
            ("examples", Cell::Number(examples.len() as u64)),
            ("confidence", confidence.map_or(Cell::Empty, Cell::Real)),
        ];
        Rows::print_one(args.style, &row)
    } else {
        print([&pattern[..], b"\n"].concat())
    }
}

fn learned_json(learned: &Learned, examples: &Held, format: Format) -> Value {
    let text = |pattern: &Pattern| json!(Cell::Text(&format.of(pattern)));
    let mut all = json!({
        "pattern": text(&learned.pattern),
        "learner": explain::learner_name(learned),
        "examples": examples.len(),
        "confidence": null,
        "missed": examples.places_json(&learned.missed),
        "strays": learned.strays.as_ref().map(|strays| {
            json!({ "pattern": text(&strays.pattern), "lines": examples.places_json(&strays.lines) })
        }),
    });
    match &learned.evidence {
        Evidence::Likelihood(fit) => {
            all["confidence"] = json!(fit.confidence);
            all["verdict"] = json!(match fit.verdict {
                Verdict::Decided => "decided",
                Verdict::TooFew => "too few",
                Verdict::TooLong => "too long",
                Verdict::NearCopies => "near-copies",
            });
            all["distinct"] = json!(fit.distinct);
            all["near_copies"] = json!(fit.near_copies);
            all["unmasked"] = json!(fit.unmasked.as_ref().map(text));
            all["rivals"] = (fit.rivals.iter())
                .map(|rival| json!({ "pattern": text(&rival.pattern), "probability": rival.probability }))
                .collect();
            all["frequencies"] = (fit.frequencies.iter())
                .map(|(symbol, share)| (symbol.escape_ascii().to_string(), *share))
                .collect();
        }
        Evidence::Template { widened } => {
            all["widened"] = widened.iter().map(|constant| json!(Cell::Text(constant))).collect();
        }
        Evidence::Unweighed(_) => {}
    }
    all
}

fn failure_json(error: &LearnError, negatives: &Held, format: Format) -> Value {
    let mut all = json!({ "pattern": null, "cause": error.to_string() });
    if let LearnError::Negatives { closest, negatives: matched } = error {
        all["closest"] = json!(Cell::Text(&format.of(closest)));
        all["matched_negatives"] = negatives.places_json(matched);
    }
    all
}

fn share(text: &str) -> Result<f64> {
    let share = text.parse().unwrap_or(f64::NAN);
    ensure!((0.0..1.0).contains(&share), "write a share from 0 to below 1, such as 0.01 for 1%");
    Ok(share)
}
