use regpat_core::Template;

use super::finding::Finding;
use crate::profile::Profile;
use crate::prose::{counted, grouped, listed};

/// What is new, gone or different in a log: what `regpat diff` finds.
///
/// ```
/// use regpat::{Change, Diff, DiffOptions, Input};
///
/// let passed = Input::stream("passed", &b"job 4 started\njob 4 done\n"[..]);
/// let failed = Input::stream("failed", &b"job 7 started\nfatal: disk is full\n"[..]);
/// let diff = Diff::of(vec![passed], failed, &DiffOptions::default())?;
/// assert_eq!(diff.findings[0].change, Change::New);
/// assert_eq!(diff.findings[0].quotes[0].text, b"fatal: disk is full");
/// assert_eq!(diff.findings[1].change, Change::Gone);
/// # Ok::<(), regpat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diff {
    /// The differences, the likeliest cause first.
    pub findings: Vec<Finding>,
    /// The templates of all logs together.
    pub templates: Vec<Template>,
    /// The old logs.
    pub old: Vec<Side>,
    /// The new log.
    pub new: Side,
    /// What the new log holds of each template, if [that was asked for](crate::DiffOptions::profiles).
    pub profiles: Option<Vec<Profile>>,
}

/// One log of a [`Diff`], or a file of templates.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Side {
    /// Its name.
    pub name: String,
    /// Its records of each of the [`templates`](Diff::templates).
    pub counts: Vec<u64>,
}

impl Diff {
    /// The result in a few words, such as `3 findings`.
    pub fn verdict(&self) -> String {
        let is_shared = |at: usize| self.new.counts[at] > 0 && self.old_count(at) > 0;
        match self.findings.len() {
            0 => "No differences".into(),
            _ if !(0..self.templates.len()).any(is_shared) => {
                "The logs have nothing in common".into()
            }
            count => counted(count, "finding"),
        }
    }

    /// What was compared, such as `b.log (9 records) against a.log (7 records)`. `name` writes a name.
    pub fn sides(&self, name: impl Fn(&str) -> String) -> String {
        let side =
            |side: &Side| format!("{} ({})", name(&side.name), counted(side.records(), "record"));
        format!(
            "{} against {}",
            side(&self.new),
            listed(&self.old.iter().map(side).collect::<Vec<_>>())
        )
    }

    /// The findings that are not [`shown`](Finding::shown), if any: `12 new and 3 gone`.
    pub fn not_shown(&self) -> Option<String> {
        let rest = || self.findings.iter().filter(|finding| !finding.shown);
        let count = |kind| (rest().filter(|finding| finding.change.name() == kind).count(), kind);
        let counts = ["new", "gone", "more", "less", "value"].map(count).into_iter();
        let counts = counts.filter(|&(count, _)| count > 0);
        let parts: Vec<_> =
            counts.map(|(n, kind)| format!("{} {kind}", grouped(n as u64))).collect();
        (!parts.is_empty()).then(|| listed(&parts))
    }

    /// The records of the template at this place, in all old logs.
    pub fn old_count(&self, template: usize) -> u64 {
        self.old.iter().map(|side| side.counts[template]).sum()
    }
}

impl Side {
    /// The number of its records.
    pub fn records(&self) -> u64 {
        self.counts.iter().sum()
    }
}
