//! One pattern for a list of examples, by the learner that suits them.

use regpat_core::Pattern;
use regpat_learners::{Fit, FitError, FitOptions, GaveUp, Likelihood};

use crate::{learners, paper, templates};

/// One pattern that matches all `lines`, which come without their line ends.
///
/// Text and codes go to the template learner, and plain runs of symbols to the likelihood learner.
/// Blank lines are skipped, and repeated lines count once.
///
/// # Errors
///
/// [`LearnError::NoExamples`] if every line is blank.
pub fn learn(lines: &[impl AsRef<[u8]>]) -> Result<Learned, LearnError> {
    learn_with(lines, &LearnOptions::default())
}

/// As [`learn`], with a choice of learner, negative examples, or a share of lines that may miss.
///
/// ```
/// use regpat::{LearnOptions, learn_with};
///
/// let options = LearnOptions { negatives: &[b"ann left room 8"], ..Default::default() };
/// let learned = learn_with(&["ann left room 7", "bo left room 7"], &options)?;
/// assert_eq!(learned.pattern.to_string(), "* left room 7");
/// # Ok::<(), regpat::LearnError>(())
/// ```
///
/// # Errors
///
/// If there is nothing to learn from, an option is out of range, or no pattern is found.
pub fn learn_with(
    lines: &[impl AsRef<[u8]>],
    options: &LearnOptions,
) -> Result<Learned, LearnError> {
    if !(0.0..1.0).contains(&options.tolerate) {
        return Err(LearnError::Tolerate(options.tolerate));
    }
    let filled = lines.iter().map(AsRef::as_ref).enumerate();
    let (places, examples): (Vec<usize>, Vec<&[u8]>) =
        filled.filter(|(_, line)| !line.trim_ascii().is_empty()).unzip();
    if examples.is_empty() {
        return Err(LearnError::NoExamples);
    }
    let suited =
        || if templates::is_text(&examples) { Method::Template } else { Method::Likelihood };
    let mut learned = match options.method.unwrap_or_else(suited) {
        Method::Likelihood => by_likelihood(&examples, options)?,
        Method::Template => by_template(&examples, options)?,
        Method::Hlrp => paper::hlrp(&examples, options)?,
        Method::Lrp => paper::lrp(&examples, options)?,
        Method::Shortest => paper::shortest(&examples, options)?,
        Method::Descriptive => paper::descriptive(&examples, options)?,
    };
    let negatives = matching(&learned.pattern, options.negatives, true);
    if !negatives.is_empty() {
        return Err(LearnError::Negatives { closest: learned.pattern, negatives });
    }
    let strays = learned.strays.iter_mut().flat_map(|strays| &mut strays.lines);
    strays.chain(&mut learned.missed).for_each(|index| *index = places[*index]);
    Ok(learned)
}

/// How to [`learn_with`]. The default is what [`learn`] does.
#[derive(Clone, Copy, Debug, Default)]
pub struct LearnOptions<'a> {
    /// The learner. `None` picks by the lines.
    pub method: Option<Method>,
    /// Strings that the pattern must not match.
    pub negatives: &'a [&'a [u8]],
    /// The share of the lines that the pattern may miss: at least 0, and below 1. In text, repeated
    /// lines count once.
    pub tolerate: f64,
    /// In text, keep the constants that look like values.
    pub literal: bool,
    /// The length of every block, which [`Method::Lrp`] needs and the paper's other learners may use.
    pub block_length: Option<usize>,
}

/// The learners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Method {
    /// For plain runs of symbols, such as DNA: the likeliest pattern, with its confidence.
    Likelihood,
    /// For text and codes: the words and marks that all lines share.
    Template,
    /// The paper's heuristic, for many independent examples, short ones among them.
    Hlrp,
    /// The paper's proven algorithm. It must be told the blocks' length.
    Lrp,
    /// A baseline: the shortest example gives the terminals.
    Shortest,
    /// A baseline: all that the examples share, by chance or not.
    Descriptive,
}

/// What [`learn`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Learned {
    /// Matches every line that is neither blank nor [`missed`](Self::missed), and no negative.
    pub pattern: Pattern,
    /// The learner that found it, and on what grounds.
    pub evidence: Evidence,
    /// The lines, by index, that [`LearnOptions::tolerate`] let the pattern miss.
    pub missed: Vec<usize>,
    /// A few lines that make the pattern far more general than the rest would.
    pub strays: Option<Strays>,
}

/// What a learner can say for its pattern.
#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    /// From [`Method::Likelihood`]: the verdict, the confidence and the rivals. Its indices count
    /// only the lines that are not blank.
    Likelihood(Box<Fit>),
    /// From [`Method::Template`].
    Template {
        /// The constants that every line has, but that became variables as they look like values.
        widened: Vec<Vec<u8>>,
    },
    /// From one of the paper's learners, which do not weigh their evidence.
    Unweighed(Method),
}

/// A few lines unlike the rest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strays {
    /// The lines, by index.
    pub lines: Vec<usize>,
    /// The pattern that the rest give.
    pub pattern: Pattern,
    /// Their share, as [`LearnOptions::tolerate`] counts it.
    pub share: f64,
}

/// Why there is no pattern.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// There are no lines, or only blank ones.
    #[error("there is nothing to learn from: the input is empty or blank")]
    NoExamples,
    /// [`LearnOptions::tolerate`] is out of range.
    #[error("the share to tolerate must be at least 0 and below 1, not {0}")]
    Tolerate(f64),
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

fn by_likelihood(examples: &[&[u8]], options: &LearnOptions) -> Result<Learned, LearnError> {
    let &LearnOptions { tolerate, negatives, .. } = options;
    let options = FitOptions { tolerate, negatives, ..Default::default() };
    let fit = Likelihood::default().fit_with(examples, &options)?;
    let strays = fit.strays.clone().map(|learners::Strays { lines, pattern, .. }| Strays {
        share: lines.len() as f64 / examples.len() as f64,
        lines,
        pattern,
    });
    Ok(Learned {
        pattern: fit.pattern.clone(),
        missed: fit.missed.clone(),
        strays,
        evidence: Evidence::Likelihood(Box::new(fit)),
    })
}

/// If the template matches a negative, the literal one may not.
fn by_template(examples: &[&[u8]], options: &LearnOptions) -> Result<Learned, LearnError> {
    let &LearnOptions { tolerate, negatives, literal, .. } = options;
    let tolerate = regpat_core::Tolerance::new(tolerate).unwrap_or_default();
    let settings = templates::LearnOptions { literal, tolerate, ..Default::default() };
    let templates::Generalization { pattern, widened, without_strays, .. } =
        templates::learn(examples, &settings).ok_or(LearnError::NoExamples)?;
    if !literal && !matching(&pattern, negatives, true).is_empty() {
        return by_template(examples, &LearnOptions { literal: true, ..*options });
    }
    let missed = pattern.misses(examples);
    let strays = without_strays.map(|pattern| {
        let regpat_core::Strays { lines, pattern, share, .. } =
            regpat_core::Strays::missed_by(pattern, examples);
        Strays { lines, pattern, share }
    });
    Ok(Learned { pattern, evidence: Evidence::Template { widened }, missed, strays })
}

/// The indices of the lines for which matching gives `wanted`.
pub(crate) fn matching(pattern: &Pattern, lines: &[&[u8]], wanted: bool) -> Vec<usize> {
    let matcher = pattern.matcher();
    (0..lines.len()).filter(|&index| matcher.is_match(lines[index]) == wanted).collect()
}
