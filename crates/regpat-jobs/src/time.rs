//! The times of records.
//!
//! A [`stamp`] is a time as it is written, with parts left out. The [`finder`] knows where a log's
//! lines have theirs, the [`clock`] fills them in, and a [`window`] takes the records between two times,
//! through a [`sieve`].

pub(crate) mod clock;
pub(crate) mod finder;
mod sieve;
pub(crate) mod stamp;
pub(crate) mod window;

use std::fmt;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use self::stamp::{ORDERS, Stamp};

/// In nanoseconds.
pub(crate) const SECOND: i64 = 1_000_000_000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

/// The time of a record. It prints in ISO 8601, with a zone if the log gives one; `{:#}` is for
/// people, and ends at the second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    /// Since 1970, in UTC.
    pub(crate) nanoseconds: i64,
    /// The seconds by which its zone is ahead of UTC.
    zone: Option<i32>,
    /// Whether its log leaves out the year or the date.
    pub is_filled_in: bool,
}

/// The earliest and the latest of some times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The earliest.
    pub first: Time,
    /// The latest.
    pub last: Time,
}

impl Time {
    /// What `text` says by itself, unless its date reads in several ways, as `09/05/31` does.
    pub(crate) fn of_text(text: &[u8]) -> Option<Self> {
        let first = Stamp::parse(text, &ORDERS)?;
        let orders = ORDERS.iter().filter(|_| first.is_by_order);
        let mut others = orders.filter_map(|&order| Stamp::parse(text, &[order]));
        first.alone().filter(|_| others.all(|other| other == first))
    }

    /// The moment that it is. A log without zones is taken to be in UTC.
    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_nanosecond(self.nanoseconds.into()).expect("jiff's range is wider")
    }

    /// The nanoseconds by which its zone is ahead of UTC.
    pub(crate) fn ahead(self) -> i64 {
        i64::from(self.zone.unwrap_or(0)) * SECOND
    }

    /// What a calendar and a clock in its zone show.
    fn civil(self) -> DateTime {
        Offset::UTC.to_datetime(self.plus(self.ahead()).timestamp())
    }

    pub(crate) fn plus(self, nanoseconds: i64) -> Self {
        Self { nanoseconds: self.nanoseconds + nanoseconds, ..self }
    }
}

impl Period {
    pub(crate) fn at(time: Time) -> Self {
        Self { first: time, last: time }
    }

    /// The period that covers both.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    /// One period for each zone, where each of `all` is in one.
    fn by_zone(mut all: Vec<Self>) -> Vec<Self> {
        all.sort_by_key(|period| period.first.zone);
        let zones = all.chunk_by(|a, b| a.first.zone == b.first.zone);
        zones.filter_map(|same| same.iter().copied().reduce(Self::and)).collect()
    }

    /// How far `time` lies outside it.
    fn distance(self, time: Time) -> i64 {
        let [first, last, time] = [self.first, self.last, time].map(|time| time.nanoseconds);
        (time - time.clamp(first, last)).abs()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f.alternate() {
            true => write!(f, "{}", self.civil().strftime("%F %T"))?,
            false => write!(f, "{}", self.civil())?,
        }
        match self.zone.map(|zone| (if zone < 0 { '-' } else { '+' }, zone.abs() / 60)) {
            None => Ok(()),
            Some((_, 0)) => f.write_str("Z"),
            Some((sign, minutes)) => write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60),
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#} to {:#}", self.first, self.last)
    }
}
