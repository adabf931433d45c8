//! What a time says, as it is written. The grammar of values has found where it ends.

use std::ops::RangeInclusive;

use jiff::civil::Date;
use jiff::tz::Offset;
use regpat_templates::month_named;

use super::{DAY, HOUR, MINUTE, SECOND, Time};

/// Any two times in these years are less than 2⁶³ nanoseconds apart.
const YEARS: RangeInclusive<i64> = 1969..=2199;
/// The counts of seconds since 1970 that are taken for times: 2001 to 2039.
const EPOCHS: RangeInclusive<i64> = 1_000_000_000..=2_200_000_000;
/// The names of zones that mean one thing, by their hours ahead of UTC. `CST` and `IST` do not.
const ZONES: [(i32, &str); 14] = [
    (-8, "PST"),
    (-7, "PDT MST"),
    (-6, "MDT"),
    (-5, "EST CDT"),
    (-4, "EDT"),
    (-3, "BRT"),
    (0, "Z UTC GMT WET"),
    (1, "CET WEST BST"),
    (2, "CEST EET"),
    (3, "EEST MSK"),
    (8, "HKT SGT AWST"),
    (9, "JST KST"),
    (10, "AEST"),
    (11, "AEDT"),
];
const MORNING: &str = "AM am a.m. 上午 午前 오전";
const AFTERNOON: &str = "PM pm p.m. 下午 午後 오후";

/// A time, without the parts that its text leaves out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(super) year: Option<i16>,
    /// The month and the day.
    pub(super) date: Option<(i8, i8)>,
    /// The nanoseconds since its date began, which for a count of seconds is 1 January 1970.
    pub(super) clock: Option<i64>,
    pub(super) zone: Option<i32>,
    /// Whether its date needed an [`Order`].
    pub(super) is_by_order: bool,
}

/// Which part comes first in a date such as `09/05/31`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Year,
    Month,
    Day,
}

pub(super) static ORDERS: [Order; 3] = [Order::Year, Order::Month, Order::Day];

impl Stamp {
    /// What the time `text` says, in the first of `orders` that gives a real date.
    pub(super) fn parse(text: &[u8], orders: &[Order]) -> Option<Self> {
        let (date, clock) = text.split_at(clock_start(text));
        let mut stamp = Self::default();
        if !clock.is_empty() {
            let (hour, rest) = leading_number(clock, 2)?;
            let (within_hour, rest) = minutes_and_seconds(rest)?;
            let mut words = words(date).chain(words(rest));
            let half =
                words.find_map(|word| [MORNING, AFTERNOON].iter().position(|l| has(l, word)));
            let hour = half.map_or(hour, |half| hour % 12 + 12 * half as i64);
            stamp.clock = Some(Some(hour).filter(|&hour| hour < 24)? * HOUR + within_hour);
            stamp.zone = zone(rest);
            let year = self::words(rest).find(|word| word.len() == 4 && word[0].is_ascii_digit());
            stamp.year = year.and_then(|year| known_year(leading_number(year, 4)?.0));
        }
        match date.is_empty() {
            true => Some(Self { year: None, ..stamp }),
            false => orders.iter().find_map(|&order| stamp.with_date(date, order)),
        }
    }

    /// The seconds since 1970 that `text` starts with, or their thousandths, millionths or billionths.
    #[inline(always)]
    pub(super) fn of_epoch(text: &[u8]) -> Option<Self> {
        let (seconds, rest) = leading_number(text, 10).filter(|(s, _)| EPOCHS.contains(s))?;
        let digits = rest.strip_prefix(b".").unwrap_or(rest);
        let (fraction, after) = fraction(digits);
        let is_whole = rest.starts_with(b".") || [0, 3, 6, 9].contains(&(rest.len() - after.len()));
        let is_apart = !matches!(after, [b'.' | b'-' | b'_' | b'a'..=b'z' | b'A'..=b'Z', ..]);
        let (year, date, clock) = (Some(1970), Some((1, 1)), Some(seconds * SECOND + fraction));
        (is_whole && is_apart).then_some(Self {
            year,
            date,
            clock,
            zone: Some(0),
            is_by_order: false,
        })
    }

    fn with_date(mut self, text: &[u8], order: Order) -> Option<Self> {
        // Go and .NET write the year 1 for a time that was never set.
        runs(text).all(|(_, run)| run != b"0001").then_some(())?;
        let mut numbers = runs(text).map(|(_, run)| Some((leading_number(run, 8)?.0, run.len())));
        let numbers = [(); 3].map(|()| numbers.next().flatten());
        // In some languages a day has the name of a month, and comes first.
        let names = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
        let month =
            names.rev().filter(|name| name.len() > 2).find_map(month_named).map(|n| n as i64);
        let (year, month, day) = match (month, numbers) {
            (Some(month), [Some((year, 4)), Some((day, _)), None]) => (Some(year), month, day),
            (Some(month), [Some((day, _)), year, None]) => (year.map(|year| year.0), month, day),
            (_, [Some((all, length @ (4 | 6 | 8))), None, _]) => {
                ((length > 4).then_some(all / 10_000), all / 100 % 100, all % 100)
            }
            (_, [Some((year, 4)), Some((month, _)), Some((day, _))]) => (Some(year), month, day),
            (_, [Some((day, _)), Some((month, _)), Some((year, 4))]) if text.contains(&b'.') => {
                (Some(year), month, day)
            }
            (_, [Some((first, _)), Some((second, _)), third]) => {
                self.is_by_order = true;
                match order {
                    Order::Year => (Some(first), second, third?.0),
                    Order::Month => (third.map(|year| year.0), first, second),
                    Order::Day => (third.map(|year| year.0), second, first),
                }
            }
            _ => return None,
        };
        if let Some(year) = year {
            // As in POSIX, two digits are a year from 1969 to 2068.
            self.year = Some(known_year(if year < 100 { 1969 + (year + 31) % 100 } else { year })?);
        }
        let (month, day) = (month.try_into().ok()?, day.try_into().ok()?);
        Date::new(self.year.unwrap_or(2000), month, day).ok()?;
        Some(Self { date: Some((month, day)), ..self })
    }

