//! One pattern for a list of examples, by the learner that suits them.

mod corpus;
mod learned;
mod options;
mod paper;

use std::collections::BTreeMap;

use regpat_core::{LineKind, Strays, Template, Tolerance, is_blank};
use regpat_learners::{FitOptions, Hlrp, Likelihood, Verdict};
use regpat_templates as templates;
use xxhash_rust::xxh3::xxh3_64;

pub use self::corpus::{Corpus, Place};
pub use self::learned::{Evidence, LearnError, Learned};
pub use self::options::{LearnOptions, Method};

/// So many plain runs of symbols show whether a pattern is planted in them.
const PROBE: usize = 500;
/// Dates share a few inner digits too, so a planted pattern must have at least so many.
const MIN_PLANTED: usize = 3;

/// One pattern that matches all `lines`, which come without their line ends.
///
/// Text and lists of values go to the template learner, and plain runs of symbols to the likelihood learner.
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
/// use regpat_jobs::{LearnOptions, learn_with};
///
/// let options = LearnOptions { negatives: &[b"ann left room 8"], ..Default::default() };
/// let learned = learn_with(&["ann left room 7", "bo left room 7"], &options)?;
/// assert_eq!(learned.pattern.to_string(), "* left room 7");
/// # Ok::<(), regpat_jobs::LearnError>(())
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
    let method = options.method.unwrap_or_else(|| suited(&examples));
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
    let negatives = learned.matches(options.format, options.negatives);
    if !negatives.is_empty() {
        // If the template matches a negative, the literal one may not.
        if method == Method::Template && !options.literal {
            let literal = LearnOptions { method: Some(method), literal: true, ..*options };
            return learn_with(lines, &literal);
        }
        return Err(LearnError::Negatives { closest: learned.pattern, negatives });
    }
    if examples.len() < lines.len() {
        let places: Vec<_> = filled().map(|(place, _)| place).collect();
        learned.indices_mut().for_each(|index| *index = places[*index]);
    }
    Ok(learned)
}

/// Numbers, hashes and words are runs of symbols too. They are a list, unless a constant stands at
/// any place inside them.
fn suited(examples: &[&[u8]]) -> Method {
    if templates::is_text(examples) {
        return Method::Template;
    }
    let mut by_hash = BTreeMap::new();
    for &example in examples {
        let hash = xxh3_64(example);
        if by_hash.len() < PROBE || by_hash.last_key_value().is_some_and(|(&last, _)| hash < last) {
            by_hash.insert(hash, example);
            (by_hash.len() > PROBE).then(|| by_hash.pop_last());
        }
    }
    let probe: Vec<_> = by_hash.into_values().collect();
    let is_symbols = LineKind::of(&probe) == LineKind::Symbols || has_planted_pattern(&probe);
    if is_symbols { Method::Likelihood } else { Method::Template }
}

fn has_planted_pattern(lines: &[&[u8]]) -> bool {
    Likelihood::default().fit_with(lines, &FitOptions::default()).is_ok_and(|fit| {
        let (pattern, matcher) = (&fit.pattern, fit.pattern.matcher());
        let inner = pattern.constants().iter().skip(1).rev().skip(1).flatten().count();
        let start = |line: &[u8]| matcher.values(line)?.first().map(|value| value.len());
        fit.verdict == Verdict::Decided
            && inner >= MIN_PLANTED
            && lines.iter().any(|line| start(line) != start(lines[0]))
    })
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
        slots: Vec::new(),
        format_without_strays: None,
        pattern: fit.pattern.clone(),
        missed: fit.missed.clone(),
        strays: fit.strays.clone(),
        evidence: Evidence::Likelihood(Box::new(fit)),
    })
}

fn by_template(
    examples: &[&[u8]],
    tolerate: Tolerance,
    options: &LearnOptions,
) -> Result<Learned, LearnError> {
    let literal = options.literal;
    let asked = templates::GeneralizationOptions { literal, tolerate, ..Default::default() };
    let found = templates::learn(examples, &asked).ok_or(LearnError::NoExamples)?;
    let strays = found.without_strays.as_ref().map(|rest| {
        let mut strays = Strays::missed_by(rest.pattern.clone(), examples);
        strays.lines = misses(rest, examples);
        strays.share = strays.lines.len() as f64 / examples.len() as f64;
        strays
    });
    let template = Template::new(found.pattern, found.slots);
    Ok(Learned {
        mined: Vec::new(),
        missed: if options.tolerate > 0.0 { misses(&template, examples) } else { Vec::new() },
        strays: strays.filter(|strays| !strays.lines.is_empty()),
        format_without_strays: found.without_strays.filter(Template::is_format),
        evidence: Evidence::Template { widened: found.widened },
        pattern: template.pattern,
        slots: template.slots,
    })
}

/// The indices of the `lines` that lack the pattern of `template`, or its forms.
fn misses(template: &Template, lines: &[&[u8]]) -> Vec<usize> {
    if !template.is_format() {
        return template.pattern.misses(lines);
    }
    let mut spans = Vec::new();
    (0..lines.len()).filter(|&index| !template.fits(lines[index], &mut spans)).collect()
}
