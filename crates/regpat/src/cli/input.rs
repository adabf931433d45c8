//! The arguments that say what to read.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueHint};

use crate::cli::terminal;
use crate::{Input, Kind, Logs, Reading, TemplateSet, Window, reading_with};

#[derive(Args)]
pub(crate) struct Files {
    /// The files to read, plain or compressed, or folders or zips of them; none, or `-`, is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) paths: Vec<PathBuf>,
    /// What the files hold [default: by their first records, or their extension]
    #[arg(long = "input", value_name = "KIND", ignore_case = true)]
    pub(crate) kind: Option<Kind>,
}

impl Files {
    /// With the files of each folder and zip archive in its place.
    pub(crate) fn inputs(&self) -> Result<Vec<Input>> {
        let Logs { inputs, skipped, .. } = Logs::of(self.named()?)?;
        terminal::note_skipped(&skipped);
        inputs.iter().try_for_each(ensure_not_output)?;
        Ok(inputs)
    }

    pub(crate) fn named(&self) -> Result<Vec<Input>> {
        let stdin = self.paths.is_empty().then(|| "-".into());
        let paths = self.paths.iter().chain(&stdin);
        let inputs: Vec<_> = paths.map(|path| Input::new(path).with_kind(self.kind)).collect();
        inputs.iter().try_for_each(ensure_not_output)?;
        Ok(inputs)
    }
}

/// The file that an option names, which is read beside `inputs`.
pub(crate) fn beside(inputs: &[Input], path: &Path) -> Result<Input> {
    let input = Input::new(path);
    let is_shared = input.is_stdin() && inputs.iter().any(Input::is_stdin);
    ensure!(!is_shared, "standard input cannot be read twice: name a file for one of them");
    ensure_not_output(&input)?;
    Ok(input)
}

fn ensure_not_output(input: &Input) -> Result<()> {
    ensure!(!input.is_stdout(), "{input}: the output goes into this input: send it elsewhere");
    Ok(())
}

/// How text is read for templates.
#[derive(clap::Args)]
pub(crate) struct ReadingArgs {
    /// Read only this field of JSON or key=value lines; dots go into objects
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    field: Option<String>,
    /// Take each line for a record of its own, also the lines of a stack trace
    #[arg(long)]
    single_lines: bool,
}

impl ReadingArgs {
    pub(crate) fn reading(&self) -> Reading {
        Reading { field: self.field.clone(), single_lines: self.single_lines, ..Default::default() }
    }
}

/// Which records are read, by their times.
#[derive(clap::Args)]
pub(crate) struct WindowArgs {
    /// Take only the records from this time on, such as 14:05, 'May 9 14:05' or 2031-05-09T14:05Z
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// Take only the records before this time
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
}

impl WindowArgs {
    pub(crate) fn window(&self) -> Window {
        Window { since: self.since.clone(), until: self.until.clone() }
    }
}

/// The templates of the file at `path`, whose own reading is added to `reading`. A note names any
/// that leave little to be new.
pub(crate) fn templates(
    inputs: &[Input],
    path: &Path,
    reading: &mut Reading,
) -> Result<TemplateSet> {
    let set = crate::read_templates(beside(inputs, path)?)?;
    *reading = reading_with(reading, &set, &path.to_string_lossy())?;
    terminal::note_catch_alls(set.templates());
    Ok(set)
}
