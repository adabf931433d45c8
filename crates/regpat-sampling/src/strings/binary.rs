//! Spelling a string over two symbols from its hits, eight places at a time.
//!
//! A hit is the next letter wanted. Over two symbols a miss is the other one, so the hits alone
//! decide the string.

use std::sync::LazyLock;

use super::letters::ONES;

/// For eight places' hits, and the ranks of the next eight letters wanted: the ranks at those places.
static RANKS: LazyLock<Box<[[u8; 256]; 256]>> = LazyLock::new(|| {
    let mut table = Box::new([[0; 256]; 256]);
    for (hits, row) in table.iter_mut().enumerate() {
        for place in 0..8 {
            let (found, miss) =
                ((hits & ((1 << place) - 1)).count_ones(), !hits as u8 >> place & 1);
            for (wanted, ranks) in row.iter_mut().enumerate() {
                *ranks |= (wanted as u8 >> found & 1 ^ miss) << place;
            }
        }
    }
    table
});

#[derive(Clone, Debug)]
pub(super) struct Binary {
    /// After each number of hits, the ranks of the next 64 letters.
    wanted: Vec<u64>,
    /// The symbols for each eight ranks.
    spelled: Box<[[u8; 8]; 256]>,
}

impl Binary {
    pub(super) fn new(letters: &[u8], symbols: [u8; 2]) -> Self {
        let mut wanted = vec![0; letters.len() + 1];
        for (place, &letter) in letters.iter().enumerate().rev() {
            wanted[place] = wanted[place + 1] << 1 | u64::from(letter == symbols[1]);
        }
        let spell = |ranks: usize| std::array::from_fn(|place| symbols[ranks >> place & 1]);
        Self { wanted, spelled: Box::new(std::array::from_fn(spell)) }
    }

    /// Appends 64 symbols for each word of `hits`, which has no more set bits than there are letters.
    #[inline(always)]
    pub(super) fn spell(&self, hits: &[u64], word: &mut Vec<u8>) {
        let (table, mut found) = (&**RANKS, 0);
        for &hits in hits {
            let (mut wanted, mut symbols) = (self.wanted[found], [[0; 8]; 8]);
            for (symbols, hits) in symbols.iter_mut().zip(hits.to_le_bytes().map(usize::from)) {
                *symbols = self.spelled[usize::from(table[hits][usize::from(wanted as u8)])];
                wanted >>= ONES[hits];
                found += usize::from(ONES[hits]);
            }
            word.extend_from_slice(symbols.as_flattened());
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, RngExt, SeedableRng};

    use super::*;

    #[test]
    fn it_agrees_with_spelling_place_by_place() {
        let mut stream = crate::Stream::seed_from_u64(1);
        for round in 0..3000 {
            let hits = [0, u64::MAX].get(round).copied().unwrap_or_else(|| stream.next_u64());
            let hits = [hits, stream.next_u64()];
            let letters: Vec<u8> = (0..129).map(|_| stream.random_range(b'0'..=b'1')).collect();
            let (mut plain, mut found, mut word) = (Vec::new(), 0, Vec::new());
            for place in 0..128 {
                let is_hit = hits[place / 64] >> (place % 64) & 1 == 1;
                plain.push(letters[found] ^ u8::from(!is_hit));
                found += usize::from(is_hit);
            }
            Binary::new(&letters, *b"01").spell(&hits, &mut word);
            assert_eq!(word, plain);
        }
    }
}
