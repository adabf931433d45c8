use rand_pcg::Pcg64Dxsm;
use regpat_core::{Alphabet, Examples, Frequencies, Pattern, Pol, Source, Stop};

/// An algorithm that finds a pattern from the examples of a [`Source`].
///
/// A learner is the struct of its parameters. It never sees the target, and it does not count its
/// examples: the source does.
pub trait Learner: Sync {
    /// Reads from `source` until it has a hypothesis or gives up.
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome;

    /// Learns from a fixed sample, after which it must answer: a point of a learning curve.
    ///
    /// By default it [learns](Self::learn) from a source that ends with the sample. A learner that
    /// would then give up should give its best guess here instead.
    fn answer(&self, told: &Told, sample: &[&[u8]]) -> Outcome {
        self.learn(told, &mut Examples::new(sample))
    }

    /// Says, before any example is read, that these parameters cannot serve a class of targets:
    /// those with `terminals` terminals, of which the learner would be `told` this.
    fn check(&self, told: &Told, terminals: usize) -> Result<(), Unfit> {
        let _ = (told, terminals);
        Ok(())
    }

    /// Says which of these parameters have no effect if the learner is `told` this, so that a sweep
    /// can warn of it.
    fn caveat(&self, told: &Told) -> Option<&'static str> {
        let _ = told;
        None
    }

    /// What a run on such targets needs, so that a sweep that cannot end is refused at once.
    fn demand(&self, told: &Told, terminals: usize) -> Demand {
        let _ = (told, terminals);
        Demand::default()
    }

    /// Whether the learner assumes a variable at each end of the target, and so needs the wrapper
    /// of Theorem 2 for targets with a constant prefix or suffix.
    fn assumes_open_ends(&self) -> bool {
        false
    }
}

impl<L: Learner + ?Sized> Learner for &L {
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome {
        (**self).learn(told, source)
    }

    fn answer(&self, told: &Told, sample: &[&[u8]]) -> Outcome {
        (**self).answer(told, sample)
    }

    fn check(&self, told: &Told, terminals: usize) -> Result<(), Unfit> {
        (**self).check(told, terminals)
    }

    fn caveat(&self, told: &Told) -> Option<&'static str> {
        (**self).caveat(told)
    }

    fn demand(&self, told: &Told, terminals: usize) -> Demand {
        (**self).demand(told, terminals)
    }

    fn assumes_open_ends(&self) -> bool {
        (**self).assumes_open_ends()
    }
}

/// All that a learner may know of its task in advance.
#[derive(Clone, Debug, PartialEq)]
pub struct Told {
    /// Σ.
    pub alphabet: Alphabet,
    /// c, if every block of the target has that length.
    pub block_length: Option<usize>,
    /// The law of a random symbol of Σ, if it is known. A learner that needs it takes the symbols for
    /// equally likely otherwise.
    pub frequencies: Option<Frequencies>,
    /// The bound on how rare long examples may be.
    pub pol: Pol,
    /// The seed of [`stream`](Self::stream). It says nothing about the target.
    pub seed: u128,
}

impl Told {
    /// The alphabet alone, with the paper's pol.
    pub fn new(alphabet: Alphabet) -> Self {
        Self { alphabet, block_length: None, frequencies: None, pol: Pol::default(), seed: 0 }
    }

    /// Random numbers of the learner's own. A sweep gives each trial its own stream, and the same
    /// one again in a replay. Each call starts it anew.
    pub fn stream(&self) -> Pcg64Dxsm {
        Pcg64Dxsm::new(self.seed, 0)
    }

    /// Also tells c.
    #[must_use]
    pub fn with_block_length(self, block_length: usize) -> Self {
        Self { block_length: Some(block_length), ..self }
    }

    /// Also tells the symbols' frequencies, whose alphabet becomes Σ.
    #[must_use]
    pub fn with_frequencies(self, frequencies: Frequencies) -> Self {
        Self { alphabet: frequencies.alphabet().clone(), frequencies: Some(frequencies), ..self }
    }
}

/// The least that a run of a [`Learner`] needs. The default claims nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Demand {
    /// The examples that it keeps, if the draws allowed bring so many.
    pub examples: f64,
    /// The longest of them.
    pub max_length: usize,
    /// The bytes that it keeps for each, besides the symbols.
    pub overhead: f64,
    /// The draws that it allows for finding them.
    pub max_draws: f64,
    /// The draws that it asks for, whatever they bring.
    pub draws: f64,
}

impl Demand {
    /// It keeps `examples` of up to `max_length` symbols, and `places` indices for each.
    pub fn keeping(examples: usize, max_length: usize, places: usize, max_draws: u64) -> Self {
        let overhead = (places * size_of::<usize>()) as f64;
        Self {
            examples: examples as f64,
            max_length,
            overhead,
            max_draws: max_draws as f64,
            draws: 0.0,
        }
    }

    /// It keeps nothing, and asks for this many draws.
    pub fn drawing(draws: f64) -> Self {
        Self { draws, ..Self::default() }
    }
}

/// How a run of a [`Learner`] ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The learned pattern, or why there is none.
    pub hypothesis: Result<Pattern, GaveUp>,
    /// How often the learner started again: the paper's "repetitions".
    pub repetitions: u32,
    /// The chance, from 0 to 1, that the learner gives its hypothesis of having the right language.
    pub confidence: Option<f64>,
}

impl Outcome {
    /// Claims this confidence, if there is a hypothesis.
    #[must_use]
    pub fn with_confidence(self, confidence: f64) -> Self {
        Self { confidence: self.hypothesis.is_ok().then_some(confidence), ..self }
    }
}

impl From<Result<Pattern, GaveUp>> for Outcome {
    fn from(hypothesis: Result<Pattern, GaveUp>) -> Self {
        Self { hypothesis, repetitions: 0, confidence: None }
    }
}

/// Why a learner has no hypothesis.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GaveUp {
    /// The source stopped.
    #[error(transparent)]
    Source(#[from] Stop),
    /// One of the learner's own limits was reached. The text says which.
    #[error("{0}")]
    Limit(&'static str),
    /// The learner cannot serve this task.
    #[error(transparent)]
    Unfit(#[from] Unfit),
    /// It had to stop before its guess was proved.
    #[error("{cause} before {guess} was proved: {rival} is not ruled out")]
    Unproved {
        /// Why it had to stop.
        cause: Box<GaveUp>,
        /// The pattern that it was testing.
        guess: Pattern,
        /// A pattern with another language that still stands.
        rival: Pattern,
    },
}

pub(crate) fn check_symbols(example: &[u8], alphabet: &Alphabet) -> Result<(), GaveUp> {
    match example.iter().all(|&symbol| alphabet.rank(symbol).is_some()) {
        true => Ok(()),
        false => Err(GaveUp::Limit("an example has a symbol outside the alphabet")),
    }
}

/// Why a learner's parameters cannot serve a task.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Unfit {
    /// The parameter to change, if one would help.
    pub parameter: Option<&'static str>,
    /// What is wrong.
    pub cause: String,
}
