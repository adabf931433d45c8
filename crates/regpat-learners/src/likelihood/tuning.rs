//! The learner's tuned numbers. Scores and costs are in nats.
//!
//! Each group says where its numbers come from. *The paper's rows* are the 34 of
//! `configs/likelihood.toml`, on other seeds than those that docs/likelihood.md reports.

/// The prior is a choice. The rest trade time against digits that change no ranking.
pub(super) mod score {
    /// What an anchored end costs: the odds against one are about 7 to 1.
    pub(crate) const ANCHOR_COST: f64 = 2.0;
    /// The most table entries kept for reuse: 32 MB.
    pub(crate) const CACHE_ENTRIES: usize = 1 << 22;
    /// Tables reach to so many times the median length, and so many symbols more.
    pub(crate) const HORIZON: (usize, usize) = (2, 16);
    /// A table has levelled out after this many mean waits: e⁻¹⁸ is about 10⁻⁸.
    pub(crate) const LEVEL_AFTER: f64 = 18.0;
    /// The rounds in which frequencies are fitted under a pattern.
    pub(crate) const FITTING_ROUNDS: usize = 3;
    /// The least share of a symbol's count that is left to the background.
    pub(crate) const LEAST_FREE_SHARE: f64 = 0.125;
}

/// Tuned on the paper's rows. They trade work against the chance that a beam loses the truth.
pub(super) mod beam {
    /// Longer blocks are found by plain comparison.
    pub(crate) const LONGEST_BLOCK: usize = 32;
    /// The patterns reported for each number of terminals.
    pub(crate) const REPORTED: usize = 4;
    /// A node this far behind the best of its size is dropped.
    pub(crate) const BEHIND: f64 = 16.0;
    /// A block that loses this much is not made longer.
    pub(crate) const POOR_GAIN: f64 = 3.0;
    /// When the best score has fallen by the first number, the beam has lost the truth. It goes on
    /// only to see how long a pattern fits, until the score has fallen by the second.
    pub(crate) const LOST: [f64; 2] = [20.0, 100.0];
    /// The width of a beam that is lost.
    pub(crate) const LOST_WIDTH: usize = 2;
    /// The steps that a beam may take besides two for each symbol and unit of width.
    pub(crate) const FREE_STEPS: u64 = 5_000_000;
    /// What it costs to leave an example out.
    pub(crate) const MISS_COST: f64 = 3.0;
    /// Examples are looked at up to this many standard deviations above the guessed wait.
    pub(crate) const INFORMATIVE_REACH: f64 = 2.0;
    /// Blocks are tried up to this many times the guess's typical wait.
    pub(crate) const LONGEST_WAIT: f64 = 3.5;
    /// That limit is lifted if the shortest example has room for fewer typical waits than this.
    pub(crate) const FREE_WAITS: f64 = 24.0;
    /// Up to this many symbols, trying each is cheaper than looking which follow a block.
    pub(crate) const SMALL_ALPHABET: usize = 5;
}

/// Tuned with the beam. They only steer it: every finalist gets an exact score.
pub(super) mod lookahead {
    /// The stages of a pattern share tables, 2/`FINENESS` standard deviations of the rest apart.
    pub(crate) const FINENESS: f64 = 6.0;
    /// The least chance that the rest fits, so that a bad guess cannot rule out the truth.
    pub(crate) const FLOOR: f64 = 1e-6;
    /// A guess from a pattern lies this many standard deviations beyond its wait.
    pub(crate) const BEYOND: f64 = 0.5;
    /// The shortest example lies about this many standard deviations below the mean wait. Without
    /// that guess, 3 runs in 100 gave up on 200 single symbols.
    pub(crate) const SHORTEST_BELOW: f64 = 2.4;
    /// A guess is at most this many times the longest example.
    pub(crate) const FARTHEST: f64 = 8.0;
    /// The typical waits that may be left at the guessed end.
    pub(crate) const LEFT_OVER: f64 = 0.25;
    /// The share of a guess's variance that stays to the end, as doubt about the guess itself.
    pub(crate) const UNCERTAINTY: f64 = 0.05;
}

