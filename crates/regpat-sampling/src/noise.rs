use rand::RngExt;
use regpat_core::{Ballot, Counts, Source, Stop, Tally};

use crate::background::Background;
use crate::stepwise::tally_by_reading;
use crate::variates::Geometric;
use crate::{Error, Stream};

/// What spoils examples after they are drawn. The default is nothing. Neither kind changes an
/// example's length, and a spoilt example still counts as a positive one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Noise {
    errors: f64,
    junk: f64,
}

impl Noise {
    /// Each symbol is replaced with this chance, by any of the others alike.
    pub fn with_errors(self, errors: f64) -> Result<Self, Error> {
        Error::check_range((0.0..=1.0).contains(&errors), "errors", "from 0 to 1", errors)?;
        Ok(Self { errors, ..self })
    }

    /// This share of the examples is drawn from the background alone, without the target.
    pub fn with_junk(self, junk: f64) -> Result<Self, Error> {
        Error::check_range((0.0..=1.0).contains(&junk), "junk", "from 0 to 1", junk)?;
        Ok(Self { junk, ..self })
    }

    pub(crate) fn apply(self, word: &mut Vec<u8>, background: &Background, stream: &mut Stream) {
        if self.junk > 0.0 && stream.random_bool(self.junk) {
            let length = word.len();
            word.clear();
            background.extend(word, length, stream);
        }
        if self.errors > 0.0 {
            let (alphabet, spared) = (background.alphabet(), Geometric::new(self.errors));
            let mut symbols = word.iter_mut();
            while let Some(symbol) =
                symbols.nth(spared.draw(stream).try_into().unwrap_or(usize::MAX))
            {
                let other =
                    alphabet.rank(*symbol).unwrap_or(0) + stream.random_range(1..alphabet.size());
                *symbol = alphabet.symbols()[other % alphabet.size()];
            }
        }
    }
}

/// Another source's examples, with noise. It tallies by reading them.
pub(crate) struct Noisy {
    pub clean: Box<dyn Source>,
    pub noise: Noise,
    pub background: Background,
    pub stream: Stream,
    pub word: Vec<u8>,
}

impl Source for Noisy {
    fn next_positive(&mut self, max_len: usize, max_draws: u128) -> Result<&[u8], Stop> {
        self.clean.next_positive(max_len, max_draws)?.clone_into(&mut self.word);
        self.noise.apply(&mut self.word, &self.background, &mut self.stream);
        Ok(&self.word)
    }

    fn tally(&mut self, ballot: &Ballot, draws: u128) -> Result<Tally, Stop> {
        tally_by_reading(self, ballot, draws)
    }

    fn counts(&self) -> Counts {
        self.clean.counts()
    }

    fn draws(&self) -> u128 {
        self.clean.draws()
    }
}
