//! `regpat mine`

mod reads;

use std::fmt::Write as _;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::{ValueHint, value_parser};
use regpat::{Format, Input, MineOptions, Mining, Saving, Template, json};

use crate::input::Files;
use crate::listing::{Column, Listing};
use crate::rows::{Cell, Rows, Style, print_json};
use crate::terminal::{self, Output, printable, shortened};

/// The table aligns examples after templates up to this wide.
const TEMPLATE_WIDTH: usize = 60;
/// The table cuts longer examples short.
const EXAMPLE_WIDTH: usize = 200;

/// Find the templates of a mixed file, such as a log or sequencing reads, and count their lines
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regpat mine server.log
  regpat mine reads.fastq.gz
  regpat mine server.log --per-line --json
  regpat mine server.log.1.gz --save known.txt && regpat match --templates known.txt --new server.log")]
pub(crate) struct Args {
    #[command(flatten)]
    files: Files,
    /// Print each line's template; with --json, its values too
    #[arg(long)]
    per_line: bool,
    /// Also write the templates to a file, for editing and for `match --templates`
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    save: Option<PathBuf>,
    /// The number of threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// How to print templates
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    style: Style,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let inputs = args.files.inputs()?;
    let saving = args.save.as_ref().map(|path| Saving::to(path, &inputs)).transpose()?;
    let (inputs, progress) = terminal::watched("mining", inputs);
    let threads = args.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
    let options = MineOptions { per_line: args.per_line, threads, ..Default::default() };
    let mining = Mining::of(&inputs, &options);
    progress.finish_and_clear();
    let mining = mining?;
    if let lines @ 1.. = mining.given_up() {
        let lines = terminal::counted(lines as usize, "line");
        terminal::note(format_args!(
            "{lines} varied too much to be told apart, and got the template `*`"
        ));
    }
    if mining.is_of_reads() {
        reads::note_if_bare(mining.templates());
    }
    if let Some(saving) = saving {
        saving.write(mining.templates())?;
    }
    let adapters = (args.format == Format::Cutadapt).then(|| reads::adapters(mining.templates()));
    let adapters = adapters.transpose()?;
    if args.per_line {
        print_per_line(&mining, &inputs, args)
    } else if args.style.json {
        print_json(&json::templates(mining.templates(), args.format))
    } else if args.style.csv {
        print_csv(mining.templates(), args)
    } else if let Some(adapters) = adapters {
        terminal::print(adapters)
    } else if mining.is_of_reads() {
        Output::Coloured.print(reads::table(mining.templates(), args.format)?)
    } else {
        Output::Coloured.print(table(mining.templates(), args.format)?)
    }
}

fn table(templates: &[Template], format: Format) -> Result<String> {
    let texts: Vec<_> = templates.iter().map(|t| printable(&format.of(&t.pattern))).collect();
    let widths = texts.iter().map(|text| text.chars().count());
    let width = widths.max().unwrap_or_default().clamp("template".len(), TEMPLATE_WIDTH);
    let digits = templates.first().map_or(0, |t| t.count.to_string().len()).max("count".len());
    let bold = terminal::if_coloured(anstyle::Style::new().bold());
    let dim = terminal::if_coloured(anstyle::Style::new().dimmed());
    let mut table = format!(
        "{bold}{:12}  {:>digits$}  {:width$}  example{bold:#}\n",
        "id", "count", "template"
    );
    for (Template { id, count, example, .. }, text) in templates.iter().zip(texts) {
        let example = shortened(example, EXAMPLE_WIDTH);
        writeln!(table, "{dim}{id}{dim:#}  {count:digits$}  {text:width$}  {dim}{example}{dim:#}")?;
    }
    Ok(table)
}

fn print_csv(templates: &[Template], args: &Args) -> Result<()> {
    const NAMES: [&str; 4] = ["id", "count", "template", "example"];
    Rows::print_header(args.style, &NAMES)?;
    let mut rows = Rows::new(args.style);
    for template @ Template { id, count, example, .. } in templates {
        let (id, text) = (id.to_string(), args.format.of_template(template));
        let cells = [Cell::Id(&id), Cell::Number(*count), Cell::Text(&text), Cell::Text(example)];
        rows.push(NAMES.into_iter().zip(cells))?;
    }
    rows.print()
}

fn print_per_line(mining: &Mining, inputs: &[Input], args: &Args) -> Result<()> {
    let columns = if args.style.csv {
        vec![Column::File, Column::Line, Column::Id, Column::Template, Column::Text]
    } else {
        vec![Column::Template]
    };
    let (listing, scanner) = (Listing::start(args.style, columns)?, mining.scanner(args.format));
    inputs.iter().try_for_each(|input| listing.print(&scanner, input).map(drop))
}
