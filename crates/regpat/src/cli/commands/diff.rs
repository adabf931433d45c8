//! `regpat diff` and `regpat why`

use std::fmt::Write as _;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use anyhow::{Result, ensure};
use clap::{ValueHint, value_parser};
use regpat_jobs::prose::printable;

use crate::cli::input::{Files, ReadingArgs, WindowArgs};
use crate::cli::rows::print_json;
use crate::cli::terminal::{self, Output, Status, fitted, if_coloured};
use crate::{Diff, DiffOptions, Finding, Input, Kind, Page, PageSaving, json};

/// The most lines that are quoted of a finding with `--all`.
const LONG_EXCERPT: usize = 100;

/// Say what is new, gone or different in a log, with the likely causes first
///
/// The status is 0 if there is no finding, 1 if there is any, and 2 for an error.
#[derive(clap::Args)]
#[command(
    override_usage = "regpat diff [OPTIONS] <OLD>... <NEW>\n       regpat diff [OPTIONS] --split <TIME> [FILE]...",
    after_help = "\
Examples:
  regpat diff passed.log failed.log
  regpat diff --split 14:05 server.log
  regpat diff monday.log.gz tuesday.log.gz today.log --html changes.html
  regpat diff known.txt build.log --fail-on failure --markdown >> \"$GITHUB_STEP_SUMMARY\""
)]
pub(crate) struct Args {
    /// The old logs, or files that `mine --save` wrote; and last the new log. A folder or a zip is one log, and `-` is standard input
    #[arg(value_name = "FILE", required_unless_present = "split", num_args = 1.., value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// What the files hold [default: by their first records, or their extension]
    #[arg(long = "input", value_name = "KIND", ignore_case = true)]
    kind: Option<Kind>,
    /// Compare one log's records from this time on with those before it
    #[arg(long, value_name = "TIME")]
    split: Option<String>,
    /// Which findings give the status 1
    #[arg(long, value_enum, default_value_t, value_name = "WHICH", ignore_case = true)]
    fail_on: FailOn,
    #[command(flatten)]
    report: Report,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum FailOn {
    /// Any finding
    #[default]
    Any,
    /// A failure that is new, or has become more frequent
    Failure,
}

/// Show the lines that say why a build or a program failed, the likely causes first
///
/// The status is 0 if no line tells of a failure, 1 if one does, and 2 for an error.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regpat why build.log
  regpat why logs.zip --markdown >> \"$GITHUB_STEP_SUMMARY\"
  make 2>&1 | regpat why")]
pub(crate) struct WhyArgs {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    report: Report,
}

/// How logs are read, and how the findings are given.
#[derive(clap::Args)]
struct Report {
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    window: WindowArgs,
    /// Print every finding, not only the few that matter most
    #[arg(long)]
    all: bool,
    /// Print JSON, with every finding
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    /// Print Markdown, as for a CI job's summary
    #[arg(long)]
    markdown: bool,
    /// Also write a page with the findings
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,
    /// The number of threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub(crate) fn run(args: Args) -> Result<Status> {
    let inputs = Files { paths: args.paths, kind: args.kind }.named()?;
    args.report.give(inputs, args.fail_on, |mut old, options| {
        if let Some(time) = &args.split {
            return Diff::split(old, time, options);
        }
        let new = old.pop().expect("clap asks for a file");
        Diff::of(old, new, options)
    })
}

pub(crate) fn why(args: &WhyArgs) -> Result<Status> {
    args.report.give(args.files.named()?, FailOn::Failure, Diff::why)
}

impl Report {
    fn give(
        &self,
        inputs: Vec<Input>,
        fail_on: FailOn,
        find: impl FnOnce(Vec<Input>, &DiffOptions) -> Result<Diff, crate::Error>,
    ) -> Result<Status> {
        let stdins = inputs.iter().filter(|input| Input::is_stdin(input)).count();
        ensure!(stdins < 2, "standard input cannot be read twice: name a file for one of them");
        let page = self.html.as_ref().map(|path| PageSaving::to(path, &inputs)).transpose()?;
        let options = DiffOptions {
            reading: self.reading.reading(),
            window: self.window.window(),
            profiles: page.is_some(),
            threads: self.threads.and_then(|threads| NonZeroUsize::new(threads.into())),
            ..Default::default()
        };
        let diff = find(inputs, &options)?;
        terminal::note_skipped(&diff.skipped);
        page.map(|page| page.write(Page::of_diff(&diff))).transpose()?;
        let printed = if self.json {
            print_json(&json::diff(&diff))
        } else if self.markdown {
            terminal::print(diff.markdown(self.all))
        } else {
            Output::Coloured.print(report(&diff, self.all)?)
        };
        // The status is the answer, whether or not anyone reads the report.
        printed
            .or_else(|error| if terminal::is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
        let fails = match fail_on {
            FailOn::Any => !diff.findings.is_empty(),
            FailOn::Failure => diff.has_failure(),
        };
        Ok(if fails { Status::Failure } else { Status::Success })
    }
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
        let excerpt = if all { finding.excerpt(LONG_EXCERPT) } else { finding.brief() };
        let colour = if finding.is_failure() { AnsiColor::Red } else { AnsiColor::Cyan };
        let (label, colour) = (diff.label(finding), if_coloured(colour.on_default().bold()));
        let heading = diff.heading(finding, &excerpt);
        writeln!(text, "\n{colour}{label:>digits$}{colour:#}  {bold}{heading}{bold:#}")?;
        for quote in excerpt {
            let Some(quote) = quote else {
                writeln!(text, "{dim}{:>digits$}{dim:#}", "⋮")?;
                continue;
            };
            let (place, mark, line) = (quote.place(), quote.mark(), fitted(&quote.shown(), room));
            let style = if quote.is_context { dim } else { Style::new() };
            writeln!(text, "{dim}{place:>digits$}{mark}{dim:#} {style}{line}{style:#}")?;
        }
    }
    if let Some(rest) = diff.not_shown().filter(|_| !all) {
        writeln!(text, "\nNot shown: {rest}. --all shows them.")?;
    }
    Ok(text)
}
