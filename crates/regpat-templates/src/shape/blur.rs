//! Makes shapes coarser when there are too many to keep.
//!
//! Shapes that differ only in their words form a *family*, and families that start alike and have
//! as many values form a *clan*. While everything fits the budget, nothing is lost. Beyond it, the
//! heaviest families have a word masked wherever many different ones follow the same start, and
//! then the heaviest clans are given up. More lines can undo neither step, so the outcome is the
//! same in any order.

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::shape::{BLURRED, MASK, Shape};

/// The shape of the lines that were given up.
const ANYTHING: &[u8] = &[MASK, BLURRED, MASK];
/// The weight of a shape beside its length.
const OVERHEAD: usize = 64;
/// A clan may weigh as much as this many full families.
const FAMILIES_IN_CLAN: usize = 1024;
/// In a family that is too heavy, at most this many different words may follow one start.
const MAX_CHOICES: usize = 256;
/// A masked family is judged by the most shapes that it could ever have had. Few come near that.
const SLACK: usize = 8;
/// In a family that is too heavy, a longer word is masked.
const MAX_WORD: usize = 64;

/// What was given up to fit a budget.
#[derive(Clone, Debug)]
pub(crate) struct Blur {
    /// The most that all shapes may weigh.
    pub(crate) budget: usize,
    /// The most that a clan may weigh.
    cap: usize,
    /// For each family that was too heavy, how many different words may follow one start.
    crowded: HashMap<Vec<u8>, usize>,
    /// Hashes of the starts after which a word is masked.
    masked: HashSet<u64>,
    lost: HashSet<Clan>,
}

/// The kinds of a family's first bytes, and its number of values.
type Clan = ([u8; 4], usize);

impl Shape {
    /// Whether this stands for the lines that were given up.
    pub(crate) fn is_given_up(&self) -> bool {
        self.0 == ANYTHING
    }
}

impl Blur {
    pub(crate) fn new(budget: usize) -> Self {
        let (crowded, masked, lost) = Default::default();
        Self { budget, cap: budget.saturating_mul(FAMILIES_IN_CLAN), crowded, masked, lost }
    }

    /// The coarser shape that stands for `shape`, if any does.
    pub(crate) fn apply(&self, Shape(shape): &Shape) -> Option<Shape> {
        if self.crowded.is_empty() && self.lost.is_empty() || shape == ANYTHING {
            return None;
        }
        let family = family(shape);
        if self.lost.contains(&clan(&family)) {
            return Some(Shape(ANYTHING.into()));
        }
        let mut start = xxh3_64(&family);
        let blurred = mask_words(shape, |word| {
            let is_masked = self.masked.contains(&start);
            start = extend(start, word, is_masked);
            is_masked
        });
        (blurred != *shape).then_some(Shape(blurred))
    }

    /// Gives up what `other` gave up, too.
    pub(crate) fn merge(&mut self, other: Self) {
        self.cap = self.cap.min(other.cap);
        self.lost.extend(other.lost);
        self.masked.extend(other.masked);
        for (family, choices) in other.crowded {
            let ours = self.crowded.entry(family).or_insert(choices);
            *ours = choices.min(*ours);
        }
    }

    /// Gives up as little as lets `shapes` fit the budget.
    pub(crate) fn fit<'s>(&mut self, shapes: impl Iterator<Item = &'s [u8]>) {
        let mut families: HashMap<Vec<u8>, Vec<&[u8]>> = HashMap::default();
        for shape in shapes.filter(|&shape| shape != ANYTHING) {
            families.entry(family(shape)).or_default().push(shape);
        }
        let load = |family: &Vec<u8>, shapes: &[&[u8]]| match self.crowded.contains_key(family) {
            true => usize::MAX,
            false => shapes.iter().map(|shape| weight(shape)).sum(),
        };
        let loads: Vec<_> = families
            .iter()
            .map(|(family, shapes)| (clan(family), weight(family), load(family, shapes)))
            .collect();

        // What was masked or lost still counts as full. So more lines never make a load lighter.
        let clans = loop {
            let mut clans: HashMap<_, _> =
                self.lost.iter().map(|&clan| (clan, usize::MAX)).collect();
            for &(clan, least, load) in &loads {
                let sum = clans.entry(clan).or_default();
                *sum = sum.saturating_add(load.min(self.family_cap()).max(least));
            }
            if clans.values().map(|&load| load.min(self.cap)).sum::<usize>() <= self.budget {
                break clans;
            }
            self.cap /= 2;
        };
        self.lost
            .extend(clans.into_iter().filter(|&(_, load)| load > self.cap).map(|(clan, _)| clan));
        for ((family, shapes), (clan, least, load)) in families.into_iter().zip(loads) {
            if load > self.family_cap() && !self.lost.contains(&clan) {
                let (most, start) = ((SLACK * self.family_cap() / least).max(1), xxh3_64(&family));
                let choices = self.crowded.entry(family).or_insert(MAX_CHOICES);
                loop {
                    match masked_starts(&shapes, start, *choices, most) {
                        Some(starts) => break self.masked.extend(starts),
                        None => *choices /= 2,
                    }
                }
            }
        }
        self.crowded.retain(|family, _| !self.lost.contains(&clan(family)));
    }

    /// The most that a family may weigh. It keeps room for some events, however heavy the noise.
    fn family_cap(&self) -> usize {
        (self.cap / FAMILIES_IN_CLAN).max(self.budget / 1024)
    }
}

