//! Gives each record of a log a time, by one rule: what is left out comes from the time before, and
//! the log ends as late as it can before its file was last written.

use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use regpat_core::lines;
use regpat_io::{Block, Error, Input};
use xxhash_rust::xxh3::xxh3_64;

use super::finder::Finder;
use super::stamp::{ORDERS, Stamp};
use super::{DAY, Period, SECOND, Time};

/// A log without a time in so many bytes has none.
pub(super) const MAX_HEAD: usize = 4 << 20;
/// A time may go back by this part of its [cycle](Stamp::cycle), four hours or two months. One that
/// would go back further belongs to the next day or year.
const MAX_STEP_BACK: i64 = 6;
/// A log may end this part of its cycle after the file's own time, as a day does in another zone.
const MAX_AHEAD: i64 = 365;
/// The most years from one 29 February to the next.
const MAX_CYCLES: i16 = 8;

/// The time in a log, as it is read from its start.
#[derive(Clone, Debug)]
pub(crate) struct Clock {
    pub(crate) finder: Finder,
    stamp: Stamp,
    /// Before the first stamp, it is that one's time.
    pub(super) time: Time,
    /// Whether the log's dates would be as likely with their parts in another order.
    pub(super) is_guessed: bool,
    /// Whether the last stamp is in the hour that the finder remembers.
    is_in_hour: bool,
    surveyed: Option<Arc<Survey>>,
}

/// What all the times of a log show.
#[derive(Debug, Default)]
pub(super) struct Survey {
    /// One for each zone that it writes.
    pub(super) periods: Vec<Period>,
    untimed: u64,
    /// The sum of the steps from one time to the next, in seconds.
    travel: i64,
    blocks: Vec<Seen>,
}

/// A block of a [`Survey`], whose times need not be read again.
#[derive(Debug)]
struct Seen {
    /// The bytes up to its end.
    offset: usize,
    hash: u64,
    lines: usize,
    period: Period,
    /// The clock at its end.
    end: (Stamp, Time),
}

impl Clock {
    /// The clock of `input`, or None if it has no times.
    ///
    /// Dates such as `09/05/31` are read in the order that makes most of them real and their steps
    /// shortest. If that leaves a doubt, it is the one nearest to `hint`, or else to the file's year.
    pub(crate) fn of(input: &Input, hint: Option<Time>) -> Result<Option<Self>, Error> {
        let (mut head, mut size) = (None, 0);
        input.peek_while(|block| {
            size += if block.kind().is_sequences() { MAX_HEAD } else { block.text().len() };
            head = Finder::of(block.text(), &ORDERS).map(|finder| (finder, block));
            head.is_none() && size < MAX_HEAD
        })?;
        let Some((finder, head)) = head.filter(|(_, head)| !head.kind().is_sequences()) else {
            return Ok(None);
        };
        let written = last_written(input);
        if !finder.first.is_by_order {
            return Self::ending_by(written, finder, input);
        }
        let finders = ORDERS.chunks(1).filter_map(|order| Finder::of(head.text(), order));
        let mut rivals = Vec::new();
        for finder in finders.filter(|finder| finder.first.is_by_order) {
            let Some(mut clock) = Self::ending_by(written, finder, input)? else { continue };
            let &Survey { untimed, travel, .. } = clock.survey(input)?;
            let apart = |from: Time, unit| Period::at(from).distance(clock.time) / unit;
            let nearness = (hint.map(|hint| apart(hint, DAY)), apart(written, 365 * DAY));
            rivals.push(((untimed, travel), nearness, clock));
        }
        rivals.sort_by_key(|&(fit, nearness, _)| (fit, nearness));
        Ok(rivals.first().map(|(fit, _, best)| Self {
            is_guessed: rivals.iter().any(|rival| rival.0 == *fit && rival.2.time != best.time),
            ..best.clone()
        }))
    }

    /// The clock by which `input` ends as late as it can, but not after it was `written`.
    fn ending_by(written: Time, finder: Finder, input: &Input) -> Result<Option<Self>, Error> {
        let stamp = finder.first;
        let starting_by = |limit: Time| {
            let mut times = (-MAX_CYCLES..=0).rev().filter_map(|cycles| stamp.on(limit, cycles));
            let time = times.find(|&time| time <= limit || stamp.cycle().is_none())?;
            Some(Self {
                finder: finder.clone(),
                stamp,
                time,
                is_guessed: false,
                is_in_hour: false,
                surveyed: None,
            })
        };
        let limit = written.plus(stamp.cycle().unwrap_or(0) / MAX_AHEAD);
        match starting_by(limit) {
            Some(mut clock) if stamp.cycle().is_some() => {
                let last = clock.survey(input)?.periods.iter().map(|period| period.last).max();
                let late = last.filter(|&last| last > limit);
                let length = late.map(|last| last.nanoseconds - clock.time.nanoseconds);
                Ok(length.and_then(|length| starting_by(limit.plus(-length))).or(Some(clock)))
            }
            clock => Ok(clock),
        }
    }

