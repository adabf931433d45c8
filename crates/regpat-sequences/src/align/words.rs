//! The short words that a read holds, which show at a glance what it cannot hold.

/// The symbols in a word. A read of 100 bases has a tenth of all words, and a primer has four.
pub(crate) const WORD: usize = 5;
const CODES: usize = 1 << (2 * WORD);

/// The words of one read. It may seem to have a word that it lacks, but never the reverse.
#[derive(Clone, Debug)]
pub(crate) struct Words(Box<[bool; CODES]>);

/// A word, as two bits of each symbol. They tell the bases apart, in either case.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Code(u16);

impl Words {
    pub(crate) fn new() -> Self {
        Self(Box::new([false; CODES]))
    }

    /// Becomes the words of `read`.
    pub(crate) fn read(&mut self, read: &[u8]) {
        self.0.fill(false);
        let mut code = Code::default();
        for &byte in read {
            code = code.then(byte);
            self.0[code.index()] = true;
        }
    }

    pub(crate) fn lack(&self, word: Code) -> bool {
        !self.0[word.index()]
    }
}

impl Code {
    /// The word that drops this one's first symbol, and ends in `byte`.
    pub(crate) fn then(self, byte: u8) -> Self {
        Self(self.0 << 2 | u16::from(byte >> 1 & 3))
    }

    fn index(self) -> usize {
        usize::from(self.0) % CODES
    }
}
