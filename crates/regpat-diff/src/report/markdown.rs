//! A report for a CI job's summary. A log's text stands only in code, where nothing is markup.

use std::fmt::Write as _;

use regpat_jobs::prose::{counted, printable};

use crate::report::finding::{Finding, Quote};
use crate::report::result::Diff;

/// The most lines that are quoted of a finding, if all are shown.
const EXCERPT: usize = 12;
/// GitHub takes a summary of 1 MiB, and a job may write more into it.
const MAX_BYTES: usize = 900 << 10;

impl Diff {
    /// The findings that are [`shown`](Finding::shown), or `all` of them, as Markdown. It stays
    /// under 1 MiB, and counts the findings that do not fit.
    pub fn markdown(&self, all: bool) -> String {
        let mut text = format!("### {}\n\n{}.\n", self.verdict(), self.sides(code));
        for (at, finding) in self.findings.iter().filter(|f| all || f.shown).enumerate() {
            if text.len() > MAX_BYTES {
                let rest = counted(self.findings.len() - at, "more finding");
                return text + &format!("\nThere is no room for {rest}.\n");
            }
            let excerpt = if all { finding.excerpt(EXCERPT) } else { finding.brief() };
            let heading = self.heading(finding, &excerpt);
            // Only backquotes hold a log's text.
            let heading = if heading.contains('`') { code(&heading) } else { heading };
            let lines = lines(finding, &excerpt);
            let fence = "`".repeat(backquotes(&lines).max(2) + 1);
            let _ = write!(text, "\n**{}. {}**: {heading}\n\n", at + 1, self.label(finding));
            let _ = writeln!(text, "{fence}text\n{lines}{fence}");
        }
        if let Some(rest) = self.not_shown().filter(|_| !all) {
            let _ = writeln!(text, "\nNot shown: {rest}. `--all` shows them.");
        }
        text
    }
}

fn lines(finding: &Finding, excerpt: &[Option<&Quote>]) -> String {
    let width = finding.passage.last().map_or(0, |quote| quote.place().len());
    let line = |quote: &Option<&Quote>| match quote {
        Some(quote) => format!("{:>width$}{} {}\n", quote.place(), quote.mark(), quote.shown()),
        None => format!("{:>width$}\n", "⋮"),
    };
    excerpt.iter().map(line).collect()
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
