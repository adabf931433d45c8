//! The search for one constant.

use std::sync::OnceLock;

use memchr::arch::all::packedpair::Pair;
use memchr::memmem::Finder;
use wide::u8x16;

/// The bytes of a needle that are compared at every place. Two would do for prose, but over four
/// symbols they agree by chance at one place in 16.
const PROBES: usize = 4;
/// The places from which a text counts as long.
const LONG: usize = 512;
/// The places of a long text that show whether the first two probes are rare in it.
const TRIAL: usize = 128;
/// The bytes that may be compared in vain for each byte passed, before `memchr`'s
/// search, which is linear on any text, takes over.
const MAX_WASTE: usize = 8;

/// A constant prepared for searching. Preparing it costs one copy.
///
/// The search compares a few of its bytes at many places at once, and the rest only where those
/// agree. It takes time linear in the text and the needle.
#[derive(Clone, Debug)]
pub(crate) struct Needle {
    bytes: Box<[u8]>,
    /// Offsets, each with its byte in every lane. The first two bytes are the rarest in most text.
    probes: [(usize, u8x16); PROBES],
    /// The search of `memchr`, which is costly to prepare and seldom needed.
    finder: OnceLock<Box<Finder<'static>>>,
}

impl Needle {
    /// `bytes` must not be empty.
    pub(crate) fn new(bytes: &[u8]) -> Self {
        let mut offsets = [0; PROBES];
        if let Some(pair) = Pair::new(bytes) {
            let rare = [pair.index1(), pair.index2()].map(usize::from);
            let mut others = (0..bytes.len()).filter(|offset| !rare.contains(offset));
            let [last, first] = [others.next_back(), others.next()].map(|at| at.unwrap_or(0));
            offsets = [rare[0], rare[1], first, last];
        }
        Self {
            bytes: bytes.into(),
            probes: offsets.map(|at| (at, u8x16::splat(bytes[at]))),
            finder: OnceLock::new(),
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The first place in `text`, at `from` or later, where the needle starts.
    #[inline(always)]
    pub(crate) fn find(&self, text: &[u8], from: usize) -> Option<usize> {
        match text.len().checked_sub(self.len() - 1)? {
            // Where two bytes are filter enough, `memchr` wins with the widest vectors there are.
            places if places >= from + LONG && !self.has_pair::<TRIAL>(text, from) => {
                self.by_memchr(text, from + TRIAL)
            }
            places @ 64.. => self.scan::<64>(text, from, places),
            places @ 32.. => self.scan::<32>(text, from, places),
            places @ 16.. => self.scan::<16>(text, from, places),
            places => (from..places).find(|&at| text[at] == self.bytes[0] && self.is_at(text, at)),
        }
    }

    /// Tries `STEP` of the `places` at a time. The last step overlaps the one before it.
    #[inline(always)]
    fn scan<const STEP: usize>(&self, text: &[u8], from: usize, places: usize) -> Option<usize> {
        let last = places - STEP;
        let (mut at, mut wasted) = (from, 0);
        while at < last {
            let candidates = self.candidates::<STEP>(text, at);
            if candidates != 0 {
                if let Some(place) = self.first_of(candidates, text, at) {
                    return Some(place);
                }
                wasted += candidates.count_ones() as usize * self.len();
                if wasted > MAX_WASTE * (at - from + STEP + self.len()) {
                    return self.by_memchr(text, at);
                }
            }
            at += STEP;
        }
        let passed = (at - last).min(STEP) as u32;
        self.first_of(self.candidates::<STEP>(text, last).unbounded_shr(passed), text, at)
    }

    /// A bit for each of the `STEP` places from `at` on where all probes agree.
    #[inline(always)]
    fn candidates<const STEP: usize>(&self, text: &[u8], at: usize) -> u64 {
        // In text, the two rare bytes rule out most steps alone.
        if STEP == 64 && !self.has_pair::<STEP>(text, at) {
            return 0;
        }
        let mut candidates = 0;
        for vector in 0..STEP / 16 {
            let all =
                self.pair::<STEP>(0, text, at, vector) & self.pair::<STEP>(2, text, at, vector);
            candidates |= u64::from(all.to_bitmask()) << (16 * vector);
        }
        candidates
    }

    /// Whether the first two probes agree at any of the `STEP` places from `at` on.
    #[inline(always)]
    fn has_pair<const STEP: usize>(&self, text: &[u8], at: usize) -> bool {
        let mut any = u8x16::ZERO;
        for vector in 0..STEP / 16 {
            any |= self.pair::<STEP>(0, text, at, vector);
        }
        any.to_bitmask() != 0
    }

    /// Where the probe `first` and the next agree, in one vector of the `STEP` places from `at` on.
    #[inline(always)]
    fn pair<const STEP: usize>(
        &self,
        first: usize,
        text: &[u8],
        at: usize,
        vector: usize,
    ) -> u8x16 {
        let places = text.len() - (self.len() - 1);
        let mut both = u8x16::splat(u8::MAX);
        for &(offset, byte) in &self.probes[first..first + 2] {
            // Slicing in these steps lets the compiler move the checks out of the loop.
            let step = &text[offset..][..places][at..][..STEP];
            both &= u8x16::from_array(step.as_chunks().0[vector]).simd_eq(byte);
        }
        both
    }

    /// The first place where the needle starts, of those whose bit is set, counting from `at`.
    #[inline(always)]
    fn first_of(&self, mut candidates: u64, text: &[u8], at: usize) -> Option<usize> {
        while candidates != 0 {
            let place = at + candidates.trailing_zeros() as usize;
            if self.len() <= PROBES || self.is_at(text, place) {
                return Some(place);
            }
            candidates &= candidates - 1;
        }
        None
    }

    #[inline]
    fn is_at(&self, text: &[u8], place: usize) -> bool {
        text[place..].starts_with(&self.bytes)
    }

    #[inline]
    fn by_memchr(&self, text: &[u8], from: usize) -> Option<usize> {
        let finder = self.finder.get_or_init(|| Box::new(Finder::new(&self.bytes).into_owned()));
        finder.find(&text[from..]).map(|offset| from + offset)
    }
}
