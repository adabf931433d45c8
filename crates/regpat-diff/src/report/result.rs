use regpat_core::Template;
use regpat_jobs::Profile;
use regpat_jobs::prose::{counted, grouped, listed, quoted, shortened, some_of};

use crate::counts::{Counts, Part};
use crate::report::around::Around;
use crate::report::finding::{Finding, Quote};
use crate::runs::Runs;

/// What is new, gone or different in a log: what `regpat diff` and `regpat why` find.
///
/// ```
/// use regpat_diff::{Change, Diff, DiffOptions};
/// use regpat_io::Input;
///
/// let passed = Input::stream("passed", &b"job 4 started\njob 4 done\n"[..]);
/// let failed = Input::stream("failed", &b"job 7 started\nfatal: disk is full\n"[..]);
/// let diff = Diff::of(vec![passed], failed, &DiffOptions::default())?;
/// assert_eq!(diff.findings[0].change, Change::New);
/// assert_eq!(diff.findings[0].quotes[0].text, b"fatal: disk is full");
/// assert_eq!(diff.findings[1].change, Change::Gone);
/// # Ok::<(), regpat_jobs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diff {
    /// The differences, the likely causes first.
    pub findings: Vec<Finding>,
    /// The templates of the old logs, and then those of the records that they do not know.
    pub templates: Vec<Template>,
    /// The old logs. [`why`](Self::why) has none.
    pub old: Vec<Side>,
    /// The new log.
    pub new: Side,
    /// What the new log holds of each template, if [that was asked for](crate::DiffOptions::profiles).
    pub profiles: Option<Vec<Profile>>,
    /// The names of the files in folders and archives that were not read, since they are not text.
    pub skipped: Vec<String>,
    /// The lines near the findings, which are read with the profiles.
    pub(crate) around: Around,
    /// The records of each template in all old logs, and in the new one.
    counts: Vec<[u64; 2]>,
}

/// One log of a [`Diff`], a folder of them, or a file of templates.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Side {
    /// Its name.
    pub name: String,
    records: u64,
}

/// The most old logs that a report names, and the most characters of a command.
const MAX_NAMED: usize = 5;
const MAX_STEP: usize = 60;

impl Diff {
    /// What was compared, with no findings yet. The new run has so many `records`.
    pub(crate) fn empty(
        runs: &Runs,
        templates: Vec<Template>,
        old: &[Counts],
        new: &Counts,
        records: u64,
    ) -> Self {
        let mut counts = vec![[0; 2]; templates.len()];
        for (side, run) in old.iter().map(|run| (0, run)).chain([(1, new)]) {
            let all = run.iter().filter(|&(_, part, _)| part == Part::All);
            all.for_each(|(template, _, records)| counts[template][side] += records);
        }
        let old = runs.old.iter().zip(old);
        Self {
            findings: Vec::new(),
            templates,
            old: old
                .map(|(run, all)| Side { name: run.name.clone(), records: all.records() })
                .collect(),
            new: Side { name: runs.new.name.clone(), records },
            profiles: None,
            around: Around::new(),
            skipped: runs.skipped.clone(),
            counts,
        }
    }

    /// Whether any finding [is a failure](Finding::is_failure).
    pub fn has_failure(&self) -> bool {
        self.findings.iter().any(Finding::is_failure)
    }

    /// The result in a few words, such as `3 findings`.
    pub fn verdict(&self) -> String {
        let has_shared = self.counts.iter().any(|counts| !counts.contains(&0));
        match self.findings.len() {
            0 if self.old.is_empty() => "No line tells of a failure".into(),
            0 => "No differences".into(),
            _ if !has_shared && !self.old.is_empty() => "The logs have nothing in common".into(),
            count => counted(count, "finding"),
        }
    }

    /// What was compared, such as `b.log (9 records) against a.log (7 records)`. `name` writes a name.
    pub fn sides(&self, name: impl Fn(&str) -> String) -> String {
        let side =
            |side: &Side| format!("{} ({})", name(&side.name), counted(side.records, "record"));
        let old = some_of(self.old.iter().map(side), MAX_NAMED);
        let against = if old.is_empty() { "" } else { " against " };
        format!("{}{against}{old}", side(&self.new))
    }

    /// The word before a finding's heading: its [change](Finding::change) or, where nothing was
    /// compared, whether it has a failure or only stands near one.
    pub fn label(&self, finding: &Finding) -> &'static str {
        match self.old.is_empty() {
            true if finding.is_failure() => "error",
            true => "near",
            false => finding.change.name(),
        }
    }

    /// A finding's [summary](Finding::summary), with its file and its command, and with how much of it
    /// `excerpt` shows.
    pub fn heading(&self, finding: &Finding, excerpt: &[Option<&Quote>]) -> String {
        let shown = excerpt.iter().flatten().filter(|quote| !quote.is_context).count();
        let all = finding.quotes.len();
        let size = if shown < all { format!("{shown} of ") } else { String::new() }
            + &counted(all, "line");
        let mut text = if self.old.is_empty() { size.clone() } else { finding.summary() };
        if let Some(file) = finding.file.as_ref().filter(|&file| *file != self.new.name) {
            text += &format!(" in {}", quoted(file));
        }
        if finding.other_files > 0 {
            text += &format!(" and {}", counted(finding.other_files, "other file"));
        }
        if let Some(step) = finding.step.as_ref().filter(|step| {
            !finding.has_same_step && !excerpt.iter().flatten().any(|q| q.line == step.line)
        }) {
            text +=
                &format!(", after `{}` at line {}", shortened(&step.text, MAX_STEP), step.place());
        }
        if shown < all && !self.old.is_empty() {
            text += &format!(" ({size})");
        }
        text
    }

    /// The findings that are not [`shown`](Finding::shown), if any: `12 new and 3 gone`.
    pub fn not_shown(&self) -> Option<String> {
        let rest = || self.findings.iter().filter(|finding| !finding.shown);
        if self.old.is_empty() {
            return rest().next().map(|_| counted(rest().count(), "less likely finding"));
        }
        let count = |kind| (rest().filter(|finding| finding.change.name() == kind).count(), kind);
        let counts = ["new", "gone", "more", "less", "value"].map(count).into_iter();
        let counts = counts.filter(|&(count, _)| count > 0);
        let parts: Vec<_> =
            counts.map(|(n, kind)| format!("{} {kind}", grouped(n as u64))).collect();
        let failures = match rest().filter(|finding| finding.is_failure()).count() {
            0 => String::new(),
            count => format!(", with {}", counted(count, "failure")),
        };
        (!parts.is_empty()).then(|| listed(&parts) + &failures)
    }

    /// The records of the template at this place, in all old logs.
    pub fn old_count(&self, template: usize) -> u64 {
        self.counts[template][0]
    }

    /// The records of the template at this place, in the new log.
    pub fn new_count(&self, template: usize) -> u64 {
        self.counts[template][1]
    }
}

impl Side {
    /// The number of its records.
    pub fn records(&self) -> u64 {
        self.records
    }
}