    /// If the survey has met the block `text`, which ends at `offset`, and all its lines are on one side
    /// of `window`: goes past it, and gives whether they are inside and their number.
    pub(super) fn skip(
        &mut self,
        text: &[u8],
        offset: usize,
        window: &Range<i64>,
    ) -> Option<(bool, usize)> {
        let blocks = &self.surveyed.as_ref()?.blocks;
        let seen = &blocks[blocks.binary_search_by_key(&offset, |seen| seen.offset).ok()?];
        let [first, last] = [seen.period.first, seen.period.last].map(|time| time.nanoseconds);
        let is_inside = window.contains(&first) && window.contains(&last);
        let is_outside = last < window.start || first >= window.end;
        ((is_inside || is_outside) && seen.hash == xxh3_64(text)).then_some(())?;
        ((self.stamp, self.time), self.is_in_hour) = (seen.end, false);
        Some((is_inside, seen.lines))
    }

    /// Goes on to `line`, and says whether it has a stamp.
    #[inline(always)]
    pub(super) fn read(&mut self, line: &[u8]) -> bool {
        if self.is_in_hour
            && let Some(clock) = self.finder.find_clock(line)
        {
            self.time.nanoseconds += clock - self.stamp.clock.replace(clock).unwrap_or(0);
            return true;
        }
        let stamp = self.finder.find(line);
        self.advance(stamp);
        self.is_in_hour = self.finder.is_at(self.stamp);
        stamp.is_some()
    }

    /// The time of the next record, which has this stamp.
    pub(crate) fn advance(&mut self, stamp: Option<Stamp>) -> Time {
        let Some(stamp) = stamp else { return self.time };
        let step = stamp.clock.unwrap_or(0) - self.stamp.clock.unwrap_or(0);
        let is_same_day = Stamp { clock: stamp.clock, ..self.stamp } == stamp
            && (stamp.date.is_some() || (0..DAY / MAX_STEP_BACK).contains(&step));
        if let Some(time) = is_same_day.then(|| self.time.plus(step)).or_else(|| self.next(stamp)) {
            (self.stamp, self.time) = (stamp, time);
        }
        self.time
    }

    fn next(&self, stamp: Stamp) -> Option<Time> {
        let Some(cycle) = stamp.cycle() else { return stamp.on(self.time, 0) };
        let earliest = self.time.plus(-cycle / MAX_STEP_BACK);
        (-1..=MAX_CYCLES).filter_map(|n| stamp.on(self.time, n)).find(|&time| time >= earliest)
    }

    /// The first call reads all of `input`, and [pins](Input::pin) it.
    pub(super) fn survey(&mut self, input: &Input) -> Result<&Survey, Error> {
        if let Some(ref survey) = self.surveyed {
            return Ok(survey);
        }
        input.pin()?;
        let (mut clock, mut survey) = (self.clone(), Survey::default());
        let (mut reader, mut block) = (input.open()?, Block::default());
        let mut offset = 0;
        while reader.fill(&mut block)? {
            let (mut zones, mut count) = (Vec::<Period>::new(), 0);
            for line in lines(block.text()) {
                let before = clock.time.nanoseconds;
                survey.untimed += u64::from(!clock.read(line));
                let now = clock.time.nanoseconds;
                (survey.travel, count) = (survey.travel + (now - before).abs() / SECOND, count + 1);
                match zones.last_mut().filter(|period| period.first.zone == clock.time.zone) {
                    Some(Period { first, last }) => {
                        first.nanoseconds = first.nanoseconds.min(now);
                        last.nanoseconds = last.nanoseconds.max(now);
                    }
                    None => zones.push(Period::at(clock.time)),
                }
            }
            let period = zones.iter().copied().fold(Period::at(clock.time), Period::and);
            survey.periods = Period::by_zone([survey.periods, zones].concat());
            offset += block.text().len();
            let (hash, end) = (xxh3_64(block.text()), (clock.stamp, clock.time));
            survey.blocks.push(Seen { offset, hash, lines: count, period, end });
        }
        Ok(self.surveyed.insert(survey.into()))
    }
}

/// What this machine's clock showed when `input` was last written. For a pipe that is now.
fn last_written(input: &Input) -> Time {
    let moment = input.metadata().and_then(|file| file.modified().ok());
    let moment = Timestamp::try_from(moment.unwrap_or_else(SystemTime::now)).unwrap_or_default();
    let seconds = moment.as_second() + i64::from(TimeZone::system().to_offset(moment).seconds());
    Time { nanoseconds: seconds.clamp(0, u32::MAX.into()) * SECOND, ..Time::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remembering_the_hour_agrees_with_reading_each_line_anew() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let forms = [
            "2031-05-09T1#:#5:0#.#+0#:00",
            "May  9 #:0#:#9 PM",
            "31050# 1#0##9 ",
            "1#:##:60",
            "19360947##.#",
        ];
        for form in forms {
            let input = Input::of_lines("log", Arc::new(vec![form.replace('#', "1")]));
            let mut clock = Clock::of(&input, None).unwrap().unwrap();
            let mut plain = clock.clone();
            for _ in 0..2000 {
                let digit = |byte| if byte == b'#' { *rng.choice(b"11127").unwrap() } else { byte };
                let line: Vec<_> = form.bytes().map(digit).collect();
                let stamp = plain.finder.clone().find(&line);
                let found = (clock.read(&line), clock.time);
                assert_eq!(
                    found,
                    (stamp.is_some(), plain.advance(stamp)),
                    "{}",
                    line.escape_ascii()
                );
            }
        }
    }
}