/// Tuned on the paper's rows, to end the runs that stopped on a pattern that was right in part.
pub(super) mod search {
    use std::ops::Range;

    /// Blind guesses at the pattern's mean wait, in lengths of the shortest example, each with its
    /// standard deviation as a share of the mean. The longer the blocks, the further a short
    /// example lies below the mean.
    pub(crate) const GUESSES: [(f64, f64); 6] =
        [(1.2, 0.1), (1.7, 0.2), (2.5, 0.3), (5.0, 0.45), (0.8, 0.3), (0.4, 0.4)];
    /// The patterns that one beam adds to the ranking.
    pub(crate) const FINALISTS: usize = 3;
    /// A finalist further than this behind the best is not added.
    pub(crate) const ADMITTED_BEHIND: f64 = 10.0;
    /// The sizes of pattern at which a beam's runners-up are scored too.
    pub(crate) const CLOSE_SIZES: usize = 6;
    /// The best patterns whose neighbours are examined before an answer.
    pub(crate) const CLOSE_RIVALS: usize = 12;
    /// The best patterns that are scored again when the sample has changed.
    pub(crate) const KEPT: usize = 4;
    /// From this many blocks on, a pattern is searched again in windows rather than whole.
    pub(crate) const MANY_BLOCKS: usize = 16;
    /// The evidence, over the cost, of a long pattern that is worth repairing.
    pub(crate) const NEARLY_GOOD: Range<f64> = 0.85..2.0;
    /// The share of its cost that counts against a pattern's promise.
    pub(crate) const PROMISE_COST: f64 = 0.1;
    /// A pattern takes over as the guide at this share of the old guide's promise.
    pub(crate) const NEW_GUIDE: f64 = 0.6;
    /// A guided beam is at most this much wider than its guide has blocks.
    pub(crate) const SPARE_WIDTH: usize = 6;
    /// A repairing beam is half as wide as a guided one, and this much more.
    pub(crate) const REPAIR_WIDTH: usize = 4;
    /// A block is strong if its wait has this share of the blocks' mean variance.
    pub(crate) const STRONG_VARIANCE: f64 = 0.5;
    /// The widest beam for a run of weak blocks.
    pub(crate) const WEAK_RUN_WIDTH: usize = 16;
    /// The symbols of the shortest example in which long constants are sought. Each try may read a
    /// whole example.
    pub(crate) const CONSTANT_SYMBOLS: usize = 1 << 14;
}

/// Tuned on the paper's rows, and checked by `configs/likelihood-calibration.toml`.
pub(super) mod stopping {
    /// The search seldom misses a pattern that costs up to this much. It puts the term for
    /// missed rivals above the wrong patterns seen with 40 and 50 binary terminals.
    pub(crate) const COVERED_COST: f64 = 18.0;
    /// Below this doubt the end is near.
    pub(crate) const NEAR_DOUBT: f64 = 0.1;
    /// Then the sample grows by this share of what seems to be needed,
    pub(crate) const NEAR_STRIDE: f64 = 0.8;
    /// supposing that the log of the doubt started at this,
    pub(crate) const NEAR_OFFSET: f64 = 3.0;
    /// but by a share between these.
    pub(crate) const NEAR_GROWTH: (f64, f64) = (0.02, 0.2);
    /// Before that it grows by a factor between these,
    pub(crate) const FAR_GROWTH: (f64, f64) = (1.15, 2.0);
    /// which rises by 1 when the guide's score falls by this.
    pub(crate) const FAR_SCALE: f64 = 200.0;
}

