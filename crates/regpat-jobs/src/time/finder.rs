//! Which of the times in a line is the line's own.
//!
//! A log's first lines show where it usually stands. A line that has none there may still have one
//! in its header, or under a key of times. One in a sentence is what the message speaks of.

use std::borrow::Cow;
use std::cmp::Reverse;

use memchr::{memchr_iter, memmem};
use regpat_core::{is_blank, lines, without_colour};
use regpat_templates::{Reading, leading_time};

use super::stamp::{ORDERS, Order, Stamp, clock_start, minutes_and_seconds};
use super::{DAY, HOUR};

/// The keys of a record's time in zap, slog, pino, GELF, ECS, Serilog, Monolog, Python, OpenTelemetry
/// and journald, in lower case and without their marks.
const KEYS: [&str; 8] =
    ["t", "ts", "time", "timestamp", "datetime", "asctime", "timeunixnano", "realtimetimestamp"];
/// The most fields before a time that has no key. A client's IPv6 address and two names make ten.
const MAX_HEADER: usize = 12;

/// Reads the stamps of one log.
#[derive(Clone, Debug)]
pub(crate) struct Finder {
    place: Place,
    /// The first stamp in that place. A stamp needs a date if this has one.
    pub(super) first: Stamp,
    is_epoch: bool,
    pub(super) orders: &'static [Order],
    hour: Option<Hour>,
}

/// Where a line has a time.
#[derive(Clone, Debug)]
enum Place {
    /// After so many fields. An indent counts as one.
    Field(usize),
    /// After a key and its marks, such as `ts":"`.
    Key(Box<memmem::Finder<'static>>),
}

/// The last stamp's text without its minutes and seconds. Most stamps differ from it only in those.
#[derive(Clone, Debug)]
struct Hour {
    before: Vec<u8>,
    after: Vec<u8>,
    start: Stamp,
}

/// How surely a time is its line's own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Epoch,
    InText,
    InHeader,
    Sure,
}

/// A time in a line.
struct Candidate<'l> {
    /// The number of fields before it, or else its key with the marks after that.
    place: Result<usize, &'l [u8]>,
    standing: Standing,
    stamp: Stamp,
    is_epoch: bool,
}

impl Finder {
    /// The finder for a log that starts with these lines. None if they have no times of their own.
    pub(super) fn of(head: &[u8], orders: &'static [Order]) -> Option<Self> {
        let (head, mut seen) = (without_colour(head), Vec::<(Candidate, usize)>::new());
        for found in lines(&head).flat_map(|line| candidates(line, orders)) {
            match seen.iter_mut().find(|(same, _)| same.place == found.place) {
                Some((_, count)) => *count += 1,
                None => seen.push((found, 1)),
            }
        }
        let records = Reading::default().entries(&head).filter(|e| !is_blank(e.text())).count();
        let rank = |(found, count): &(Candidate, usize)| (2 * count > records, found.standing);
        seen.retain(|found| rank(found) >= (false, Standing::InHeader));
        let (usual, _) = seen.iter().min_by_key(|found| Reverse(rank(found)))?;
        let key = |key| Place::Key(memmem::Finder::new(key).into_owned().into());
        let place = usual.place.map_or_else(key, Place::Field);
        Some(Self { place, first: usual.stamp, is_epoch: usual.is_epoch, orders, hour: None })
    }

    /// The stamp of `line`, if it has one of its own.
    pub(crate) fn find(&mut self, line: &[u8]) -> Option<Stamp> {
        let usual = self.usual(line).and_then(|start| self.read(&line[start..]));
        usual.filter(|stamp| self.says_enough(stamp)).or_else(|| self.search(line))
    }

    /// The clock of `line`, if its stamp differs from the last one in the usual place only by that.
    #[inline(always)]
    pub(super) fn find_clock(&self, line: &[u8]) -> Option<i64> {
        let text = &line[self.usual(line)?..];
        if self.is_epoch { Stamp::of_epoch(text)?.clock } else { self.hour.as_ref()?.clock(text) }
    }

    /// Whether the lines for which [`find_clock`](Self::find_clock) has a clock share all else with `stamp`.
    pub(super) fn is_at(&self, stamp: Stamp) -> bool {
        let start = Stamp { clock: stamp.clock.map(|clock| clock - clock % HOUR), ..stamp };
        match &self.hour {
            Some(hour) => hour.start == start,
            None => self.is_epoch && stamp.clock > Some(DAY),
        }
    }

    /// What the `value` of a slot of times says, in a log that may have a `finder`.
    pub(crate) fn of_value(finder: Option<&Self>, value: &[u8]) -> Option<Stamp> {
        let own =
            |it: &Self| it.hour.as_ref()?.read(value).or_else(|| Stamp::parse(value, it.orders));
        finder.and_then(own).or_else(|| Stamp::parse(value, &ORDERS)).filter(|_| !value.is_empty())
    }

    #[inline(always)]
    fn usual(&self, line: &[u8]) -> Option<usize> {
        match &self.place {
            Place::Field(count) => fields(line).nth(*count),
            Place::Key(key) => (key.find_iter(line))
                .find(|&at| line[..at].last().is_none_or(|&byte| is_separator(byte)))
                .map(|at| at + key.needle().len()),
        }
    }

    fn read(&mut self, text: &[u8]) -> Option<Stamp> {
        if self.is_epoch {
            return Stamp::of_epoch(text);
        } else if let Some(stamp) = self.hour.as_ref().and_then(|hour| hour.read(text)) {
            return Some(stamp);
        }
        let (stamp, length) = written(text, self.orders)?;
        self.hour = Hour::of(&text[..length], stamp);
        Some(stamp)
    }

