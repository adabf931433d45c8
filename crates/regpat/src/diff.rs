//! What is new, gone or different in a log.
//!
//! The logs are mined together, and then read again: the old ones into a [`baseline`], and the new
//! one into [`marks`]. [`findings`] and [`values`] compare the two, and [`rank`] puts the likeliest cause first.

mod baseline;
mod events;
mod evidence;
mod finding;
mod findings;
mod frequency;
mod markdown;
mod marks;
mod rank;
mod result;
mod statistics;
mod tuning;
mod values;
mod watch;

use std::num::NonZeroUsize;

use regpat_core::{NonExhaustive, Template, is_blank};
use regpat_io::{Block, Input};
use regpat_templates::{Reading, is_template_file};

use self::baseline::Baseline;
use self::evidence::Evidence;
pub use self::finding::{Change, Finding, NewValue, Quote};
use self::frequency::Counts;
use self::marks::Marks;
pub use self::result::{Diff, Side};
use self::watch::Watch;
use crate::error::Error;
use crate::format::Format;
use crate::mining::{MineOptions, Mining};
use crate::profile::Profile;
use crate::template_file::read_templates;

/// How to find the [`Diff::of`] some logs.
#[derive(Clone, Debug, Default)]
pub struct DiffOptions {
    /// How text is read: one field alone, or each line as a record of its own.
    pub reading: Reading,
    /// Also find the new log's [`profiles`](Diff::profiles), which a [`Page`](crate::Page) shows.
    pub profiles: bool,
    /// The most threads, or `None` for one a core. The result does not depend on it.
    pub threads: Option<NonZeroUsize>,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

impl Diff {
    /// Compares the log `new` with the `old` ones, each of which may also be a file of templates.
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
        let names: Vec<_> = old.iter().map(Input::to_string).collect();
        // A file of templates is read at once. Each `None` stands for the next log.
        let (mut logs, mut saved) = (Vec::new(), Vec::<Option<Vec<Template>>>::new());
        for input in old {
            if is_template_file(first_block(&input)?.text()) {
                saved.push(Some(read_templates(input)?.templates().to_vec()));
            } else {
                saved.push(None);
                logs.push(input);
            }
        }
        if is_template_file(first_block(&new)?.text()) {
            return Err(Error::TemplatesAsNew(new.to_string()));
        }
        logs.push(new);
        let DiffOptions { reading, threads, .. } = options.clone();
        let known = saved.iter().flatten().flatten().cloned().collect();
        let mine = MineOptions { per_line: true, reading, known, threads, ..Default::default() };
        let mining = Mining::of(&logs, &mine)?;
        let (templates, scanner) = (mining.templates(), mining.scanner(Format::Pattern));

        let mut unread = logs.iter();
        let mut next_log =
            || unread.next().expect("there is a log for each `None`, and the new one");
        let (mut baseline, mut counts) = (Baseline::empty(templates), Vec::new());
        for saved in &saved {
            let one = match saved {
                Some(saved) => Baseline::of_saved(saved, templates),
                None => Baseline::read(next_log(), &scanner, templates)?,
            };
            counts.push(one.counts());
            baseline = baseline.merged(one, true);
        }
        let new = next_log();
        let watches: Vec<_> = baseline.0.iter().zip(templates).map(Watch::all).collect();
        let marks = Marks::read(new, &scanner, &baseline, &watches)?;
        let counts = Counts { old: counts, new: marks.counts.clone() };
        let (have_order, watches) = (!mining.is_of_reads(), &watches[..]);
        let evidence = Evidence {
            templates,
            counts: &counts,
            baseline: &baseline,
            watches,
            marks: &marks,
            have_order,
        };
        let mut findings = evidence.changed_templates();
        findings.extend(evidence.changed_values(&findings));
        rank::rank(&mut findings);

        let profiles =
            options.profiles.then(|| Profile::all(templates, &scanner, std::slice::from_ref(new)));
        Ok(Self {
            findings,
            templates: templates.to_vec(),
            old: names
                .into_iter()
                .zip(counts.old)
                .map(|(name, counts)| Side { name, counts })
                .collect(),
            new: Side { name: new.to_string(), counts: counts.new },
            profiles: profiles.transpose()?,
        })
    }
}

/// The first records of `input` that are not blank, if they are text.
fn first_block(input: &Input) -> Result<Block, Error> {
    input.pin()?;
    let is_filled = |block: &Result<Block, _>| !block.as_ref().is_ok_and(|b| is_blank(b.text()));
    match input.open()?.find(is_filled).transpose()? {
        None => Err(Error::NothingToCompare(input.to_string())),
        Some(block) if is_binary(block.text()) => Err(Error::Binary(input.to_string())),
        Some(block) => Ok(block),
    }
}

/// A log may have a run of zeros where a machine crashed, but few other control characters.
fn is_binary(start: &[u8]) -> bool {
    let start = &start[..start.len().min(8 << 10)];
    let count = |test: fn(u8) -> bool| start.iter().filter(|&&byte| test(byte)).count();
    let zeros = count(|byte| byte == 0);
    zeros == start.len() - 1
        || zeros > 0 && 50 * count(|byte| matches!(byte, 1..=6 | 14..=26)) > start.len() - zeros
}
