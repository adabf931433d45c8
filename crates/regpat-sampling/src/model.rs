use rand::SeedableRng;
use regpat_core::{Alphabet, Frequencies, Pattern, Source};
use serde::{Deserialize, Serialize};

use crate::background::Background;
use crate::noise::Noisy;
use crate::planted::Planted;
use crate::{
    Distribution, Error, Lengths, MAX_EXAMPLE_LENGTH, Markov, Noise, PlainSource, Presentation,
    SkippingSource, Stepwise, Stream,
};

/// How a target's examples come about: the paper's way, and the departures from it that real data
/// make.
///
/// ```
/// use rand::SeedableRng;
/// use regpat_core::{Alphabet, Pattern};
/// use regpat_sampling::{Distribution, Method, Lengths, Model, Noise, Stream};
///
/// let mut model = Model::new(Distribution::new(Alphabet::new(*b"ACGT")?));
/// model.gaps = Some(Lengths::uniform(5, 5)?);
/// model.noise = Noise::default().with_errors(0.01)?;
/// let target: Pattern = "*GAT*ACA*".parse()?;
/// let mut source = model.source(&target, Method::Skipping, Stream::seed_from_u64(1))?;
/// assert_eq!(source.next_positive(100, 1)?.len(), 21);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The alphabet, and what the paper lets vary.
    pub distribution: Distribution,
    /// A chain that draws the symbols, in place of the distribution's frequencies.
    pub markov: Option<Markov>,
    /// The law of each variable's length. With it the blocks are planted, in place of drawing
    /// strings until one matches, so that the distribution's lengths and presentation play no part.
    /// A least length of 1 gives non-erasing substitution.
    pub gaps: Option<Lengths>,
    /// What then happens to the examples.
    pub noise: Noise,
}

/// Which source makes the draws. Both have one law.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// It counts the draws that a learner would skip, without making them.
    #[default]
    Skipping,
    /// It makes every draw.
    Plain,
}

/// A kind of source from outside this crate, for a sweep: the struct of its parameters.
///
/// [`Stepwise`] makes a source from a closure.
pub trait Simulation: Send + Sync {
    /// A source of examples of `target`, which takes all its randomness from `stream`.
    fn source(&self, target: &Pattern, alphabet: &Alphabet, stream: Stream) -> Box<dyn Source>;

    /// Says, before any trial, why these parameters cannot serve targets like `target`.
    fn check(&self, target: &Pattern, alphabet: &Alphabet) -> Result<(), String> {
        let _ = (target, alphabet);
        Ok(())
    }
}

impl Model {
    /// The paper's model.
    pub fn new(distribution: Distribution) -> Self {
        Self { distribution, markov: None, gaps: None, noise: Noise::default() }
    }

    /// Whether it departs from the paper's in nothing but its [`Distribution`]. Only then can a
    /// source tally any number of draws at once.
    pub fn is_papers(&self) -> bool {
        self.markov.is_none() && self.gaps.is_none() && self.noise == Noise::default()
    }

    /// Frequencies whose rarest symbol is the model's, for [`Targets::hardest`](crate::Targets::hardest).
    pub fn rarities(&self) -> Frequencies {
        self.markov.as_ref().map_or(self.distribution.frequencies.clone(), Markov::rarities)
    }

    /// Checks that `target` has examples, and that they are short enough for the sources.
    pub fn check(&self, target: &Pattern) -> Result<(), Error> {
        match (self.gaps, &self.markov) {
            (Some(gaps), _) => Planted::new(target, self.background()?, gaps).map(drop),
            (None, Some(markov)) => {
                self.background()?;
                markov.check(target, self.distribution.lengths, usize::MAX)
            }
            (None, None) => self.distribution.check(target),
        }
    }

    /// A source of examples of `target`. Planted examples are all made, by either method.
    pub fn source(
        &self,
        target: &Pattern,
        method: Method,
        mut stream: Stream,
    ) -> Result<Box<dyn Source>, Error> {
        let (law, noise) = (&self.distribution, self.noise);
        if self.is_papers() {
            return Ok(match method {
                Method::Skipping => Box::new(SkippingSource::new(target, law, stream)?),
                Method::Plain => Box::new(PlainSource::new(target, law, stream)?),
            });
        }
        self.check(target)?;
        let background = self.background()?;
        let noise_stream = Stream::from_rng(&mut stream);
        let clean: Box<dyn Source> = match (self.gaps, &self.markov, method) {
            (Some(gaps), ..) => {
                let planted = Planted::new(target, background.clone(), gaps)?;
                Box::new(Stepwise::new(move |word| {
                    planted.write(word, &mut stream);
                    true
                }))
            }
            (None, Some(markov), Method::Skipping) => {
                Box::new(SkippingSource::with_markov(target, law, markov, stream)?)
            }
            (None, Some(_), Method::Plain) => Box::new(self.by_definition(target, stream)?),
            (None, None, _) => Self::new(law.clone()).source(target, method, stream)?,
        };
        Ok(Box::new(Noisy { clean, noise, background, stream: noise_stream, word: Vec::new() }))
    }

    pub(crate) fn background(&self) -> Result<Background, Error> {
        Background::new(&self.distribution.frequencies, self.markov.as_ref())
    }

    /// Writes out every draw, and tests it.
    fn by_definition(
        &self,
        target: &Pattern,
        mut stream: Stream,
    ) -> Result<impl Source + use<>, Error> {
        let Distribution { lengths, presentation, .. } = self.distribution;
        let (background, matcher) = (self.background()?, target.matcher());
        Ok(Stepwise::new(move |word| {
            loop {
                let length = lengths.draw(&mut stream);
                word.clear();
                background.extend(
                    word,
                    length.unwrap_or(0).min(MAX_EXAMPLE_LENGTH + 1),
                    &mut stream,
                );
                match presentation {
                    _ if length.is_some() && matcher.is_match(word) => return true,
                    Presentation::Text => return false,
                    Presentation::Informant if length.is_some() => return false,
                    Presentation::Informant | Presentation::PauseFree => {}
                }
            }
        }))
    }
}
