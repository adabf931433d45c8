//! Votes of many words at once, over two symbols.
//!
//! When a winner is overtaken, every stored word votes again at each later level, which is nine
//! tenths of all voting on long patterns. So words are tied into bundles and turned on their side:
//! for each place there is a vector with a bit for each word. Cursors are bits too, and one sweep
//! over the few dozen places where they stand moves them all.

use std::ops::Range;

use wide::{u8x16, u64x4};

use crate::store::Store;

/// One bit for each word of a bundle. Two vector registers hide the latency of the sweep.
type Bits = u64x4;
const WORDS: usize = 8 * size_of::<Bits>();

/// The terminals between two saved sets of cursors. Saving each costs more in memory than it saves.
const STRIDE: usize = 8;

pub(super) struct Bundles {
    symbols: [u8; 2],
    bundles: Vec<Bundle>,
    /// The terminals that the bundles' cursors were moved past.
    terminals: Vec<u8>,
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

struct Bundle {
    /// For each place, and one more: the words that have each symbol there.
    places: Vec<[Bits; 2]>,
    /// Entry i has the words whose cursor has passed `passed` terminals and i other symbols.
    cursors: Vec<Bits>,
    passed: usize,
    shortest: usize,
    /// The entries that are not empty lie in here.
    band: Range<usize>,
    /// The band after every [`STRIDE`] terminals: where it starts, and its entries.
    saved: Vec<(usize, Vec<Bits>)>,
}

impl Bundles {
    pub(super) fn new(symbols: [u8; 2]) -> Self {
        Self { symbols, bundles: Vec::new(), terminals: Vec::new(), is_closed: false }
    }

    /// The bundled words, which are the store's first.
    pub(super) fn words(&self) -> usize {
        self.bundles.len() * WORDS
    }

    /// The votes after `terminals` of as many words as fill bundles; `None` if one lacks them.
    pub(super) fn count(&mut self, words: &Store, terminals: &[u8]) -> Option<Count> {
        while !self.is_closed && (self.bundles.len() + 1) * WORDS <= words.len() {
            let bundle = Bundle::new(words, self.words(), self.symbols);
            self.is_closed = bundle.is_none();
            self.bundles.extend(bundle);
        }
        let kept = self.terminals.iter().zip(terminals).take_while(|(a, b)| a == b).count();
        terminals.clone_into(&mut self.terminals);
        self.bundles
            .iter_mut()
            .filter(|bundle| bundle.passed > kept)
            .for_each(|bundle| bundle.go_back(kept));

        let mut count = Count { words: self.words(), ..Count::default() };
        for bundle in &mut self.bundles {
            for &terminal in &terminals[bundle.passed..] {
                bundle.pass(usize::from(terminal == self.symbols[1]))?;
            }
            let [zeros, ones] = bundle.votes();
            count.votes = [count.votes[0] + zeros, count.votes[1] + ones];
        }
        count.ends = count.words as u32 - count.votes[0] - count.votes[1];
        Some(count)
    }
}

impl Bundle {
    /// The words from `first` on; `None` if they have other symbols.
    fn new(words: &Store, first: usize, symbols: [u8; 2]) -> Option<Self> {
        let (starts, ends) = (&words.starts()[first..][..WORDS], &words.ends()[first..][..WORDS]);
        let is_foreign = |byte: u8| (byte != symbols[0]) & (byte != symbols[1]);
        if words.text()[starts[0]..ends[WORDS - 1]]
            .iter()
            .fold(false, |any, &byte| any | is_foreign(byte))
        {
            return None;
        }
        let lengths = || starts.iter().zip(ends).map(|(start, end)| end - start);
        let (shortest, longest) = (lengths().min()?, lengths().max()?);
        let mut places = vec![[Bits::ZERO; 2]; longest.next_multiple_of(16) + 1];
        for (byte, eight) in starts.as_chunks().0.iter().zip(ends.as_chunks().0).enumerate() {
            set_ones(&mut places, byte, words.text(), eight, symbols[1]);
        }

        // A word has the first symbol wherever it goes on and lacks the second.
        let mut ending = vec![[0_u8; WORDS / 8]; places.len()];
        lengths()
            .enumerate()
            .for_each(|(word, length)| ending[length][word / 8] |= 1 << (word % 8));
        let mut going = !Bits::ZERO;
        for (place, ending) in places.iter_mut().zip(ending) {
            going ^= wide::bytemuck::cast::<_, Bits>(ending);
            *place = [going & !place[1], going & place[1]];
        }
        let cursors = vec![Bits::ZERO; places.len()];
        let mut bundle = Self {
            places,
            cursors,
            passed: 0,
            shortest,
            band: 0..0,
            saved: vec![(0, vec![!Bits::ZERO])],
        };
        bundle.go_back(0);
        Some(bundle)
    }

