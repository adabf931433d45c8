//! Remembers what was found for recent lines, whatever the digits in their values.
//!
//! Most lines of a log differ from an earlier one only in digits. Such a line has the same shape, with
//! its values in the same places, and hashing it is several times faster than reading it.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hasher};
use std::ops::RangeInclusive;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use memchr::memchr_iter;

use crate::lex::bytes::zeroed;
use crate::shape::Value;
use crate::tuning::MEMO_LINES;

/// A table of lines, each with its values and a `T`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memo<T> {
    /// By a hash of the line with zeros for its digits. It is too wide for two lines to share by chance.
    lines: HashMap<u128, MemoLine<T>>,
    /// A line is kept only when it comes again, so lines that never do cost little and drive none out.
    seen: Seen,
    unkept: MemoLine<T>,
    halves: [RandomState; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MemoLine<T> {
    /// The places of the digits that bear on the shape, as in `eth0` and `0x`, and what each may be.
    digits: Box<[(u32, RangeInclusive<u8>)]>,
    pub(crate) values: Vec<Value>,
    pub(crate) found: T,
}

impl<T: Default> Memo<T> {
    /// The entry for `text`. If that is not known, `read` fills it in.
    #[inline]
    pub(crate) fn get(
        &mut self,
        text: &[u8],
        read: impl FnOnce(&mut MemoLine<T>),
    ) -> &mut MemoLine<T> {
        if self.lines.len() >= MEMO_LINES {
            self.clear();
        }
        let mut key = self.key(text);
        // A line whose digits differ from those of an entry has another key, and so an entry of its own.
        while let Some(digit) = self.lines.get(&key).and_then(|line| line.other_digit(text)) {
            key ^= u128::from(self.halves[0].hash_one((key, digit)));
        }
        match self.lines.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) if self.seen.has_had(key) => {
                let line = place.insert(MemoLine::default());
                read(line);
                line.note_digits(text);
                line
            }
            Entry::Vacant(_) => {
                read(&mut self.unkept);
                &mut self.unkept
            }
        }
    }

    /// A hash of `text` with a zero for each digit, made in one pass.
    #[inline]
    fn key(&self, text: &[u8]) -> u128 {
        let mut halves = self.halves.each_ref().map(BuildHasher::build_hasher);
        let mut add = |word: u128| halves.iter_mut().for_each(|half| half.write_u128(word));
        add(text.len() as u128);
        text.as_chunks().0.iter().for_each(|chunk| add(u128::from_le_bytes(zeroed(chunk))));
        let padded = || std::array::from_fn(|at| text.get(at).copied().unwrap_or(0));
        add(u128::from_le_bytes(zeroed(&text.last_chunk().copied().unwrap_or_else(padded))));
        u128::from(halves[0].finish()) << 64 | u128::from(halves[1].finish())
    }

    /// Forgets every line.
    pub(crate) fn clear(&mut self) {
        self.lines.clear();
    }
}

/// A lossy set of recent keys: a table of 16-bit fingerprints, which grows with their number.
#[derive(Clone, Debug, Default)]
struct Seen {
    tags: Vec<u16>,
    count: usize,
}

impl Seen {
    /// Notes `key`, and says whether it has probably come before.
    fn has_had(&mut self, key: u128) -> bool {
        self.count += 1;
        if self.tags.len() < MEMO_LINES.min(8 * self.count) {
            self.tags = vec![0; (128 * self.count).min(MEMO_LINES).next_power_of_two()];
        }
        let (place, tag) = (key as usize & (self.tags.len() - 1), (key >> 64) as u16);
        std::mem::replace(&mut self.tags[place], tag) == tag
    }
}

impl<T> MemoLine<T> {
    /// The first digit of `text` that gives it another shape, with its place.
    #[inline]
    fn other_digit(&self, text: &[u8]) -> Option<(u32, u8)> {
        let digit = |at: u32| text.get(at as usize).copied().unwrap_or(0);
        let (at, _) = self.digits.iter().find(|(at, allowed)| !allowed.contains(&digit(*at)))?;
        Some((*at, digit(*at)))
    }

    fn note_digits(&mut self, text: &[u8]) {
        let starts = [0].into_iter().chain(self.values.iter().map(|value| value.end()));
        let ends = self.values.iter().map(|value| value.start()).chain([text.len()]);
        let outside = starts.zip(ends).flat_map(|(start, end)| start..end);
        let before_x = memchr_iter(b'x', text).filter_map(|at| at.checked_sub(1));
        let zero_or_not = |at| if text[at] == b'0' { b'0'..=b'0' } else { b'1'..=b'9' };
        let all = outside.map(|at| (at, text[at]..=text[at]));
        let all = all.chain(before_x.map(|at| (at, zero_or_not(at))));
        let digits = all.filter(|&(at, _)| text[at].is_ascii_digit());
        self.digits = digits.map(|(at, allowed)| (at as u32, allowed)).collect();
    }
}
