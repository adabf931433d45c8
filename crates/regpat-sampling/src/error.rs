use regpat_core::FrequenciesError;

/// The longest typical example, in symbols.
const MAX_TYPICAL_LENGTH: f64 = 200_000.0;
/// The most terminals × typical length: the size of the sampling tables, at 8 bytes an entry.
const MAX_TABLE: f64 = 50_000_000.0;

/// Why targets or their examples cannot be drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is outside its range.
    #[error("{name} must be {range}, not {value}")]
    Range {
        /// What the number stands for.
        name: &'static str,
        /// What it may be.
        range: &'static str,
        /// What it is.
        value: f64,
    },
    /// The pattern has a terminal that no example could hold.
    #[error("the pattern's `{}` is not in the alphabet", .0.escape_ascii())]
    Terminal(u8),
    /// Examples are typically longer than 200,000 symbols, or than 50,000,000 ÷ terminals.
    #[error(
        "examples would need about {length:.3e} symbols to hold the blocks; \
         with {terminals} terminals the limit is {limit:.0}"
    )]
    TooLong {
        /// The typical length.
        length: f64,
        /// The target's terminals.
        terminals: usize,
        /// The longest typical length for that many.
        limit: f64,
    },
    /// A Markov chain's matrix, or its alphabet, does not fit the alphabet of this size.
    #[error("a Markov chain on these {0} symbols needs {0} rows of {0} weights")]
    Matrix(usize),
    /// A row of a Markov chain's matrix is no law.
    #[error(transparent)]
    Weights(#[from] FrequenciesError),
    /// Strings of the lengths allowed match never, or less than once in 10²⁵⁰ times.
    #[error("no string of the lengths allowed matches, or too few do to draw one")]
    TooRare,
}

impl Error {
    pub(crate) fn check_range(
        holds: bool,
        name: &'static str,
        range: &'static str,
        value: f64,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Range { name, range, value }) }
    }

    /// Checks the size of a table with `rows` rows of `depth` entries for each terminal.
    pub(crate) fn check_table(terminals: usize, depth: usize, rows: f64) -> Result<(), Self> {
        let limit = MAX_TABLE / ((terminals + 2) * depth) as f64;
        if rows <= limit { Ok(()) } else { Err(Self::TooLong { length: rows, terminals, limit }) }
    }

    pub(crate) fn check_size(terminals: usize, length: f64) -> Result<(), Self> {
        let limit = MAX_TYPICAL_LENGTH.min(MAX_TABLE / terminals as f64);
        if length <= limit { Ok(()) } else { Err(Self::TooLong { length, terminals, limit }) }
    }
}
