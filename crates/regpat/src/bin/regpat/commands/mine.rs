//! `regpat mine`

mod reads;
mod table;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::{ValueHint, value_parser};
use regpat::{Format, Input, MineOptions, Mining, Saving, Template, json};

use self::table::table;
use crate::input::{self, Files, ReadingArgs};
use crate::listing::{Column, Listing};
use crate::rows::{Cell, Rows, Style, print_json};
use crate::terminal::{self, Output, counted, note, quoted};

/// Find the templates of a mixed file, such as a log or sequencing reads, and count their lines
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regpat mine server.log
  regpat mine reads.fastq.gz
  regpat mine server.log --per-line --json
  regpat mine app.jsonl --field msg --top 20
  regpat mine today.log --templates known.txt --save known.txt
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
    /// Start from saved templates: keep them and their ids, and add what they lack
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    templates: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadingArgs,
    /// Print only this many of the commonest templates
    #[arg(long, value_name = "N", conflicts_with = "per_line")]
    top: Option<NonZeroUsize>,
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
    let known = args.templates.as_ref().map(|path| input::templates(&inputs, path)).transpose()?;
    let known = known.map(|set| set.templates().to_vec()).unwrap_or_default();
    let (inputs, progress) = terminal::watched("mining", inputs);
    let threads = args.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
    let options = MineOptions {
        per_line: args.per_line,
        reading: args.reading.reading(),
        known,
        threads,
        ..Default::default()
    };
    let mining = Mining::of(&inputs, &options);
    progress.finish_and_clear();
    let mining = mining?;
    print_notes(&mining, args);
    if let Some(saving) = saving {
        saving.write(mining.templates())?;
    }
    let all = mining.templates();
    let (top, rest) = all.split_at(args.top.map_or(all.len(), |top| top.get().min(all.len())));
    let records =
        |templates: &[Template]| templates.iter().map(|template| template.count).sum::<u64>();
    let adapters = (args.format == Format::Cutadapt).then(|| reads::adapters(top)).transpose()?;
    if args.per_line {
        print_per_line(&mining, &inputs, args)?;
    } else if args.style.json {
        print_json(&json::templates(top, args.format))?;
    } else if args.style.csv {
        print_csv(top, args)?;
    } else if let Some(adapters) = adapters {
        terminal::print(adapters)?;
    } else if mining.is_of_reads() {
        Output::Coloured.print(reads::table(top, records(all), args.format)?)?;
    } else {
        Output::Coloured.print(table(top, records(all), args.format)?)?;
    }
    if !rest.is_empty() {
        note(format_args!(
            "not shown: {} with {}",
            counted(rest.len(), "template"),
            counted(records(rest), "line")
        ));
    }
    Ok(())
}

/// Says what was left out or given up.
fn print_notes(mining: &Mining, args: &Args) {
    if let (Some(missing), Some(field)) = (mining.without_field(), args.reading.reading().field) {
        note(format_args!(
            "{} without the field {} not mined, from line {} of {} on",
            counted(missing.count, "line"),
            quoted(field) + if missing.count == 1 { " was" } else { " were" },
            missing.line,
            missing.input
        ));
    }
    if let records @ 1.. = mining.given_up() {
        note(format_args!(
            "the lines vary too much to keep them all apart, so in {} the rarest words were taken for values",
            counted(records, "line")
        ));
    }
    if mining.is_of_reads() {
        reads::note_if_bare(mining.templates());
    } else if args.save.is_some() && args.templates.is_none() {
        terminal::note_catch_alls(mining.templates());
    }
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
