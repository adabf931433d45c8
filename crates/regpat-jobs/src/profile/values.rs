//! What one slot held.

use regpat_core::LengthCounts;

use super::counter::{Counter, LISTED_SHARE};
use super::numbers::{Numbers, Quantiles};
use crate::prose::printable;

/// The most values that are listed.
const MAX_LISTED: usize = 10;
/// The most values that are shown although they came only once.
const FEW_EXAMPLES: usize = 3;

/// What one slot of a template held.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Values {
    /// The number of different values, if it is at most 128.
    pub distinct: Option<usize>,
    /// Up to ten of the commonest values, each with its exact count. If `distinct` is unknown, only
    /// those that make up [a hundredth](Self::LISTED_SHARE) of all are among them.
    pub commonest: Vec<(Vec<u8>, u64)>,
    /// The other values with their counts, as far as they are listed by the same rule.
    pub rarer: Vec<(Vec<u8>, u64)>,
    /// The earliest and the latest as they are written, if they are times. Those are not listed.
    pub range: Option<[Vec<u8>; 2]>,
    /// Their spread, if they are numbers or quantities.
    pub quantiles: Option<Quantiles>,
    /// Their lengths in bytes.
    pub lengths: LengthCounts,
}

impl Values {
    /// The least share of a value that is listed among countless others.
    pub const LISTED_SHARE: f64 = LISTED_SHARE;

    /// The range or the quantiles in words, unless the values are so few that they say more: a
    /// status has no median.
    pub fn spread(&self) -> Option<String> {
        if let Some([first, last]) = &self.range {
            let [first, last] = [first, last].map(|time| printable(time));
            return Some(if first == last { first } else { format!("{first} to {last}") });
        }
        let is_listed = self.distinct == Some(self.commonest.len());
        let Quantiles { values, unit, relative_error } =
            self.quantiles.as_ref().filter(|_| !is_listed)?;
        let [least, low, _, median, _, high, most] = values.map(|value| format!("{value}{unit}"));
        let error = if *relative_error > 0.0 {
            format!(" (±{}%)", relative_error * 100.0)
        } else {
            String::new()
        };
        Some(format!("{least} to {most}; median {median}, 5% to 95% {low} to {high}{error}"))
    }

    /// The commonest values that are worth a reader's time: not a few of many that came once.
    pub fn notable(&self) -> &[(Vec<u8>, u64)] {
        let repeated = self.commonest.partition_point(|&(_, count)| count > 1);
        &self.commonest[..repeated.max(FEW_EXAMPLES).min(self.commonest.len())]
    }

    /// What is left beside the [`notable`](Self::notable) values, in words.
    pub fn rest(&self) -> String {
        match (self.distinct, self.notable().len()) {
            (Some(all), listed) if all == listed => String::new(),
            (Some(all), listed) => format!("and {} more", all - listed),
            (None, 0) => "many values, none in 1% of the records".into(),
            (None, _) => "and many more".into(),
        }
    }
}

/// [`Values`], while they are read.
#[derive(Clone, Default)]
pub(super) struct SlotDraft {
    pub(super) counter: Counter,
    numbers: Numbers,
    pub(super) lengths: LengthCounts,
}

impl SlotDraft {
    /// A slot that `may_hold_numbers` is not one of times or ids, which only look like them.
    pub(super) fn add(&mut self, value: &[u8], may_hold_numbers: bool) {
        self.counter.add(value);
        if may_hold_numbers {
            self.numbers.add(value);
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.counter.merge(other.counter);
        self.numbers.merge(other.numbers);
        self.lengths.merge(&other.lengths);
    }

    /// `recount` is the counter's [`recounter`](Counter::recounter), after the second reading.
    pub(super) fn finish(self, recount: Option<&Counter>) -> Values {
        let mut commonest = recount.unwrap_or(&self.counter).sorted();
        let distinct = self.counter.distinct();
        let quantiles = self.numbers.quantiles(distinct.map(|_| &commonest[..]));
        commonest.retain(|&(_, count)| count >= self.counter.least_listed());
        let rarer = commonest.split_off(commonest.len().min(MAX_LISTED));
        Values { distinct, commonest, rarer, range: None, quantiles, lengths: self.lengths }
    }
}
