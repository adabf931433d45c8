//! One difference between logs.

use std::cmp::Reverse;

use foldhash::HashSet;
use regpat_jobs::prose::{counted, grouped, line_shown, quoted, some_of};

use crate::score::signs::{Sign, Signs};

/// One difference between the old logs and the new one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What has changed.
    pub change: Change,
    /// Whether it is among the few that a short report shows.
    pub shown: bool,
    /// The name of the file that its lines are in. What is gone has none.
    pub file: Option<String>,
    /// How many other files have it too.
    pub other_files: usize,
    /// The command that a shell or a CI showed last before it, if it is a failure.
    pub step: Option<Quote>,
    /// Its templates, by their places in [`Diff::templates`](crate::Diff::templates).
    pub templates: Vec<usize>,
    /// The records of those templates in all old logs.
    pub old_count: u64,
    /// Its records in the new log.
    pub new_count: u64,
    /// Its own lines in the new log, rising. Of very many, it has the first. If its templates are
    /// gone, it has one line of each from an old log. An [`excerpt`](Self::excerpt) has their context too.
    pub quotes: Vec<Quote>,
    /// The chance of such a change if nothing had changed, where that was tested.
    pub chance: Option<f64>,
    /// The new value, if that is what has changed.
    pub value: Option<NewValue>,
    /// Its quotes among their context.
    pub(crate) passage: Vec<Quote>,
    pub(crate) has_failed: bool,
    /// Whether it is a new failure, or has a line that may well be the cause of one.
    pub(crate) is_likely: bool,
    pub(crate) measure: Measure,
    /// Whether the finding that is shown before it follows the same command.
    pub(crate) has_same_step: bool,
}

/// What a frequency is measured against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Measure {
    None,
    /// The templates that have changed as most did.
    Log,
    /// All records of its template.
    Template,
}

/// What has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// No old log has these templates or these failures; or this [`value`](Finding::value), which is
    /// too rare to test.
    New,
    /// Every old log has these templates, and the new one does not.
    Gone,
    /// The template, or one of its outcomes, is this many times as frequent, which is more.
    More(f64),
    /// The template is this many times as frequent, which is less.
    Less(f64),
    /// A known template has a new state, or a [`value`](Finding::value) that tells of a new failure.
    Value,
}

/// The values that a slot has had, and now has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewValue {
    /// The slot's name, if it has one.
    pub name: Option<String>,
    /// Some of the values that it had.
    pub old: Vec<Vec<u8>>,
    /// Those that it had not, as they came.
    pub new: Vec<Vec<u8>>,
}

/// A line of a [`Finding`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quote {
    /// Its number in the new log. A line of an old log has none.
    pub line: Option<u64>,
    /// Its start as a terminal would show it, with `***` for each secret.
    pub text: Vec<u8>,
    /// Whether it only stands near the finding's own lines.
    pub is_context: bool,
    /// It rises by one from a line to the next that is not blank.
    pub(crate) position: u64,
    pub(crate) paragraph: usize,
    /// Lines with the same words have the same kind.
    pub(crate) kind: u64,
    /// Its score, in thousandths.
    pub(crate) weight: i32,
    pub(crate) signs: Signs,
    pub(crate) is_in_brief: bool,
}

impl Finding {
    pub(crate) fn new(change: Change, templates: Vec<usize>, passage: Vec<Quote>) -> Self {
        Self {
            change,
            shown: false,
            file: None,
            other_files: 0,
            step: None,
            templates,
            old_count: 0,
            new_count: 0,
            quotes: passage.iter().filter(|quote| !quote.is_context).cloned().collect(),
            chance: None,
            value: None,
            passage,
            has_failed: false,
            is_likely: false,
            has_same_step: false,
            measure: Measure::None,
        }
    }

    /// The numbers of its own lines in its [`file`](Self::file).
    pub fn lines(&self) -> impl Iterator<Item = u64> {
        self.quotes.iter().filter_map(|quote| quote.line)
    }

    /// Whether it tells of a failure that is new, or has become more frequent.
    pub fn is_failure(&self) -> bool {
        self.has_failed && !matches!(self.change, Change::Gone | Change::Less(_))
    }

    /// The one of its own lines that says most.
    pub fn example(&self) -> Option<&Quote> {
        self.quotes.iter().min_by_key(|quote| Reverse(quote.weight))
    }

