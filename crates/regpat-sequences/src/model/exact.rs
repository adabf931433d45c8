//! Templates that allow no errors.

use regpat_core::{Gap, Pattern, Rate, Reads, Template};

/// The template `*`, which takes the junk, over an alphabet of `size`.
pub(crate) fn junk_template(size: usize) -> Template {
    let mut reads = Reads::default();
    (reads.errors, reads.evidence, reads.symbols) = (Rate::default(), 0, size as u8);
    Template::of_reads(Pattern::from_blocks([[]; 0]), reads)
}

/// Whether `reads` allows nothing but the pattern's own language.
pub(crate) fn is_exact(reads: &Reads) -> bool {
    let is_free = reads.gaps.iter().all(|&gap| gap == Gap::default());
    reads.errors == Rate::default() && is_free && !reads.both_strands && !reads.cut_short
}
