//! What the old runs hold: their templates with their outcomes, and each run's counts.

use regpat_io::Block;
use regpat_jobs::records::whole_records;
use regpat_jobs::{Error, mine_text};
use regpat_templates::{Labeler, TemplateSet, merge_templates};

use crate::counts::{Counts, Parts};
use crate::runs::{Run, Runs};

pub(crate) struct Baseline {
    pub(crate) set: TemplateSet,
    /// For each old run.
    pub(crate) counts: Vec<Counts>,
}

impl Baseline {
    pub(crate) fn of(runs: &Runs) -> Result<Self, Error> {
        let (mined, _) = mine_text(runs.old_logs(), &runs.reading, &[], runs.threads)?;
        let mut all = Vec::new();
        let mut add = |set: &TemplateSet| merge_templates(&mut all, set.templates(), &[]);
        let saved: Vec<_> = runs.old.iter().map(|run| run.saved.as_ref().map(&mut add)).collect();
        let of_mined = add(mined.set());
        let set = match &runs.old[..] {
            [Run { saved: Some(only), .. }] if only.is_plain() => {
                TemplateSet::new(all.into_iter().map(|template| template.pattern).collect())
            }
            _ => TemplateSet::of_templates(all).with_reading(runs.reading.clone()),
        };

        let parts = Parts::of(set.templates());
        let is_mined_alone = runs.old.iter().filter(|run| run.saved.is_none()).count() == 1;
        let counts = |(run, places): (&Run, &Option<Vec<usize>>)| {
            let (own, places) = match run.saved.as_ref().zip(places.as_ref()) {
                Some(saved) => saved,
                None if is_mined_alone => (mined.set(), &of_mined),
                None => return count(run, runs, &set, &parts),
            };
            let mut counts = Counts::default();
            for (template, &place) in own.templates().iter().zip(places) {
                counts.add_template(place, template, &parts);
            }
            Ok(counts)
        };
        let counts = runs.old.iter().zip(&saved).map(counts).collect::<Result<_, _>>()?;
        Ok(Self { set, counts })
    }
}

/// Counts a run that was mined together with others.
fn count(run: &Run, runs: &Runs, set: &TemplateSet, parts: &Parts) -> Result<Counts, Error> {
    let mut all = Counts::default();
    let new = || (set.labeler(&runs.reading), Counts::default());
    let work = |(labeler, counts): &mut (Labeler, Counts), block: &Block| {
        for record in runs.reading.entries(block.text()) {
            if let Some(read) = labeler.read(&record)
                && let Some(template) = read.fits
            {
                counts.add_record(template, read.outcome, parts, (0, 0));
            }
        }
        Ok::<_, Error>(())
    };
    for log in runs.logs_of(run) {
        let reader = whole_records(log, runs.reading.clone(), None)?;
        reader.in_order(runs.threads, new, work, Ok)?.iter().for_each(|(_, part)| all.merge(part));
    }
    Ok(all)
}
