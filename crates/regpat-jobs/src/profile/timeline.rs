//! When each template occurs. A time depends on those before it, so this sees the records in order.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Profile;
use crate::time::clock::Clock;
use crate::time::stamp::Stamp;
use crate::time::{Period, SECOND, Time};

/// The most bars that a log's period is divided into.
const MAX_BARS: i64 = 80;
/// How a bar grows from a second through round lengths to a day. After that it doubles.
const GROWTH: [i64; 12] = [5, 2, 3, 2, 5, 2, 3, 2, 3, 2, 2, 2];

/// The records of a template in one stretch of time. All bars of a log are equally long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bar {
    /// Where the stretch starts.
    pub start: Time,
    /// How long it is.
    pub length: Duration,
    /// The number of records.
    pub count: u64,
    /// How many of them tell of a failure.
    pub failures: u64,
}

impl Bar {
    /// The stretch that follows, with no records.
    #[must_use]
    pub fn following(&self) -> Self {
        Self {
            start: self.start.plus(self.length.as_nanos() as i64),
            count: 0,
            failures: 0,
            ..*self
        }
    }
}

/// What a thread has read of the times in a record.
pub(super) struct Stamped {
    pub(super) template: usize,
    pub(super) has_failed: bool,
    pub(super) stamp: Option<Stamp>,
    /// Each value that is a time, after its slot.
    pub(super) values: Vec<(usize, Stamp, Vec<u8>)>,
}

#[derive(Default)]
pub(super) struct Timelines {
    all: BTreeMap<usize, Timeline>,
    /// The first time that was read, in whose zone the bars are round, and the period so far.
    seen: Option<(Time, Period)>,
    /// The seconds of a bar, and how often it has grown.
    length: Option<(i64, usize)>,
}

#[derive(Default)]
struct Timeline {
    period: Option<Period>,
    /// Records and failures, by the number of their bar.
    bars: BTreeMap<i64, [u64; 2]>,
    /// The earliest and the latest value of each slot of times.
    ranges: BTreeMap<usize, [(Time, Vec<u8>); 2]>,
}

impl Timelines {
    /// Adds the next record of the log that has this `clock`.
    pub(super) fn add(&mut self, record: Stamped, clock: Option<&mut Clock>) {
        let time = clock.map(|clock| clock.advance(record.stamp));
        let bar = time.map(|time| (Period::at(time), self.bar_of(time)));
        let own = self.all.entry(record.template).or_default();
        if let Some((moment, bar)) = bar {
            own.period = Some(own.period.unwrap_or(moment).and(moment));
            let [count, failures] = own.bars.entry(bar).or_default();
            (*count, *failures) = (*count + 1, *failures + u64::from(record.has_failed));
        }
        for (slot, stamp, text) in record.values {
            let time = time.filter(|_| Some(stamp) == record.stamp).or_else(|| stamp.alone());
            let Some(value) = time.map(|time| (time, text)) else { continue };
            match own.ranges.entry(slot).or_insert_with(|| [value.clone(), value.clone()]) {
                [earliest, _] if value < *earliest => *earliest = value,
                [_, latest] if value > *latest => *latest = value,
                _ => {}
            }
        }
    }

    /// The number of the bar of `time`, after the bars have grown to reach it.
    fn bar_of(&mut self, time: Time) -> i64 {
        let (origin, period) = self.seen.get_or_insert((time, Period::at(time)));
        *period = period.and(Period::at(time));
        let (seconds, grown) = self.length.get_or_insert((1, 0));
        let bar = |time: Time, length| (time.nanoseconds + origin.ahead()).div_euclid(length);
        while bar(period.last, *seconds * SECOND) - bar(period.first, *seconds * SECOND) >= MAX_BARS
        {
            let factor = GROWTH.get(*grown).copied().unwrap_or(2);
            (*seconds, *grown) = (*seconds * factor, *grown + 1);
            for own in self.all.values_mut() {
                for (bar, [count, failures]) in std::mem::take(&mut own.bars) {
                    let sum = own.bars.entry(bar.div_euclid(factor)).or_default();
                    *sum = [sum[0] + count, sum[1] + failures];
                }
            }
        }
        bar(time, *seconds * SECOND)
    }

    /// Gives each of `profiles` its times.
    pub(super) fn finish(self, profiles: &mut [Profile]) {
        let (origin, (seconds, _)) =
            (self.seen.map(|seen| seen.0), self.length.unwrap_or_default());
        let bar = |(bar, [count, failures]): (i64, [u64; 2])| {
            let start =
                origin?.plus(bar * seconds * SECOND - origin?.ahead() - origin?.nanoseconds);
            Some(Bar { start, length: Duration::from_secs(seconds as u64), count, failures })
        };
        for (at, own) in self.all {
            profiles[at].period = own.period;
            profiles[at].timeline = own.bars.into_iter().filter_map(bar).collect();
            for (slot, range) in own.ranges {
                let values = &mut profiles[at].slots[slot];
                (values.range, values.distinct) = (Some(range.map(|(_, text)| text)), None);
            }
        }
    }
}
