//! The records between two times.

use std::sync::Arc;

use regpat_core::{is_blank, lines};
use regpat_io::Input;
use regpat_templates::leading_time;

use super::clock::{Clock, MAX_HEAD};
use super::finder::Finder;
use super::sieve::sieve;
use super::stamp::{ORDERS, Order, Stamp};
use super::{DAY, Period, Time};
use crate::error::Error;
use crate::prose::quoted;

/// The records from one time on, and before another: what `--since` and `--until` take.
///
/// A time is written as any log would. What it leaves out is meant as the log has it.
///
/// ```
/// use regpat_io::Input;
/// use regpat_jobs::{Scanner, Window};
///
/// let log = Input::stream("log", &b"May  9 14:04:59 calm\nMay  9 14:05:00 storm\n"[..]);
/// let late = Window { since: Some("14:05".into()), until: None }.select(vec![log])?;
/// let (scanner, mut lines) = (Scanner::of_pattern("*".parse()?, &Default::default()), Vec::new());
/// scanner.for_each(&late[0], |row| lines.push(row.record.line))?;
/// assert_eq!(lines, [2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    /// The first time that is in it.
    pub since: Option<String>,
    /// The first time that is past it.
    pub until: Option<String>,
}

/// Why records cannot be chosen by their times.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TimeError {
    /// This text is no time.
    #[error("{} is no time: write one as `14:05`, `May 9 14:05` or `2031-05-09T14:05:00Z`", quoted(.0))]
    NoTime(String),
    /// The input of this name has no times.
    #[error("{0}: its records have no times, at least in its first {size} MiB", size = MAX_HEAD >> 20)]
    Untimed(String),
    /// This text could mean several times, for this cause.
    #[error("{} is ambiguous: {}", quoted(.0), .1)]
    Ambiguous(String, String),
    /// The window does not start before it ends.
    #[error("no time is both from {0:#} on and before {1:#}")]
    Backwards(Time, Time),
    /// No record is in the window. The logs cover this period.
    #[error("no record has a time in that stretch: the log runs from {0}")]
    Empty(Period),
}

/// Some logs that are read as one.
struct Timed<'i> {
    /// Those that are not blank.
    logs: Vec<(&'i Input, Clock)>,
}

impl Window {
    /// `inputs`, which now give only the records in the window, under their own line numbers. They
    /// are files, such as those of [`Logs`](crate::Logs).
    ///
    /// If the logs or the times leave out the year or the zone, the logs are [pinned](Input::pin) and read
    /// once more, to find their period.
    ///
    /// # Errors
    ///
    /// If an input cannot be read or has no times, or if a time is malformed or ambiguous.
    pub fn select(&self, inputs: Vec<Input>) -> Result<Vec<Input>, Error> {
        self.apply(&inputs, inputs.clone())
    }

    /// As [`select`](Self::select), but without the inputs that have no record left.
    ///
    /// # Errors
    ///
    /// Also if no record is left at all.
    pub fn select_some(&self, inputs: Vec<Input>) -> Result<Vec<Input>, Error> {
        if *self == Self::default() {
            return Ok(inputs);
        }
        inputs.iter().try_for_each(Input::pin)?;
        let mut filled = Vec::new();
        for input in self.select(inputs.clone())? {
            filled.extend((!is_empty(&input)?).then_some(input));
        }
        if filled.is_empty() {
            let period = Timed::of(&inputs, None)?.periods()?.iter().copied().reduce(Period::and);
            return Err(
                period.map_or_else(|| Error::empty(&inputs), |p| TimeError::Empty(p).into())
            );
        }
        Ok(filled)
    }

    /// As [`select`](Self::select), for a stream that may never end. The format of its times comes from its first lines.
    ///
    /// # Errors
    ///
    /// Those of [`select`](Self::select).
    pub fn select_live(&self, input: Input) -> Result<Input, Error> {
        let mut head = Vec::new();
        if *self != Self::default() {
            input.peek_while(|block| {
                head.extend_from_slice(block.text());
                head.len() < MAX_HEAD && Finder::of(block.text(), &ORDERS).is_none()
            })?;
        }
        let head = Input::of_lines(input.to_string(), Arc::new(vec![head]));
        Ok(self.apply(&[head], vec![input])?.remove(0))
    }

