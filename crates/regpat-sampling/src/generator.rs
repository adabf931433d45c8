use regpat_core::Pattern;

use crate::background::Background;
use crate::planted::Planted;
use crate::{Error, MAX_EXAMPLE_LENGTH, Model, Noise, Sampler, Stream};

/// Draws the examples of a [`Model`] alone, without pauses or counts.
///
/// ```
/// use rand::SeedableRng;
/// use regpat_core::Alphabet;
/// use regpat_sampling::{Distribution, Generator, Lengths, Model, Stream};
///
/// let mut model = Model::new(Distribution::new(Alphabet::of_size(2)?));
/// model.gaps = Some(Lengths::uniform(1, 1)?);
/// let mut generator = Generator::new(&model, &"*00*".parse()?, 100)?;
/// assert!(matches!(generator.draw(&mut Stream::seed_from_u64(1)), [_, b'0', b'0', _]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Generator {
    clean: Clean,
    noise: Noise,
    background: Background,
    word: Vec<u8>,
}

#[derive(Clone, Debug)]
enum Clean {
    Matching(Box<Sampler>),
    Planted(Box<Planted>),
}

impl Generator {
    /// Examples of `target` with at most `max_len` symbols; if the model has gaps, those set the
    /// lengths instead.
    pub fn new(model: &Model, target: &Pattern, max_len: usize) -> Result<Self, Error> {
        let (law, background) = (&model.distribution, model.background()?);
        let max_len = max_len.min(MAX_EXAMPLE_LENGTH);
        let clean = match (model.gaps, &model.markov) {
            (Some(gaps), _) => {
                Clean::Planted(Planted::new(target, background.clone(), gaps)?.into())
            }
            (None, Some(markov)) => {
                Clean::Matching(Sampler::with_markov(target, markov, law.lengths, max_len)?.into())
            }
            (None, None) => Clean::Matching(
                Sampler::new(target, &law.frequencies, law.lengths, max_len)?.into(),
            ),
        };
        Ok(Self { clean, noise: model.noise, background, word: Vec::new() })
    }

    /// Draws an example.
    pub fn draw(&mut self, stream: &mut Stream) -> &[u8] {
        self.word.clear();
        match &mut self.clean {
            Clean::Matching(sampler) => self.word.extend_from_slice(sampler.draw(stream)),
            Clean::Planted(planted) => planted.write(&mut self.word, stream),
        }
        self.noise.apply(&mut self.word, &self.background, stream);
        &self.word
    }
}
