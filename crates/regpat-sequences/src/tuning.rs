//! The numbers that were chosen, and why. Shares were set on generated reads of many layouts, and
//! checked on public read sets of known design.

// The sample.

/// The most symbols of one read that are looked at: half from each end. Primers and adapters lie
/// within a few hundred bases of an end, also in reads of megabases.
pub(crate) const VIEW: usize = 2000;
/// The most reads in the sample. The rarest template then still has 100.
pub(crate) const SAMPLE_READS: usize = 4000;
/// The most bytes in the sample, which is room for 500 long reads.
pub(crate) const SAMPLE_BYTES: usize = 500 * VIEW;
/// A template is shaped on about this many of its reads, which fix a column's share to 2%.
pub(crate) const WORKING_READS: usize = 500;
/// Fewer serve if they are long: as many as fill these bytes, but no fewer than a third.
pub(crate) const WORKING_BYTES: usize = 150_000;
/// So few distinct reads, each so many times on average, are their own templates.
pub(crate) const FEW_READS: (usize, u64) = (19, 10);
/// So is one read that is this share of all. The most abundant inserts of real libraries stay below.
pub(crate) const COPIED: f64 = 0.2;

// The model.

/// The chance that a block is lost from a read altogether.
pub(crate) const LOST: f64 = 0.01;
/// The chance that a gap has a usual length, one near those, or any other.
pub(crate) const GAP_SHARES: [f64; 3] = [0.9, 0.09, 0.01];
/// The share of a gap's lengths that lie below its usual ones, and again above them.
pub(crate) const GAP_TAIL: f64 = 0.04;
/// The rate of errors is held in this range: clean samples must leave room for a rare error, and
/// beyond a fifth, DNA aligns by chance.
pub(crate) const ERRORS: (f64, f64) = (0.002, 0.2);
/// The rate of errors that is assumed until one is measured.
pub(crate) const FIRST_ERRORS: f64 = 0.03;
/// However rare junk is, a read that gives fewer bits for a layout is not its own.
pub(crate) const LEAST_EVIDENCE: i32 = -3;
/// The most contexts of the background. With more, it would learn short blocks as its own.
pub(crate) const CONTEXTS: usize = 16;
/// The most contexts of a background that is fitted on reads without the block in question.
pub(crate) const MANY_CONTEXTS: usize = 1024;

// Aligning.

/// Blocks with a fixed gap up to this long between them are looked for as one motif.
pub(crate) const JOINED_GAP: usize = 16;
/// A motif with these odds against chance is in the read, however many errors it has.
pub(crate) const CLEAR_ODDS: f64 = 16.0;
/// Places that are this much less likely than the best are not followed up.
pub(crate) const BEAM: f64 = 1e-6;

/// A layout is given up on a read once it is this many bits behind junk: six blocks lost in a row.
pub(crate) const HOPELESS: f64 = -40.0;
/// Blocks are looked for far from their places if more than this share of the terminals are lost.
pub(crate) const FEW_LOST: f64 = 0.15;

/// A read that has lost more than this share of a template's terminals is not labelled with it,
/// whatever the evidence: poly-T alone places no barcode.
pub(crate) const MOST_LOST: f64 = 0.6;

// The search.

