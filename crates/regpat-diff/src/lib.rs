//! What is new, gone or different in a log, and why it failed: the work of `regpat diff` and `regpat why`.
//!
//! ```
//! use regpat_diff::Diff;
//! use regpat_io::Input;
//!
//! let passed = Input::stream("passed", &b"job 4 started\n"[..]);
//! let failed = Input::stream("failed", &b"job 7 started\nfatal: disk is full\n"[..]);
//! assert!(Diff::of(vec![passed], failed, &Default::default())?.has_failure());
//! # Ok::<(), regpat_jobs::Error>(())
//! ```
//!
//! The old logs become a `baseline`. A `survey` of the new one counts its records and notes the new
//! ones, whose `lines` are then read with their neighbours. Each line gets a `score`, lines that
//! stand together become `events`, and the counts give the changes of `frequency`. The `report`
//! chooses what fits on a screen. `why` is the same with an empty baseline.

mod baseline;
mod counts;
mod events;
mod frequency;
mod lines;
mod reads;
mod records_in;
mod report;
mod runs;
mod score;
mod statistics;
mod survey;
mod tuning;
mod unfinished;

use std::num::NonZeroUsize;

use regpat_core::NonExhaustive;
use regpat_io::Input;
use regpat_jobs::{Error, Profile, Window};
use regpat_templates::{Reading, TemplateSet};

use crate::baseline::Baseline;
use crate::frequency::CountedRuns;
use crate::lines::Lines;
pub use crate::report::finding::{Change, Finding, NewValue, Quote};
pub use crate::report::result::{Diff, Side};
use crate::report::{around, brief};
use crate::runs::Runs;
use crate::score::{WEIGHTS, score};
use crate::survey::Survey;

/// How to find the [`Diff::of`] some logs, or [`Diff::why`] one failed.
#[derive(Clone, Debug, Default)]
pub struct DiffOptions {
    /// How text is read: one field alone, or each line as a record of its own. A file of templates
    /// adds how its own log was read.
    pub reading: Reading,
    /// The records of the new log that are looked at. Old logs are read whole.
    pub window: Window,
    /// Also find the new log's [`profiles`](Diff::profiles) and the lines around the findings, which a
    /// page shows.
    pub profiles: bool,
    /// The most threads, or `None` for one a core. The result does not depend on it.
    pub threads: Option<NonZeroUsize>,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

impl Diff {
    /// Compares the log `new` with the `old` ones, each of which may also be a file of templates.
    /// A folder or a zip archive is one log.
    ///
    /// Memory does not follow the number of lines. A stream is [pinned](Input::pin).
    ///
    /// # Errors
    ///
    /// If there is no old log, or an input cannot be read, is blank or is not text.
    pub fn of(old: Vec<Input>, new: Input, options: &DiffOptions) -> Result<Self, Error> {
        if old.is_empty() {
            return Err(Error::NoBaseline);
        }
        let runs = Runs::open(old, vec![new], options)?;
        reads::compare(&runs, options)?.map_or_else(|| compare(&runs, options, &WEIGHTS), Ok)
    }

    /// Compares the records of `logs` from `time` on with those before it: what `regpat diff --split`
    /// does. The [window](DiffOptions::window) bounds both.
    ///
    /// # Errors
    ///
    /// Those of [`why`](Self::why) and of [`Window::select_some`], for each side.
    pub fn split(logs: Vec<Input>, time: &str, options: &DiffOptions) -> Result<Self, Error> {
        compare(&Runs::split(logs, time, options)?, options, &WEIGHTS)
    }

    /// Finds the failures in `logs`, with the likely causes first: what `regpat why` does. It has
    /// no findings if nothing failed.
    ///
    /// ```
    /// use regpat_diff::Diff;
    /// use regpat_io::Input;
    ///
    /// let log = Input::stream("build", &b"linking\ncart.c:9: error: no `tax_rate`\n"[..]);
    /// let why = Diff::why(vec![log], &Default::default())?;
    /// assert_eq!(why.findings[0].example().unwrap().line, Some(2));
    /// # Ok::<(), regpat_jobs::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an input cannot be read, is blank or is not text.
    pub fn why(logs: Vec<Input>, options: &DiffOptions) -> Result<Self, Error> {
        compare(&Runs::open(Vec::new(), logs, options)?, options, &WEIGHTS)
    }
}

fn compare(runs: &Runs, options: &DiffOptions, weights: &[f32]) -> Result<Diff, Error> {
    let baseline = Baseline::of(runs)?;
    let survey = Survey::of(runs, &baseline.set)?;
    let known = baseline.set.templates();
    let comparison = CountedRuns { templates: known, old: &baseline.counts, new: &survey.counts };
    let shifts = comparison.shifts();
    let mut lines = Lines::read(runs, &baseline.set, &survey, &shifts)?;
    score(&mut lines.all, weights);

    let templates: Vec<_> = known.iter().chain(survey.unknown.templates()).cloned().collect();
    let mut diff = Diff::empty(runs, templates, &baseline.counts, &survey.counts, survey.records);
    let mut findings = events::findings(&lines, &survey, &diff);
    findings.extend(shifts.iter().map(|shift| shift.finding(&lines)));
    findings.extend(comparison.gone());
    diff.findings = brief::arranged(findings, !runs.old.is_empty());
    if options.profiles {
        diff.around = around::read(&diff.findings, runs.new_logs())?;
    }
    if options.profiles && !runs.old.is_empty() {
        let set =
            TemplateSet::of_templates(diff.templates.clone()).with_reading(runs.reading.clone());
        diff.profiles = Some(Profile::of_set(&set, runs.new_logs(), runs.threads)?);
    }
    Ok(diff)
}
