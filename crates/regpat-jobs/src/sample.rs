//! Random strings that match a pattern.

use std::ops::RangeInclusive;

use rand::SeedableRng;
use regpat_core::{Alphabet, Frequencies, FrequenciesError, NonExhaustive, Pattern};
use regpat_sampling::{
    Distribution, Generator, Lengths, MAX_EXAMPLE_LENGTH, Markov, Model, Noise, Stream,
};

const DEFAULT_MAX_LENGTH: usize = 1000;

/// Draws random strings that match a pattern: what `regpat sample` does.
///
/// ```
/// use regpat_core::Pattern;
/// use regpat_jobs::{SampleOptions, Sampling};
///
/// let pattern: Pattern = "*01*10*".parse()?;
/// let mut sampling = Sampling::new(&pattern, &SampleOptions::default())?;
/// assert!(pattern.is_match(sampling.draw()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sampling {
    generator: Generator,
    stream: Stream,
    alphabet: Alphabet,
}

/// How a [`Sampling`] draws. The default is the paper's distribution, over the pattern's symbols.
#[derive(Clone, Debug, Default)]
pub struct SampleOptions {
    /// The symbols.
    pub alphabet: Option<Alphabet>,
    /// The symbols' weights, in the alphabet's order.
    pub frequencies: Option<Vec<f64>>,
    /// Draw the symbols from a Markov chain: for each symbol, the weights of the next.
    pub markov: Option<Vec<Vec<f64>>>,
    /// Draw the strings' lengths evenly from these.
    pub length: Option<RangeInclusive<usize>>,
    /// The longest string. By default it has 1000 symbols, or twice the shortest if that is more.
    pub max_length: Option<usize>,
    /// Fill each variable with so many symbols, in place of drawing strings until one matches.
    pub gaps: Option<Lengths>,
    /// The chance that a symbol is replaced by another.
    pub errors: f64,
    /// The share of the strings that are drawn without the pattern.
    pub junk: f64,
    /// The same seed gives the same strings.
    pub seed: u64,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

/// Why no strings can be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SampleError {
    /// There is no alphabet, and the pattern has fewer than two symbols.
    #[error("the pattern has too few symbols: give an alphabet, such as 01")]
    TooFewSymbols,
    /// No string of the lengths allowed can match.
    #[error("the shortest match has {shortest} symbols, more than {longest}")]
    TooShort {
        /// The pattern's terminals.
        shortest: usize,
        /// The greatest length allowed.
        longest: usize,
    },
    /// The lengths allowed pass the limit.
    #[error("a string can have at most {MAX_EXAMPLE_LENGTH} symbols")]
    TooLong,
    /// Two options are set that exclude each other.
    #[error("{0} cannot be used with {1}")]
    Conflict(&'static str, &'static str),
    /// The weights do not suit the alphabet.
    #[error(transparent)]
    Frequencies(#[from] FrequenciesError),
    /// Another option is out of range, or does not suit the pattern.
    #[error(transparent)]
    Model(#[from] regpat_sampling::Error),
}

impl Sampling {
    /// Prepares to draw examples of `pattern`.
    ///
    /// # Errors
    ///
    /// If the options contradict each other or the pattern.
    pub fn new(pattern: &Pattern, options: &SampleOptions) -> Result<Self, SampleError> {
        options.refuse_conflicts()?;
        let alphabet = options.alphabet.clone().map_or_else(|| own_alphabet(pattern), Ok)?;
        let markov =
            options.markov.as_ref().map(|rows| Markov::new(&alphabet, rows)).transpose()?;
        let frequencies = match &options.frequencies {
            Some(weights) => Frequencies::new(alphabet.clone(), weights)?,
            None => alphabet.clone().into(),
        };
        let shortest = pattern.terminal_count();
        let usual = DEFAULT_MAX_LENGTH.max(2 * shortest);
        let (lengths, longest) = match &options.length {
            Some(range) => (Lengths::uniform(*range.start(), *range.end())?, *range.end()),
            None => (Lengths::default(), options.max_length.unwrap_or(usual)),
        };
        if longest < shortest {
            return Err(SampleError::TooShort { shortest, longest });
        } else if longest > MAX_EXAMPLE_LENGTH {
            return Err(SampleError::TooLong);
        }
        let mut model = Model::new(Distribution { lengths, ..Distribution::new(frequencies) });
        (model.markov, model.gaps) = (markov, options.gaps);
        model.noise = Noise::default().with_errors(options.errors)?.with_junk(options.junk)?;
        let generator = Generator::new(&model, pattern, longest)?;
        Ok(Self { generator, stream: Stream::seed_from_u64(options.seed), alphabet })
    }

    /// The next string.
    #[inline]
    pub fn draw(&mut self) -> &[u8] {
        self.generator.draw(&mut self.stream)
    }

    /// The symbols that the strings are made of.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }
}

impl SampleOptions {
    fn refuse_conflicts(&self) -> Result<(), SampleError> {
        let (first, second) = match self {
            Self { length: Some(_), max_length: Some(_), .. } => ("a length", "a greatest length"),
            Self { gaps: Some(_), length: Some(_), .. } => ("gaps", "a length"),
            Self { gaps: Some(_), max_length: Some(_), .. } => ("gaps", "a greatest length"),
            Self { markov: Some(_), frequencies: Some(_), .. } => ("a Markov chain", "frequencies"),
            _ => return Ok(()),
        };
        Err(SampleError::Conflict(first, second))
    }
}

fn own_alphabet(pattern: &Pattern) -> Result<Alphabet, SampleError> {
    let mut symbols: Vec<u8> = pattern.terminals().collect();
    symbols.sort_unstable();
    symbols.dedup();
    Alphabet::new(symbols).map_err(|_| SampleError::TooFewSymbols)
}
