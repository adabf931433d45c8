//! The k-mers of a read, which rule out most motifs without an alignment.

/// The length of a k-mer. A read of 100 bases then has a tenth of all k-mers, and a primer has four.
pub(crate) const K: usize = 5;
const CODES: usize = 1 << (2 * K);

/// The k-mers of one read. It may seem to have one that it lacks, but never the reverse.
#[derive(Clone, Debug)]
pub(crate) struct KmerSet(Box<[bool; CODES]>);

/// A k-mer, as two bits of each symbol. They tell the bases apart, in either case.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Kmer(u16);

impl Default for KmerSet {
    fn default() -> Self {
        Self(Box::new([false; CODES]))
    }
}

impl KmerSet {
    /// Becomes the k-mers of `read`.
    pub(crate) fn read(&mut self, read: &[u8]) {
        self.0.fill(false);
        let mut code = Kmer::default();
        for &byte in read {
            code = code.then(byte);
            self.0[code.index()] = true;
        }
    }

    pub(crate) fn lacks(&self, kmer: Kmer) -> bool {
        !self.0[kmer.index()]
    }
}

impl Kmer {
    /// The k-mer that drops this one's first symbol, and ends in `byte`.
    pub(crate) fn then(self, byte: u8) -> Self {
        Self(self.0 << 2 | u16::from(byte >> 1 & 3))
    }

    fn index(self) -> usize {
        usize::from(self.0) % CODES
    }
}
