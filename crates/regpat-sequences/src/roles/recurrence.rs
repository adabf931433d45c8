//! Finds the stretches of a slot whose values recur.
//!
//! Two reads of one barcode agree on all of it, and on the next base no more than any two reads do.
//! So a stretch recurs if far more pairs of reads agree on it than agree on its bases one by one, and
//! it ends where the next base agrees in those pairs no more often than by chance.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use regpat_core::UsualLengths;

use crate::roles::Row;
use crate::tuning::{BARCODE, CONSERVED, EXPLAINED, LEAST_EXCESS, LEAST_PAIRS, LONGEST_TAGS};

/// The first bases of a slot in many reads.
pub(super) struct Columns {
    /// The bits that each column holds, going by how often two reads agree on it.
    bits: Vec<f64>,
    /// The same for a base from any column.
    pooled_bits: f64,
    /// For each start, the pairs of reads that agree on 0, 1, 2… columns from there.
    pairs: Vec<Vec<f64>>,
}

impl Columns {
    /// The first `width` columns of the `values` that have so many.
    pub(super) fn new(values: &[&[u8]], width: usize) -> Self {
        let mut rows: Vec<_> = values.iter().filter_map(|value| value.get(..width)).collect();
        let pairs_from = |start: usize| {
            rows.sort_unstable_by_key(|row| &row[start..]);
            let agreeing = |end: usize| pairs(rows.chunk_by(|a, b| a[start..end] == b[start..end]));
            let mut is_enough = true;
            let pairs = (start..=width).map(agreeing);
            pairs.take_while(|&pairs| std::mem::replace(&mut is_enough, pairs > 0.0)).collect()
        };
        let pairs: Vec<Vec<f64>> = (0..width).map(pairs_from).collect();
        let bits = pairs.iter().map(|own| (own[0] / own.get(1).unwrap_or(&0.0).max(1.0)).log2());
        let mut pooled = rows.concat();
        pooled.sort_unstable();
        let agreeing = self::pairs(pooled.chunk_by(u8::eq));
        let pooled_bits = (self::pairs([&pooled[..]].into_iter()) / agreeing).log2();
        Self { bits: bits.collect(), pooled_bits, pairs }
    }

    pub(super) fn len(&self) -> usize {
        self.bits.len()
    }

    /// Whether reads agree on the columns much more than their composition explains.
    pub(super) fn are_conserved(&self) -> bool {
        let agreement: f64 = self.bits.iter().map(|bits| (-bits).exp2()).sum();
        agreement / self.len() as f64 > (-self.pooled_bits).exp2() + CONSERVED
    }

    /// The stretches whose values recur, from left to right.
    pub(super) fn recurring(&self) -> Vec<Range<usize>> {
        let stretches = self.recurring_in(0..self.len());
        let touching = stretches.chunk_by(|a, b| a.end == b.start && b.len() <= BARCODE);
        touching.map(|all| all[0].start..all[all.len() - 1].end).collect()
    }

    fn recurring_in(&self, within: Range<usize>) -> Vec<Range<usize>> {
        let stretches = within.clone().flat_map(|start| {
            let ends = start + 1..=self.end_from(start).min(within.end);
            ends.map(move |end| start..end)
        });
        let score =
            |stretch: &Range<usize>| self.excess(stretch) - EXPLAINED * self.bits_of(stretch);
        let stretches = stretches.filter(|stretch| self.excess(stretch) >= LEAST_EXCESS);
        let Some(best) = stretches.max_by(|a, b| score(a).total_cmp(&score(b))) else {
            return Vec::new();
        };
        let (before, after) = (within.start..best.start, best.end..within.end);
        [self.recurring_in(before), vec![best], self.recurring_in(after)].concat()
    }

    /// The furthest end of a stretch from `start`. Enough pairs must agree on it, and it stops at the
    /// first random base after a recurring part: past that, only duplicates of a molecule still agree.
    fn end_from(&self, start: usize) -> usize {
        let mut has_begun = false;
        let goes_on = |&end: &usize| {
            let (shorter, longer) = (start..end, start..end + 1);
            let is_enough = self.pairs[start].get(longer.len()).is_some_and(|&n| n >= LEAST_PAIRS);
            is_enough && {
                let gain = self.excess(&longer) - self.excess(&shorter);
                let is_explained = gain >= EXPLAINED * self.bits[end];
                let has_ended =
                    has_begun && gain < EXPLAINED / 2.0 * self.bits[end] && self.bits[end] > 1.0;
                has_begun |= is_explained && self.excess(&longer) >= LEAST_EXCESS;
                !has_ended
            }
        };
        start + (start..self.len()).take_while(goes_on).count()
    }

