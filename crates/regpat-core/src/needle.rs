//! The search for one constant.

use memchr::memmem;
use wide::u8x16;

/// The bytes of a needle that are compared at every place. Two would do for prose, but over four
/// symbols they agree by chance at one place in 16.
const PROBES: usize = 4;
/// The bytes that may be compared in vain for each byte passed, before Two-Way takes over.
const PATIENCE: usize = 8;

/// A constant prepared for searching. Preparing it costs one copy.
///
/// The search compares a few of its bytes at many places at once, and the rest only where those
/// agree. It takes time linear in the text and the needle.
#[derive(Clone, Debug)]
pub(crate) struct Needle {
    bytes: Box<[u8]>,
    /// Offsets, spread from the first byte to the last, each with its byte in every lane.
    probes: [(usize, u8x16); PROBES],
}

impl Needle {
    /// `bytes` must not be empty.
    pub(crate) fn new(bytes: &[u8]) -> Self {
        let probes = std::array::from_fn(|probe| {
            let offset = probe * (bytes.len() - 1) / (PROBES - 1);
            (offset, u8x16::splat(bytes[offset]))
        });
        Self { bytes: bytes.into(), probes }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The first place in `text`, at `from` or later, where the needle starts.
    #[inline]
    pub(crate) fn find(&self, text: &[u8], from: usize) -> Option<usize> {
        match text.len().checked_sub(self.len() - 1)? {
            places @ 32.. => self.scan::<32>(text, from, places),
            places @ 16.. => self.scan::<16>(text, from, places),
            places => (from..places).find(|&at| text[at] == self.bytes[0] && self.is_at(text, at)),
        }
    }

    /// Tries `STEP` of the `places` at a time. The last step overlaps the one before it.
    #[inline(always)]
    fn scan<const STEP: usize>(&self, text: &[u8], from: usize, places: usize) -> Option<usize> {
        let shifted: [_; PROBES] = std::array::from_fn(|i| &text[self.probes[i].0..][..places]);
        let agreeing = |start: usize| {
            (0..STEP).step_by(16).fold(0, |mask, lane| {
                let agrees = |i: usize| {
                    let bytes = shifted[i][start..start + STEP][lane..].first_chunk();
                    u8x16::from_array(bytes.copied().unwrap_or_default()).simd_eq(self.probes[i].1)
                };
                mask | (1..PROBES).fold(agrees(0), |all, i| all & agrees(i)).to_bitmask() << lane
            })
        };
        let (mut at, mut wasted) = (from, 0);
        while at < places {
            let start = at.min(places - STEP);
            let mut candidates = agreeing(start) >> (at - start);
            while candidates != 0 {
                let place = at + candidates.trailing_zeros() as usize;
                if self.len() <= PROBES || self.is_at(text, place) {
                    return Some(place);
                }
                wasted += self.len();
                if wasted > PATIENCE * (place - from + self.len()) {
                    return self.two_way(text, place);
                }
                candidates &= candidates - 1;
            }
            at += STEP;
        }
        None
    }

    #[inline]
    fn is_at(&self, text: &[u8], place: usize) -> bool {
        text[place..].starts_with(&self.bytes)
    }

    #[cold]
    fn two_way(&self, text: &[u8], from: usize) -> Option<usize> {
        memmem::find(&text[from..], &self.bytes).map(|offset| from + offset)
    }
}