    /// The lines that a short report shows, in order. `None` stands for a gap.
    pub fn brief(&self) -> Vec<Option<&Quote>> {
        with_gaps(self.passage.iter().filter(|quote| quote.is_in_brief))
    }

    /// The `most` lines that say most, in order. `None` stands for a gap.
    pub fn excerpt(&self, most: usize) -> Vec<Option<&Quote>> {
        with_gaps(self.best(most).into_iter().map(|at| &self.passage[at]))
    }

    /// The places in its passage of the `most` lines that say most, rising. Of many, repeats are left out.
    pub(crate) fn best(&self, most: usize) -> Vec<usize> {
        let mut best: Vec<_> = (0..self.passage.len()).collect();
        if best.len() > most {
            let order =
                |quote: &Quote| (quote.is_context, !quote.is_in_brief, Reverse(quote.weight));
            best.sort_by_key(|&at| order(&self.passage[at]));
            let (mut kinds, mut count) = (HashSet::default(), 0..);
            best.retain(|&at| {
                kinds.insert(self.passage[at].kind) | (count.next() < Some(LEAST_QUOTED))
            });
            best.truncate(most);
            best.sort_unstable();
        }
        best
    }

    /// What it is, in a few words that follow its [`change`](Self::change).
    pub fn summary(&self) -> String {
        let Self { old_count, new_count, .. } = *self;
        let kinds = match self.templates.len() {
            0 | 1 => String::new(),
            many => format!(" of {many} kinds"),
        };
        let records = counted(new_count, "record");
        if let Some(NewValue { name, old, new }) = &self.value {
            let named = |values: &[Vec<u8>]| some_of(values.iter().map(quoted), MAX_NAMED);
            let name = name.as_ref().map(|name| format!("{} is ", quoted(name)));
            let before = (!old.is_empty()).then(|| format!("; before, {}", named(old)));
            let [name, before] = [name, before].map(Option::unwrap_or_default);
            return format!("{name}{} in {records}{kinds}{before}", named(new));
        }
        let beside = match self.measure {
            Measure::None => "",
            Measure::Log => " beside the rest of the log",
            Measure::Template => " among the records of its kind",
        };
        let counts = format!("{beside}: {} before, {} now", grouped(old_count), grouped(new_count));
        match &self.change {
            Change::New | Change::Value => format!("{records}{kinds}"),
            Change::Gone => format!("{}{kinds} before, none now", counted(old_count, "record")),
            Change::More(factor) => format!("{} times as frequent{counts}", rounded(*factor)),
            Change::Less(factor) => format!("{} times as rare{counts}", rounded(1.0 / factor)),
        }
    }
}

fn with_gaps<'q>(quotes: impl Iterator<Item = &'q Quote>) -> Vec<Option<&'q Quote>> {
    let (mut all, mut next) = (Vec::new(), None);
    for quote in quotes {
        all.extend(next.is_some_and(|next| next != quote.position).then_some(None));
        all.push(Some(quote));
        next = Some(quote.position + 1);
    }
    all
}

/// An excerpt has this many lines even if they repeat each other.
const LEAST_QUOTED: usize = 2;
/// The most values that a summary names.
const MAX_NAMED: usize = 4;

impl Change {
    /// `new`, `gone`, `more`, `less` or `value`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Gone => "gone",
            Self::More(_) => "more",
            Self::Less(_) => "less",
            Self::Value => "value",
        }
    }
}

impl Quote {
    /// What stands beside it: its number, or `old`.
    pub fn place(&self) -> String {
        self.line.map_or("old".into(), |line| line.to_string())
    }

    /// What stands between its place and its text: a dot sets context apart.
    pub fn mark(&self) -> char {
        if self.is_context { '·' } else { ' ' }
    }

    /// Its text, with tabs as spaces and other control characters as escapes.
    pub fn shown(&self) -> String {
        line_shown(&self.text)
    }

    /// Whether it has no words, or only points at the line above.
    pub(crate) fn is_wordless(&self) -> bool {
        self.kind == 0 || self.signs.has(Sign::Caret)
    }
}

fn rounded(factor: f64) -> String {
    if factor < 9.95 { format!("{factor:.1}") } else { grouped(factor.round() as u64) }
}
