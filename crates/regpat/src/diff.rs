//! What is new, gone or different in a log, and why it failed.
//!
//! The old logs become a [`baseline`]. A [`survey`] of the new one counts its records and notes the
//! news, whose [`lines`] are then read with their neighbours. Each line gets a [`score`], lines that
//! stand together become [`events`], and the counts give the changes of [`frequency`]. The [`brief`]
//! chooses what fits on a screen. `why` is the same with an empty baseline.

mod around;
mod baseline;
mod brief;
mod counts;
mod events;
mod excerpt;
mod finding;
#[cfg(test)]
mod fit;
mod frequency;
mod lines;
mod markdown;
mod reads;
mod result;
mod runs;
mod score;
mod signs;
mod statistics;
mod survey;
mod tuning;
mod unfinished;

use std::num::NonZeroUsize;

use regpat_core::{NonExhaustive, Template};
use regpat_io::Input;
use regpat_templates::{Reading, TemplateSet};

pub(crate) use self::around::EXCERPT;
use self::baseline::Baseline;
pub use self::finding::{Change, Finding, NewValue, Quote};
use self::frequency::Comparison;
use self::lines::Lines;
pub use self::result::{Diff, Side};
use self::runs::Runs;
use self::score::{WEIGHTS, score};
use self::survey::Survey;
use crate::error::Error;
use crate::profile::Profile;
use crate::scan::{MatchOptions, Scanner};
use crate::time::window::Window;

/// How to find the [`Diff::of`] some logs, or [`Diff::why`] one failed.
#[derive(Clone, Debug, Default)]
pub struct DiffOptions {
    /// How text is read: one field alone, or each line as a record of its own. A file of templates
    /// adds how its own log was read.
    pub reading: Reading,
    /// The records of the new log that are looked at. Old logs are read whole.
    pub window: Window,
    /// Also find the new log's [`profiles`](Diff::profiles) and the lines around the findings, which a
    /// [`Page`](crate::Page) shows.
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

    /// Finds the failures in `logs`, with the likeliest cause first: what `regpat why` does. It has
    /// no findings if nothing failed.
    ///
    /// ```
    /// use regpat::{Diff, Input};
    ///
    /// let log = Input::stream("build", &b"linking\ncart.c:9: error: no `tax_rate`\n"[..]);
    /// let why = Diff::why(vec![log], &Default::default())?;
    /// assert_eq!(why.findings[0].example().unwrap().line, Some(2));
    /// # Ok::<(), regpat::Error>(())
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
    let comparison = Comparison { templates: known, old: &baseline.counts, new: &survey.counts };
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
        diff.profiles = Some(profiles(&diff.templates, runs)?);
    }
    Ok(diff)
}

fn profiles(templates: &[Template], runs: &Runs) -> Result<Vec<Profile>, Error> {
    let set = TemplateSet::of_templates(templates.to_vec()).with_reading(runs.reading.clone());
    let options = MatchOptions { threads: Some(runs.threads), ..Default::default() };
    Ok(Profile::all(templates, &Scanner::of_mined(&set, &options), runs.new_logs())?)
}
