//! Counting the symbols at many cursors.
//!
//! Each vote adds a unit vector to a register. With counters in memory, each vote for the leader
//! would wait for the one before.

use regpat_core::Alphabet;
use wide::u32x8;

use crate::store::past_unbounded;

const LANES: usize = 8;
/// The vote of a word that has ended. Every other is a byte.
const END: usize = 256;

/// The words that have ended, and then the votes for each symbol.
#[derive(Default)]
pub(super) struct Votes(Vec<u32x8>);

pub(super) struct Counter<'a> {
    symbols: &'a [u8],
    /// For each vector of [`Votes`], what each vote adds to it.
    units: Vec<[u32x8; END + 1]>,
}

impl Votes {
    #[inline]
    pub(super) fn ends(&self) -> u32 {
        self.counts()[0]
    }

    #[inline]
    fn counts(&self) -> &[u32] {
        wide::bytemuck::cast_slice(&self.0)
    }
}

impl<'a> Counter<'a> {
    pub(super) fn new(alphabet: &'a Alphabet) -> Self {
        let symbols = alphabet.symbols();
        let mut units = vec![[u32x8::default(); _]; symbols.len() / LANES + 1];
        for (place, vote) in [END].into_iter().chain(symbols.iter().map(|&s| s.into())).enumerate()
        {
            units[place / LANES][vote].as_mut_array()[place % LANES] = 1;
        }
        Self { symbols, units }
    }

    /// No votes, in the room of `old`.
    pub(super) fn cleared(&self, Votes(mut old): Votes) -> Votes {
        old.clear();
        old.resize(self.units.len(), u32x8::default());
        Votes(old)
    }

    /// Counts the vote of one word, with its cursor in `text` and its end.
    pub(super) fn add(&self, votes: &mut Votes, text: &[u8], cursor: usize, end: usize) {
        for (sum, units) in votes.0.iter_mut().zip(&self.units) {
            *sum += units[if cursor == end { END } else { text[cursor].into() }];
        }
    }

    /// Moves each cursor `from` its place past `symbol`, writes it `to` the new one, and counts the
    /// vote there. `None` if a word lacks the symbol.
    #[inline]
    pub(super) fn add_past(
        &self,
        votes: &mut Votes,
        (text, symbol): (&[u8], u8),
        (from, ends): (&[u32], &[usize]),
        to: &mut [u32],
    ) -> Option<()> {
        // Only alphabets of eight or more symbols take several passes.
        for (sum, units) in votes.0.iter_mut().zip(&self.units) {
            pass(sum, units, (text, symbol), (from, ends), to)?;
        }
        Some(())
    }

    /// The symbol with the most votes, and its lead over the next.
    #[inline]
    pub(super) fn leader(&self, votes: &Votes) -> (u8, u32) {
        // Packing the votes above the symbol lets plain maxima, which do not branch, find both.
        let (mut first, mut second) = (0, 0);
        for (&symbol, &count) in self.symbols.iter().zip(&votes.counts()[1..]) {
            let entry = u64::from(count) << 8 | u64::from(symbol);
            second = entry.min(first).max(second);
            first = entry.max(first);
        }
        (first as u8, ((first >> 8) - (second >> 8)) as u32)
    }
}

/// HLRP's inner loop. As a function of its own it keeps all its values in registers.
#[inline(never)]
fn pass(
    total: &mut u32x8,
    units: &[u32x8; END + 1],
    (text, symbol): (&[u8], u8),
    (from, ends): (&[u32], &[usize]),
    to: &mut [u32],
) -> Option<()> {
    let mut sum = *total;
    for ((&cursor, &end), moved) in from.iter().zip(ends).zip(to) {
        let (place, byte) = past_unbounded(text, symbol, cursor as usize, end)?;
        *moved = place as u32;
        if place < end {
            sum += units[usize::from(byte)];
        } else {
            std::hint::cold_path();
            sum += (place == end).then_some(units[END])?;
        }
    }
    *total = sum;
    Some(())
}
