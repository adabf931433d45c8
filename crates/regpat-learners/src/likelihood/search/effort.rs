//! How hard to search.

/// The beams of one search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The beams on blind guesses.
    pub blind: Plan,
    /// A blind guess is skipped once it has taken this many steps in all.
    pub blind_steps: u64,
    /// The beams on guesses from earlier results.
    pub guided: Plan,
}

/// The settings of one beam.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    /// The patterns kept for each number of terminals.
    pub width: usize,
    /// The most examples to look at, of the shortest.
    pub examples: usize,
    /// How many of those a pattern may miss.
    pub misses: usize,
}