    /// The time after which it would be written the same again: a day, a year, or never.
    pub(super) fn cycle(self) -> Option<i64> {
        self.year.is_none().then_some(if self.date.is_none() { DAY } else { 365 * DAY })
    }

    /// Its time, with what it leaves out from `near`, and so many [cycles](Self::cycle) later.
    pub(super) fn on(self, near: Time, cycles: i16) -> Option<Time> {
        let zone = self.zone.or(near.zone);
        let today = || Time { zone, ..near }.civil().date();
        let date = match (self.year, self.date) {
            (_, None) => today().checked_add(jiff::Span::new().days(cycles)).ok()?,
            (year, Some((month, day))) => {
                Date::new(year.unwrap_or_else(|| today().year() + cycles), month, day).ok()?
            }
        };
        known_year(date.year().into())?;
        let midnight = Offset::UTC.to_timestamp(date.into()).ok()?.as_second() * SECOND;
        let nanoseconds = midnight + self.clock.unwrap_or(0);
        let time = Time { nanoseconds, zone, is_filled_in: self.year.is_none() };
        Some(time.plus(-time.ahead()))
    }

    /// Its time, with what it leaves out from 1 January 2000.
    pub(crate) fn alone(self) -> Option<Time> {
        self.on(Time { nanoseconds: 946_684_800 * SECOND, ..Time::default() }, 0)
    }
}

/// The minutes and seconds that `text` starts with, as in `:05:09.25`, `.05.09` or `0509`, and the rest.
#[inline(always)]
pub(super) fn minutes_and_seconds(text: &[u8]) -> Option<(i64, &[u8])> {
    let mark = usize::from(matches!(text, [b':' | b'.' | b'-', ..]));
    let (mut rest, mut sum) = (text, 0);
    for unit in [MINUTE, SECOND] {
        let Some(&[tens @ b'0'..=b'9', ones @ b'0'..=b'9']) = rest.get(mark..mark + 2) else {
            return Some((sum, rest));
        };
        let count = i64::from(10 * (tens - b'0') + (ones - b'0'));
        if mark == 1 && rest[0] != text[0] {
            return Some((sum, rest));
        } else if count > 59 + i64::from(unit == SECOND) {
            return None;
        }
        (rest, sum) = (&rest[mark + 2..], sum + count * unit);
    }
    let [b'.' | b',' | b':', b'0'..=b'9', ..] = rest else { return Some((sum, rest)) };
    let (fraction, rest) = fraction(&rest[1..]);
    Some((sum + fraction, rest))
}

/// Where the time of day starts, or else the end.
pub(super) fn clock_start(text: &[u8]) -> usize {
    let is_hour =
        |&(at, run): &(usize, &[u8])| run.len() <= 2 && text[at + run.len()..].starts_with(b":");
    // Without colons it follows the date, which is three numbers or one long one.
    let is_packed = runs(text).next().is_some_and(|(_, first)| first.len() >= 6);
    let hour = runs(text).find(is_hour).or_else(|| runs(text).nth(if is_packed { 1 } else { 3 }));
    hour.map_or(text.len(), |(at, _)| at)
}

/// The zone among what follows a time of day.
fn zone(text: &[u8]) -> Option<i32> {
    let Some(sign) = text.iter().position(|byte| b"+-".contains(byte)) else {
        let named = |word| ZONES.iter().find(|(_, names)| has(names, word));
        return words(text).find_map(named).map(|(hours, _)| 3600 * hours);
    };
    let (hours, rest) = leading_number(&text[sign + 1..], 2).filter(|&(hours, _)| hours <= 14)?;
    let seconds = 3600 * hours + minutes_and_seconds(rest)?.0 / SECOND;
    Some(if text[sign] == b'-' { -seconds } else { seconds } as i32)
}

fn known_year(year: i64) -> Option<i16> {
    YEARS.contains(&year).then_some(year as i16)
}

/// The number of at most `most` digits that `text` starts with, and the rest.
#[inline]
fn leading_number(text: &[u8], most: usize) -> Option<(i64, &[u8])> {
    let length = text.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count();
    let number = text[..length].iter().fold(0, |sum, digit| 10 * sum + i64::from(digit - b'0'));
    (length > 0).then_some((number, &text[length..]))
}

/// The nanoseconds of the decimals that `text` starts with, and the rest.
#[inline(always)]
fn fraction(mut text: &[u8]) -> (i64, &[u8]) {
    const PLACES: [i64; 9] =
        [100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1000, 100, 10, 1];
    let (mut sum, mut places) = (0, PLACES.iter());
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        (sum, text) = (sum + i64::from(digit - b'0') * places.next().unwrap_or(&0), rest);
    }
    (sum, text)
}

/// The runs of digits, each after its place.
fn runs(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let runs = text.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(|run| (run.as_ptr().addr() - text.as_ptr().addr(), run))
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| b" ()".contains(byte)).filter(|word| !word.is_empty())
}

fn has(list: &str, word: &[u8]) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| known == word)
}
