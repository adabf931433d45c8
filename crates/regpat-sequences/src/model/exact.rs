//! The paper's model: a string is drawn at random, and kept if it matches a pattern exactly.
//!
//! Nothing is planted, so all that tells such strings from junk is that they match although they are
//! too short to do so by chance.

use regpat_core::{Alphabet, Frequencies, Gap, Pattern, Rate, Reads, Template};

use crate::model::Background;
use crate::tuning::MARGIN;

/// Some reads, for weighing patterns on.
pub(crate) struct Draws<'a> {
    pub(crate) reads: &'a [&'a [u8]],
    frequencies: Frequencies,
}

impl<'a> Draws<'a> {
    /// The symbols are taken to be independent, at their shares in `background`.
    pub(crate) fn new(reads: &'a [&'a [u8]], background: &Background) -> Option<Self> {
        let shares: Vec<_> =
            background.symbols().iter().map(|&s| background.chance(&[s])).collect();
        let frequencies =
            Frequencies::new(Alphabet::new(background.symbols()).ok()?, &shares).ok()?;
        Some(Self { reads, frequencies })
    }

    /// How much likelier each read is as a draw of `pattern` than as junk.
    pub(crate) fn odds(&self, pattern: &Pattern) -> Vec<f64> {
        let longest = self.reads.iter().map(|read| read.len()).max().unwrap_or(0);
        let shares: Vec<_> = pattern.shares(&self.frequencies).take(longest + 1).collect();
        let matcher = pattern.matcher();
        let odds = |read: &&[u8]| {
            if matcher.is_match(read) { shares[read.len()].max(1e-200).recip() } else { 0.0 }
        };
        self.reads.iter().map(odds).collect()
    }

    /// The bits that it takes to describe `pattern`.
    pub(crate) fn cost(&self, pattern: &Pattern) -> f64 {
        let symbol = (self.frequencies.alphabet().size() as f64).log2();
        MARGIN + pattern.terminal_count() as f64 * (symbol + MARGIN / 2.0)
    }
}

/// The template of reads that must match `pattern` exactly, over an alphabet of `size`.
pub(crate) fn exact_template(pattern: Pattern, size: usize) -> Template {
    let mut reads = Reads::default();
    (reads.errors, reads.evidence, reads.symbols) = (Rate::default(), 0, size as u8);
    let mut template = Template::new(pattern, []);
    template.reads = Some(reads);
    template
}

/// Whether `reads` allows nothing but the pattern's own language.
pub(crate) fn is_exact(reads: &Reads) -> bool {
    let is_free = reads.gaps.iter().all(|&gap| gap == Gap::default());
    reads.errors == Rate::default() && is_free && !reads.both_strands && !reads.cut_short
}
