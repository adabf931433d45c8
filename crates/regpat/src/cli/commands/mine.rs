//! `regpat mine`

mod follow;
mod reads;
mod table;
mod values;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{ValueHint, value_parser};
use regpat_jobs::prose::{counted, quoted};

use self::table::table;
use crate::cli::input::{self, Files, ReadingArgs, WindowArgs};
use crate::cli::listing::Listing;
use crate::cli::rows::{Cell, Rows, Style, print_json};
use crate::cli::terminal::{self, Output, note};
use crate::{
    Column, Format, Input, MineOptions, Mining, Page, PageSaving, Profile, Saving, Template, json,
};

/// Find the templates of a log or of sequencing reads, or the formats of a list, and count their lines
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  regpat mine server.log
  regpat mine reads.fastq.gz
  regpat mine R1.fastq.gz R2.fastq.gz --format read-structure
  regpat mine server.log --per-line --json
  regpat mine app.jsonl --field msg --top 20
  regpat mine server.log --since 14:00 --until 14:10
  regpat mine access.log --values --html access.html
  tail -f server.log | regpat mine --follow --templates known.txt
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
    #[command(flatten)]
    window: WindowArgs,
    /// Print only this many of the commonest templates, for each mate
    #[arg(long, value_name = "N", conflicts_with = "per_line")]
    top: Option<NonZeroUsize>,
    /// Give each template's first and last time, and each slot's commonest values, quantiles or range
    #[arg(long, conflicts_with_all = ["per_line", "csv"])]
    values: bool,
    /// Also write a page with the templates, their places, values and examples
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,
    /// Print each new kind of record once, as it arrives; and the table on Ctrl-C or at the end
    #[arg(long, conflicts_with_all = ["per_line", "values", "html", "csv", "threads"])]
    follow: bool,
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
    let mut reading = args.reading.reading();
    let known = args.templates.as_ref().map(|path| input::templates(&inputs, path, &mut reading));
    let warn = |error: &crate::Error| note(format_args!("{error}; the alerts go on"));
    let saving = saving.map(|saving| saving.reading(reading.clone()).warning_by(warn));
    let known = known.transpose()?.map(|set| set.templates().to_vec()).unwrap_or_default();
    let options = MineOptions {
        per_line: args.per_line || args.values || args.html.is_some(),
        reading,
        known,
        threads: args.threads.and_then(|threads| NonZeroUsize::new(threads.into())),
        ..Default::default()
    };
    if args.follow {
        let Ok([input]) = <[Input; 1]>::try_from(inputs) else { bail!("--follow takes one input") };
        let input = args.window.window().select_live(input)?;
        let json = args.style.json.then_some(args.format);
        return print_templates(
            follow::run(input, &options, saving.as_ref(), json)?.templates(),
            &[],
            args,
        );
    }
    if args.html.is_some() && args.html == args.save {
        bail!("--html and --save name one file");
    }
    let page = args.html.as_ref().map(|path| PageSaving::to(path, &inputs)).transpose()?;
    let inputs = args.window.window().select_some(inputs)?;
    let (inputs, progress) = terminal::watched("mining", inputs);
    let mining = Mining::of(&inputs, &options);
    progress.finish_and_clear();
    let mining = mining?;
    print_notes(&mining, &options, args);
    saving.map(|saving| saving.write(mining.templates())).transpose()?;
    let profiles =
        if args.values || page.is_some() { mining.profiles(&inputs)? } else { Vec::new() };
    page.map(|page| page.write(Page::of_templates(mining.templates(), &profiles, &inputs)))
        .transpose()?;
    if args.per_line {
        print_per_line(&mining, &inputs, args)
    } else {
        print_templates(mining.templates(), if args.values { &profiles } else { &[] }, args)
    }
}

