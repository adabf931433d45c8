//! The distribution of a gap's lengths.

use std::ops::RangeInclusive;

use regpat_core::Gap;

use crate::tuning::{FIXED_START, GAP_SHARES, GAP_TAIL, MOST, STAGGER, VIEW};

/// The gap between things that touch.
pub(crate) const NO_GAP: Gap = Gap { low: 0, high: Some(0) };

/// Three nested ranges of equally likely lengths: the usual ones, those near them, and all. A length
/// outside the second range is *odd*.
///
/// A length may be a little below 0, since a block with deletions takes less room than its own.
#[derive(Clone, Debug)]
pub(crate) struct GapLaw {
    /// Each range's least and greatest length, and what it adds to the chance of each.
    pub(crate) ranges: [(isize, isize, f64); 3],
}

impl GapLaw {
    /// The law of `gap`. Insertions and deletions beside it may change its length by `slack`.
    pub(crate) fn new(gap: Gap, slack: usize) -> Self {
        let held = |length: usize| length.min(VIEW) as isize;
        let (low, high, slack) = (held(gap.low), held(gap.high.unwrap_or(VIEW)), slack as isize);
        let spread = slack + (high - low + 1) / 2;
        let near = ((low - spread).max(-slack), high + spread);
        let [usual, nearby, other] = GAP_SHARES;
        let even = |(low, high), share: f64| (low, high, share / (high - low + 1) as f64);
        // An odd length is seldom far off, and every place must stay possible.
        let anywhere = (-slack, 2 * VIEW as isize, other / (64 + 2 * high) as f64);
        Self { ranges: [even((low, high), usual), even(near, nearby), anywhere] }
    }

    /// The chance of `length`.
    #[inline]
    pub(crate) fn chance(&self, length: isize) -> f64 {
        let within = |&(low, high, each)| if low <= length && length <= high { each } else { 0.0 };
        self.ranges.iter().map(within).sum()
    }

    /// The chance of `length` or more, but for odd lengths.
    #[inline]
    pub(crate) fn chance_from(&self, length: isize) -> f64 {
        let rest = |&(low, high, each): &(isize, isize, f64)| {
            each * (high + 1 - low.max(length)).max(0) as f64
        };
        self.ranges[..2].iter().map(rest).sum()
    }

    /// The lengths that are not odd.
    pub(crate) fn near(&self) -> RangeInclusive<isize> {
        self.ranges[1].0..=self.ranges[1].1
    }

    /// All lengths.
    pub(crate) fn all(&self) -> RangeInclusive<isize> {
        self.ranges[2].0..=self.ranges[2].1
    }
}

/// The gap that has these `lengths`. If most are 0 and the rest are short, those are insertions, and
/// there is no gap. With a high rate of `errors`, a few long ones are too.
pub(crate) fn usual_lengths(mut lengths: Vec<usize>, errors: f64) -> Gap {
    lengths.sort_unstable();
    let Some(last) = lengths.len().checked_sub(1) else { return Gap::default() };
    let at = |share: f64| lengths[(share * last as f64).round() as usize];
    let (low, high) = (at(GAP_TAIL), at(1.0 - GAP_TAIL));
    if at(MOST) == 0 && at(1.0 - GAP_TAIL - 2.0 * errors) <= 2 {
        return NO_GAP;
    }
    // Past half the view, a length is only what was left of a long read.
    Gap { low: low.min(VIEW / 2), high: (high <= VIEW / 2).then_some(high) }
}

/// The gap before a run of `symbol`, given `texts` that go from its start into the run.
///
/// A gap's last symbols may be the run's by chance. So if the run starts at one or a few places, the
/// rare shorter lengths are not the gap's own.
pub(crate) fn gap_before_run<'a>(
    texts: impl Iterator<Item = &'a [u8]>,
    symbol: u8,
    errors: f64,
) -> Gap {
    let mut lengths: Vec<_> = texts.map(|text| text.len() - length_of_run(text, symbol)).collect();
    lengths.sort_unstable();
    let shares = lengths.chunk_by(|a, b| a == b);
    let shares = shares.map(|same| (same[0], same.len() as f64 / lengths.len() as f64));
    let top = shares.clone().max_by(|a, b| a.1.total_cmp(&b.1));
    let Some((usual, top)) = top.filter(|&(usual, top)| usual > 0 && top * STAGGER as f64 >= 1.0)
    else {
        return usual_lengths(lengths, errors);
    };
    // In one read of four the base before the run is the run's by chance, and half of all errors shift it.
    let expected = 0.75 * (1.0 - errors).powf(usual as f64 / 2.0);
    let least = if top >= FIXED_START * expected { top } else { top / 2.0 };
    let common = shares.filter(|&(_, share)| share >= least).map(|(length, _)| length);
    Gap { low: common.clone().min().unwrap_or(usual), high: common.max() }
}

/// The length of the run of `symbol` that ends `text`. It goes on past an error.
fn length_of_run(text: &[u8], symbol: u8) -> usize {
    let length = text.iter().rev().take_while(|&&own| own == symbol).count();
    match text[..text.len() - length].split_last() {
        Some((_, rest)) if rest.ends_with(&[symbol; 3]) => length + 1 + length_of_run(rest, symbol),
        _ => length,
    }
}
