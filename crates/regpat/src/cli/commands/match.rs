//! `regpat match`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ValueHint, value_parser};
use regpat_jobs::prose::quoted;

use crate::cli::input::{self, Files, ReadingArgs, WindowArgs};
use crate::cli::listing::Listing;
use crate::cli::notation;
use crate::cli::rows::{Cell, Rows, Style};
use crate::cli::terminal::{self, Status, note, print};
use crate::{Column, Format, Input, MatchOptions, Pattern, Reading, Scanner, Template, TemplateId};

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
  regpat match '*AGATCGGAAGAGC*' --errors 1 --extract reads.fastq.gz
  regpat match --templates known.txt --id 8cd815bf28b3 --extract --csv server.log
  tail -f server.log | regpat match --templates known.txt --new"
)]
pub(crate) struct Args {
    /// The pattern; put `--` before one that starts with `-`
    #[arg(required_unless_present = "templates")]
    pattern: Option<OsString>,
    #[command(flatten)]
    files: Files,
    /// Take the lines that do not match
    #[arg(short = 'v', long = "invert-match")]
    invert: bool,
    /// Let letters match in any case
    #[arg(short, long)]
    ignore_case: bool,
    /// Allow up to N substitutions, insertions and deletions, in all constants together
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u8).range(..255), conflicts_with = "templates")]
    errors: u8,
    /// Let a sequence's reverse complement match too; values are then cut from that
    #[arg(long, conflicts_with = "templates")]
    both_strands: bool,
    /// Print only the number of lines: in all files together, or with -H in each
    #[arg(short, long, conflicts_with = "extract")]
    count: bool,
    /// Print nothing, and stop at the first line found
    #[arg(short, long, visible_alias = "silent")]
    quiet: bool,
    /// Print the variables' values, separated by tabs
    #[arg(long, conflicts_with_all = ["invert", "new"])]
    extract: bool,
    /// Label each line with the most specific template of a file that `mine --save` wrote
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    templates: Option<PathBuf>,
    /// Take only the lines that no template fits, or that tell of a failure or a state that theirs has not had
    #[arg(long, requires = "templates")]
    new: bool,
    /// Take only the lines of the template with this id; with --extract --csv, columns get its slots' names
    #[arg(long = "id", value_name = "ID", requires = "templates", conflicts_with_all = ["new", "invert"])]
    ids: Vec<TemplateId>,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    window: WindowArgs,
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

pub(crate) fn run(mut args: Args) -> Result<Status> {
    args.invert |= args.new;
    if args.templates.is_some() {
        args.files.paths.splice(..0, args.pattern.take().map(PathBuf::from));
    }
    let inputs = args.files.inputs()?;
    let mut reading = args.reading.reading();
    let set = args
        .templates
        .as_ref()
        .map(|path| input::templates(&inputs, path, &mut reading))
        .transpose()?;
    ensure!(
        set.is_some() || reading == Reading::default(),
        "--field and --single-lines need --templates"
    );
    let single =
        set.is_none().then(|| notation::pattern(args.pattern.as_deref().unwrap_or_default()));
    let single = single.transpose()?.map(|pattern| Template::new(pattern, []));
    let templates = set.as_ref().map_or(single.as_slice(), |set| set.templates());
    let hint = hint(templates, args.templates.is_some()).filter(|_| !args.invert && !args.quiet);

    let Args { invert, ignore_case, errors, both_strands, format, .. } = args;
    let options = MatchOptions {
        invert,
        ignore_case,
        errors,
        both_strands,
        reading,
        ids: args.ids.clone(),
        format,
        ..Default::default()
    };
    let first = templates[0].pattern.clone();
    let scanner = match set {
        Some(set) => Scanner::of_templates(set, &options),
        None => Scanner::of_pattern(first, &options),
    };
    let names: Vec<_> = scanner.value_columns()?.into_iter().map(|(name, _)| name).collect();
    ensure!(
        !names.is_empty() || !args.extract,
        "there is no variable to extract: write one as `*`"
    );
    let (inputs, mut totals) = (args.window.window().select(inputs)?, Totals::default());
    if args.quiet {
        for input in &inputs {
            if totals.add(scanner.any(input).map(u64::from).map_err(Into::into))? == Some(1) {
                return Ok(Status::Success);
            }
        }
    } else if args.count {
        print_counts(&scanner, &inputs, &args, &mut totals)?;
    } else {
        let listing = Listing::start(args.style, columns(&args, &scanner, &inputs), names)?;
        for input in &inputs {
            totals.add(listing.print(&scanner, input))?;
        }
    }
    Ok(match totals {
        Totals { has_failed: true, .. } => Status::Error,
        Totals { found: 1.., .. } => Status::Success,
        Totals { .. } => {
            hint.inspect(|hint| note(hint));
            Status::Failure
        }
    })
}

