//! Compares runs of reads, whose structure shows only in many at once. So all are mined together.

use regpat_core::{LineKind, lines};

use super::counts::{Counts, Part};
use super::finding::{Change, Finding};
use super::frequency::Comparison;
use super::lines::{Line, Lines};
use super::result::Diff;
use super::runs::{Run, Runs};
use super::tuning::MAX_NOTES_OF_A_KIND;
use super::{DiffOptions, brief};
use crate::error::Error;
use crate::logs::first_block;
use crate::mining::reads::mine_as_one;
use crate::profile::Profile;
use crate::prose::start_of;
use crate::scan::{MatchOptions, Row, Scanner};

/// None if the runs are text.
pub(super) fn compare(runs: &Runs, options: &DiffOptions) -> Result<Option<Diff>, Error> {
    let start = first_block(&runs.new_logs()[0])?;
    if !start.kind().is_sequences() && LineKind::of(lines(start.text())) != LineKind::Symbols {
        return Ok(None);
    }
    let saved = runs.old.iter().filter_map(|run| run.saved.as_ref());
    let known: Vec<_> = saved.flat_map(|set| set.templates().to_vec()).collect();
    if runs.reading.field.is_some() || known.iter().any(|template| template.reads.is_none()) {
        return Ok(None);
    }
    let Some(library) = mine_as_one(&runs.logs, &known, runs.threads)? else { return Ok(None) };
    let matching = MatchOptions { threads: Some(runs.threads), ..Default::default() };
    let (templates, scanner) =
        (&library.templates, Scanner::of_reads(library.templates.clone(), &matching));
    let count = |run: &Run, kept: u64| {
        let (mut counts, mut lines) = (Counts::default(), Vec::new());
        for old in run.saved.iter().flat_map(|set| set.templates()) {
            let place = templates.iter().position(|template| template.has_id(old.id));
            place.inspect(|&at| counts.add_records(at, Part::All, old.count));
        }
        for (file, log) in runs.logs_of(run).iter().enumerate() {
            let line =
                |row: &Row| Some((row.template()?, row.record.line, start_of(row.record.text)));
            let keep = |reads: Vec<(usize, u64, Vec<u8>)>| {
                for (at, position, text) in reads {
                    let place = (file, position);
                    counts.add(at, Part::All, place);
                    let line = Line { place, position, text, kind: at as u64, ..Line::default() };
                    lines.extend((counts.get(at, Part::All) <= kept).then_some(line));
                }
                Ok::<_, Error>(())
            };
            scanner.render(log, |rows| Ok(rows.iter().filter_map(line).collect()), keep)?;
        }
        Ok::<_, Error>((counts, Lines::new(lines, runs.logs_of(run))))
    };
    let old = runs.old.iter().map(|run| Ok(count(run, 0)?.0)).collect::<Result<Vec<_>, Error>>()?;
    let (new, lines) = count(&runs.new, MAX_NOTES_OF_A_KIND.into())?;

    let mut diff = Diff::empty(runs, templates.to_vec(), &old, &new, new.records());
    let comparison = Comparison { templates, old: &old, new: &new };
    let mut findings: Vec<_> = comparison.shifts().iter().map(|s| s.finding(&lines)).collect();
    for (at, template) in templates.iter().enumerate().filter(|&(at, _)| diff.old_count(at) == 0) {
        // Any read fits the row of the junk, so none is known by it.
        let is_known =
            known.iter().any(|old| old.id == template.id && old.pattern.terminal_count() > 0);
        let Some(&(file, _)) = new.firsts(at, Part::All).first().filter(|_| !is_known) else {
            continue;
        };
        let own = lines.all.iter().filter(|line| line.kind == at as u64 && line.place.0 == file);
        findings.push(Finding {
            file: Some(lines.files[file].clone()),
            new_count: diff.new_count(at),
            quotes: own.map(|line| line.quote(false)).collect(),
            ..Finding::new(Change::New, vec![at], None)
        });
    }
    findings.extend(comparison.gone());
    diff.findings = brief::arranged(findings, true);
    let profiles = options.profiles.then(|| Profile::all(templates, &scanner, runs.new_logs()));
    diff.profiles = profiles.transpose()?;
    Ok(Some(diff))
}
