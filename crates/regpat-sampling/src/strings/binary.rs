//! Spelling a string over two symbols from its hits, eight places at a time.
//!
//! A hit is the next letter wanted. Over two symbols a miss is the other one, so the hits alone
//! decide the string.

use std::sync::LazyLock;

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

/// The set bits in each byte, since not every x86-64 has an instruction for them.
const ONES: [u8; 256] = {
    let (mut ones, mut byte) = ([0; 256], 1);
    while byte < 256 {
        (ones[byte], byte) = (ones[byte / 2] + (byte % 2) as u8, byte + 1);
    }
    ones
};

#[derive(Clone, Debug)]
pub(super) struct Binary {
    /// After each number of hits, the ranks of the next eight letters.
    wanted: Vec<u8>,
    /// The symbols of each eight ranks.
    symbols: Box<[[u8; 8]; 256]>,
}

impl Binary {
    pub(super) fn new(letters: &[u8], symbols: [u8; 2]) -> Self {
        // The padding lets 64 places be spelt with one check of the bounds.
        let mut wanted = vec![0; letters.len() + 256];
        for (place, &letter) in letters.iter().enumerate().rev() {
            wanted[place] = wanted[place + 1] << 1 | u8::from(letter == symbols[1]);
        }
        let eight = |ranks: usize| std::array::from_fn(|place| symbols[ranks >> place & 1]);
        Self { wanted, symbols: Box::new(std::array::from_fn(eight)) }
    }

    /// Appends 64 symbols for each word of `hits`, which has no more set bits than there are letters.
    pub(super) fn spell(&self, hits: &[u64], word: &mut Vec<u8>) {
        let (table, mut wanted) = (&**RANKS, &self.wanted[..]);
        for bits in hits {
            let (ahead, mut found): (&[u8; 256], u8) = (wanted.first_chunk().expect("padding"), 0);
            let eights = bits.to_le_bytes().map(usize::from).map(|hits| {
                let ranks = table[hits][usize::from(ahead[usize::from(found)])];
                found += ONES[hits];
                self.symbols[usize::from(ranks)]
            });
            word.extend_from_slice(eights.as_flattened());
            wanted = &wanted[found.into()..];
        }
    }
}
