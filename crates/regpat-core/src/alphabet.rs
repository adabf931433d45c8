use std::fmt;

use crate::Pattern;

const STANDARD: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// The paper's Σ: two or more distinct bytes, in a fixed order.
#[derive(Clone, PartialEq, Eq)]
pub struct Alphabet {
    symbols: Vec<u8>,
    ranks: Box<[Option<u8>; 256]>,
}

/// Why some bytes are not an [`Alphabet`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AlphabetError {
    /// There are fewer than two symbols.
    #[error("an alphabet needs at least 2 symbols, not {0}")]
    TooSmall(usize),
    /// A standard alphabet was asked for that would run out of digits and letters.
    #[error("a numbered alphabet has at most {max} symbols, not {0}", max = STANDARD.len())]
    TooLarge(usize),
    /// A symbol is listed twice.
    #[error("the alphabet lists `{}` twice", .0.escape_ascii())]
    Repeated(u8),
}

impl Alphabet {
    /// The alphabet of these symbols, in this order.
    pub fn new(symbols: impl Into<Vec<u8>>) -> Result<Self, AlphabetError> {
        let symbols = symbols.into();
        if symbols.len() < 2 {
            return Err(AlphabetError::TooSmall(symbols.len()));
        }
        let mut ranks = Box::new([None; 256]);
        for (rank, &symbol) in symbols.iter().enumerate() {
            if ranks[usize::from(symbol)].replace(rank as u8).is_some() {
                return Err(AlphabetError::Repeated(symbol));
            }
        }
        Ok(Self { symbols, ranks })
    }

    /// The first `size` symbols of `0-9`, `a-z`, `A-Z`.
    pub fn of_size(size: usize) -> Result<Self, AlphabetError> {
        Self::new(STANDARD.get(..size).ok_or(AlphabetError::TooLarge(size))?)
    }

    /// All 256 bytes.
    pub fn all_bytes() -> Self {
        let ranks = Box::new(std::array::from_fn(|byte| Some(byte as u8)));
        Self { symbols: (0..=u8::MAX).collect(), ranks }
    }

    /// |Σ|, from 2 to 256.
    #[inline]
    pub fn size(&self) -> usize {
        self.symbols.len()
    }

    /// The symbols, in order.
    #[inline]
    pub fn symbols(&self) -> &[u8] {
        &self.symbols
    }

    /// The place of `symbol` in [`symbols`](Self::symbols), if it is there.
    #[inline]
    pub fn rank(&self, symbol: u8) -> Option<usize> {
        self.ranks[usize::from(symbol)].map(usize::from)
    }

    /// The first terminal of `pattern` that this alphabet lacks.
    pub fn missing_from(&self, pattern: &Pattern) -> Option<u8> {
        pattern.terminals().find(|&terminal| self.rank(terminal).is_none())
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.symbols.escape_ascii().fmt(f)
    }
}

impl fmt::Debug for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Alphabet({self})")
    }
}