/// The least share of the distinct reads that a template must hold. An adapter in a twentieth of
/// them passes with room to spare; few words of a genome's repeats do.
pub(crate) const LEAST_SHARE: f64 = 0.025;
/// The fewest distinct reads that can show a template.
pub(crate) const LEAST_READS: usize = 3;
/// The most templates, besides `*`: as many as can have that share.
pub(crate) const MOST_TEMPLATES: usize = (1.0 / LEAST_SHARE) as usize;
/// The most seeds that may come to nothing before the search ends.
pub(crate) const MOST_FAILURES: usize = 8;
/// The most steps, each a motif at one place of a read, after which the search only finishes what it
/// has begun. They take about a second, and few inputs need half of them.
pub(crate) const STEPS: usize = 200_000_000;
/// The most blocks that are added to a layout by seeds. Walks may add any number.
pub(crate) const MOST_BLOCKS: usize = 16;
/// The most rounds of aligning and voting for one change.
pub(crate) const ROUNDS: usize = 10;
/// The longest seed, in bits: 12 bases, or 6 amino acids.
pub(crate) const SEED_BITS: f64 = 24.0;
/// How far from a gap's edge a seed may be tied to it.
pub(crate) const SEED_REACH: usize = 128;
/// The most symbols between the two letters of a spaced seed.
pub(crate) const SEED_SPACING: usize = 15;
/// The bits that a seed or a block must earn beyond its own description: odds of 1,000 to 1.
pub(crate) const MARGIN: f64 = 10.0;
/// A column is a terminal if its agreement is this far on the way from chance to all: 79% of reads
/// for DNA, and 86% for bits.
pub(crate) const AGREEMENT: f64 = 0.72;
/// If errors are few, the most reads that may differ from a base or a bit that stands apart, or that
/// lengthens a long run.
pub(crate) const DISSENT: f64 = 0.1;
/// A short block is a shred if this share of the reads lack each of its bases, beyond twice the share
/// that lack a base of a long block.
pub(crate) const SHRED_DISSENT: f64 = 0.025;
/// The least share of a template's reads that must hold a block, or not hold a gap.
pub(crate) const MOST: f64 = 0.65;
/// The least share of a template's reads that must be long enough to show a terminal.
pub(crate) const LEAST_SEEN: f64 = 0.3;
/// A run starts at a fixed place if it does so in this share of the reads that chance and errors
/// leave alone. A stagger of two lengths comes to 0.7.
pub(crate) const FIXED_START: f64 = 0.8;
/// A walk along a gap ends after this many columns without a terminal.
pub(crate) const WALK: usize = 48;
/// It also ends where the gap has ended in this share of the reads, besides their errors, as a
/// staggered primer's does.
pub(crate) const SHORT: f64 = 0.05;
/// The least chance, on average, that a read of a template is not junk that fits by luck.
pub(crate) const PRECISION: f64 = 0.9;
/// A template is on both strands if this share of its reads are the other one.
pub(crate) const LEAST_STRAND: f64 = 0.05;
/// A slot splits its template if a few blocks, each in this share of the reads or more, fill it…
pub(crate) const LEAST_BRANCH: f64 = 0.15;
/// …in this share of the reads. Abundant inserts do not come near it.
pub(crate) const BRANCHES_COVER: f64 = 0.85;
/// A branch needs this many reads too: a handful of a family agree on much by descent alone.
pub(crate) const LEAST_BRANCH_READS: usize = 15;
/// A block in this share of the reads splits them even if nothing else fills its slot.
pub(crate) const LARGE_BRANCH: f64 = 0.35;
/// A layout whose reads give it fewer bits than this may be a hybrid of others…
pub(crate) const SLIGHT_BITS: f64 = 40.0;
/// …which replace it if each read gives them this many more, on average.
pub(crate) const AFRESH_BITS: f64 = 3.0;
/// A block of this many bits is no accident of a few columns: 6 bases, or 3 amino acids.
pub(crate) const SOLID_BITS: f64 = 12.0;
/// Two layouts are one if neither's own reads give it this many bits more than they give the other.
pub(crate) const DISTINCT_BITS: f64 = 16.0;
/// The most patterns in a union that reads match exactly.
pub(crate) const MOST_PATTERNS: usize = 8;
/// Such a union is looked for on so many of the shortest reads.
pub(crate) const SHORTEST_READS: usize = 800;
/// Reads this long cover a small genome many times over, so that any word of it is in many of them.
pub(crate) const LONG_READ: usize = 500;
/// Copies of a repeat in a genome differ by more than this, and a sequencer's errors seldom do.
pub(crate) const DIVERGED: f64 = 0.05;
