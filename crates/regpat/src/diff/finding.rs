//! One difference between logs.

use crate::alarm::Alarm;
use crate::prose::{counted, escaped, grouped, listed, quoted};

/// One difference between the old logs and the new one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What has changed.
    pub change: Change,
    /// Whether it is among the few that a short report shows.
    pub shown: bool,
    /// Its templates, by their places in [`Diff::templates`](crate::Diff::templates).
    pub templates: Vec<usize>,
    /// The records of those templates in all old logs.
    pub old_count: u64,
    /// Its records in the new log.
    pub new_count: u64,
    /// Its lines in the new log, rising. Of very many, it has the first. If its templates are gone,
    /// it has one line of each from an old log.
    pub quotes: Vec<Quote>,
    /// The chance of such a change if nothing had changed, where that was tested.
    pub chance: Option<f64>,
    /// The new value, if that is what has changed.
    pub value: Option<NewValue>,
    pub(super) alarm: Alarm,
    /// Whether it is a number or an id that has wholly taken the place of another.
    pub(super) is_renewal: bool,
}

/// What has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// No old log has these templates; or this [`value`](Finding::value), which tells of a failure
    /// but is too rare to test.
    New,
    /// Every old log has these templates, and the new one does not.
    Gone,
    /// The template is this many times as frequent, which is more.
    More(f64),
    /// The template is this many times as frequent, which is less.
    Less(f64),
    /// A slot that had few values has another, or any slot has a worse one.
    Value,
}

/// The values that a slot has had, and now has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewValue {
    /// The slot's name, if it has one.
    pub name: Option<String>,
    /// The values that it had, the commonest first. None are listed if they were many.
    pub old: Vec<Vec<u8>>,
    /// Those that it had not, the commonest first.
    pub new: Vec<Vec<u8>>,
}

/// A line of a [`Finding`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quote {
    /// Its number in the new log. A line of an old log has none.
    pub line: Option<u64>,
    /// Its start, without colour codes.
    pub text: Vec<u8>,
    /// The less this is, the more the line says that the others do not.
    pub(super) redundancy: u8,
}

impl Finding {
    /// The numbers of its lines in the new log.
    pub fn lines(&self) -> impl Iterator<Item = u64> {
        self.quotes.iter().filter_map(|quote| quote.line)
    }

    /// Whether it tells of a failure, by its level or its words.
    pub fn is_failure(&self) -> bool {
        self.alarm == Alarm::Failure && !matches!(self.change, Change::Gone | Change::Less(_))
    }

    /// The `most` lines that say most, in order. `None` stands where some are left out.
    pub fn excerpt(&self, most: usize) -> Vec<Option<&Quote>> {
        let mut chosen: Vec<_> = (0..self.quotes.len()).collect();
        chosen.sort_by_key(|&at| self.quotes[at].redundancy);
        let is_worth_it = |&(rank, &at): &(usize, &usize)| {
            self.quotes.len() <= most || rank < LEAST_QUOTED || self.quotes[at].redundancy < u8::MAX
        };
        chosen.truncate(chosen.iter().enumerate().take(most).take_while(is_worth_it).count());
        chosen.sort_unstable();
        let (mut excerpt, mut next) = (Vec::new(), 0);
        for at in chosen {
            excerpt.extend((at > next).then_some(None));
            excerpt.push(Some(&self.quotes[at]));
            next = at + 1;
        }
        excerpt.extend((next < self.quotes.len()).then_some(None));
        excerpt
    }

    /// What it is, in a few words that follow its [`change`](Self::change).
    pub fn summary(&self) -> String {
        let Self { old_count, new_count, .. } = *self;
        let kinds = match self.templates.len() {
            1 => String::new(),
            many => format!(" of {many} kinds"),
        };
        let counts = format!("{} before, {} now", grouped(old_count), grouped(new_count));
        if let Some(NewValue { name, old, new }) = &self.value {
            let name =
                name.as_ref().map(|name| format!("{} is ", quoted(name))).unwrap_or_default();
            let records = counted(new_count, "record");
            let before = if old.is_empty() {
                "nothing so bad".into()
            } else {
                format!("only {}", some_of(old))
            };
            return format!("{name}{} in {records}{kinds}; before, {before}", some_of(new));
        }
        match &self.change {
            Change::New | Change::Value => format!("{}{kinds}", counted(new_count, "record")),
            Change::Gone => format!("{}{kinds} before, none now", counted(old_count, "record")),
            Change::More(factor) => format!("{} times as frequent: {counts}", rounded(*factor)),
            Change::Less(factor) => format!("{} times as rare: {counts}", rounded(1.0 / factor)),
        }
    }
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

    /// Its text, with tabs as spaces and other control characters as escapes.
    pub fn shown(&self) -> String {
        escaped(self.text.trim_ascii_end(), |control, _| (control == '\t').then(|| "    ".into()))
    }
}

fn rounded(factor: f64) -> String {
    if factor < 9.95 { format!("{factor:.1}") } else { grouped(factor.round() as u64) }
}

fn some_of(values: &[Vec<u8>]) -> String {
    let mut named: Vec<_> = values.iter().take(MAX_NAMED).map(quoted).collect();
    named.extend((values.len() > MAX_NAMED).then(|| format!("{} more", values.len() - MAX_NAMED)));
    listed(&named)
}
