//! Makes shapes coarser when there are too many to keep.
//!
//! Shapes that differ only in their words form a *family*, and families that start alike and have
//! as many values form a *clan*. While everything fits the budget, nothing is lost. Beyond it, the
//! heaviest families have their most varied columns of words masked, and then the heaviest clans are
//! given up. More lines can undo neither step, so the outcome is the same in any order.

use foldhash::{HashMap, HashSet};

use crate::values::{MASK, Shape};

/// Stands for the words of a masked column. It is no part of UTF-8.
pub(crate) const BLURRED: u8 = 0xFF;
/// The shape of the lines that were given up.
const ANYTHING: &[u8] = &[MASK, BLURRED, MASK];
/// The weight of a shape beside its length.
const OVERHEAD: usize = 64;
/// A clan may weigh as much as this many full families.
const FAMILIES_IN_CLAN: usize = 1024;
/// A longer word has its column masked in any family that is too heavy.
const MAX_WORD: usize = 64;

/// What was given up to fit a budget.
#[derive(Clone, Debug)]
pub(crate) struct Blur {
    /// The most that all shapes may weigh.
    pub(crate) budget: usize,
    /// The most that a clan may weigh.
    cap: usize,
    /// The masked columns of each family that was too heavy.
    crowded: HashMap<Vec<u8>, Vec<bool>>,
    lost: HashSet<Clan>,
}

/// The kinds of a family's first bytes, and its number of values.
type Clan = ([u8; 4], usize);

impl Blur {
    pub(crate) fn new(budget: usize) -> Self {
        let cap = (budget / 16).saturating_mul(FAMILIES_IN_CLAN);
        Self { budget, cap, crowded: HashMap::default(), lost: HashSet::default() }
    }

    /// The coarser shape that stands for `shape`, if any does.
    pub(crate) fn apply(&self, shape: &[u8]) -> Option<Shape> {
        if self.crowded.is_empty() && self.lost.is_empty() || shape == ANYTHING {
            return None;
        }
        let family = family(shape);
        if self.lost.contains(&clan(&family)) {
            return Some(ANYTHING.into());
        }
        let mut masked = self.crowded.get(&family)?.iter();
        let blurred = mask_columns(shape, || masked.next() == Some(&true));
        (blurred != shape).then(|| blurred.into())
    }

    /// Gives up what `other` gave up, too.
    pub(crate) fn merge(&mut self, other: Self) {
        self.cap = self.cap.min(other.cap);
        self.lost.extend(other.lost);
        for (family, masked) in other.crowded {
            let ours = self.crowded.entry(family).or_insert_with(|| masked.clone());
            ours.iter_mut().zip(masked).for_each(|(ours, theirs)| *ours |= theirs);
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
        for ((family, shapes), (_, least, load)) in families.into_iter().zip(loads) {
            if load > self.family_cap() {
                let most = self.family_cap() / least;
                mask_varied_columns(&shapes, most, self.crowded.entry(family).or_default());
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

/// Masks the most varied columns, until the others can combine in at most `most` ways.
fn mask_varied_columns(shapes: &[&[u8]], most: usize, masked: &mut Vec<bool>) {
    let mut words: Vec<HashSet<&[u8]>> = columns(shapes[0]).map(|_| HashSet::default()).collect();
    masked.resize(words.len(), false);
    for shape in shapes {
        for ((words, masked), word) in words.iter_mut().zip(&mut *masked).zip(columns(shape)) {
            words.insert(word);
            *masked |= word.len() > MAX_WORD;
        }
    }
    let sizes = words.iter().zip(&*masked);
    let sizes = sizes.map(|(words, &masked)| if masked { usize::MAX } else { words.len() });
    let varied: Vec<_> = sizes.enumerate().filter(|&(_, size)| size > 1).collect();
    for &(column, size) in &varied {
        // Larger columns count as this one's equals, so that masking them frees no room.
        let ways = varied.iter().try_fold(1usize, |ways, &(_, other)| {
            ways.checked_mul(other.min(size)).filter(|&ways| ways <= most)
        });
        masked[column] = ways.is_none();
    }
}

fn family(shape: &[u8]) -> Vec<u8> {
    mask_columns(shape, || true)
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

/// `shape` with each column masked for which `is_masked` says so, in order.
fn mask_columns(shape: &[u8], mut is_masked: impl FnMut() -> bool) -> Vec<u8> {
    let mut masked = Vec::with_capacity(shape.len());
    for run in runs(shape) {
        masked.extend_from_slice(if is_wordy(run[0]) && is_masked() { &[BLURRED] } else { run });
    }
    masked
}

fn columns(shape: &[u8]) -> impl Iterator<Item = &[u8]> {
    runs(shape).filter(|run| is_wordy(run[0]))
}

fn runs(shape: &[u8]) -> impl Iterator<Item = &[u8]> {
    // Scripts without spaces have three bytes a letter, and each such letter is a column.
    shape.chunk_by(|&a, &b| is_wordy(a) == is_wordy(b) && b < 0xE0)
}

fn is_wordy(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | 0x80..)
}