/// Tuned on the paper's rows. They trade work against examples.
pub(super) mod reading {
    /// The rival models are asked if the paper's has a misfit above this. On the paper's source
    /// that is at most about once in 200 runs, by the χ² law.
    pub(crate) const MISFIT: f64 = 15.0;
    /// From then on they are asked whenever the sample has grown by this factor.
    pub(crate) const MISFIT_GROWTH: f64 = 1.5;
    /// The examples read before the first search.
    pub(crate) const FIRST_BATCH: usize = 32;
    /// A good pattern that stays the best is searched from again when the sample has grown by this
    /// factor.
    pub(crate) const STALE: f64 = 1.6;
    /// An example is informative up to this many standard deviations above the guide's wait.
    pub(crate) const INFORMATIVE_REACH: f64 = 1.5;
    /// At least one example in this many counts as informative.
    pub(crate) const LEAST_INFORMATIVE: usize = 16;
    /// A guided beam's width for each informative example,
    pub(crate) const WIDTH_PER_EXAMPLE: f64 = 0.3;
    /// between these.
    pub(crate) const WIDTHS: (usize, usize) = (4, 64);
    /// Blind beams are this many times narrower.
    pub(crate) const BLIND_NARROWER: usize = 16;
    /// They look at half of the examples, but at least this many.
    pub(crate) const BLIND_EXAMPLES: usize = 64;
    /// A blind guess gets so many steps, one in so many of all steps, and so many for each symbol.
    pub(crate) const BLIND_STEPS: (u64, u64, u64) = (50_000, 32, 3);
    /// Examples are skipped beyond this many standard deviations above the guide's wait,
    pub(crate) const USEFUL_REACH: f64 = 4.5;
    /// and this many symbols more,
    pub(crate) const USEFUL_SPARE: usize = 8;
    /// unless they are within this many times the spread of the shortest ones.
    pub(crate) const USEFUL_SPREAD: usize = 5;
}

/// Chosen, and checked by `tests/learners/likelihood_fit.rs`.
pub(super) mod fitting {
    /// The most lines that are weighed. The shortest carry nearly all the evidence.
    pub(crate) const LINES: usize = 1 << 14;
    /// The most symbols that are weighed.
    pub(crate) const SYMBOLS: usize = 1 << 21;
    /// The searches tried until one decides: the widths of the blind and the guided beams, and the
    /// examples.
    pub(crate) const EFFORTS: [(usize, usize, usize); 3] =
        [(2, 8, 256), (4, 24, 2048), (8, 64, LINES)];
    /// A fit gets one in this many of the steps allowed on a source.
    pub(crate) const WORK_SHARE: u64 = 16;
    /// The lines, of those not weighed, that join the sample when they refute a pattern.
    pub(crate) const WITNESSES: usize = 16;
    /// The rivals reported.
    pub(crate) const RIVALS: usize = 3;
    /// A terminal is kept if leaving it out loses this much: odds of 1,000 to 1.
    pub(crate) const MARGIN: f64 = 6.9;
    /// The best widenings that are asked whether they include a rival.
    pub(crate) const WIDENINGS: usize = 32;
    /// The most edits made to avoid the negatives.
    pub(crate) const AVOIDING_STEPS: usize = 16;
    /// More examples will not tell whether a block is there if fewer than this share lack it by
    /// chance: it would take millions.
    pub(crate) const UNTESTABLE: f64 = 1e-6;
    /// That is asked of so many rivals, on so many of the shortest examples.
    pub(crate) const UNTESTABLE_TRIED: (usize, usize) = (16, 512);
    /// More examples will bring shorter ones if the longest is this many times the shortest, or if
    /// they are fewer than this.
    pub(crate) const VARIED_LENGTHS: (usize, usize) = (4, 10);
}

/// Chosen, and checked by `tests/learners/likelihood_fit.rs`.
pub(super) mod strays {
    /// Strays are one line in so many, or so many lines, but at most one in so many.
    pub(crate) const FEW: (usize, usize, usize) = (50, 3, 5);
    /// A pattern that misses more than that, up to this share, shows errors.
    pub(crate) const MANY: f64 = 0.3;
    /// The cost of supposing that any examples are wrong: odds of 20 to 1.
    pub(crate) const ERRORS_COST: f64 = 3.0;
    /// The examples that the search looks at.
    pub(crate) const EXAMPLES: usize = 2048;
    /// Its blind beams only have to give a guide, and look at this many.
    pub(crate) const BLIND_EXAMPLES: usize = 512;
    /// The widths of its blind and its guided beams.
    pub(crate) const WIDTHS: (usize, usize) = (4, 16);
    /// It gets one in this many of the steps allowed on a source.
    pub(crate) const WORK_SHARE: u64 = 32;
    /// Its best patterns that are tried on all lines.
    pub(crate) const CANDIDATES: usize = 8;
    /// The most times that strays are taken out, each time with a better pattern.
    pub(crate) const ROUNDS: usize = 4;
}

