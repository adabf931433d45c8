//! A report for a CI job's summary. A log's text stands only in code, where nothing is markup.

use std::fmt::Write as _;

use super::finding::{Finding, Quote};
use super::result::Diff;
use crate::prose::printable;

/// The most lines that are quoted of a finding.
const EXCERPT: usize = 12;

impl Diff {
    /// The findings that are [`shown`](Finding::shown), or `all` of them, as Markdown.
    pub fn markdown(&self, all: bool) -> String {
        let mut text = format!("### {}\n\n{}.\n", self.verdict(), self.sides(code));
        for (finding, number) in self.findings.iter().filter(|f| all || f.shown).zip(1..) {
            let summary = match finding.value {
                Some(_) => code(&finding.summary()),
                None => finding.summary(),
            };
            let lines = lines(finding);
            let fence = "`".repeat(backquotes(&lines).max(2) + 1);
            let _ = write!(text, "\n**{number}. {}**: {summary}\n\n", finding.change.name());
            let _ = writeln!(text, "{fence}text\n{lines}{fence}");
        }
        if let Some(rest) = self.not_shown().filter(|_| !all) {
            let _ = writeln!(text, "\nNot shown: {rest}. `--all` shows them.");
        }
        text
    }
}

fn lines(finding: &Finding) -> String {
    let width = finding.lines().last().map_or(3, |line| line.to_string().len());
    let line = |quote: Option<&Quote>| match quote {
        Some(quote) => format!("{:>width$}  {}\n", quote.place(), quote.shown()),
        None => format!("{:>width$}\n", "⋮"),
    };
    finding.excerpt(EXCERPT).into_iter().map(line).collect()
}

fn code(text: &str) -> String {
    let (text, ticks) = (printable(text.as_bytes()), "`".repeat(backquotes(text) + 1));
    let padding = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{padding}{text}{padding}{ticks}")
}

/// The length of the longest run of them.
fn backquotes(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or_default()
}
