use regpat_core::{Ballot, Counts, Source, Stop, Tally};

use crate::MAX_EXAMPLE_LENGTH;

/// The symbols of examples, all too long, after which a source stops looking for a shorter one.
/// That is some seconds of work. Planted examples have a least length, so the wait could be for ever.
const MAX_SKIPPED: u64 = 1 << 30;

/// A [`Source`] that makes each draw by calling a closure, and does the counting.
///
/// The closure writes a string into the empty buffer, and says whether that is a positive example.
///
/// ```
/// use regpat_core::Source;
/// use regpat_sampling::Stepwise;
///
/// let mut draws = 0;
/// let mut source = Stepwise::new(|word| {
///     draws += 1;
///     word.resize(draws, b'0');
///     draws % 3 == 0
/// });
/// assert_eq!(source.next_positive(10, 100), Ok(&b"000"[..]));
/// assert_eq!((source.counts().draws, source.counts().positives), (3, 1));
/// ```
#[derive(Clone, Debug)]
pub struct Stepwise<F> {
    draw: F,
    word: Vec<u8>,
    counts: Counts,
}

impl<F: FnMut(&mut Vec<u8>) -> bool> Stepwise<F> {
    /// The source of what `draw` writes.
    pub fn new(draw: F) -> Self {
        Self { draw, word: Vec::new(), counts: Counts::default() }
    }
}

impl<F: FnMut(&mut Vec<u8>) -> bool> Source for Stepwise<F> {
    fn next_positive(&mut self, max_len: usize, max_draws: u128) -> Result<&[u8], Stop> {
        let mut passed_over = 0;
        for _ in 0..max_draws {
            self.word.clear();
            self.counts.draws += 1;
            if (self.draw)(&mut self.word) {
                self.counts.positives += 1;
                if self.word.len() <= max_len.min(MAX_EXAMPLE_LENGTH) {
                    self.counts.used += 1;
                    return Ok(&self.word);
                }
                passed_over += self.word.len() as u64;
                if passed_over > MAX_SKIPPED {
                    return Err(Stop::Exhausted);
                }
            }
        }
        Err(Stop::Budget)
    }

    fn tally(&mut self, ballot: &Ballot, draws: u128) -> Result<Tally, Stop> {
        tally_by_reading(self, ballot, draws)
    }

    fn counts(&self) -> Counts {
        self.counts
    }
}

/// Counts the votes of the examples among the next `draws` draws, one by one.
pub(crate) fn tally_by_reading(
    source: &mut dyn Source,
    ballot: &Ballot,
    draws: u128,
) -> Result<Tally, Stop> {
    let (mut tally, start) = (Tally::new(ballot), source.draws());
    loop {
        match source.next_positive(usize::MAX, draws - (source.draws() - start)) {
            Ok(example) => tally.add(ballot.vote(example), 1),
            Err(Stop::Budget) => return Ok(tally),
            Err(stop) => return Err(stop),
        }
    }
}
