use regpat_core::{Pattern, Slot, Strays, Template, ToleranceError};
use regpat_learners::{Fit, FitError, GaveUp};

use super::options::Method;
use crate::format::Format;

/// What [`learn`](crate::learn()) found. Every index is a place in the list of lines that it was given.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Learned {
    /// Matches every line that is neither blank nor [`missed`](Self::missed). In the
    /// [`format`](crate::LearnOptions::format) that was asked for, it matches no negative.
    pub pattern: Pattern,
    /// The learner that found it, and on what grounds.
    pub evidence: Evidence,
    /// The lines, by index, that [`tolerate`](crate::LearnOptions::tolerate) let the pattern miss.
    pub missed: Vec<usize>,
    /// A few lines that make the pattern far more general than the rest would.
    pub strays: Option<Strays>,
    /// If the lines are a list with odd cells: the [`format`](Self::format) of the others.
    pub format_without_strays: Option<Template>,
    /// What the template learner found in each variable. The other learners give none.
    pub slots: Vec<Slot>,
    /// If errors or a mixture make any exact pattern poor: the templates that the miner of reads
    /// finds, which allows for both. The commonest comes first, and junk is left out.
    pub mined: Vec<Template>,
}

impl Learned {
    /// The learner that found the pattern.
    pub fn method(&self) -> Method {
        match self.evidence {
            Evidence::Likelihood(_) => Method::Likelihood,
            Evidence::Template { .. } => Method::Template,
            Evidence::Proved { .. } => Method::Sequential,
            Evidence::Unweighed(method) => method,
        }
    }

    /// The probability that the pattern is right, if the learner claims one.
    pub fn confidence(&self) -> Option<f64> {
        match &self.evidence {
            Evidence::Likelihood(fit) => fit.confidence,
            Evidence::Proved { confidence } => Some(*confidence),
            _ => None,
        }
    }

    /// The pattern with the forms of its slots, if the lines are a list. Every line fits it that is
    /// neither blank nor [`missed`](Self::missed).
    ///
    /// ```
    /// let learned = regpat_jobs::learn(&["2031-05-09", "2031-05-27", "2031-11-30"])?;
    /// assert_eq!(learned.format().unwrap().drawing(), "[0-9]{4}-[0-9]{2}-[0-9]{2}");
    /// # Ok::<(), regpat_jobs::LearnError>(())
    /// ```
    pub fn format(&self) -> Option<Template> {
        Some(Template::new(self.pattern.clone(), self.slots.clone())).filter(Template::is_format)
    }

    /// The pattern in this notation. A regular expression has the forms of a list too.
    pub fn text(&self, notation: Format) -> Vec<u8> {
        notation
            .of_numbered(self.format().unwrap_or_else(|| Template::new(self.pattern.clone(), [])))
    }

    /// What [`text`](Self::text) would be without the [`strays`](Self::strays), if there are any.
    pub fn text_without_strays(&self, notation: Format) -> Option<Vec<u8>> {
        let plain = Template::new(self.strays.as_ref()?.pattern.clone(), []);
        Some(notation.of_numbered(self.format_without_strays.clone().unwrap_or(plain)))
    }

    /// The indices of the `lines` that its [`text`](Self::text) in this notation matches.
    pub(super) fn matches(&self, notation: Format, lines: &[&[u8]]) -> Vec<usize> {
        let format = self.format().filter(|_| notation.is_regex());
        let (matcher, mut spans) = (self.pattern.matcher(), Vec::new());
        let is_match = |&index: &usize| match &format {
            Some(format) => format.fits(lines[index], &mut spans),
            None => matcher.is_match(lines[index]),
        };
        (0..lines.len()).filter(is_match).collect()
    }

    /// Every index of a line, the evidence's too.
    pub(super) fn indices_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        let mut lists = vec![(&mut self.missed, &mut self.strays)];
        if let Evidence::Likelihood(fit) = &mut self.evidence {
            lists.push((&mut fit.missed, &mut fit.strays));
        }
        lists.into_iter().flat_map(|(missed, strays)| {
            missed.iter_mut().chain(strays.iter_mut().flat_map(|strays| &mut strays.lines))
        })
    }
}

/// What a learner can say for its pattern.
#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    /// From [`Method::Likelihood`]: the verdict, the confidence and the rivals.
    Likelihood(Box<Fit>),
    /// From [`Method::Template`].
    Template {
        /// The constants that every line has, but that became variables as they look like values.
        widened: Vec<Vec<u8>>,
    },
    /// From [`Method::Sequential`].
    Proved {
        /// The least chance that it is right, if the examples are drawn as the proof assumes.
        confidence: f64,
    },
    /// From one of the paper's learners, which do not weigh their evidence.
    Unweighed(Method),
}

/// Why there is no pattern.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// There are no lines, or only blank ones.
    #[error("there is nothing to learn from: the input is empty or blank")]
    NoExamples,
    /// [`tolerate`](crate::LearnOptions::tolerate) is out of range.
    #[error("{}", ToleranceError(*.0))]
    Tolerate(f64),
    /// An option is set that the learner has no use for.
    #[error("the option `{option}` does not suit the {method} learner")]
    Unsuited {
        /// The option's name.
        option: &'static str,
        /// The learner, which may have been picked by the lines.
        method: Method,
    },
    /// The likelihood learner refused the examples.
    #[error(transparent)]
    Fit(#[from] FitError),
    /// One of the paper's learners found nothing.
    #[error("the learner gave up: {0}")]
    GaveUp(GaveUp),
    /// One of the paper's learners found a pattern that misses more lines than are tolerated.
    #[error("the learner found `{pattern}`, which misses {missed} of the examples")]
    Misses {
        /// What it found.
        pattern: Pattern,
        /// How many lines that misses.
        missed: usize,
    },
    /// No pattern was found that avoids all negatives.
    #[error("no pattern found avoids the negatives: `{closest}` matches {}", .negatives.len())]
    Negatives {
        /// The best pattern for the lines.
        closest: Pattern,
        /// The negatives that it matches, by index.
        negatives: Vec<usize>,
    },
}

impl LearnError {
    /// Whether the learner ran and found nothing. Otherwise the lines or the options are at fault.
    pub fn is_no_pattern(&self) -> bool {
        match self {
            Self::GaveUp(cause) => !matches!(cause, GaveUp::Unfit(_)),
            _ => matches!(self, Self::Misses { .. } | Self::Negatives { .. }),
        }
    }
}