/// What the files have given so far.
#[derive(Default)]
struct Totals {
    found: u64,
    has_failed: bool,
}

impl Totals {
    /// As in grep, a file that cannot be read is reported, and does not stop the others.
    fn add(&mut self, found: Result<u64>) -> Result<Option<u64>> {
        match found {
            Ok(found) => {
                self.found += found;
                Ok(Some(found))
            }
            Err(error) if error.is::<crate::io::Error>() => {
                terminal::error(&error);
                self.has_failed = true;
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}

fn print_counts(
    scanner: &Scanner,
    inputs: &[Input],
    args: &Args,
    totals: &mut Totals,
) -> Result<()> {
    if args.with_filename {
        Rows::print_header(args.style, &["file", "count"])?;
    }
    let mut any_was_read = false;
    for input in inputs {
        let Some(count) = totals.add(scanner.count(input).map_err(Into::into))? else { continue };
        any_was_read = true;
        if args.with_filename && args.style.is_plain() {
            print([input.name(), format!(":{count}\n").as_bytes()].concat())?;
        } else if args.with_filename {
            let mut row = Rows::new(args.style);
            row.push([("file", Cell::Text(input.name())), ("count", Cell::Number(count))])?;
            row.print()?;
        }
    }
    if any_was_read && !args.with_filename {
        Rows::print_one(args.style, &[("count", Cell::Number(totals.found))])?;
    }
    Ok(())
}

/// Those of the scanner's columns that the options ask for, and then the line or its values.
fn columns(args: &Args, scanner: &Scanner, inputs: &[Input]) -> Vec<Column> {
    let is_shown = |column: &Column| match column {
        Column::File => args.with_filename,
        Column::Line => args.line_number,
        Column::Header | Column::Id => args.style.csv,
        column => *column == Column::Template,
    };
    // Only CSV shows a header, so only then are the inputs looked at for one.
    let of_records = Column::of_records(if args.style.csv { inputs } else { &[] });
    let all = of_records.into_iter().chain(scanner.label_columns());
    all.filter(is_shown).chain([if args.extract { Column::Values } else { Column::Text }]).collect()
}

/// The likely cause, when nothing matched.
fn hint(templates: &[Template], are_templates: bool) -> Option<String> {
    let patterns = || templates.iter().map(|template| &template.pattern);
    let is_bracketed = |pair: &[Vec<u8>]| pair[0].ends_with(b"<") && pair[1].starts_with(b">");
    if let Some(pattern) = patterns().find(|p| p.constants().windows(2).any(is_bracketed)) {
        let meant = quoted(pattern.to_string().replace("<*>", "*"));
        return Some(format!("no line matches; a variable is `*`, not `<*>`, so try {meant}"));
    }
    let pattern = patterns().next().filter(|pattern| pattern.is_anchored() && !are_templates)?;
    let open = quoted(Pattern::from_blocks(pattern.constants().to_vec()).to_string());
    Some(format!("no line matches; a pattern must match the whole line, so try {open}"))
}
