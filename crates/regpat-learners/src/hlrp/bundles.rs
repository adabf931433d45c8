//! Votes of many words at once, over two symbols.
//!
//! When a winner is overtaken, every stored word votes again at each later level, which is nine
//! tenths of all voting on long patterns. So words are stored in bundles, bit-sliced:
//! for each place there is a vector with a bit for each word. Cursors are bits too, and one sweep
//! over the few dozen places where they stand moves them all.

use std::ops::Range;

use wide::{u8x16, u32x16};

use crate::store::Store;

/// The words that join a bundle together, as one lane of its vectors.
const LANE: usize = u32::BITS as usize;
const LANES: usize = 16;

/// The terminals between two saved sets of cursors. Saving each costs more in memory than it saves.
const STRIDE: usize = 8;

pub(super) struct Bundles {
    symbols: [u8; 2],
    /// All are full but the last.
    bundles: Vec<Bundle>,
    words: usize,
    /// A word has some other symbol, so no more are bundled.
    is_closed: bool,
}

/// How the bundled words vote.
#[derive(Default)]
pub(super) struct Count {
    /// The bundled words, which are the store's first.
    pub(super) words: usize,
    /// Those that have ended.
    pub(super) ends: u32,
    /// The votes for each symbol.
    pub(super) votes: [u32; 2],
}

#[derive(Default)]
struct Bundle {
    /// The lanes that hold words.
    lanes: usize,
    /// For each place, and at least one more: the words that have each symbol there.
    places: Vec<[Bits; 2]>,
    /// Entry i has the words whose cursor has passed `passed` terminals and i other symbols.
    cursors: Vec<Bits>,
    passed: usize,
    shortest: usize,
    /// The entries that are not empty lie in here.
    band: Range<usize>,
    /// The band after every [`STRIDE`] terminals, and where its entries start in `saved`.
    bands: Vec<(Range<usize>, usize)>,
    saved: Vec<Bits>,
}

/// One bit for each word of a bundle.
type Bits = u32x16;

impl Bundles {
    pub(super) fn new(symbols: [u8; 2]) -> Self {
        Self { symbols, bundles: Vec::new(), words: 0, is_closed: false }
    }

    /// Bundles as many words as fill lanes, and gives their number. They are the store's first.
    pub(super) fn admit(&mut self, words: &Store) -> usize {
        while !self.is_closed && self.words + LANE <= words.len() {
            let lane = |bounds: &[usize]| std::array::from_fn(|word| bounds[self.words + word]);
            let (starts, ends): ([_; LANE], _) = (lane(words.starts()), lane(words.ends()));
            let is_foreign = |byte: u8| (byte != self.symbols[0]) & (byte != self.symbols[1]);
            let text = &words.text()[starts[0]..ends[LANE - 1]];
            self.is_closed = text.iter().fold(false, |any, &byte| any | is_foreign(byte));
            if !self.is_closed {
                let index = self.words / (LANE * LANES);
                self.bundles.resize_with(index + 1, Bundle::default);
                self.bundles[index].add_lane(words.text(), &starts, &ends, self.symbols[1]);
                self.words += LANE;
            }
        }
        self.words
    }

    /// Takes back all terminals but the first `kept`.
    pub(super) fn go_back(&mut self, kept: usize) {
        let ahead = self.bundles.iter_mut().filter(|bundle| bundle.passed > kept);
        ahead.for_each(|bundle| bundle.go_back(kept));
    }

    /// The votes after `terminals`, which start with those not taken back; `None` if a word lacks
    /// them.
    pub(super) fn count(&mut self, words: &Store, terminals: &[u8]) -> Option<Count> {
        let words = self.admit(words);
        let mut votes = [0; 2];
        for bundle in &mut self.bundles {
            for &terminal in &terminals[bundle.passed..] {
                bundle.pass(usize::from(terminal == self.symbols[1]))?;
            }
            let ones = bundle.votes(1);
            let has_no_end = bundle.passed + bundle.band.end <= bundle.shortest;
            let others = (bundle.lanes * LANE) as u32 - ones;
            votes[0] += if has_no_end { others } else { bundle.votes(0) };
            votes[1] += ones;
        }
        Some(Count { words, ends: words as u32 - votes[0] - votes[1], votes })
    }
}

