//! The symbols of gaps and of junk.

use xxhash_rust::xxh3::xxh3_64;

use crate::tuning::{CONTEXTS, LEAST_READS, SEED_BITS};

/// The rank of a byte that says nothing, such as N in DNA.
pub(crate) const UNKNOWN: u8 = u8::MAX;

/// An alphabet, and a Markov chain over it.
#[derive(Clone, Debug)]
pub(crate) struct Background {
    symbols: Vec<u8>,
    ranks: [u8; 256],
    /// For each order from 0, each symbol's chance after each context.
    chances: Vec<Vec<f64>>,
}

impl Background {
    /// The chain that describes `reads` most briefly. None if they have fewer than two symbols.
    pub(crate) fn fit(reads: &[&[u8]]) -> Option<Self> {
        let symbols = alphabet(reads);
        let size = symbols.len();
        if size < 2 {
            return None;
        }
        let mut ranks = [UNKNOWN; 256];
        (0..).zip(&symbols).for_each(|(rank, &symbol)| ranks[usize::from(symbol)] = rank);
        let alphabet = Self { symbols, ranks, chances: Vec::new() };
        // Over two or three symbols, many reads share long k-mers by chance, so none is left out.
        let texts = if size < 4 { reads.to_vec() } else { alphabet.uncommon_parts(reads) };
        Some(alphabet.with_chain(&texts))
    }

    /// `reads` without the long k-mers that many of them share. Those are parts of blocks, which would
    /// not stand out against a chain that was trained on them.
    fn uncommon_parts<'a>(&self, reads: &[&'a [u8]]) -> Vec<&'a [u8]> {
        const SLOTS: usize = 1 << 20;
        let length = (SEED_BITS / self.symbol_bits()).ceil() as usize;
        let slot = |word: &[u8]| xxh3_64(word) as usize % SLOTS;
        let mut counts = vec![0_u8; SLOTS];
        for word in reads.iter().flat_map(|read| read.windows(length)) {
            let count = &mut counts[slot(word)];
            *count = count.saturating_add(1);
        }
        let common = (reads.len() / 10).clamp(LEAST_READS, u8::MAX.into());
        let mut parts = Vec::new();
        for read in reads {
            let mut start = 0;
            for (at, word) in read.windows(length).enumerate() {
                if usize::from(counts[slot(word)]) >= common {
                    parts.extend(read.get(start..at));
                    start = at + length;
                }
            }
            parts.push(&read[start..]);
        }
        parts
    }

    /// The chain over this alphabet that describes `reads` most briefly.
    fn with_chain(&self, reads: &[&[u8]]) -> Self {
        let (mut background, size) = (Self { chances: Vec::new(), ..self.clone() }, self.size());
        let mut best = (f64::INFINITY, 0);
        for order in (0..).take_while(|&order| order == 0 || size.pow(order) <= CONTEXTS) {
            let counts = self.count(reads, order);
            let chances: Vec<f64> = counts.chunks(size).flat_map(smooth).collect();
            let total: f64 = counts.iter().sum();
            let data: f64 = counts.iter().zip(&chances).map(|(n, p)| -n * p.log2()).sum();
            // Per symbol, since a higher order leaves out more at each read's start.
            let bits = (data + counts.len() as f64 * (total + 1.0).log2() / 2.0) / total;
            best = if bits < best.0 { (bits, order as usize) } else { best };
            background.chances.push(chances);
        }
        background.chances.truncate(best.1 + 1);
        background
    }

    /// How often each word of `order` + 1 symbols occurs.
    fn count(&self, reads: &[&[u8]], order: u32) -> Vec<f64> {
        let size = self.size();
        let mut counts = vec![0.0; size.pow(order + 1)];
        for word in reads.iter().flat_map(|read| read.windows(order as usize + 1)) {
            if let Some(code) = self.code(word) {
                counts[code] += 1.0;
            }
        }
        counts
    }

    fn code(&self, word: &[u8]) -> Option<usize> {
        word.iter().try_fold(0, |code, &symbol| {
            let rank = self.rank(symbol);
            (rank != UNKNOWN).then(|| code * self.size() + usize::from(rank))
        })
    }

    /// The chance of the last symbol of `word`, given those before it.
    pub(crate) fn chance_of_last(&self, word: &[u8]) -> f64 {
        let word = &word[word.len().saturating_sub(self.chances.len())..];
        self.code(word).map_or(1.0 / self.size() as f64, |code| self.chances[word.len() - 1][code])
    }

    /// The chance of `word` at a given place.
    pub(crate) fn chance(&self, word: &[u8]) -> f64 {
        (1..=word.len()).map(|end| self.chance_of_last(&word[..end])).product()
    }

    /// The chance of the first symbol of `word`, given those after it.
    pub(crate) fn chance_of_first(&self, word: &[u8]) -> f64 {
        let word = &word[..word.len().min(self.chances.len())];
        (self.chance(word) / self.chance(&word[1..])).min(0.99)
    }

    pub(crate) fn rank(&self, byte: u8) -> u8 {
        self.ranks[usize::from(byte)]
    }

    pub(crate) fn symbols(&self) -> &[u8] {
        &self.symbols
    }

    pub(crate) fn size(&self) -> usize {
        self.symbols.len()
    }

    /// The bits that it takes to name a symbol.
    pub(crate) fn symbol_bits(&self) -> f64 {
        (self.size() as f64).log2()
    }

    /// Whether a word of this `length` is as long as a seed can be.
    pub(crate) fn is_long(&self, length: usize) -> bool {
        length as f64 * self.symbol_bits() >= SEED_BITS
    }

    /// Whether the symbols are the bases of DNA or RNA, so that a read has another strand.
    pub(crate) fn has_strands(&self) -> bool {
        matches!(&self.symbols[..], b"ACGT" | b"ACGU")
    }
}

/// Whether `reads` are DNA or RNA, but for a stray byte in twenty.
pub(crate) fn are_bases<'a>(reads: impl Iterator<Item = &'a [u8]>) -> bool {
    let is_base = |byte: &u8| {
        matches!(
            byte.to_ascii_uppercase(),
            b'A' | b'C' | b'G' | b'T' | b'U' | b'N' | b'-' | b'.' | UNKNOWN
        )
    };
    reads.flatten().map(|byte| if is_base(byte) { 1 } else { -19 }).sum::<isize>() >= 0
}

/// The bytes of `reads` that are symbols. In DNA or RNA, those are the four bases. Otherwise they
/// are all but the very rare bytes.
fn alphabet(reads: &[&[u8]]) -> Vec<u8> {
    let mut counts = [0_usize; 256];
    reads.iter().copied().flatten().for_each(|&byte| counts[usize::from(byte)] += 1);
    let count = |bytes: &[u8]| bytes.iter().map(|&byte| counts[usize::from(byte)]).sum::<usize>();
    let total: usize = counts.iter().sum();
    if are_bases(reads.iter().copied()) {
        return if count(b"U") > count(b"T") { b"ACGU" } else { b"ACGT" }.to_vec();
    }
    (0..UNKNOWN).filter(|&byte| 2000 * count(&[byte]) > total).collect()
}

/// Shares from counts, with half a count added so that nothing is impossible.
fn smooth(counts: &[f64]) -> impl Iterator<Item = f64> {
    let total = counts.iter().sum::<f64>() + counts.len() as f64 / 2.0;
    counts.iter().map(move |count| (count + 0.5) / total)
}
