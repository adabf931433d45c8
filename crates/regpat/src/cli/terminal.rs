//! Standard output, which holds only results; standard error, which holds notes; and the status.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use regpat_jobs::prose::{counted, escaped, printable, quoted};
use regpat_sweep::Terminal;
use terminal_size::{Width, terminal_size_of};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::io::Cause;
use crate::templates::is_catch_all;
use crate::{Input, Template};

/// A smaller input is read before anyone could look at a progress bar.
const WORTH_A_BAR: u64 = 16 << 20;
/// The most notes of one sort.
const MAX_NOTES: usize = 10;

/// How the command ends.
#[derive(Clone, Copy)]
pub(crate) enum Status {
    Success = 0,
    /// The answer is no, as when `match` finds nothing.
    Failure = 1,
    Error = 2,
}

/// What results may hold when they go to a terminal. Any other control character is shown as an
/// escape there, since a log's text could retitle the window or write to the clipboard.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Output {
    /// Line ends and tabs.
    Plain,
    /// Colours too.
    Coloured,
    /// As `Plain`, but with JSON's escapes.
    Json,
}

impl Output {
    /// Writes results at once, so that a reader down a pipe does not wait for them.
    pub(crate) fn print(self, bytes: impl AsRef<[u8]>) -> Result<()> {
        static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
        let shown = IS_TERMINAL.then(|| self.shown(bytes.as_ref()));
        let bytes = shown.as_ref().map_or(bytes.as_ref(), String::as_bytes);
        let mut out = io::stdout().lock();
        out.write_all(bytes).and_then(|()| out.flush()).context("cannot write the output")
    }

    fn shown(self, text: &[u8]) -> String {
        escaped(text, |control, rest| match control {
            '\n' | '\t' => Some(control.into()),
            '\x1B' if self == Self::Coloured && starts_a_colour(rest) => Some(control.into()),
            _ => (self == Self::Json).then(|| format!(r"\u{:04x}", u32::from(control))),
        })
    }
}

/// Prints [`Output::Plain`] results.
pub(crate) fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    Output::Plain.print(bytes)
}

/// Whether `text`, which follows an ESC, sets a colour or, as GCC adds, clears the rest of the line.
fn starts_a_colour(text: &str) -> bool {
    let is_parameter = |c: char| c.is_ascii_digit() || c == ';' || c == ':';
    let code = text.strip_prefix('[').unwrap_or_default();
    code.starts_with('K') || code.trim_start_matches(is_parameter).starts_with('m')
}

/// `style` if standard output is a terminal that takes colour, and otherwise no style.
pub(crate) fn if_coloured(style: Style) -> Style {
    if AutoStream::choice(&io::stdout()) == ColorChoice::Never { Style::new() } else { style }
}

/// `inputs`, and a bar of the bytes read from them, or a count if their size is unknown. It shows
/// only on a terminal.
pub(crate) fn watched(label: &str, inputs: Vec<Input>) -> (Vec<Input>, ProgressBar) {
    let bar = progress(label, inputs.iter().map(Input::size).sum());
    let watched = |input: Input| {
        let bar = bar.clone();
        input.with_progress(move |bytes| bar.inc(bytes))
    };
    (inputs.into_iter().map(watched).collect(), bar)
}

fn progress(label: &str, total: Option<u64>) -> ProgressBar {
    match total {
        Some(total @ WORTH_A_BAR..) => Terminal::progress(label, total),
        None if !io::stdin().is_terminal() => {
            let style = ProgressStyle::with_template("{msg} {bytes} ").expect("a valid template");
            Terminal::progress(label, 0).with_style(style)
        }
        _ => ProgressBar::hidden(),
    }
}

pub(crate) fn note(text: impl Display) {
    tell("note", AnsiColor::Cyan, &text.to_string());
}

/// Names the templates that would take every line, or every message after a header.
pub(crate) fn note_catch_alls(templates: &[Template]) {
    for template in templates.iter().filter(|template| is_catch_all(template)).take(MAX_NOTES) {
        note(format_args!(
            "the template {} takes any message, so only a failure can be new; delete it, or mine its log again",
            quoted(template.pattern.to_string())
        ));
    }
}

/// Names the files of a folder or a zip archive that are not read.
pub(crate) fn note_skipped(names: &[String]) {
    let (named, rest) = names.split_at(names.len().min(MAX_NOTES));
    named.iter().for_each(|name| note(format_args!("{name}: skipped, since it is not text")));
    if !rest.is_empty() {
        note(format_args!("skipped {} too", counted(rest.len(), "such file")));
    }
}

pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

pub(crate) fn error(error: &anyhow::Error) {
    tell("error", AnsiColor::Red, &format!("{error:#}{}", advice(error)));
}

/// The option that mends `error`, as words to follow its message. The libraries do not know the options.
fn advice(error: &anyhow::Error) -> &'static str {
    let of_input = match error.downcast_ref() {
        Some(crate::Error::Input(error)) => Some(error),
        _ => error.downcast_ref(),
    };
    match of_input.map(|error| &error.cause) {
        Some(Cause::Ambiguous) => " with `--input fasta` or `--input lines`",
        Some(Cause::NoFastaHeader | Cause::NoFastqHeader) => " with `--input lines`",
        _ => "",
    }
}

fn tell(label: &str, colour: AnsiColor, text: &str) {
    let style = colour.on_default().bold();
    let lines: Vec<_> = text.trim_end().lines().map(|line| printable(line.as_bytes())).collect();
    // If standard error is closed or full, there is nowhere to say so.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n"));
}

/// The width of the terminal that results go to, if they go to one.
pub(crate) fn width() -> Option<usize> {
    let (Width(width), _) = terminal_size_of(io::stdout())?;
    Some(width.into())
}

/// How many columns `text` takes, which has no control characters.
pub(crate) fn columns(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// `text`, cut short if it takes more than `room` columns.
pub(crate) fn fitted(text: &str, room: Option<usize>) -> String {
    let Some(mut room) = room.filter(|&room| columns(text) > room) else { return text.into() };
    let fits = |c: &char| {
        room = room.saturating_sub(c.width().unwrap_or(0));
        room > 0
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
