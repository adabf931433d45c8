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
/// A template's consensus is called from about this many of its reads. They give the frequency of a
/// base to within 2%.
pub(crate) const WORKING_READS: usize = 500;
/// Of long reads it takes only as many as fill these bytes, but at least a third of that number.
pub(crate) const WORKING_BYTES: usize = 150_000;
/// If there are at most so many distinct reads, and each comes so many times on average, each is its
/// own template.
pub(crate) const FEW_READS: (usize, u64) = (19, 10);
/// A read that makes up this share of the input is its own template. The most abundant inserts of real
/// libraries stay below it.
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
/// A read whose log odds for a layout are below these bits is junk, however rare junk is.
pub(crate) const LEAST_EVIDENCE: i32 = -3;
/// The background gives a terminal at least this share of an average symbol's probability.
pub(crate) const RAREST: f64 = 0.5;
/// The most contexts of the background's Markov chain. With more, it would learn short blocks itself.
pub(crate) const CONTEXTS: usize = 16;

// Aligning.

/// Blocks with a fixed gap up to this long between them are looked for as one motif.
pub(crate) const JOINED_GAP: usize = 16;
/// A motif with these odds against chance is in the read, however many errors it has.
pub(crate) const CLEAR_ODDS: f64 = 16.0;
/// Places that are this much less likely than the best are not followed up.
pub(crate) const BEAM: f64 = 1e-6;

/// A layout is given up on a read once it is this many bits behind junk: six blocks lost in a row.
pub(crate) const GIVE_UP_BITS: f64 = -40.0;
/// Blocks are looked for far from their places if more than this share of the terminals are lost.
pub(crate) const FEW_LOST: f64 = 0.15;

/// A read that has lost more than this share of a template's terminals is not labelled with it,
/// whatever the evidence: poly-T alone places no barcode.
pub(crate) const MOST_LOST: f64 = 0.6;

// The description.

/// The least share of the distinct reads that a template must hold. An adapter in a twentieth of
/// them passes with room to spare; few words of a genome's repeats do.
pub(crate) const LEAST_SHARE: f64 = 0.025;
/// The fewest distinct reads that can show a template.
pub(crate) const LEAST_READS: usize = 3;
/// A layout's cost is charged once for every so many reads. No model fits real reads exactly, so if it
/// were charged only once, any slight bias would become a layout in a large enough sample.
pub(crate) const READS_PER_COST: f64 = 100.0;
/// The bits that a seed or a block must earn beyond its own description: odds of 1,000 to 1.
pub(crate) const MARGIN: f64 = 10.0;
/// What counts as nearly all reads.
pub(crate) const NEARLY_ALL: f64 = 0.9;
/// The least share of a template's reads that must have a block, or have no gap between two terminals.
pub(crate) const MOST: f64 = 0.65;
/// A saved template has no background model, so it asks a read for so many more bits of evidence.
pub(crate) const EVIDENCE_MARGIN: i32 = 3;

// Seeds.

/// The search of the junk ends after so many seeds that gave no layout, and that of a gap after half
/// as many.
pub(crate) const MOST_FAILURES: usize = 8;
/// No seed is tried after so many steps, each a motif at one place of a read. They take about
/// a second, and few inputs need half of them.
pub(crate) const STEPS: usize = 200_000_000;
/// The longest seed, in bits: 12 bases, or 6 amino acids.
pub(crate) const SEED_BITS: f64 = 24.0;
/// A block of this many bits is *solid*: too long to be in many reads by chance. That is 6 bases, or
/// 3 amino acids.
pub(crate) const SOLID_BITS: f64 = 12.0;
/// A seed's distance from the edge of a gap counts as evidence up to so many symbols.
pub(crate) const SEED_REACH: usize = 128;
/// The most symbols between the two letters of a spaced seed.
pub(crate) const SEED_SPACING: usize = 15;
/// The least share of a seed's reads that do not hold it by chance.
pub(crate) const BEYOND_CHANCE: f64 = 0.6;
/// The least share of the reads for a seed that is not solid. Errors hide it in some.
pub(crate) const WEAK_SEED_SHARE: f64 = 0.4;

// The consensus.