impl Bundle {
    /// Adds words whose second symbol is `one`, and puts every cursor at the start.
    fn add_lane(&mut self, text: &[u8], starts: &[usize; LANE], ends: &[usize; LANE], one: u8) {
        let lengths: [usize; LANE] = std::array::from_fn(|word| ends[word] - starts[word]);
        let (lane, longest) = (self.lanes, lengths.into_iter().fold(0, usize::max));
        let shortest = if lane == 0 { usize::MAX } else { self.shortest };
        (self.lanes, self.shortest) = (lane + 1, lengths.into_iter().fold(shortest, usize::min));
        let room = (longest + 1).next_multiple_of(16);
        self.places.resize(room.max(self.places.len()), Default::default());
        self.cursors.resize(self.places.len(), Bits::default());

        // Until it is filled in, a place's first vector has the words that end there.
        for (word, &length) in lengths.iter().enumerate() {
            self.places[length][0].as_mut_array()[lane] |= 1 << word;
        }
        let mut going = u32::MAX;
        for (chunk, places) in self.places[..room].chunks_exact_mut(16).enumerate() {
            let found = find(&text[16 * chunk..], starts, one);
            for ([zeros, ones], found) in places.iter_mut().zip(found) {
                going ^= zeros.as_mut_array()[lane];
                (zeros.as_mut_array()[lane], ones.as_mut_array()[lane]) =
                    (going & !found, going & found);
            }
        }
        if lane == 0 {
            (self.bands, self.saved) = (vec![(0..1, 0)], vec![Bits::default()]);
        }
        self.saved[0].as_mut_array()[lane] = u32::MAX;
        self.go_back(0);
    }

    /// Goes back to the last saved cursors that had passed at most so many terminals.
    fn go_back(&mut self, terminals: usize) {
        let (band, first) = self.bands[terminals / STRIDE].clone();
        self.bands.truncate(terminals / STRIDE + 1);
        self.saved.truncate(first + band.len());
        self.cursors[self.band.clone()].fill(Bits::default());
        self.cursors[band.clone()].copy_from_slice(&self.saved[first..]);
        (self.passed, self.band) = (terminals / STRIDE * STRIDE, band);
    }

    /// Moves every cursor past the next symbol of this rank. If a word has none left, it goes
    /// back and gives `None`.
    #[inline(always)]
    fn pass(&mut self, rank: usize) -> Option<()> {
        let (Range { mut start, mut end }, places) =
            (self.band.clone(), &self.places[self.passed..]);
        let mut looking = Bits::ZERO;
        for (cursors, place) in self.cursors[start..end].iter_mut().zip(&places[start..end]) {
            looking = step(looking, cursors, &place[rank & 1]);
        }
        while looking != Bits::ZERO {
            let Some(place) = places.get(end) else {
                self.band = start..end;
                self.go_back(self.passed);
                return None;
            };
            looking = step(looking, &mut self.cursors[end], &place[rank & 1]);
            end += 1;
        }
        // No cursor is lost and none moves back, so only the band's start can be empty.
        while self.cursors[start] == Bits::ZERO {
            start += 1;
        }
        (self.band, self.passed) = (start..end, self.passed + 1);
        if self.passed.is_multiple_of(STRIDE) {
            self.bands.push((start..end, self.saved.len()));
            self.saved.extend_from_slice(&self.cursors[start..end]);
        }
        Some(())
    }

    /// The votes for the symbol of this rank.
    #[inline(always)]
    fn votes(&self, rank: usize) -> u32 {
        let places = &self.places[self.passed..][self.band.clone()];
        let mut words = Bits::ZERO;
        for (cursors, place) in self.cursors[self.band.clone()].iter().zip(places) {
            words |= *cursors & place[rank];
        }
        let words: [u64; LANES / 2] = wide::bytemuck::cast(words);
        words.iter().map(|bits| bits.count_ones()).sum()
    }
}

/// One place of a sweep. Of the words that stand here or are still `looking`, those `found` here
/// stay, and it gives the others.
#[inline(always)]
fn step(looking: Bits, cursors: &mut Bits, found: &Bits) -> Bits {
    let here = looking | *cursors;
    *cursors = here & *found;
    here & !*found
}

/// For sixteen places from `starts` on: the words that have `symbol` there, or whose text after them
/// has.
fn find(text: &[u8], starts: &[usize; LANE], symbol: u8) -> [u32; 16] {
    let mut rows = [u8x16::ZERO; LANE / 8];
    for (row, starts) in rows.iter_mut().zip(starts.as_chunks::<8>().0) {
        for (word, &start) in starts.iter().enumerate() {
            let symbols = text.get(start..start + 16).and_then(<[u8]>::as_array);
            let symbols = u8x16::from_array(*symbols.unwrap_or(&[0; 16]));
            *row |= symbols.simd_eq(u8x16::splat(symbol)) & u8x16::splat(1 << word);
        }
    }
    // Two rounds of interleaving bring each place's four bytes together.
    let interleave = |[a, b, c, d]: [u8x16; 4]| {
        let (low, high) = (u8x16::interleave_low, u8x16::interleave_high);
        [low(a, c), high(a, c), low(b, d), high(b, d)]
    };
    wide::bytemuck::cast(interleave(interleave(rows)))
}
