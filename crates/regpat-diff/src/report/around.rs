//! The lines around the findings, for a page.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use regpat_io::{Error, Input};
use regpat_jobs::prose::Quoter;
use regpat_templates::Entry;

use crate::report::finding::Finding;
use crate::report::result::Diff;

/// The most lines on each side of a quoted one.
const REACH: u64 = 20;
/// Lines are kept around the first findings, until they are about so many.
const MAX_LINES: usize = 3000;

/// By the name of their file and their number.
pub(crate) type Around = BTreeMap<String, BTreeMap<u64, Vec<u8>>>;

/// The lines of `logs` around `findings`.
pub(crate) fn read(findings: &[Finding], logs: &[Input]) -> Result<Around, Error> {
    let mut all = Around::new();
    for finding in findings {
        let count: usize = all.values().map(BTreeMap::len).sum();
        let Some(file) = finding.file.clone().filter(|_| count < MAX_LINES) else { continue };
        all.entry(file).or_default().extend(near(finding).flatten().map(|line| (line, Vec::new())));
    }
    for log in logs {
        let Some(wanted) = all.get_mut(&log.to_string()) else { continue };
        let (mut found, last) = (BTreeMap::new(), wanted.keys().next_back().copied());
        let mut quoter = Quoter::default();
        log.peek_while(|block| {
            let records = block.records().filter(|record| wanted.contains_key(&record.line));
            found.extend(
                records.map(|record| (record.line, quoter.quote(&Entry::of_line(record.text)))),
            );
            block.records().next().map(|first| first.line) < last
        })?;
        *wanted = found;
    }
    Ok(all)
}

fn near(finding: &Finding) -> impl Iterator<Item = RangeInclusive<u64>> {
    let lines = finding.excerpt(Diff::PAGE_EXCERPT).into_iter().filter_map(|quote| quote?.line);
    lines.map(|line| line.saturating_sub(REACH)..=line + REACH)
}

impl Diff {
    /// The lines of a finding's [excerpt](Finding::excerpt) that have [lines around](Self::lines_around) them.
    pub const PAGE_EXCERPT: usize = 30;

    /// The lines near those of `finding`, with their numbers, if they were
    /// [asked for](crate::DiffOptions::profiles). Some come twice.
    pub fn lines_around(&self, finding: &Finding) -> impl Iterator<Item = (u64, &[u8])> {
        let read = finding.file.as_ref().and_then(|file| self.around.get(file));
        let read = near(finding).flat_map(move |near| read.map(|all| all.range(near))).flatten();
        read.map(|(&line, text)| (line, &text[..]))
    }
}
