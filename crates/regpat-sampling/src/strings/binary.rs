//! Spelling a string over two symbols from its hits, 64 places at a time.
//!
//! A hit is the next letter wanted. Over two symbols a miss is the other one, so the hits alone
//! decide the string.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x64, u8x64};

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
    symbols: [u8; 2],
}

impl Binary {
    pub(super) fn new(letters: &[u8], symbols: [u8; 2]) -> Self {
        let mut wanted = vec![0; letters.len() + 1];
        for (place, &letter) in letters.iter().enumerate().rev() {
            wanted[place] = wanted[place + 1] << 1 | u64::from(letter == symbols[1]);
        }
        Self { wanted, symbols }
    }

    /// Appends 64 symbols for each word of `hits`, which has no more set bits than there are letters.
    #[inline(always)]
    pub(super) fn spell(&self, simd: impl Simd, hits: &[u64], word: &mut Vec<u8>) {
        let (zeros, ones) =
            (u8x64::splat(simd, self.symbols[0]), u8x64::splat(simd, self.symbols[1]));
        let mut found = 0;
        for &hits in hits {
            let ranks = ranks(simd.level(), hits, self.wanted[found]);
            let symbols = mask8x64::from_bitmask(simd, ranks).select(ones, zeros);
            word.extend_from_slice(symbols.as_slice());
            found += hits.count_ones() as usize;
        }
    }
}

/// For 64 places' hits, and the ranks of the next 64 letters wanted: the ranks at those places.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn ranks(level: Level, hits: u64, wanted: u64) -> u64 {
    // Some processors with AVX2 alone take hundreds of cycles to deposit bits.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = level.as_avx512() {
        return ranks_by_deposit(avx512, hits, wanted);
    }
    ranks_by_table(hits, wanted)
}

#[inline(always)]
fn ranks_by_table(hits: u64, mut wanted: u64) -> u64 {
    let (table, mut ranks) = (&**RANKS, [0; 8]);
    for (ranks, hits) in ranks.iter_mut().zip(hits.to_le_bytes()) {
        *ranks = table[usize::from(hits)][usize::from(wanted as u8)];
        wanted >>= hits.count_ones();
    }
    u64::from_le_bytes(ranks)
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// The letter wanted changes only after a hit, so it is a running XOR of those changes.
    #[inline(always)]
    fn ranks_by_deposit(avx512: Avx512, hits: u64, wanted: u64) -> u64 {
        let mut running =
            std::arch::x86_64::_pdep_u64(wanted ^ wanted >> 1, hits) << 1 | wanted & 1;
        for shift in [1, 2, 4, 8, 16, 32] {
            running ^= running << shift;
        }
        running ^ !hits
    }
);

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn ranks_agree_with_spelling_place_by_place() {
        let mut stream = crate::Stream::seed_from_u64(1);
        for round in 0..3000 {
            let hits = [0, u64::MAX].get(round).copied().unwrap_or_else(|| stream.next_u64());
            let (wanted, mut found, mut plain) = (stream.next_u64(), 0, 0);
            for place in 0..64 {
                let hit = hits >> place & 1;
                plain |= (wanted >> found & 1 ^ hit ^ 1) << place;
                found += hit;
            }
            assert_eq!(ranks_by_table(hits, wanted), plain);
            assert_eq!(ranks(Level::new(), hits, wanted), plain);
        }
    }
}
