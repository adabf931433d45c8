//! The sequential learner's numbers. None bears on its theorem; they set its examples, its time,
//! and how soon it notices that the theorem does not apply.
//!
//! Those "by trial" were compared with their neighbours on 30 to 60 random targets in each of nine
//! rows of the paper's tables, under other seeds than the shipped sweeps'.

/// The examples before the first guess. With fewer, guesses are long and all chance.
pub(super) const FIRST_ROUND: usize = 16;
/// How much the sample grows between two tries of the proof. By trial, 1.1 saves a quarter of the
/// time and costs a tenth more examples.
pub(super) const PROOF_GROWTH: f64 = 1.05;
/// How much it grows between two guesses. By trial, 1.5 trades time for examples in the same way.
pub(super) const GUESS_GROWTH: f64 = 1.25;

/// The guess takes as many blocks to be left as would fit in the shortest of n rests with
/// probability this ÷ n. By trial, 2 does as well.
pub(super) const PLAUSIBLE: f64 = 5.0;
/// Examples are skipped from the length at which ln G passes this. By trial, −0.01 takes half as
/// long again, and saves no examples.
pub(super) const TELLS_NOTHING: f64 = -0.1;
/// The greatest log odds staked on one rest, since a duel's count of blocks may be too high. By
/// trial, anything from 2 to 4.
pub(super) const MOST_ODDS: f64 = 3.0;

/// The part of δ for the bets on length, which are won long before the others.
pub(super) const LENGTH_SHARE: f64 = 0.02;
/// A race's share of δ falls by this factor with each letter of depth. By trial.
pub(super) const DEPTH_RATIO: f64 = 0.75;
/// And by this with each letter by which the target may be longer than the guess. By trial.
pub(super) const SURPLUS_RATIO: f64 = 0.4;
/// A duel's share falls by this with each halving of its stakes. By trial.
pub(super) const HALVING_RATIO: f64 = 0.4;
/// The most letters in a race. By trial, 1 needs twice the examples, and 4 half as many again.
pub(super) const MAX_DEPTH: usize = 10;
/// The races of more than one letter in each try of the proof. By trial, 256 saves 3% of the
/// examples over two symbols and 15% over five, for up to a third more time.
pub(super) const DEEP_RACES: usize = 64;

/// The greatest share of junk under which the bets against strays are fair. By trial, 0.5 doubles
/// the examples for a dozen single letters.
pub(super) const JUNK: f64 = 0.25;
/// The same for the guess `*`, which is what much junk leaves of any target. By trial, that guess
/// then takes a few hundred examples at most.
pub(super) const JUNK_WITHOUT_BLOCKS: f64 = 0.75;
/// The same in an audit, which costs no examples.
pub(super) const AUDIT_JUNK: f64 = 0.5;
/// An audit tries further blocks up to the length of which there are this many, since it follows
/// each through all examples.
pub(super) const AUDIT_BLOCKS: usize = 1024;
/// −ln 10⁻⁹: how rare a sign against the assumptions must be under them for the learner to give up.
pub(super) const SURPRISE: f64 = 21.0;

/// The most entries in the table of G: 240 MB.
pub(super) const MAX_TABLE: usize = 30_000_000;