/// A measure of the memory that a shape takes.
pub(crate) fn weight(shape: &[u8]) -> usize {
    shape.len() + OVERHEAD
}

/// The starts in a family that more than `choices` different words follow.
///
/// None if masking those words might leave more than `most` shapes. A masked word counts as
/// `choices` words, as it did just before it was masked, so that the count never falls.
fn masked_starts(shapes: &[&[u8]], start: u64, choices: usize, most: usize) -> Option<Vec<u64>> {
    // For each shape: its remaining words, its start so far, and how many shapes that counts as.
    let mut rows: Vec<_> = shapes.iter().map(|shape| (words(shape), start, 1usize)).collect();
    let mut starts = Vec::new();
    for _ in words(shapes[0]) {
        let column: Vec<_> = rows.iter_mut().filter_map(|(words, ..)| words.next()).collect();
        let mut followers: HashMap<u64, usize> = HashMap::default();
        for (start, word) in
            rows.iter().map(|row| row.1).zip(column.iter().copied()).collect::<HashSet<_>>()
        {
            let is_masked = word == [BLURRED] || word.len() > MAX_WORD;
            *followers.entry(start).or_default() += if is_masked { choices + 1 } else { 1 };
        }
        followers.retain(|_, followers| *followers > choices);
        starts.extend(followers.keys());
        for ((_, start, count), word) in rows.iter_mut().zip(column) {
            let is_masked = followers.contains_key(start);
            *start = extend(*start, word, is_masked);
            *count =
                count.checked_mul(if is_masked { choices } else { 1 }).filter(|&n| n <= most)?;
        }
    }
    let left: HashMap<_, _> = rows.into_iter().map(|(_, start, count)| (start, count)).collect();
    (left.values().sum::<usize>() <= most).then_some(starts)
}

/// The hash of a start and one more word.
fn extend(start: u64, word: &[u8], is_masked: bool) -> u64 {
    xxh3_64_with_seed(if is_masked { &[BLURRED] } else { word }, start)
}

fn family(shape: &[u8]) -> Vec<u8> {
    mask_words(shape, |_| true)
}

fn clan(family: &[u8]) -> Clan {
    let kind = |at: usize| match family.get(at) {
        Some(&byte @ (MASK | BLURRED | b' ')) => byte,
        _ => b'.',
    };
    if family.iter().any(|byte| byte.is_ascii_control() && !b"\n\t\x1B".contains(byte)) {
        return Clan::default();
    }
    (std::array::from_fn(kind), memchr::memchr_iter(MASK, family).count().min(8))
}

/// `shape` with each word masked for which `is_masked` says so, in order.
fn mask_words(shape: &[u8], mut is_masked: impl FnMut(&[u8]) -> bool) -> Vec<u8> {
    let mut masked = Vec::with_capacity(shape.len());
    for run in runs(shape) {
        masked.extend_from_slice(if is_wordy(run[0]) && is_masked(run) { &[BLURRED] } else { run });
    }
    masked
}

fn words(shape: &[u8]) -> impl Iterator<Item = &[u8]> {
    runs(shape).filter(|run| is_wordy(run[0]))
}

fn runs(shape: &[u8]) -> impl Iterator<Item = &[u8]> {
    // Scripts without spaces have three bytes a letter, and each such letter is a word.
    shape.chunk_by(|&a, &b| is_wordy(a) == is_wordy(b) && b < 0xE0)
}

fn is_wordy(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | 0x80..)
}
