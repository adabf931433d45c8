//! Compares runs of reads, whose structure shows only in many at once. So all are mined together.

use regpat_core::{LineKind, lines};
use regpat_jobs::prose::start_of;
use regpat_jobs::records::first_block;
use regpat_jobs::{Error, MatchOptions, Profile, Row, Scanner, mine_reads};
use regpat_templates::TemplateSet;

use crate::DiffOptions;
use crate::counts::{Counts, Part};
use crate::frequency::CountedRuns;
use crate::lines::{Line, Lines};
use crate::report::brief;
use crate::report::finding::{Change, Finding};
use crate::report::result::Diff;
use crate::runs::{Run, Runs};
use crate::tuning::MAX_NOTES_OF_A_KIND;

/// None if the runs are text.
pub(crate) fn compare(runs: &Runs, options: &DiffOptions) -> Result<Option<Diff>, Error> {
    let start = first_block(&runs.new_logs()[0])?;
    if !start.kind().is_sequences() && LineKind::of(lines(start.text())) != LineKind::Symbols {
        return Ok(None);
    }
    let saved = runs.old.iter().filter_map(|run| run.saved.as_ref());
    let known: Vec<_> = saved.flat_map(|set| set.templates().to_vec()).collect();
    if runs.reading.field.is_some() || known.iter().any(|template| template.reads.is_none()) {
        return Ok(None);
    }
    let Some(templates) = &mine_reads(&runs.logs, &known, runs.threads)? else { return Ok(None) };
    let matching = MatchOptions { threads: Some(runs.threads), ..Default::default() };
    let set = TemplateSet::of_templates(templates.clone());
    let scanner = Scanner::of_templates(set.clone(), &matching);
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
    let comparison = CountedRuns { templates, old: &old, new: &new };
    let mut findings: Vec<_> = comparison.shifts().iter().map(|s| s.finding(&lines)).collect();
    for (at, template) in templates.iter().enumerate().filter(|&(at, _)| diff.old_count(at) == 0) {
        // Every read fits the template `*`, so fitting that one does not make a read known.
        let is_known =
            known.iter().any(|old| old.id == template.id && old.pattern.terminal_count() > 0);
        let Some(&(file, _)) = new.firsts(at, Part::All).first().filter(|_| !is_known) else {
            continue;
        };
        let own = lines.all.iter().filter(|line| line.kind == at as u64 && line.place.0 == file);
        findings.push(Finding {
            file: Some(lines.files[file].clone()),
            new_count: diff.new_count(at),
            ..Finding::new(Change::New, vec![at], own.map(|line| line.quote(false)).collect())
        });
    }
    findings.extend(comparison.gone());
    diff.findings = brief::arranged(findings, true);
    let profiles = options.profiles.then(|| Profile::of_set(&set, runs.new_logs(), runs.threads));
    diff.profiles = profiles.transpose()?;
    Ok(Some(diff))
}
