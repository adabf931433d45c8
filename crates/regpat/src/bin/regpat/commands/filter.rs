//! `regpat match`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::ValueHint;
use regpat::{Pattern, TemplateSet, templates};

use crate::input::{Block, Input, Kind, Line, Reader, Source, sum_in_parts};
use crate::listing::{Column, Label, Listing};
use crate::notation::{self, Format};
use crate::rows::{Cell, Rows, Style};
use crate::terminal::{note, quoted};

/// Hundreds of thousands of templates fit, but not a large log that is named by mistake.
const MAX_TEMPLATE_FILE: usize = 64 << 20;

/// Print the lines that match a pattern, or label lines with saved templates
///
/// A pattern matches whole lines, so write '*error*' to find `error` anywhere. A FASTA or FASTQ
/// record is printed whole if its sequence matches, in any case.
#[derive(clap::Args)]
#[command(
    override_usage = "regpat match [OPTIONS] <PATTERN> [FILE]...\n       \
                      regpat match [OPTIONS] --templates <FILE> [FILE]...",
    after_help = "\
Examples:
  regpat match '*timed out*' server.log
  regpat match 'user * logged in from *' --extract server.log
  regpat match '*GAT*ACA*' --count reads.fastq.gz
  tail -f server.log | regpat match --templates known.txt --new"
)]
pub(crate) struct Args {
    /// The pattern; put `--` before one that starts with `-`
    #[arg(required_unless_present = "templates")]
    pattern: Option<OsString>,
    #[command(flatten)]
    input: Input,
    /// Take the lines that do not match
    #[arg(short = 'v', long = "invert-match")]
    invert: bool,
    /// Print only the number of lines, in all files together
    #[arg(short, long, conflicts_with_all = ["extract", "line_number", "with_filename"])]
    count: bool,
    /// Print the variables' values, separated by tabs
    #[arg(long, conflicts_with_all = ["invert", "new"])]
    extract: bool,
    /// Label each line with the most specific template of a file that `mine --save` wrote
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    templates: Option<PathBuf>,
    /// Take only the lines that no template matches
    #[arg(long, requires = "templates")]
    new: bool,
    /// Start each row with the line's number
    #[arg(short = 'n', long)]
    line_number: bool,
    /// Start each row with the file's name
    #[arg(short = 'H', long)]
    with_filename: bool,
    /// How to print templates
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    style: Style,
}

