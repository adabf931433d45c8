//! One pattern for a list of examples, by the learner that suits them.

mod learned;
mod options;
mod paper;

use regpat_core::{Pattern, SlotKind, Strays, Tolerance, is_blank};
use regpat_learners::{FitOptions, Hlrp, Likelihood, Verdict};
use regpat_templates as templates;

pub use self::learned::{Evidence, LearnError, Learned};
pub use self::options::{LearnOptions, Method};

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
/// If there is nothing to learn from, an option is out of range or does not suit the learner, or no pattern is found.
pub fn learn_with(
    lines: &[impl AsRef<[u8]>],
    options: &LearnOptions,
) -> Result<Learned, LearnError> {
    let tolerance = Tolerance::new(options.tolerate).map_err(|bad| LearnError::Tolerate(bad.0))?;
    let filled = || lines.iter().map(AsRef::as_ref).enumerate().filter(|(_, line)| !is_blank(line));
    let examples: Vec<&[u8]> = filled().map(|(_, line)| line).collect();
    if examples.is_empty() {
        return Err(LearnError::NoExamples);
    }
    let suited =
        || if templates::is_text(&examples) { Method::Template } else { Method::Likelihood };
    let method = options.method.unwrap_or_else(suited);
    if let Some(option) = options.unsuited_to(method) {
        return Err(LearnError::Unsuited { option, method });
    }
    let mut learned = match method {
        Method::Likelihood => by_likelihood(&examples, options)?,
        Method::Template => by_template(&examples, tolerance, options)?,
        Method::Sequential => paper::by_sequential(&examples, options)?,
        Method::Hlrp => paper::learn(Hlrp::default(), method, &examples, options)?,
        Method::Lrp => paper::learn(paper::lrp(examples.len())?, method, &examples, options)?,
        Method::Shortest => paper::learn(paper::shortest(), method, &examples, options)?,
        Method::Descriptive => paper::learn(paper::descriptive(), method, &examples, options)?,
    };
    if learned.missed.len() > tolerance.of(examples.len()) {
        return Err(LearnError::Misses { missed: learned.missed.len(), pattern: learned.pattern });
    }
    let negatives = matches(&learned.pattern, options.negatives);
    if !negatives.is_empty() {
        return Err(LearnError::Negatives { closest: learned.pattern, negatives });
    }
    learned.variables = describe(&learned.pattern, &examples, method);
    if examples.len() < lines.len() {
        let places: Vec<_> = filled().map(|(place, _)| place).collect();
        learned.indices_mut().for_each(|index| *index = places[*index]);
    }
    Ok(learned)
}

fn by_likelihood(examples: &[&[u8]], options: &LearnOptions) -> Result<Learned, LearnError> {
    let &LearnOptions { tolerate, negatives, .. } = options;
    let options = FitOptions { tolerate, negatives, ..Default::default() };
    let fit = Likelihood::default().fit_with(examples, &options)?;
    let mut mined =
        if fit.verdict == Verdict::Inexact { regpat_sequences::mine(examples) } else { Vec::new() };
    mined.retain(|template| template.pattern.terminal_count() > 0);
    Ok(Learned {
        mined,
        variables: Vec::new(),
        pattern: fit.pattern.clone(),
        missed: fit.missed.clone(),
        strays: fit.strays.clone(),
        evidence: Evidence::Likelihood(Box::new(fit)),
    })
}

/// If the template matches a negative, the literal one may not.
fn by_template(
    examples: &[&[u8]],
    tolerate: Tolerance,
    options: &LearnOptions,
) -> Result<Learned, LearnError> {
    let &LearnOptions { negatives, literal, .. } = options;
    let asked = templates::LearnOptions { literal, tolerate, ..Default::default() };
    let found = templates::learn(examples, &asked).ok_or(LearnError::NoExamples)?;
    if !literal && !matches(&found.pattern, negatives).is_empty() {
        return by_template(examples, tolerate, &LearnOptions { literal: true, ..*options });
    }
    Ok(Learned {
        mined: Vec::new(),
        variables: Vec::new(),
        missed: found.pattern.misses(examples),
        strays: found.without_strays.map(|pattern| Strays::missed_by(pattern, examples)),
        evidence: Evidence::Template { widened: found.widened },
        pattern: found.pattern,
    })
}

/// The indices of the `lines` that match.
fn matches(pattern: &Pattern, lines: &[&[u8]]) -> Vec<usize> {
    let matcher = pattern.matcher();
    (0..lines.len()).filter(|&index| matcher.is_match(lines[index])).collect()
}

/// What the examples have in the variables. In runs of symbols that is more of the same, and worth
/// telling only if a variable has one length, or the examples are codes.
fn describe(pattern: &Pattern, examples: &[&[u8]], method: Method) -> Vec<templates::Description> {
    /// What this many examples rule out, all of them do.
    const PROBE: usize = 1000;
    let has_form = |variable: &templates::Description| {
        variable.shortest == variable.longest
            || pattern.terminal_count() == 0 && variable.slot.kind != SlotKind::Word
    };
    let described = |examples| {
        Some(templates::describe(pattern, examples))
            .filter(|all| method == Method::Template || all.iter().any(has_form))
    };
    described(&examples[..examples.len().min(PROBE)])
        .and_then(|_| described(examples))
        .unwrap_or_default()
}
