use rand::RngExt;
use regpat_core::{Frequencies, Pattern};

use crate::cdf::Cdf;
use crate::distribution::{LEAST_MASS, check_terminals, typical_length};
use crate::strings::Strings;
use crate::variates::first_where;
use crate::{Error, Lengths, MAX_EXAMPLE_LENGTH, Markov, Stream};

/// Draws positive examples of a pattern, however rare they are among all strings.
///
/// Their law is that of a source's draws, given that they match and are short enough. Each takes
/// time linear in its length.
///
/// ```
/// use rand::SeedableRng;
/// use regpat_core::{Alphabet, Pattern};
/// use regpat_sampling::{Lengths, Sampler, Stream};
///
/// let pattern: Pattern = "*GATTACA*".parse()?;
/// let dna = Alphabet::new(*b"ACGT")?.into();
/// let mut sampler = Sampler::new(&pattern, &dna, Lengths::default(), 20)?;
/// let example = sampler.draw(&mut Stream::seed_from_u64(1));
/// assert!(pattern.is_match(example) && example.len() <= 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sampler {
    prefix: Vec<u8>,
    suffix: Vec<u8>,
    strings: Strings,
    lengths: Lengths,
    /// The chance of a length up to n with blocks that match, as far as the shares go.
    /// Masses here leave out the chance of the prefix and suffix, which could underflow.
    masses: Cdf,
    max_len: usize,
    word: Vec<u8>,
}

impl Sampler {
    /// A sampler of the examples that have at most `max_len` symbols.
    pub fn new(
        pattern: &Pattern,
        frequencies: &Frequencies,
        lengths: Lengths,
        max_len: usize,
    ) -> Result<Self, Error> {
        let max_len = max_len.min(MAX_EXAMPLE_LENGTH);
        Self::possibly_empty(pattern, frequencies, lengths, max_len)?.unless_empty()
    }

    /// Draws an example.
    pub fn draw(&mut self, stream: &mut Stream) -> &[u8] {
        self.draw_up_to(self.max_len, stream)
    }

    /// A sampler of the examples among a Markov chain's strings.
    pub(crate) fn with_markov(
        pattern: &Pattern,
        markov: &Markov,
        lengths: Lengths,
        max_len: usize,
    ) -> Result<Self, Error> {
        markov.check(pattern, lengths, max_len)?;
        let max_len = max_len.min(lengths.max());
        let strings = Strings::chained(pattern, markov, max_len);
        Self::between(Vec::new(), strings, Vec::new(), lengths, max_len).unless_empty()
    }

    fn unless_empty(self) -> Result<Self, Error> {
        if self.mass(self.max_len) >= LEAST_MASS { Ok(self) } else { Err(Error::TooRare) }
    }

    pub(crate) fn possibly_empty(
        pattern: &Pattern,
        frequencies: &Frequencies,
        lengths: Lengths,
        max_len: usize,
    ) -> Result<Self, Error> {
        let (prefix, suffix) = (pattern.prefix().to_vec(), pattern.suffix().to_vec());
        let ends = prefix.len() + suffix.len();
        let longest_match = if pattern.variable_count() == 0 { ends } else { usize::MAX };
        let max_len = max_len.min(lengths.max()).min(longest_match);
        check_terminals(pattern, frequencies.alphabet())?;
        let typical = typical_length(pattern.blocks(), frequencies).min(max_len as f64);
        Error::check_size(pattern.terminal_count(), typical)?;

        let strings = Strings::new(pattern.blocks(), frequencies, max_len.saturating_sub(ends));
        Ok(Self::between(prefix, strings, suffix, lengths, max_len))
    }

    fn between(
        prefix: Vec<u8>,
        strings: Strings,
        suffix: Vec<u8>,
        lengths: Lengths,
        max_len: usize,
    ) -> Self {
        let ends = prefix.len() + suffix.len();
        let (mut masses, mut mass) = (vec![0.0; ends], 0.0);
        masses.extend(strings.shares().iter().enumerate().map(|(body, share)| {
            mass += share * lengths.weight(ends + body);
            mass
        }));
        Self {
            prefix,
            suffix,
            strings,
            lengths,
            masses: Cdf::new(masses),
            max_len,
            word: Vec::new(),
        }
    }

    /// From this length on, the blocks are certain to be found or the length law has ended.
    pub(crate) fn horizon(&self) -> usize {
        self.masses.len()
    }

    /// The chance that a draw has at most `max_len` symbols and matches, given its ends do.
    #[inline]
    pub(crate) fn mass(&self, max_len: usize) -> f64 {
        let (max_len, horizon) = (max_len.min(self.max_len), self.horizon());
        self.masses.get(max_len).copied().unwrap_or_else(|| {
            let beyond = self.lengths.tail(horizon) - self.lengths.tail(max_len.saturating_add(1));
            self.masses[horizon - 1] + beyond * self.strings.final_share()
        })
    }

    /// Draws an example of at most `max_len` symbols, whose mass must be positive.
    #[inline]
    pub(crate) fn draw_up_to(&mut self, max_len: usize, stream: &mut Stream) -> &[u8] {
        let max_len = max_len.min(self.max_len);
        let goal = stream.random::<f64>() * self.mass(max_len);
        let mut length = self.masses.count_at_most(goal).min(max_len);
        if length == self.horizon() {
            length = first_where(length..max_len, |n| self.mass(n) > goal);
        }
        // Most patterns have open ends, and even an empty copy is a call.
        self.word.clear();
        if !self.prefix.is_empty() {
            self.word.extend(&self.prefix);
        }
        self.strings.write(length - self.prefix.len() - self.suffix.len(), &mut self.word, stream);
        if !self.suffix.is_empty() {
            self.word.extend(&self.suffix);
        }
        &self.word
    }
}
