use std::fmt;

use regpat_core::NonExhaustive;

use crate::format::Format;

/// How to [`learn_with`](crate::learn_with). The default is what [`learn`](crate::learn()) does.
///
/// An option that the learner has no use for is an error.
#[derive(Clone, Copy, Debug, Default)]
pub struct LearnOptions<'a> {
    /// The learner. `None` picks by the lines.
    pub method: Option<Method>,
    /// Strings that the pattern must not match.
    pub negatives: &'a [&'a [u8]],
    /// The notation in which the pattern will be used. A regular expression has the forms of a list
    /// too, which may exclude negatives that the pattern alone would match.
    pub format: Format,
    /// The share of the lines that the pattern may miss: at least 0, and below 1. Blank lines do
    /// not count, and a repeated line counts each time.
    pub tolerate: f64,
    /// In text, keep the constants that look like values.
    pub literal: bool,
    /// The length of every block, which [`Method::Lrp`] needs, and [`Method::Hlrp`] and
    /// [`Method::Shortest`] may use. [`Method::Sequential`] allows it, and finds the blocks itself.
    pub block_length: Option<usize>,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

/// The learners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Method {
    /// For plain runs of symbols, such as DNA: the likeliest pattern, with its confidence.
    Likelihood,
    /// For text and codes: the words and marks that all lines share.
    Template,
    /// A pattern with a proof, for independent runs of equally likely symbols.
    Sequential,
    /// The paper's heuristic, for many independent examples, short ones among them.
    Hlrp,
    /// The paper's proven algorithm. It must be told the blocks' length.
    Lrp,
    /// A baseline: the shortest example gives the terminals.
    Shortest,
    /// A baseline: all that the examples share, by chance or not.
    Descriptive,
}

impl LearnOptions<'_> {
    /// The name of an option that is set, but that `method` has no use for.
    pub(super) fn unsuited_to(&self, method: Method) -> Option<&'static str> {
        let takes_blocks =
            matches!(method, Method::Sequential | Method::Lrp | Method::Hlrp | Method::Shortest);
        let literal = (self.literal && method != Method::Template).then_some("literal");
        literal.or((self.block_length.is_some() && !takes_blocks).then_some("block-length"))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
