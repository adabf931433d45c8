//! Standard output, which holds only results, and standard error, which holds notes.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use regpat_sweep::Terminal;

/// The most characters of a user's text that a note quotes.
const MAX_QUOTED: usize = 200;
/// Fewer bytes are read before a progress bar could be.
const WORTH_A_BAR: u64 = 16 << 20;

/// Writes results at once, so that a reader down a pipe does not wait for them.
pub(crate) fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes.as_ref()).and_then(|()| out.flush()).context("cannot write the output")
}

/// `style` if standard output is a terminal that takes colour, and otherwise no style.
pub(crate) fn if_coloured(style: Style) -> Style {
    if AutoStream::choice(&io::stdout()) == ColorChoice::Never { Style::new() } else { style }
}

/// A bar over `total` bytes, or a count of bytes if the total is unknown. It shows only on a terminal.
pub(crate) fn progress(label: &str, total: Option<u64>) -> ProgressBar {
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

pub(crate) fn error(text: impl Display) {
    tell("error", AnsiColor::Red, &text.to_string());
}

fn tell(label: &str, colour: AnsiColor, text: &str) {
    let style = colour.on_default().bold();
    let lines: Vec<_> = text.trim_end().lines().map(|line| printable(line.as_bytes())).collect();
    // If standard error is closed or full, there is nowhere to say so.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n"));
}

/// A user's text in backquotes, cut short if it is long.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    format!("`{}`", shortened(text.as_ref(), MAX_QUOTED))
}

/// [`printable`], but cut short after `most` characters.
pub(crate) fn shortened(text: &[u8], most: usize) -> String {
    let mut shown = printable(&text[..text.len().min(4 * (most + 1))]);
    if let Some((cut, _)) = shown.char_indices().nth(most) {
        shown.replace_range(cut.., "…");
    }
    shown
}

/// `text` with control characters and invalid UTF-8 escaped, so that a terminal only shows it.
pub(crate) fn printable(text: &[u8]) -> String {
    let mut shown = String::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_control() {
                shown.extend(c.encode_utf8(&mut [0; 4]).as_bytes().escape_ascii().map(char::from));
            } else {
                shown.push(c);
            }
        }
        shown.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    shown
}

/// `1 line`, `2,000 lines`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count as u64), if count == 1 { "" } else { "s" })
}