/// The most rounds of aligning and calling for one edit.
pub(crate) const ROUNDS: usize = 10;
/// A column is a terminal if its agreement is this far on the way from chance to all: 79% of reads
/// for DNA, and 86% for bits.
pub(crate) const AGREEMENT: f64 = 0.72;
/// A lone terminal, or one that lengthens a long run, needs more agreement: where errors are few, at
/// most this share of the reads may differ from it.
pub(crate) const MOST_DISAGREEING: f64 = 0.1;
/// The least share of a template's reads that must be long enough to show a terminal.
pub(crate) const LEAST_SEEN: f64 = 0.3;
/// A template is on both strands if this share of its reads are the other one.
pub(crate) const LEAST_STRAND: f64 = 0.05;
/// So many of one base in a row are a run, whose length differs from read to read.
pub(crate) const RUN: usize = 6;
/// A run starts at a fixed place if it does so in this share of the reads in which neither chance nor
/// an error has moved its start. A stagger of two lengths gives 0.7.
pub(crate) const FIXED_START: f64 = 0.8;
/// A walk along a gap ends after this many columns without a terminal.
pub(crate) const WALK: usize = 48;
/// It also ends where the gap has ended in this share of the reads, besides their errors, as a
/// staggered primer's does.
pub(crate) const SHORT: f64 = 0.05;

// The lengths of what is built into reads, in bases.

/// The most by which a stagger shifts what follows it.
pub(crate) const STAGGER: usize = 9;
/// The longest UMI, and the longest barcode that stands alone. A CRISPR guide has 19 or 20.
pub(crate) const BARCODE: usize = 18;
/// The longest primer.
pub(crate) const LONGEST_PRIMER: usize = 32;
/// The longest slot of barcodes and UMIs. A constant that is longer is no tag.
pub(crate) const LONGEST_TAGS: usize = 40;
/// The longest linker beside an insert.
pub(crate) const LONGEST_FLANK: usize = 64;
/// The longest adapter, with its index and all that a read finds beyond it.
pub(crate) const LONGEST_ADAPTER: usize = 100;
/// Reads this long cover a small genome many times over, so that any word of it is in many of them.
pub(crate) const LONG_READ: usize = 500;

// Biology.

/// A block at a fixed place that is in fewer of the reads is one value of its slot.
pub(crate) const LARGE_SHARE: f64 = 0.35;
/// A read is a copy of a layout that fills this share of it.
pub(crate) const COPY: f64 = 0.85;
/// Reads are compared at one place by so many bases.
pub(crate) const KMER: usize = 6;
/// They have few values there if this share of their pairs agree, beyond chance: fifty values or less.
pub(crate) const FEW_VALUES: f64 = 0.02;
/// They agree upstream of a block if this share of their pairs do. Two transcripts give
/// 0.5, and copies of Alu 0.2.
pub(crate) const UPSTREAM_AGREEMENT: f64 = 0.1;
/// Two stretches are linked if pairs of reads agree on both this many times as often as by chance.
/// Two barcodes give 2.
pub(crate) const LINKAGE: f64 = 1.5;
/// The fewest pairs of reads that show a linkage or a barcode. They give its rate to within a seventh.
pub(crate) const LEAST_PAIRS: f64 = 50.0;

// Roles.

/// Fewer reads get no roles.
pub(crate) const READS_FOR_ROLES: u64 = 20;
/// Among fewer reads, a barcode of a few hundred values would not recur, and pass for a UMI.
pub(crate) const READS_FOR_UMIS: u64 = 200;
/// A base belongs to a barcode if the others explain this share of its bits.
pub(crate) const EXPLAINED: f64 = 0.45;
/// The least bits by which a barcode's values are fewer than its bases allow.
pub(crate) const LEAST_EXCESS: f64 = 1.0;
/// Reads that come so many times are no longer taken for duplicates of one molecule.
pub(crate) const COPIES: u64 = 10;
/// A slot is a gene's if two reads agree on this share of its bases more than by chance.
pub(crate) const CONSERVED: f64 = 0.1;
/// No design has more slots, apart from degenerate bases.
pub(crate) const MOST_TAGS: usize = 6;
/// Barcodes with more values name cells, and not samples.
pub(crate) const MOST_SAMPLES: u64 = 200;

// Trimming.

/// A template counts as small if another has over so many times its reads.
pub(crate) const SMALL_RATIO: u64 = 4;
/// A small template is of failed reads if its rate of errors is above this and the largest template's.
pub(crate) const CLEAN_ERRORS: f64 = 0.03;
/// The shortest adapter that is given to cutadapt. With one error allowed, it is in one read of 200 by
/// chance. An anchored one needs half as many bases.
pub(crate) const SHORTEST_ADAPTER: usize = 10;
/// Bases are cut from every read only if this share of the reads have tags there.
pub(crate) const SHARE_TO_CUT: f64 = 0.75;
/// The shortest insert that the overlap of two mates shows.
pub(crate) const LEAST_OVERLAP: usize = 20;
/// A base is an adapter's if so many pairs have it there, and this share of all. Tandem repeats seem
/// to overlap too, and vote at random.
pub(crate) const ADAPTER_VOTES: u64 = 4;
pub(crate) const ADAPTER_AGREEMENT: f64 = 0.6;