/// `profiles` are empty unless the slots' values are wanted.
fn print_templates(all: &[Template], profiles: &[Profile], args: &Args) -> Result<()> {
    // `--top` counts the templates of each mate, which stand together.
    let is_top = |at: &usize| {
        let earlier = args.top.and_then(|top| at.checked_sub(top.get()));
        earlier.is_none_or(|earlier| all[earlier].mate() != all[*at].mate())
    };
    let places = || (0..all.len()).filter(is_top);
    let top: &[_] = &Vec::from_iter(places().map(|at| all[at].clone()));
    let profiles: &[_] = &Vec::from_iter(places().filter_map(|at| profiles.get(at).cloned()));
    let records = |templates: &[Template]| templates.iter().map(|t| t.count).sum::<u64>();
    if args.style.json {
        let list = json::templates_with_values(top, profiles, args.format);
        // After `--follow`'s objects, the list keeps to a line too.
        if args.follow { Output::Json.print(format!("{list}\n"))? } else { print_json(&list)? }
    } else if args.style.csv {
        print_csv(top, args)?;
    } else if args.format == Format::Cutadapt {
        reads::print_trimming(top)?;
    } else if args.format == Format::ReadStructure {
        reads::print_structures(top)?;
    } else {
        // Each mate has as many reads, and shares are of those.
        let mates = all.last().and_then(Template::mate).unwrap_or(1) as u64;
        Output::Coloured.print(table(top, profiles, records(all) / mates, args.format)?)?;
    }
    if top.len() < all.len() {
        let templates = counted(all.len() - top.len(), "template");
        let lines = counted(records(all) - records(top), "line");
        note(format_args!("not shown: {templates} with {lines}"));
    }
    Ok(())
}

/// Says what was left out or given up.
fn print_notes(mining: &Mining, options: &MineOptions, args: &Args) {
    if let (Some(missing), Some(field)) = (mining.without_field(), &options.reading.field) {
        note(format_args!(
            "{} without the field {} mined whole, from line {} of {} on",
            counted(missing.count, "record"),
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
    } else if args.templates.is_none() {
        if let Some(doubt) = mining.doubt() {
            note(doubt);
        }
        if args.save.is_some() {
            terminal::note_catch_alls(mining.templates());
            note_odd(mining.templates());
        }
    }
}

fn note_odd(templates: &[Template]) {
    let total = templates.iter().map(|template| template.count).sum();
    let odd = templates.iter().filter(|template| template.is_odd(total)).count();
    if odd > 0 && templates.iter().any(Template::is_format) {
        note(format_args!(
            "the file has {} too; delete from it those that are wrong",
            counted(odd, "odd format")
        ));
    }
}

fn print_csv(templates: &[Template], args: &Args) -> Result<()> {
    let mut names = vec!["id", "count", "template", "example"];
    names.extend(templates.first().and_then(Template::mate).map(|_| "mate"));
    Rows::print_header(args.style, &names)?;
    let mut rows = Rows::new(args.style);
    for template @ Template { id, count, example, .. } in templates {
        let (id, text) = (id.to_string(), args.format.of_template(template));
        let cells = [Cell::Id(&id), Cell::Number(*count), Cell::Text(&text), Cell::Text(example)];
        let mate = template.mate().map(|mate| Cell::Number(mate as u64));
        rows.push(names.iter().copied().zip(cells.into_iter().chain(mate)))?;
    }
    rows.print()
}

fn print_per_line(mining: &Mining, inputs: &[Input], args: &Args) -> Result<()> {
    let columns = if args.style.csv {
        vec![Column::File, Column::Line, Column::Id, Column::Template, Column::Text]
    } else {
        vec![Column::Template]
    };
    let listing = Listing::start(args.style, columns, Vec::new())?;
    let mut scanner = mining.scanner(args.format);
    for (place, input) in inputs.iter().enumerate() {
        if mining.is_of_reads() {
            scanner = mining.scanner_of(place, args.format);
        }
        listing.print(&scanner, input)?;
    }
    Ok(())
}