    fn search(&mut self, line: &[u8]) -> Option<Stamp> {
        let is_clock = |colon: usize| {
            matches!(
                line[colon.saturating_sub(1)..],
                [b'0'..=b'9', _, b'0'..=b'5', b'0'..=b'9', ..]
            )
        };
        if let Cow::Owned(plain) = without_colour(line)
            && plain.len() < line.len()
        {
            return self.find(&plain);
        }
        (line.starts_with(b"{") || memchr_iter(b':', line).any(is_clock)).then_some(())?;
        let own = candidates(line, self.orders).filter(|it| it.standing >= Standing::InHeader);
        own.map(|found| found.stamp).find(|stamp| self.says_enough(stamp))
    }

    /// In a log with dates, `00:17` is a duration.
    #[inline]
    fn says_enough(&self, stamp: &Stamp) -> bool {
        stamp.date.is_some() || self.first.date.is_none()
    }
}

impl Hour {
    fn of(text: &[u8], stamp: Stamp) -> Option<Self> {
        let digits = text[clock_start(text)..].iter().take(2).take_while(|b| b.is_ascii_digit());
        let (before, rest) = text.split_at(clock_start(text) + digits.count());
        let (within, after) = minutes_and_seconds(rest)?;
        let start = Stamp { clock: Some(stamp.clock? - within), ..stamp };
        Some(Self { before: before.into(), after: after.into(), start })
    }

    fn read(&self, text: &[u8]) -> Option<Stamp> {
        Some(Stamp { clock: Some(self.clock(text)?), ..self.start })
    }

    #[inline(always)]
    fn clock(&self, text: &[u8]) -> Option<i64> {
        let clock = text.strip_prefix(&self.before[..])?;
        let (within, rest) = minutes_and_seconds(clock)?;
        let is_same =
            rest.len() < clock.len() && self.after.iter().eq(rest.get(..self.after.len())?);
        is_same.then_some(self.start.clock? + within)
    }
}

/// The stamp with a time of day that `text` starts with, and its length.
fn written(text: &[u8], orders: &[Order]) -> Option<(Stamp, usize)> {
    text.first().filter(|first| !first.is_ascii_punctuation() && !first.is_ascii_whitespace())?;
    // Hadoop writes `310509 140500`, which to the grammar is two numbers.
    let is_packed = |all: &[u8; 14]| {
        all.iter()
            .enumerate()
            .all(|(at, b)| if at % 7 == 6 { *b == b' ' } else { b.is_ascii_digit() })
    };
    let length = if text.first_chunk().is_some_and(is_packed) { 13 } else { leading_time(text)? };
    Some((Stamp::parse(&text[..length], orders).filter(|stamp| stamp.clock.is_some())?, length))
}

fn candidates<'l>(line: &'l [u8], orders: &[Order]) -> impl Iterator<Item = Candidate<'l>> {
    let (mut last, mut end) = (0, 0);
    fields(line).enumerate().filter_map(move |(count, start)| {
        let (previous, text) = (&line[std::mem::replace(&mut last, start)..start], &line[start..]);
        let (key, marks) =
            previous.split_at(previous.iter().take_while(|&&b| !is_separator(b)).count());
        let has_key =
            matches!(marks, [b'=', ..] | [b'"' | b'\'', b':', ..] | [b'"', b' ', b':', ..]);
        (start >= end && (has_key || count <= MAX_HEADER)).then_some(())?;
        let epoch = Stamp::of_epoch(text);
        let (stamp, length) = epoch.map(|stamp| (stamp, 0)).or_else(|| written(text, orders))?;
        end = start + length;
        // Digits alone are a time only where they start the line.
        let is_bare = text[..length].iter().all(|&byte| byte.is_ascii_digit() || byte == b' ');
        let standing = match (has_key, count) {
            (true, _) if is_time_key(key) => Standing::Sure,
            _ if is_bare && (epoch.is_some() || count > 0) => Standing::Epoch,
            (false, 0) => Standing::Sure,
            _ if stamp.date.is_none() && length <= "14:05".len() => return None,
            (false, _) if is_header(&line[..start]) => Standing::InHeader,
            _ => Standing::InText,
        };
        let place = if has_key { Err(previous) } else { Ok(count) };
        Some(Candidate { place, standing, stamp, is_epoch: epoch.is_some() })
    })
}

fn is_time_key(key: &[u8]) -> bool {
    let letters = || key.iter().filter(|byte| byte.is_ascii_alphanumeric());
    KEYS.iter().any(|known| letters().map(u8::to_ascii_lowercase).eq(known.bytes()))
}

/// Whether `text`, which stands before a time, is neither an indent, a label nor a sentence.
fn is_header(text: &[u8]) -> bool {
    let is_word = |field: &[u8]| {
        let word = field.strip_suffix(b":").unwrap_or(field);
        word.len() > 1 && word.iter().all(u8::is_ascii_lowercase)
    };
    let is_label = matches!(text, [.., b'a'..=b'z', b':', b' '] | [b' ' | b'\t', ..]);
    !is_label && !text.split(|&byte| byte == b' ').skip(1).any(is_word)
}

/// Where the runs between separators start. An indent is one.
#[inline(always)]
fn fields(line: &[u8]) -> impl Iterator<Item = usize> {
    let mut was_separator = true;
    (0..line.len()).filter(move |&at| {
        let is_apart = is_separator(line[at]);
        std::mem::replace(&mut was_separator, is_apart) && !is_apart
            || at == 0 && line[0].is_ascii_whitespace()
    })
}

#[inline(always)]
fn is_separator(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = matches!(byte, 0..=b'"' | b'\''..=b')' | b',' | b':'..=b'>' | b'[' | b']' | b'{' | b'|');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
