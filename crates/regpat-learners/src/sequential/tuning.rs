//! The sequential learner's numbers. None bears on its bound on the error; they set its examples,
//! its time, and how soon it notices that its assumptions fail.
//!
//! Those "by trial" were compared with their neighbours on 20 to 40 random targets in each of eleven
//! rows of the paper's tables, under other seeds than the shipped sweeps'.

/// The part of what is left of δ that each guess gets. About nine first guesses in ten are right.
pub(super) const GUESS_SHARE: f64 = 0.75;
/// The odds against a guess at which it is put to the test. By trial, 0.05 costs 1% more examples.
pub(super) const GUESS_DOUBT: f64 = 0.3;
/// The search is asked again whenever the sample has grown by this factor during a test. Most
/// right guesses are accepted before that.
pub(super) const STALLED: usize = 3;
/// From this many examples on, a guess is tested whatever its odds, and the search is not asked
/// again until it is refuted. The proof that the learner halts needs some such number.
pub(super) const PATIENCE: usize = 1 << 14;
/// A pattern takes the place of the guess once it is this many nats likelier. By trial, 6 does as
/// well.
pub(super) const TAKEOVER: f64 = 9.0;

/// The share by which the sample grows between two verdicts. By trial, 0.02 saves 2% of the
/// examples and takes a quarter more time.
pub(super) const GROWTH: f64 = 0.04;
/// A verdict may take so many steps, and so many for each fresh symbol and state of the guess. More
/// steps prove a guess from fewer examples: this trades examples for time.
pub(super) const STEPS: (f64, f64) = (3e5, 3.0);
/// The last verdict, when there are no more examples, may take this many times as many.
pub(super) const LAST_STEPS: f64 = 64.0;
/// A guess is tested on lengths at which less than this share of all strings match it. By trial,
/// 0.8 costs 3% more examples, and 0.99 only time.
pub(super) const INFORMATIVE_SHARE: f64 = 0.95;

/// An accepted guess is the answer if no sign against the assumptions is above this many nats, as
/// one check in twenty is by chance. An audit raises that with the sample, up to the second number.
pub(super) const UNSURPRISING: (f64, f64) = (3.0, 8.0);
/// Otherwise the sample grows by this share before the next check,
pub(super) const CHECK_GROWTH: f64 = 0.25;
/// and the learner gives up at this many nats: at most about once in 10⁸ checks if the assumptions hold.
pub(super) const VIOLATION: f64 = 21.0;
/// Much junk leaves few terminals of any target, and so short a guess is proved before the junk
/// shows. So the check of m terminals must have a power of this over (m + 1)³. That shows 70% of junk
/// behind `*`, and costs nothing from about five terminals on.
pub(super) const POWER: f64 = 500.0;
