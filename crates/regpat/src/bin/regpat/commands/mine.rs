//! `regpat mine`

use std::fmt::Write as _;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{ValueHint, value_parser};
use rayon::prelude::*;
use regpat::{Mined, Miner, Template};

use crate::input::{Block, Input, Reader, Source};
use crate::listing::{Column, Label, Listing};
use crate::notation::Format;
use crate::rows::{Cell, Object, Rows, Style, print_json};
use crate::saving::Saving;
use crate::terminal::{self, print, printable, shortened};

/// The table aligns examples after templates up to this wide.
const TEMPLATE_WIDTH: usize = 60;
/// The table cuts longer examples short.
const EXAMPLE_WIDTH: usize = 200;
/// The blocks that each thread labels between two writes.
const BLOCKS_A_THREAD: usize = 8;

/// Find the templates of a mixed file, such as a log, and count their lines
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regpat mine server.log
  regpat mine server.log --per-line --json
  regpat mine server.log.1.gz --save known.txt && regpat match --templates known.txt --new server.log")]
pub(crate) struct Args {
    #[command(flatten)]
    input: Input,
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
    let chosen = args.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
    let threads = chosen.or(std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    let mut sources = args.input.sources();
    let saving = args.save.as_deref().map(|path| Saving::new(path, &sources)).transpose()?;
    if args.per_line {
        sources.iter_mut().try_for_each(Source::freeze)?;
    }
    let mined = mine(&sources, threads)?;
    ensure!(!mined.templates().is_empty(), args.input.nothing_to_learn());
    if let lines @ 1.. = mined.given_up() {
        let lines = terminal::counted(lines as usize, "line");
        terminal::note(format_args!(
            "{lines} varied too much to be told apart, and got the template `*`"
        ));
    }
    if let Some(saving) = saving {
        saving.write(mined.templates())?;
    }
    if args.per_line {
        print_per_line(&mined, &sources, threads, args)
    } else if args.style.is_plain() {
        print(table(mined.templates(), args.format)?)
    } else {
        print_rows(mined.templates(), args)
    }
}

fn mine(sources: &[Source], threads: NonZeroUsize) -> Result<Mined> {
    let progress = terminal::progress("mining", sources.iter().map(Source::size).sum());
    let mut miner = Miner::new();
    for source in sources {
        miner.add_blocks(Reader::with_progress(source, &progress)?, threads)?;
    }
    Ok(miner.finish())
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

fn print_rows(templates: &[Template], args: &Args) -> Result<()> {
    const NAMES: [&str; 4] = ["id", "count", "template", "example"];
    let labels = labels(templates, args.format);
    let rows = templates.iter().zip(&labels).map(|(template, label)| {
        let (id, text) = (Cell::Text(label.id.as_bytes()), Cell::Text(&label.text));
        NAMES.into_iter().zip([
            id,
            Cell::Number(template.count),
            text,
            Cell::Text(&template.example),
        ])
    });
    if args.style.json {
        return print_json(&rows.map(|row| Object(row.collect())).collect::<Vec<_>>());
    }
    Rows::print_header(args.style, &NAMES)?;
    let mut all = Rows::new(args.style);
    rows.into_iter().try_for_each(|row| all.push(row))?;
    all.print()
}

fn print_per_line(
    mined: &Mined,
    sources: &[Source],
    threads: NonZeroUsize,
    args: &Args,
) -> Result<()> {
    let columns = match args.style {
        Style { json: true, .. } => Column::all(sources, true),
        Style { csv: true, .. } => {
            vec![Column::File, Column::Line, Column::Id, Column::Template, Column::Text]
        }
        _ => vec![Column::Template],
    };
    let (listing, labels) =
        (Listing::start(args.style, columns)?, labels(mined.templates(), args.format));
    let label_all = |source: &Source, block: &Block| {
        let (mut rows, mut labeler) = (Rows::new(args.style), mined.labeler());
        for line in block.lines() {
            let label = labeler.label(line.text).map(|index| &labels[index]);
            let is_known = label.is_some() || line.is_blank();
            ensure!(is_known, "{source}: line {}: it changed while it was read", line.number);
            listing.push(&mut rows, source, line, label)?;
        }
        Ok(rows)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build();
    let pool = pool.context("cannot start the threads: ask for fewer with --threads")?;
    for source in sources {
        let mut reader = Reader::open(source)?.peekable();
        while reader.peek().is_some() {
            let blocks = reader.by_ref().take(BLOCKS_A_THREAD * threads.get());
            let blocks = blocks.collect::<Result<Vec<_>>>()?;
            let labelled: Vec<_> =
                pool.install(|| blocks.par_iter().map(|block| label_all(source, block)).collect());
            labelled.into_iter().try_for_each(|rows| rows?.print())?;
        }
    }
    Ok(())
}

fn labels(templates: &[Template], format: Format) -> Vec<Label> {
    templates.iter().map(|template| Label::new(&template.pattern, format)).collect()
}
