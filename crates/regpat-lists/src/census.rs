//! Counts the cells of a list in bounded memory.
//!
//! Each different value has a row. When those are too many, values that look alike share one. How
//! alike they must be depends only on the set of values, so neither their order nor the merging of
//! censuses matters.

mod formats;

use std::borrow::Cow;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::prose::is_prose;
use crate::row::{Likeness, Row};
use crate::tuning::{MAX_COARSE_ROWS, MAX_PROSE_LINES, MAX_ROWS};

/// Says whether a word is a part of a date or a time, such as `May` or `PM`. Such a word does not
/// make a line prose, and does not become a constant even if it never varied.
pub type IsCalendar = fn(&[u8]) -> bool;

/// The lines of what may be a list.
///
/// A miner of logs gives it every line, and mines only those that it does not take for values. If the
/// lines turn out to be no list, the miner gets the values [back](Self::release).
#[derive(Clone, Debug)]
pub struct CellCensus {
    values: HashMap<Box<[u8]>, Row>,
    likeness: Likeness,
    /// The lines that are no values, each in its own row. None once the lines are known to be no list.
    prose: Option<HashMap<Box<[u8]>, Row>>,
    is_calendar: IsCalendar,
    buffer: Vec<u8>,
}

/// A [`CellCensus`] as serde stores it. The default is that of lines that are no list.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredCensus {
    likeness: Likeness,
    values: Vec<Row>,
    prose: Option<Vec<Row>>,
}

impl CellCensus {
    /// A census without lines.
    pub fn new(is_calendar: IsCalendar) -> Self {
        let (values, likeness, buffer) = Default::default();
        Self { values, likeness, prose: Some(HashMap::default()), is_calendar, buffer }
    }

    /// Adds a `line` that is not blank. Says whether it took it for a value.
    #[inline]
    pub fn add(&mut self, line: &[u8]) -> bool {
        let Some(prose) = &self.prose else { return false };
        let key = self.likeness.key(line, &mut self.buffer);
        match self.values.get_mut(key) {
            Some(row) if self.likeness == Likeness::Bytes => row.count += 1,
            Some(row) => row.add(line, 1),
            None if prose.contains_key(Likeness::Bytes.key(line, &mut Vec::new()))
                || is_prose(line, self.is_calendar) =>
            {
                self.add_prose(line);
                return false;
            }
            None => {
                self.values.insert(key.into(), Row::new(line, 1));
                self.keep_within_budget();
            }
        }
        true
    }

    /// Adds a `line` that is known to be no value.
    pub fn add_prose(&mut self, line: &[u8]) {
        let Some(prose) = &mut self.prose else { return };
        match prose.get_mut(Likeness::Bytes.key(line, &mut self.buffer)) {
            Some(row) => row.add(line, 1),
            None => insert(prose, Likeness::Bytes, Row::new(line, 1)),
        }
        self.keep_within_budget();
    }

    /// The lines that are no values, each with its count.
    pub fn prose(&self) -> impl Iterator<Item = (&[u8], u64)> {
        self.prose.iter().flat_map(HashMap::values).map(|row| (&row.example[..], row.count))
    }

    /// Moves its lines into a new census. This one goes on grouping values as loosely as it did, since
    /// the two will be merged again.
    #[must_use]
    pub fn take(&mut self) -> Self {
        let prose = self.prose.as_ref().map(|_| HashMap::default());
        let rest = Self { likeness: self.likeness, prose, ..Self::new(self.is_calendar) };
        std::mem::replace(self, rest)
    }

    /// Whether the lines may still be a list. If not, adding more does nothing.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.prose.is_some()
    }

    /// Says that the lines are no list.
    pub fn close(&mut self) {
        self.prose = None;
    }

    /// Adds the lines of `other`.
    pub fn merge(&mut self, other: Self) {
        let prose = other.prose.map(|rows| rows.into_values().collect());
        self.extend(StoredCensus {
            likeness: other.likeness,
            values: other.values.into_values().collect(),
            prose,
        });
    }

    /// Closes it, and gives back each value with its count. If those were too
    /// many to keep apart, they stay, and [`leftovers`](Self::leftovers) gives their format.
    pub fn release(&mut self) -> impl Iterator<Item = (Box<[u8]>, u64)> + use<> {
        self.close();
        let exact = (self.likeness == Likeness::Bytes).then(|| std::mem::take(&mut self.values));
        exact.into_iter().flatten().map(|(value, row)| (value, row.count))
    }

    /// Its state, for storing. `mask` hides secrets: a row whose example it changes is stored as that
    /// masked example and a count.
    pub fn stored(&self, mask: fn(&[u8]) -> Cow<[u8]>) -> StoredCensus {
        let masked = |row: &Row| match mask(&row.example) {
            example if *example == *row.example => row.clone(),
            example => Row::new(&example, row.count),
        };
        let sorted = |rows: &HashMap<_, Row>| {
            let mut rows: Vec<_> = rows.values().map(masked).collect();
            rows.sort_unstable();
            rows
        };
        StoredCensus {
            likeness: self.likeness,
            values: sorted(&self.values),
            prose: self.prose.as_ref().map(sorted),
        }
    }

    /// Adds the lines of a [`stored`](Self::stored) census.
    pub fn extend(&mut self, StoredCensus { likeness, values, prose }: StoredCensus) {
        self.loosen(if values.is_empty() { self.likeness } else { likeness });
        values.into_iter().for_each(|row| insert(&mut self.values, self.likeness, row));
        match (&mut self.prose, prose) {
            (Some(own), Some(more)) => {
                more.into_iter().for_each(|row| insert(own, Likeness::Bytes, row))
            }
            _ => self.close(),
        }
        self.keep_within_budget();
    }

    fn keep_within_budget(&mut self) {
        if self.prose.as_ref().is_some_and(|prose| prose.len() > MAX_PROSE_LINES)
            || self.values.len() > MAX_COARSE_ROWS
        {
            self.close();
        }
        // A closed census keeps its values apart, so that they can be released.
        while let Some(looser) =
            self.likeness.looser().filter(|_| self.values.len() > MAX_ROWS && self.is_open())
        {
            self.loosen(looser);
        }
    }

    /// Lets values of this `likeness` share a row, if they do not yet.
    fn loosen(&mut self, likeness: Likeness) {
        if likeness > self.likeness {
            self.likeness = likeness;
            let rows = std::mem::take(&mut self.values).into_values();
            rows.for_each(|row| insert(&mut self.values, likeness, row));
        }
    }
}

impl StoredCensus {
    /// The number of its lines. None if it is damaged.
    pub fn count(&self) -> Option<u64> {
        let mut rows = self.prose.iter().flatten().chain(&self.values);
        rows.try_fold(0_u64, |sum, row| sum.checked_add(row.count).filter(|_| row.is_sound()))
    }
}

fn insert(rows: &mut HashMap<Box<[u8]>, Row>, likeness: Likeness, row: Row) {
    let key = likeness.key(&row.example, &mut Vec::new()).into();
    rows.entry(key).and_modify(|same| same.merge(&row)).or_insert(row);
}
