//! `regpat diff`

use std::fmt::Write as _;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use anyhow::{Result, ensure};
use clap::{ValueHint, value_parser};

use crate::cli::input::{Files, ReadingArgs};
use crate::cli::rows::print_json;
use crate::cli::terminal::{self, Output, Status, fitted, if_coloured, printable};
use crate::{Change, Diff, DiffOptions, Finding, Input, Kind, Page, PageSaving, json};

/// The most lines that are quoted of a finding: in the short report, of one that is gone, and
/// with `--all`.
const EXCERPT: usize = 8;
const EXCERPT_OF_GONE: usize = 3;
const LONG_EXCERPT: usize = 100;

/// Say what is new, gone or different in a log, with the likeliest cause first
///
/// The status is 0 if there is no finding, 1 if there is any, and 2 for an error.
#[derive(clap::Args)]
#[command(
    override_usage = "regpat diff [OPTIONS] <OLD>... <NEW>",
    after_help = "\
Examples:
  regpat diff passed.log failed.log
  regpat diff monday.log.gz tuesday.log.gz today.log --html changes.html
  regpat diff known.txt build.log --markdown >> \"$GITHUB_STEP_SUMMARY\""
)]
pub(crate) struct Args {
    /// The old logs, or files that `mine --save` wrote; and last the new log. `-` is standard input
    #[arg(value_name = "FILE", required = true, num_args = 1.., value_hint = ValueHint::FilePath)]
    paths: Vec<PathBuf>,
    /// What the files hold [default: by their first records, or their extension]
    #[arg(long = "input", value_name = "KIND", ignore_case = true)]
    kind: Option<Kind>,
    #[command(flatten)]
    reading: ReadingArgs,
    /// Print every finding, not only the few that matter most
    #[arg(long)]
    all: bool,
    /// Print JSON, with every finding
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    /// Print Markdown, as for a CI job's summary
    #[arg(long)]
    markdown: bool,
    /// Also write a page with the findings and all templates
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,
    /// The number of threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub(crate) fn run(args: Args) -> Result<Status> {
    let mut inputs = Files { paths: args.paths, kind: args.kind }.inputs()?;
    let stdins = inputs.iter().filter(|input| Input::is_stdin(input)).count();
    ensure!(stdins < 2, "standard input cannot be read twice: name a file for one of them");
    let page = args.html.as_ref().map(|path| PageSaving::to(path, &inputs)).transpose()?;
    let new = inputs.pop().expect("clap asks for a file");
    let options = DiffOptions {
        reading: args.reading.reading(),
        profiles: page.is_some(),
        threads: args.threads.and_then(|threads| NonZeroUsize::new(threads.into())),
        ..Default::default()
    };
    let diff = Diff::of(inputs, new, &options)?;
    page.map(|page| page.write(Page::of_diff(&diff))).transpose()?;
    if args.json {
        print_json(&json::diff(&diff))?;
    } else if args.markdown {
        terminal::print(diff.markdown(args.all))?;
    } else {
        Output::Coloured.print(report(&diff, args.all)?)?;
    }
    Ok(if diff.findings.is_empty() { Status::Success } else { Status::Failure })
}

fn report(diff: &Diff, all: bool) -> Result<String> {
    let (bold, dim) = (if_coloured(Style::new().bold()), if_coloured(Style::new().dimmed()));
    let sides = diff.sides(|name| printable(name.as_bytes()));
    let mut text = format!("{bold}{}{bold:#}: {sides}\n", diff.verdict());
    let shown = || diff.findings.iter().filter(|finding| all || finding.shown);
    let digits =
        shown().flat_map(Finding::lines).max().map_or(0, |line| line.to_string().len()).max(5);
    let room = terminal::width().map(|width| width.saturating_sub(digits + 2).max(20));
    for finding in shown() {
        let colour = if finding.is_failure() { AnsiColor::Red } else { AnsiColor::Cyan };
        let (kind, colour) = (finding.change.name(), if_coloured(colour.on_default().bold()));
        writeln!(text, "\n{colour}{kind:>digits$}{colour:#}  {bold}{}{bold:#}", finding.summary())?;
        let most = match finding.change {
            _ if all => LONG_EXCERPT,
            Change::Gone => EXCERPT_OF_GONE,
            _ => EXCERPT,
        };
        for quote in finding.excerpt(most) {
            let place = quote.map_or("⋮".into(), |quote| quote.place());
            let line = quote.map(|quote| format!("  {}", fitted(&quote.shown(), room)));
            writeln!(text, "{dim}{place:>digits$}{dim:#}{}", line.unwrap_or_default())?;
        }
    }
    if let Some(rest) = diff.not_shown().filter(|_| !all) {
        writeln!(text, "\nNot shown: {rest}. --all shows them.")?;
    }
    Ok(text)
}
