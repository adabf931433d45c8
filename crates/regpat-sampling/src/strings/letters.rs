use rand::{Rng, RngExt};
use regpat_core::Alphabet;
use wide::u8x16;

use super::binary::Binary;
use crate::Stream;
use crate::cdf::Cdf;
use crate::symbols::Symbols;

/// The binary digits of the density with which the hits are first scattered.
const DENSITY_BITS: u32 = 5;
/// The set bits in each byte. Not every processor of the build's target can count them in one step.
pub(super) const ONES: [u8; 256] = {
    let (mut ones, mut byte) = ([0; 256], 0_usize);
    while byte < 256 {
        ones[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    ones
};

/// Writes matching strings when each block is one letter and all symbols are equally likely.
///
/// Call a symbol a *hit* if it is the next letter wanted. Each is one with probability 1/|Σ|,
/// whatever came before. So the place of the last hit is negative binomial, and the other hits are a
/// uniform subset of the places before it. That needs no table, and no step waits for the last.
#[derive(Clone, Debug)]
pub(super) struct Letters {
    letters: Vec<u8>,
    size: usize,
    symbols: Symbols,
    /// A miss is one of all symbols but `spare`, which stands in for the letter wanted.
    misses: Symbols,
    spare: u8,
    /// For each count of hits so far, and each four places' hits: what those places want.
    quads: Vec<[Quad; 16]>,
    /// Over two symbols, this spells the string instead.
    binary: Option<Binary>,
    /// It only grows, so its last words may be stale.
    hits: Vec<u64>,
}

#[derive(Clone, Copy, Debug)]
struct Quad {
    wanted: [u8; 4],
    hit: [u8; 4],
}

impl Letters {
    pub(super) fn new(letters: &[u8], alphabet: &Alphabet) -> Self {
        let symbols = alphabet.symbols();
        let padded = [letters, &[0; 3]].concat();
        let quads = |next: &[u8; 4]| {
            std::array::from_fn(|hits| Quad {
                wanted: [0, 1, 3, 7].map(|before| next[usize::from(ONES[hits & before])]),
                hit: [1, 2, 4, 8].map(|place| if hits & place == 0 { 0 } else { u8::MAX }),
            })
        };
        Self {
            letters: letters.to_vec(),
            size: symbols.len(),
            symbols: Symbols::uniform(symbols.to_vec()),
            misses: Symbols::uniform(symbols[1..].to_vec()),
            spare: symbols[0],
            quads: if symbols.len() > 2 {
                padded.array_windows().map(quads).collect()
            } else {
                Vec::new()
            },
            binary: symbols.as_array().map(|&symbols| Binary::new(letters, symbols)),
            hits: Vec::new(),
        }
    }

    /// The negative binomial distribution function, in logarithms while its terms would underflow.
    pub(super) fn shares(&self) -> impl Iterator<Item = f64> {
        let (m, hit) = (self.letters.len() as f64, 1.0 / self.size as f64);
        let (mut n, mut ln_mass, mut mass, mut share) = (m, m * hit.ln(), 0.0, 0.0);
        let from_m = std::iter::repeat_with(move || {
            let growth = n / (n - m + 1.0) * (1.0 - hit);
            if share < 1e-300 {
                mass = ln_mass.exp();
                ln_mass += growth.ln();
            }
            share += mass;
            mass *= growth;
            n += 1.0;
            share
        });
        std::iter::repeat_n(0.0, self.letters.len()).chain(from_m)
    }

    pub(super) fn write(
        &mut self,
        length: usize,
        shares: &Cdf,
        word: &mut Vec<u8>,
        stream: &mut Stream,
    ) {
        let Some(&last) = self.letters.last() else {
            return self.symbols.extend(word, length, stream);
        };
        let longest = length.min(shares.len() - 1);
        let goal = stream.random::<f64>() * shares[longest];
        let before_last = shares.count_at_most(goal).min(longest) - 1;
        self.scatter(self.letters.len() - 1, before_last, stream);

        let start = word.len();
        if let Some(binary) = &self.binary {
            binary.spell(&self.hits[..before_last.div_ceil(64)], word);
        } else {
            self.misses.extend(word, before_last.next_multiple_of(16), stream);
            self.spell(&mut word[start..]);
        }
        word.truncate(start + before_last);
        word.push(last);
        self.symbols.extend(word, length - before_last - 1, stream);
    }

    /// Sets `count` of the first `places` bits of `hits`, uniformly.
    ///
    /// It sets bits independently, then corrects the count at random places. Neither step prefers
    /// a place, so every subset is as likely as any other.
    #[inline(always)]
    fn scatter(&mut self, count: usize, places: usize, stream: &mut Stream) {
        let density = ((count << DENSITY_BITS) + places / 2) / places.max(1);
        let density = density.min((1 << DENSITY_BITS) - 1) as u64;
        let digits: [u64; DENSITY_BITS as usize] =
            std::array::from_fn(|digit| (density >> digit & 1).wrapping_neg());
        // A copy of the generator can stay in registers.
        let (mut random, mut set) = (stream.clone(), 0);
        let words = places.div_ceil(64);
        if self.hits.len() < words {
            self.hits.resize(words, 0);
        }
        let hits = &mut self.hits[..words];
        for (index, bits) in hits.iter_mut().enumerate() {
            *bits = digits.iter().fold(0, |bits, set| {
                let random = random.next_u64();
                (bits & random) | ((bits | random) & set)
            }) >> (index * 64 + 64).saturating_sub(places);
            set += bits.count_ones() as usize;
        }
        let mut wrong = set.abs_diff(count);
        let fill = ((set as i64 - count as i64) >> 63) as u64;
        while wrong > 0 {
            let place = random.random_range(0..places as u32) as usize;
            let bits = &mut hits[place / 64];
            let flip = (*bits ^ fill) & 1 << (place % 64);
            *bits ^= flip;
            wrong -= usize::from(flip != 0);
        }
        *stream = random;
    }

    /// Turns random misses into the string with these hits, sixteen places at a time.
    #[inline(always)]
    fn spell(&self, misses: &mut [u8]) {
        let mut found = 0;
        for (index, chunk) in misses.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let bits = self.hits[index / 4] >> (index % 4 * 16);
            let (mut wanted, mut hit) = ([[0; 4]; 4], [[0; 4]; 4]);
            for part in 0..4 {
                let hits = (bits >> (part * 4)) as usize & 15;
                Quad { wanted: wanted[part], hit: hit[part] } = self.quads[found][hits];
                found += usize::from(ONES[hits]);
            }
            let [wanted, hit] = [wanted, hit].map(wide::bytemuck::cast::<_, u8x16>);
            let miss = u8x16::from_array(*chunk);
            let miss = miss.simd_eq(wanted).select(u8x16::splat(self.spare), miss);
            *chunk = hit.select(wanted, miss).to_array();
        }
    }
}