    /// Goes back to the last saved cursors that had passed at most so many terminals.
    fn go_back(&mut self, terminals: usize) {
        self.saved.truncate(terminals / STRIDE + 1);
        let (start, entries) = &self.saved[terminals / STRIDE];
        self.cursors[self.band.clone()].fill(Bits::ZERO);
        (self.passed, self.band) = (terminals / STRIDE * STRIDE, *start..start + entries.len());
        self.cursors[self.band.clone()].copy_from_slice(entries);
    }

    /// Moves every cursor past the next symbol of this rank. If a word has none left, it goes
    /// back and gives `None`.
    fn pass(&mut self, rank: usize) -> Option<()> {
        let (Range { mut start, mut end }, places) =
            (self.band.clone(), &self.places[self.passed..]);
        let mut looking = Bits::ZERO;
        let mut step = |cursors: &mut Bits, place: &[Bits; 2]| {
            looking |= *cursors;
            *cursors = looking & place[rank & 1];
            looking ^= *cursors;
            looking
        };
        let band = self.cursors[start..end].iter_mut().zip(&places[start..end]);
        let mut left = band.fold(Bits::ZERO, |_, (cursors, place)| step(cursors, place));
        while left != Bits::ZERO && end < places.len() {
            left = step(&mut self.cursors[end], &places[end]);
            end += 1;
        }
        start += self.cursors[start..end].iter().take_while(|&&bits| bits == Bits::ZERO).count();
        end -=
            self.cursors[start..end].iter().rev().take_while(|&&bits| bits == Bits::ZERO).count();
        (self.band, self.passed) = (start..end, self.passed + 1);
        if left != Bits::ZERO {
            self.go_back(self.passed - 1);
            return None;
        }
        if self.passed.is_multiple_of(STRIDE) {
            self.saved.push((start, self.cursors[start..end].to_vec()));
        }
        Some(())
    }

    /// The votes for each symbol.
    fn votes(&self) -> [u32; 2] {
        let places = &self.places[self.passed..][self.band.clone()];
        let count = |rank: usize| {
            let pairs = self.cursors[self.band.clone()].iter().zip(places);
            let words =
                pairs.fold(Bits::ZERO, |words, (&cursors, place)| words | cursors & place[rank]);
            words.to_array().map(u64::count_ones).iter().sum()
        };
        let (ones, has_no_end) = (count(1), self.passed + self.band.end <= self.shortest);
        [if has_no_end { WORDS as u32 - ones } else { count(0) }, ones]
    }
}

/// Sets one `byte` of each place's second vector: where eight words have `symbol`, or the text after
/// them has.
fn set_ones(
    places: &mut [[Bits; 2]],
    byte: usize,
    text: &[u8],
    (starts, ends): (&[usize; 8], &[usize; 8]),
    symbol: u8,
) {
    let longest = starts.iter().zip(ends).map(|(start, end)| end - start).max().unwrap_or(0);
    for (chunk, places) in
        places.as_chunks_mut::<16>().0[..longest.div_ceil(16)].iter_mut().enumerate()
    {
        let mut bits = u8x16::ZERO;
        for (word, start) in starts.iter().enumerate() {
            let symbols =
                text.get(start + 16 * chunk..).and_then(<[u8]>::first_chunk).unwrap_or(&[0; 16]);
            bits |=
                u8x16::from_array(*symbols).simd_eq(u8x16::splat(symbol)) & u8x16::splat(1 << word);
        }
        for (place, bits) in places.iter_mut().zip(bits.to_array()) {
            wide::bytemuck::bytes_of_mut(&mut place[1])[byte] = bits;
        }
    }
}