/// Chosen to tell masked sequences from text, and checked by `tests/learners/likelihood_fit.rs`.
pub(super) mod masking {
    /// The symbols looked at, from examples spread over the sample.
    pub(crate) const SYMBOLS: usize = 1 << 20;
    /// The least share of them that are letters.
    pub(crate) const LETTERS: f64 = 0.95;
    /// The least overlap of the letters' frequencies in the two cases.
    pub(crate) const ALIKE: f64 = 0.7;
}

/// Tuned on planted and conditioned sources like those of `tests/learners/likelihood_sources.rs`,
/// on other seeds, for the fewest false answers and then the most right ones.
pub(super) mod rivals {
    /// The cost of each rival model against the paper's: odds of 20 to 1.
    pub(crate) const MODEL_COST: f64 = 3.0;
    /// The subset holds little of the evidence if it holds less than this share.
    pub(crate) const LITTLE: f64 = 0.5;
    /// The rivals get one in this many of the steps allowed on a source: about 0.2 s.
    pub(crate) const WORK_SHARE: u64 = 64;
    /// The most examples in the subset on which they are weighed, the most symbols, and the most pairs of places for blocks.
    pub(crate) const SUBSET: (usize, usize, f64) = (512, 1 << 15, 400_000.0);
    /// That subset has at least this many examples, if the sample does.
    pub(crate) const LEAST_SUBSET: usize = 8;
    /// A neighbour is plainly worse if it loses this much in each example,
    pub(crate) const FAR_WORSE: f64 = 0.5;
    /// and this much in all.
    pub(crate) const FAR_WORSE_IN_ALL: f64 = 40.0;
    /// A terminal that gains less than this by always being there is not tried as a planted one.
    pub(crate) const WEAK: f64 = 1.0;
    /// A block with this much surprise is there, whatever the model: its cost, and 1,000 to 1.
    pub(crate) const SURE_SURPRISE: f64 = 11.0;
    /// Short of that, a planted block needs this much in each example, and this much in all.
    pub(crate) const SURPRISE: (f64, f64) = (0.01, 3.0);
    /// The same, if the paper's model supports the block too.
    pub(crate) const SURPRISE_IF_SUPPORTED: (f64, f64) = (0.001, 0.1);
    /// Between gaps with steps, a weak block must gain this much in each example. Chance blocks
    /// gained about 0.05, and true ones mostly 0.15 to 0.5.
    pub(crate) const FIRM: f64 = 0.1;

    /// The most contexts, or |Σ| if that is more: a memory of three bases. With more contexts a
    /// background overfits, and explains primers itself.
    pub(crate) const CONTEXTS: usize = 64;
    /// The numbers of classes of lengths that it may have.
    pub(crate) const CLASSES: [usize; 3] = [2, 4, 8];
    /// The numbers of zones that it may have along an example.
    pub(crate) const ZONES: [usize; 3] = [2, 4, 8];
    /// The symbols needed for each probability. With fewer, chance gains exceed their usual law.
    pub(crate) const PER_CELL: f64 = 10.0;
    /// The symbols' worth of pooled frequencies that each context starts with.
    pub(crate) const SMOOTHING: f64 = 4.0;
    /// The cost of supposing that symbols, or contexts, differ at all.
    pub(crate) const CONTEXT_COST: f64 = 2.0;