pub(crate) fn run(mut args: Args) -> Result<ExitCode> {
    args.invert |= args.new;
    let patterns = match (&args.templates, args.pattern.take()) {
        (Some(path), first_file) => {
            args.input.files.splice(..0, first_file.map(PathBuf::from));
            read_templates(path, &args.input)?
        }
        (None, pattern) => vec![notation::pattern(&pattern.unwrap_or_default())?],
    };
    let sources = args.input.sources();
    let variables = patterns.iter().map(Pattern::variable_count).max().unwrap_or_default();
    ensure!(variables > 0 || !args.extract, "there is no variable to extract: write one as `*`");
    let listing =
        (!args.count).then(|| Listing::start(args.style, columns(&args, &sources, variables)));
    let listing = listing.transpose()?;

    let mut found = 0;
    for same_kind in sources.chunk_by(|a, b| a.kind == b.kind) {
        let filter = Filter::new(&patterns, same_kind[0].kind, &args);
        for source in same_kind {
            found += match &listing {
                Some(listing) => filter.print(source, listing)?,
                None => filter.count(source)?,
            };
        }
    }
    if args.count {
        Rows::print_one(args.style, &[("count", Cell::Number(found))])?;
    }
    if found == 0 && !args.invert {
        hint(&patterns, args.templates.is_some()).inspect(|hint| note(hint));
    }
    Ok(if found > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The patterns, prepared for one kind of file.
struct Filter<'a> {
    labels: Vec<Label>,
    /// `None` for a single pattern.
    templates: Option<TemplateSet>,
    args: &'a Args,
}

impl<'a> Filter<'a> {
    fn new(patterns: &[Pattern], kind: Kind, args: &'a Args) -> Self {
        let fitted = patterns.iter().map(|pattern| match kind {
            Kind::Lines => pattern.clone(),
            _ => {
                Pattern::from_constants(pattern.constants().iter().map(|c| c.to_ascii_uppercase()))
            }
        });
        let labels = fitted.clone().map(|pattern| Label::new(&pattern, args.format)).collect();
        let templates = args.templates.as_ref().map(|_| TemplateSet::new(fitted.collect()));
        Self { labels, templates, args }
    }

    fn count(&self, source: &Source) -> Result<u64> {
        let count = |block: &Block| match (&self.templates, self.args.invert) {
            (None, false) => Ok(self.labels[0].matcher.lines(block.text()).count() as u64),
            _ => self.visit(block, |_, _| Ok(())),
        };
        sum_in_parts(source, count).map_or_else(|| Reader::open(source)?.sum_over(count), Ok)
    }

    fn print(&self, source: &Source, listing: &Listing) -> Result<u64> {
        Reader::open(source)?.sum_over(|block| {
            let mut rows = Rows::new(self.args.style);
            let found =
                self.visit(block, |line, label| listing.push(&mut rows, source, line, label))?;
            rows.print().map(|()| found)
        })
    }

    /// Visits the lines to print, and counts those that were sought.
    fn visit<'b>(
        &self,
        block: &'b Block,
        mut visit: impl FnMut(Line<'b>, Option<&Label>) -> Result<()>,
    ) -> Result<u64> {
        let first = &self.labels[0];
        let mut count = |found: u64, line, label, is_sought: bool| {
            visit(line, label).map(|()| found + u64::from(is_sought))
        };
        match (&self.templates, self.args.invert) {
            (None, false) => (block.lines_at(first.matcher.lines(block.text())))
                .try_fold(0, |found, line| count(found, line, Some(first), true)),
            (None, true) => (block.lines().filter(|line| !first.matcher.is_match(line.text)))
                .try_fold(0, |found, line| count(found, line, None, true)),
            (Some(templates), false) => block.lines().try_fold(0, |found, line| {
                let label = templates.label(line.text).filter(|_| !line.is_blank());
                count(found, line, label.map(|index| &self.labels[index]), label.is_some())
            }),
            (Some(templates), true) => (block.lines())
                .filter(|line| !line.is_blank() && templates.label(line.text).is_none())
                .try_fold(0, |found, line| count(found, line, None, true)),
        }
    }
}

fn read_templates(path: &Path, input: &Input) -> Result<Vec<Pattern>> {
    let source = Source::new(path, Some(Kind::Lines));
    source.ensure_apart_from(&input.sources())?;
    let mut text = Vec::new();
    for block in Reader::open(&source)? {
        text.extend(block?.text());
        let (fits, limit) = (text.len() <= MAX_TEMPLATE_FILE, MAX_TEMPLATE_FILE >> 20);
        ensure!(fits, "{source}: larger than the limit of {limit} MiB for a file of templates");
    }
    let patterns = templates::parse_templates(&text).with_context(|| source.to_string())?;
    ensure!(!patterns.is_empty(), "{source}: there are no templates in it");
    Ok(patterns)
}

fn columns(args: &Args, sources: &[Source], variables: usize) -> Vec<Column> {
    let is_labelled = args.templates.is_some() && !args.invert;
    if args.style.json {
        return Column::all(sources, args.templates.is_some());
    }
    let mut columns = Vec::new();
    columns.extend(args.with_filename.then_some(Column::File));
    columns.extend(args.line_number.then_some(Column::Line));
    if args.style.csv {
        columns.extend(Column::header(sources));
        columns.extend(is_labelled.then_some(Column::Id));
    }
    columns.extend(is_labelled.then_some(Column::Template));
    columns.push(match (args.extract, args.style.csv) {
        (true, _) => Column::Values(variables),
        (false, true) => Column::Text,
        (false, false) => Column::Written,
    });
    columns
}

/// The likely cause, when nothing matched.
fn hint(patterns: &[Pattern], are_templates: bool) -> Option<String> {
    let mut texts = patterns.iter().map(Pattern::to_string);
    if let Some(text) = texts.find(|text| text.contains("<*>")) {
        let meant = quoted(text.replace("<*>", "*"));
        return Some(format!("no line matches; a variable is `*`, not `<*>`, so try {meant}"));
    }
    let pattern = patterns.first().filter(|pattern| pattern.is_anchored() && !are_templates)?;
    let open = quoted(Pattern::from_blocks(pattern.constants().to_vec()).to_string());
    Some(format!("no line matches; a pattern must match the whole line, so try {open}"))
}
