use crate::{Ballot, Tally};

/// Where a learner's examples come from: a sequence of draws, each a positive example or a pause.
///
/// A plain source answers by reading on. A simulated one may answer with the same law without
/// making the draws that would be skipped.
pub trait Source {
    /// Draws until a positive example of at most `max_len` symbols comes, at most `max_draws` times.
    fn next_positive(&mut self, max_len: usize, max_draws: u128) -> Result<&[u8], Stop>;

    /// Draws `draws` times and counts the votes: one step of LRP.
    fn tally(&mut self, ballot: &Ballot, draws: u128) -> Result<Tally, Stop>;

    /// What has been drawn so far.
    fn counts(&self) -> Counts;

    /// `counts().draws`, which a source may be able to give for less work.
    fn draws(&self) -> u128 {
        self.counts().draws
    }
}

/// What a [`Source`] has drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// All draws: the paper's "with pause".
    pub draws: u128,
    /// Draws that were positive examples, skipped ones included: the paper's "without pause".
    pub positives: u128,
    /// Positive examples that were handed over or tallied.
    pub used: u128,
}

/// Why a [`Source`] gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// All the draws allowed in this call were made. The source can go on.
    #[error("the draws allowed ran out")]
    Budget,
    /// The sample has ended, or the count of draws would pass `u128::MAX`.
    #[error("the examples ran out")]
    Exhausted,
    /// A simulated source cannot tally the ballot, whose blocks are far rarer than the target's.
    #[error("the blocks voted on are too rare to simulate")]
    TooRare,
}

/// A [`Source`] that reads a stored sample once, in order. It has no pauses.
///
/// ```
/// use regpat_core::{Examples, Source, Stop};
///
/// let mut source = Examples::new(&["0110", "01"]);
/// assert_eq!(source.next_positive(3, 10), Ok(&b"01"[..]));
/// assert_eq!((source.counts().positives, source.counts().used), (2, 1));
/// assert_eq!(source.next_positive(3, 10), Err(Stop::Exhausted));
/// ```
#[derive(Clone, Debug)]
pub struct Examples<'a, T> {
    unread: std::slice::Iter<'a, T>,
    counts: Counts,
}

impl<'a, T: AsRef<[u8]>> Examples<'a, T> {
    /// A source over `examples`.
    pub fn new(examples: &'a [T]) -> Self {
        Self { unread: examples.iter(), counts: Counts::default() }
    }

    /// The examples not yet drawn.
    pub fn remaining(&self) -> usize {
        self.unread.len()
    }

    fn draw(&mut self) -> Result<&'a [u8], Stop> {
        let example = self.unread.next().ok_or(Stop::Exhausted)?;
        self.counts.draws += 1;
        self.counts.positives += 1;
        Ok(example.as_ref())
    }
}

impl<T: AsRef<[u8]>> Source for Examples<'_, T> {
    fn next_positive(&mut self, max_len: usize, max_draws: u128) -> Result<&[u8], Stop> {
        for _ in 0..max_draws {
            let example = self.draw()?;
            if example.len() <= max_len {
                self.counts.used += 1;
                return Ok(example);
            }
        }
        Err(Stop::Budget)
    }

    fn tally(&mut self, ballot: &Ballot, draws: u128) -> Result<Tally, Stop> {
        let mut tally = Tally::new(ballot);
        for _ in 0..draws {
            tally.add(ballot.vote(self.draw()?), 1);
            self.counts.used += 1;
        }
        Ok(tally)
    }

    fn counts(&self) -> Counts {
        self.counts
    }
}
