use regpat_core::{Alphabet, Pattern, Pol, Source, Stop};

/// An algorithm that finds a pattern from the examples of a [`Source`].
///
/// A learner is the struct of its parameters. It never sees the target, and it does not count its
/// examples: the source does.
pub trait Learner: Sync {
    /// Reads from `source` until it has a hypothesis or gives up.
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome;

    /// Says, before any example is read, that these parameters cannot serve a class of targets:
    /// those with `terminals` terminals, of which the learner would be `told` this.
    fn check(&self, told: &Told, terminals: usize) -> Result<(), Unfit> {
        let _ = (told, terminals);
        Ok(())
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

    fn check(&self, told: &Told, terminals: usize) -> Result<(), Unfit> {
        (**self).check(told, terminals)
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
    /// The bound on how rare long examples may be.
    pub pol: Pol,
}

impl Told {
    /// The alphabet alone, with the paper's pol.
    pub fn new(alphabet: Alphabet) -> Self {
        Self { alphabet, block_length: None, pol: Pol::default() }
    }

    /// Also tells c.
    #[must_use]
    pub fn with_block_length(self, block_length: usize) -> Self {
        Self { block_length: Some(block_length), ..self }
    }
}

/// How a run of a [`Learner`] ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The learned pattern, or why there is none.
    pub hypothesis: Result<Pattern, GaveUp>,
    /// How often the learner started again: the paper's "repetitions".
    pub repetitions: u32,
}

impl From<Result<Pattern, GaveUp>> for Outcome {
    fn from(hypothesis: Result<Pattern, GaveUp>) -> Self {
        Self { hypothesis, repetitions: 0 }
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
