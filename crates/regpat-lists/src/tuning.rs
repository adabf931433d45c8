//! The numbers that were chosen, and why.

pub(crate) use regpat_core::ODD_SHARE;

/// A group with this share of the cells gets a format that allows for unseen cells, even if that
/// overlaps another. Typos are rarer.
pub(crate) const REAL_SHARE: f64 = 0.05;
/// The share of a group that may differ from the rest in one place, and is then set apart. A tenth is
/// more dirt than a usable column has, and less than chance gives the letters of a hash.
pub(crate) const SLACK: f64 = 0.1;
/// A run has one length, and words have a few patterns of letters and digits, if this share of the
/// values do. It is above the 15 in 16 of random hex numbers that have the full length.
pub(crate) const ONE_LENGTH_SHARE: f64 = 0.97;
/// The most such patterns that get a format each. Two symbols at random have four.
pub(crate) const MAX_PATTERNS: usize = 3;
/// The longest values are typos if those just shorter are so many times as frequent.
pub(crate) const CLIFF: u64 = 50;

/// Fewer values than this are no evidence of a limit or a rule.
pub(crate) const FEW: u64 = 5;
/// So many cells show, with a chance of 95%, a symbol that one cell in a hundred has. With fewer, a slot for free
/// words also takes the symbols that such words have elsewhere.
pub(crate) const MANY: u64 = 300;
/// The fewest cells that show a slot's words to be all there are, and the most such words.
pub(crate) const CELLS_FOR_WORDS: u64 = 200;
pub(crate) const MAX_WORDS: usize = 12;
/// A word may be a typo of one that is so many times as frequent.
pub(crate) const TYPO_RATIO: u64 = 10;
/// Values that start alike do so by a rule if chance would give it less often than this.
pub(crate) const CHANCE: f64 = 1e-5;

/// With more rows, a census lets more values share one. They take a few megabytes.
pub(crate) const MAX_ROWS: usize = 1 << 14;
/// The most rows when they can be no coarser. They take some 50 MB.
pub(crate) const MAX_COARSE_ROWS: usize = 1 << 18;
/// The longest cell that is kept. Longer ones share one format.
pub(crate) const MAX_CELL: usize = 255;
/// The most formats of a list. Lines that need more have none.
pub(crate) const MAX_FORMATS: usize = 1000;
/// An odd format is tested on so many rows of the usual ones, to see whether it would take their cells.
pub(crate) const PROBES: usize = 256;

/// The share of a list's cells that may be prose, such as a title or `not known`.
pub(crate) const PROSE_SHARE: f64 = 0.2;
/// No list has more different lines of prose. So a log is known from its start, and yet the answer
/// does not depend on the order of the lines.
pub(crate) const MAX_PROSE_LINES: usize = 1000;
/// The longest value with a space in it, the most words of a name, and the most characters of one in
/// a script without spaces.
pub(crate) const MAX_SPACED_BYTES: usize = 64;
pub(crate) const MAX_NAME_WORDS: usize = 4;
pub(crate) const MAX_NAME_IDEOGRAPHS: usize = 6;
