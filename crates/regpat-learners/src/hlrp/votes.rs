//! Counting the symbols at many cursors.
//!
//! Each vote adds a unit vector to a register. With counters in memory, each vote for the leader
//! would wait for the one before.

use regpat_core::Alphabet;
use wide::u32x8;

use crate::store::{Store, past_unbounded};

const LANES: usize = 8;

/// The votes at one level.
#[derive(Default)]
pub(super) struct Votes {
    /// The words that have ended.
    pub(super) ends: u32,
    /// The votes for the first eight symbols, and for any others.
    first: u32x8,
    others: Vec<u32>,
}

pub(super) struct Counter<'a> {
    alphabet: &'a Alphabet,
    /// What each byte adds to the first votes.
    units: Box<[u32x8; 256]>,
}

impl<'a> Counter<'a> {
    pub(super) fn new(alphabet: &'a Alphabet) -> Self {
        let mut units = Box::new([u32x8::default(); 256]);
        for (rank, &symbol) in alphabet.symbols().iter().enumerate().take(LANES) {
            units[usize::from(symbol)].as_mut_array()[rank] = 1;
        }
        Self { alphabet, units }
    }

    /// So many words that have ended, and votes for the first two symbols.
    pub(super) fn votes(&self, ends: u32, [a, b]: [u32; 2]) -> Votes {
        let others = vec![0; self.alphabet.size().saturating_sub(LANES)];
        Votes { ends, first: u32x8::from([a, b, 0, 0, 0, 0, 0, 0]), others }
    }

    /// Counts the votes of the store's last words, which stand at `cursors`.
    pub(super) fn add(&self, votes: &mut Votes, words: &Store, cursors: &[usize]) {
        for (&cursor, &end) in cursors.iter().zip(last_ends(words, cursors.len())) {
            match words.text()[cursor..end].first() {
                Some(&byte) => votes.first += self.units[usize::from(byte)],
                None => votes.ends += 1,
            }
        }
        self.add_others(votes, words, cursors);
    }

    /// HLRP's inner loop. Moves the `cursors` of the store's last words past `symbol`, and counts
    /// the votes there. `None` if a word lacks the symbol.
    #[inline(always)]
    pub(super) fn add_past(
        &self,
        votes: &mut Votes,
        words: &Store,
        symbol: u8,
        cursors: &mut [usize],
    ) -> Option<()> {
        let (text, ends, mut sum) = (words.text(), last_ends(words, cursors.len()), votes.first);
        for (cursor, &end) in cursors.iter_mut().zip(ends) {
            let byte;
            (*cursor, byte) = past_unbounded(text, symbol, *cursor, end)?;
            if *cursor < end {
                sum += self.units[usize::from(byte)];
            } else {
                std::hint::cold_path();
                votes.ends += (*cursor == end).then_some(1)?;
            }
        }
        votes.first = sum;
        if !votes.others.is_empty() {
            self.add_others(votes, words, cursors);
        }
        Some(())
    }

    /// The symbol with the most votes, and its lead over the next.
    #[inline]
    pub(super) fn leader(&self, votes: &Votes) -> (u8, u32) {
        // Packing the votes above the symbol lets plain maxima, which do not branch, find both.
        let (mut first, mut second) = (0, 0);
        let mut enter = |(&symbol, &count): (&u8, &u32)| {
            let entry = u64::from(count) << 8 | u64::from(symbol);
            second = entry.min(first).max(second);
            first = entry.max(first);
        };
        let symbols = self.alphabet.symbols();
        symbols.iter().zip(votes.first.as_array()).for_each(&mut enter);
        symbols.iter().skip(LANES).zip(&votes.others).for_each(enter);
        (first as u8, ((first >> 8) - (second >> 8)) as u32)
    }

    #[inline(never)]
    fn add_others(&self, votes: &mut Votes, words: &Store, cursors: &[usize]) {
        let count = if votes.others.is_empty() { 0 } else { cursors.len() };
        for (&cursor, &end) in cursors.iter().zip(last_ends(words, count)) {
            let rank = words.text()[cursor..end].first().and_then(|&byte| self.alphabet.rank(byte));
            if let Some(other) = rank.and_then(|rank| rank.checked_sub(LANES)) {
                votes.others[other] += 1;
            }
        }
    }
}

#[inline]
fn last_ends(words: &Store, count: usize) -> &[usize] {
    &words.ends()[words.len() - count..]
}