    /// Limits each of `inputs` to the window. How it writes its times is learned from the same place in `models`.
    fn apply(&self, models: &[Input], inputs: Vec<Input>) -> Result<Vec<Input>, Error> {
        let mut hint = None;
        for text in self.since.iter().chain(&self.until) {
            let stamp = stamp(text, &ORDERS).ok_or_else(|| TimeError::NoTime(text.clone()))?;
            hint = hint.or(stamp.alone().filter(|_| stamp.year.is_some() && !stamp.is_by_order));
        }
        if *self == Self::default() {
            return Ok(inputs);
        }
        let mut timed = Timed::of(models, hint)?;
        let mut time = |text: &Option<String>| text.as_ref().map_or(Ok(None), |t| timed.time(t));
        let window = match (time(&self.since)?, time(&self.until)?) {
            (Some(since), Some(until)) if since.nanoseconds >= until.nanoseconds => {
                return Err(TimeError::Backwards(since, until).into());
            }
            (since, until) => {
                since.map_or(i64::MIN, |t| t.nanoseconds)..until.map_or(i64::MAX, |t| t.nanoseconds)
            }
        };
        let mut clocks = timed.logs.into_iter().peekable();
        let sifted = |(model, input): (&Input, Input)| {
            let Some((_, clock)) = clocks.next_if(|(log, _)| std::ptr::eq(*log, model)) else {
                return input.with_sieve(|| Box::new(|text| lines(text).map(|_| false).collect()));
            };
            let window = window.clone();
            input.with_sieve(move || sieve(clock.clone(), window.clone()))
        };
        Ok(models.iter().zip(inputs).map(sifted).collect())
    }
}

impl<'i> Timed<'i> {
    fn of(inputs: &'i [Input], hint: Option<Time>) -> Result<Self, Error> {
        let mut logs = Vec::new();
        for input in inputs {
            match Clock::of(input, hint)? {
                Some(clock) => logs.push((input, clock)),
                None if is_empty(input)? => {}
                None => return Err(TimeError::Untimed(input.to_string()).into()),
            }
        }
        Ok(Self { logs })
    }

    /// One for each zone.
    fn periods(&mut self) -> Result<Vec<Period>, Error> {
        let mut all = Vec::new();
        for (input, clock) in &mut self.logs {
            all.extend(&clock.survey(input)?.periods);
        }
        Ok(Period::by_zone(all))
    }

    /// The time that `text` means here. None if there are no records.
    fn time(&mut self, text: &str) -> Result<Option<Time>, Error> {
        let Some((_, clock)) = self.logs.first() else { return Ok(None) };
        let (own, start, is_guessed) = (clock.finder.first, clock.time, clock.is_guessed);
        let ambiguous = |cause: String| Err(TimeError::Ambiguous(text.into(), cause).into());
        let mut readings: Vec<_> =
            clock.finder.orders.chunks(1).flat_map(|o| stamp(text, o)).collect();
        readings.dedup();
        let [mut stamp] = readings[..] else {
            return ambiguous("write the date as in `2031-05-09` or `May 9`".into());
        };
        let is_plain = |(_, clock): &(_, Clock)| {
            clock.finder.first.year.is_some() && (stamp.zone.is_some() || clock.time.zone.is_none())
        };
        if stamp.year.is_some() && !is_guessed && self.logs.iter().all(is_plain) {
            return Ok(stamp.on(start, 0));
        }
        let periods = self.periods()?;
        let whole = periods.iter().copied().fold(Period::at(start), Period::and);
        let is_near = |stamp: Stamp, most| {
            [whole.first, whole.last]
                .iter()
                .flat_map(|&end| stamp.on(end, 0))
                .any(|time| whole.distance(time) <= most)
        };
        if is_guessed && stamp.date.is_some() && !stamp.is_by_order && !is_near(stamp, DAY) {
            return ambiguous(format!("the log's dates, read as {whole}, may have another order"));
        } else if own.date.is_none() && stamp.clock.is_none() && !is_near(stamp, 0) {
            return ambiguous("the log has no dates, so give a time of day".into());
        } else if !is_near(stamp, 0) && stamp.clock < Some(DAY) {
            // The log's own year or date was only filled in, so it cannot be held against the user's.
            (stamp.year, stamp.date) = (own.year.and(stamp.year), own.date.and(stamp.date));
        }
        let mut times = Vec::new();
        for period in periods {
            let ends = [period.first, period.last].into_iter().flat_map(|end| stamp.on(end, 0));
            times.extend(ends.map(|time| (period.distance(time), time)));
        }
        times.sort_unstable();
        times.dedup_by_key(|(_, time)| time.nanoseconds);
        match times[..] {
            _ if stamp.cycle().is_some_and(|cycle| whole.last >= whole.first.plus(cycle)) => {
                let part = if stamp.date.is_none() { "date" } else { "year" };
                ambiguous(format!("the log runs from {whole}, so add the {part}"))
            }
            [(0, one), (0, other), ..] => ambiguous(format!("the log has {one:#} and {other:#}")),
            [(_, time), ..] => Ok(Some(time)),
            [] => Err(TimeError::NoTime(text.into()).into()),
        }
    }
}

/// What all of a user's `text` says.
fn stamp(text: &str, orders: &[Order]) -> Option<Stamp> {
    let text = text.trim().as_bytes();
    match leading_time(text) {
        Some(length) if length == text.len() => Stamp::parse(text, orders),
        _ => {
            Stamp::of_epoch(text).filter(|_| text.iter().all(|b| b.is_ascii_digit() || *b == b'.'))
        }
    }
}

fn is_empty(input: &Input) -> Result<bool, Error> {
    Ok(input.peek_while(|block| is_blank(block.text()))?)
}