    /// Gaps' lengths are counted in bins that are one wider for each so many symbols.
    pub(crate) const BIN_GROWTH: usize = 16;
    /// The most rounds of fitting their laws.
    pub(crate) const GAP_ROUNDS: usize = 12;
    /// In so many first rounds,
    pub(crate) const EARLY_ROUNDS: usize = 2;
    /// a step costs only this.
    pub(crate) const EARLY_STEP_COST: f64 = 2.0;
    /// Fitting ends when a round gains less than this.
    pub(crate) const SETTLED: f64 = 0.5;
    /// A variable that is empty in this share of the examples costs this much more. Otherwise any
    /// block could be split for the price of one step.
    pub(crate) const IDLE: (f64, f64) = (0.7, 16.0);
    /// A split that gains less than this is not looked into.
    pub(crate) const LEAST_SPLIT: f64 = 0.5;
    /// The count that lengths get although they were never seen.
    pub(crate) const UNSEEN: f64 = 0.1;
}

/// Chosen with sequencing reads in mind, and checked by `tests/learners/likelihood_sources.rs`.
pub(super) mod consensus {
    /// A symbol belongs to a constant if it fails this much less often than by chance: in 15% of
    /// reads of DNA at most.
    pub(crate) const FAILURES: f64 = 0.2;
    /// Among this many examples it may always fail once.
    pub(crate) const OUTVOTED: usize = 5;
    /// A constant is tied to an end if it stands elsewhere in at most this share of the examples.
    pub(crate) const LOOSE_ENDS: f64 = 0.1;
    /// A block with this much information has but one place in an example: 6 bases.
    pub(crate) const UNIQUE: f64 = 7.5;
    /// Beside errors, a block needs a surprise of this much in each example.
    pub(crate) const SURPRISE: f64 = 0.2;
    /// A piece of a constant is worth printing from this much information on: 8 bases.
    pub(crate) const PIECE: f64 = 11.0;
    /// A word is common from this share of the examples on,
    pub(crate) const COMMON: f64 = 0.1;
    /// if that is this many times what chance gives,
    pub(crate) const ENRICHED: f64 = 3.0;
    /// and it has this share of the evidence that the best exact pattern has.
    pub(crate) const EVIDENCE_SHARE: f64 = 0.25;
    /// The lengths of words tried, against the least at which they are not common by chance.
    pub(crate) const WORD_LENGTHS: [f64; 3] = [1.0, 1.4, 2.5];
}

/// Chosen, and checked by `tests/learners/likelihood_fit.rs`.
pub(super) mod copies {
    /// What makes a text a near-copy.
    pub(crate) struct Test {
        /// Stretches count if they are so long that one is seen again by accident with this
        /// probability at most.
        pub chance: f64,
        /// The share of the text that stretches seen before must cover.
        pub share: f64,
    }

    /// For asking whether there are copies.
    pub(crate) const STRICT: Test = Test { chance: 0.002, share: 0.5 };
    /// For weeding them out, where leaving one in does more harm than taking out too many.
    pub(crate) const LAX: Test = Test { chance: 0.05, share: 0.3 };
    /// The share of the lines that must be copies.
    pub(crate) const COPIES: f64 = 0.1;
    /// Lines are copies of one if this share of the variables have a usual value.
    pub(crate) const FAMILY: f64 = 0.9;
    /// About this many of the stretches over a symbol are remembered.
    pub(crate) const THINNING: u64 = 4;
    /// In so many lines, a stretch is common if this share have it.
    pub(crate) const COMMON: (usize, f64) = (256, 0.1);
    /// So many symbols in a row that no common stretch covers are more than an error.
    pub(crate) const FREE_RUN: usize = 3;
}

/// Chosen, and checked by `tests/learners/sequential.rs`.
pub(super) mod diagnostics {
    /// Repeats are held against this many times their mean. Those of a likely string come in heaps,
    /// so their number varies more than a count of rare events does.
    pub(crate) const REPEATS_FACTOR: f64 = 3.0;
    /// What is added to the surprise of too few misses, whose bound is loose. Without it, 5 of 686
    /// sure answers on noisy sources were wrong; 5 nats cost a fifth more examples on clean ones.
    pub(crate) const STRAYS_PRIOR: f64 = 3.0;
    /// The known frequencies count as this many of each symbol after each.
    pub(crate) const SYMBOL_PRIOR: f64 = 8.0;
}