    /// Whether the columns just after `stretch` are random, and have nothing to do with its end.
    pub(super) fn are_free_after(&self, stretch: &Range<usize>) -> bool {
        const COLUMNS: usize = 3;
        let end = self.len().min(stretch.end + COLUMNS);
        let start = stretch.clone().find(|&start| self.pairs[start].get(end - start) > Some(&0.0));
        start.is_some_and(|start| {
            let bits = self.bits_of(&(stretch.end..end));
            let gain = self.excess(&(start..end)) - self.excess(&(start..stretch.end));
            end < stretch.end + COLUMNS || (bits > COLUMNS as f64 && gain < EXPLAINED / 2.0 * bits)
        })
    }

    /// The bits by which more pairs agree on `stretch` than would if its columns were independent.
    fn excess(&self, stretch: &Range<usize>) -> f64 {
        let pairs = &self.pairs[stretch.start];
        (pairs[stretch.len()] / pairs[0]).log2() + self.bits_of(stretch)
    }

    fn bits_of(&self, stretch: &Range<usize>) -> f64 {
        self.bits[stretch.clone()].iter().sum()
    }
}

/// The pairs that can be drawn from within the same of these groups.
fn pairs<'a, T: 'a>(groups: impl Iterator<Item = &'a [T]>) -> f64 {
    groups.map(|group| (group.len() * group.len().saturating_sub(1) / 2) as f64).sum()
}

/// One of `rows` for each molecule: copies of one would make its UMI recur. Rows are copies if they
/// all but agree on their short slots, and where those say little, on the start of the others.
/// Only the first bases of each count, as many as its `widths` say.
pub(super) fn without_duplicates<'a>(
    rows: impl Iterator<Item = &'a Row>,
    lengths: &[UsualLengths],
    widths: &[usize],
) -> Vec<Row> {
    /// A cell barcode and its UMI have so many bases, and tell molecules apart.
    const ENOUGH: usize = 26;
    /// One base in so many may be misread.
    const MISREAD: u32 = 12;
    let is_short = |lengths: &UsualLengths| lengths.high <= LONGEST_TAGS;
    let short: usize = lengths.iter().filter(|own| is_short(own)).map(|own| own.low).sum();
    let more = if short < ENOUGH { LONGEST_TAGS - short } else { 0 };
    let signature = |(values, _): &Row| {
        let bases = values.iter().zip(lengths).zip(widths).flat_map(|((value, own), &width)| {
            value.iter().flatten().take(if is_short(own) { width } else { width.min(more) })
        });
        let pack = |(packed, count): (u128, u32), base: &u8| {
            (packed << 2 | u128::from(base >> 1 & 3), count + 1)
        };
        bases.take(u128::BITS as usize / 2).fold((0, 0), pack)
    };
    let mut seen = Vec::new();
    let is_first = |row: &&Row| {
        let (own, bases) = signature(row);
        let differences =
            |other: &u128| ((own ^ other | (own ^ other) >> 1) & (u128::MAX / 3)).count_ones();
        let is_first = seen.iter().all(|other| differences(other) > bases / MISREAD);
        seen.extend(is_first.then_some(own));
        is_first
    };
    rows.filter(is_first).cloned().collect()
}

/// About how many barcodes gave these values, each of which came so many times; and the share of the
/// reads whose barcode came again.
pub(super) fn count_barcodes<'a>(values: impl Iterator<Item = (&'a [u8], u64)>) -> (u64, f64) {
    /// A value is a misreading of one that differs in a base, and is so many times as common.
    const COMMONER: u64 = 10;
    let mut counts = BTreeMap::<_, u64>::new();
    values.for_each(|(value, copies)| *counts.entry(value).or_default() += copies);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let is_misread = |&(value, count): &(&[u8], u64)| {
        let mut commoner = counts.iter().take_while(|(_, other)| *other >= COMMONER * count);
        commoner.any(|(other, _)| value.iter().zip(*other).filter(|(a, b)| a != b).count() <= 1)
    };
    let own: Vec<_> = counts.iter().filter(|value| !is_misread(value)).map(|&(_, n)| n).collect();
    let seen = |times: u64| own.iter().filter(|&&count| count == times).count() as f64;
    let (once, reads) = (seen(1), own.iter().sum::<u64>() as f64);
    // Where few values came once, those are errors. Otherwise they tell of unseen ones (Chao, 1984).
    let unseen = if 10.0 * once < reads { -once } else { once * once / (2.0 * seen(2) + 2.0) };
    ((own.len() as f64 + unseen) as u64, 1.0 - once / reads)
}
