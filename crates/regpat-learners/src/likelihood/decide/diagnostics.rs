//! Signs that examples of a pattern are not drawn as the paper's model says.
//!
//! Each sign is a surprise in nats: under the model, one of s or more has a chance of about e⁻ˢ at
//! most. None is a proof that the model holds.

use regpat_core::Pattern;

use super::copies;
use crate::likelihood::model::{Hypothesis, Scorer, VARIABLE};
use crate::likelihood::search::Editor;
use crate::likelihood::tuning::diagnostics::{REPEATS_FACTOR, STRAYS_PRIOR, SYMBOL_PRIOR};

/// What the checks found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Diagnosis {
    /// The greatest surprise,
    pub surprise: f64,
    /// and what it suggests.
    pub sign: &'static str,
    /// How many examples should lack the pattern with one more symbol as a block of its own, on
    /// average. Junk shows only if they are many.
    pub power: f64,
}

/// Checks the scorer's sample. `pattern` has a variable, and matches every example.
pub(super) fn check(scorer: &mut Scorer, pattern: &Pattern) -> Diagnosis {
    let (lines, hypothesis) = (scorer.sample.lines(), Hypothesis::of(pattern));
    let mut distinct = lines.clone();
    distinct.sort_unstable_by_key(|line| (line.len(), *line));
    distinct.dedup();
    let repeats = (lines.len() - distinct.len()) as f64;
    let expected = REPEATS_FACTOR * expected_repeats(scorer, &hypothesis);
    let many_repeats =
        match copies::originals(&tails(&distinct, pattern), &Hypothesis::any().pattern()) {
            Some(_) => f64::INFINITY,
            None => poisson_surprise(repeats.max(expected), expected),
        };
    let (few_misses, power) = too_few_misses(scorer, &hypothesis);
    let signs = [
        (many_repeats, "the examples repeat more than independent ones would"),
        (
            uneven_symbols(scorer, &tails(&lines, pattern)),
            "the symbols outside the pattern are not independent, or not as frequent as assumed",
        ),
        (
            few_misses + STRAYS_PRIOR,
            "too few examples lack a narrower pattern, so those may be junk or have errors",
        ),
        (
            // The two ends may agree fully, which makes this twice a χ² with 2 degrees of freedom.
            scorer.misfit(&hypothesis) / 4.0,
            "the pattern's blocks come sooner or later than they would by chance",
        ),
    ];
    let (surprise, sign) = signs.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    Diagnosis { surprise, sign, power }
}

/// An upper bound on the mean number of examples that equal an earlier one.
fn expected_repeats(scorer: &mut Scorer, hypothesis: &Hypothesis) -> f64 {
    let commonest = scorer.background.least_wait().recip();
    let lengths = scorer.sample.lengths().iter().zip(scorer.log_chances(hypothesis));
    // Two examples are equal with at most the chance of the likeliest one.
    let at_length = |(&(length, count), log_chance): (&(usize, usize), f64)| {
        let (count, likeliest) =
            (count as f64, (length as f64 * commonest.ln() - log_chance).exp());
        (count * (count - 1.0) / 2.0 * likeliest).min(count)
    };
    lengths.map(at_length).sum()
}

/// The values of the last variable. It takes what the leftmost match leaves, so its symbols alone
/// are free: the others lack the block that is sought.
fn tails<'a>(lines: &[&'a [u8]], pattern: &Pattern) -> Vec<&'a [u8]> {
    let matcher = pattern.matcher();
    lines.iter().filter_map(|line| matcher.values(line)?.pop()).collect()
}

/// The log of the odds that each symbol depends on the one before it, in any way, against the known
/// frequencies.
fn uneven_symbols(scorer: &Scorer, tails: &[&[u8]]) -> f64 {
    let alphabet = scorer.background.alphabet();
    let (size, mut surprise) = (alphabet.size(), 0.0);
    let (mut pairs, mut totals) = (vec![0.0; size * size], vec![0.0; size]);
    let prior = SYMBOL_PRIOR * size as f64;
    for pair in tails.iter().flat_map(|tail| tail.windows(2)) {
        let Some((from, to)) = alphabet.rank(pair[0]).zip(alphabet.rank(pair[1])) else { continue };
        let (count, total) = (&mut pairs[from * size + to], &mut totals[from]);
        let known = scorer.background.probability(pair[1].into());
        surprise += ((*count / known + prior) / (*total + prior)).ln();
        (*count, *total) = (*count + 1.0, *total + 1.0);
    }
    surprise
}

/// One stray example refutes the target, and leaves too wide a pattern. But then far fewer examples
/// lack some narrower pattern than the model says. Gives the surprise, and the [power](Diagnosis::power).
fn too_few_misses(scorer: &mut Scorer, hypothesis: &Hypothesis) -> (f64, f64) {
    let (sample, chances) = (scorer.sample, scorer.log_chances(hypothesis));
    let mut editor = Editor::new(sample, hypothesis, scorer.background.spelling());
    let edits = editor.narrowings(scorer.background.symbols());
    let (mut surprise, mut insertions) = (0.0f64, Vec::new());
    for (at, new) in &edits {
        let narrower = scorer.log_chances(&editor.edited(*at, 1, new));
        let lengths = sample.lengths().iter().zip(narrower.iter().zip(&chances));
        let expected: f64 = lengths
            .map(|(&(_, count), (narrow, wide))| -(count as f64) * (narrow - wide).exp_m1())
            .sum();
        let misses = editor.count_misses(*at, 1, new, expected as usize + 1) as f64;
        surprise = surprise.max(poisson_surprise(misses.min(expected), expected));
        if let [VARIABLE, _, VARIABLE] = new[..] {
            insertions.push(expected);
        }
    }
    (surprise - (edits.len() as f64).ln(), insertions.iter().sum::<f64>() / insertions.len() as f64)
}

/// Chernoff's bound on a count of rare events as far from its `mean` as this.
fn poisson_surprise(count: f64, mean: f64) -> f64 {
    if count > 0.0 { mean - count + count * (count / mean).ln() } else { mean.max(0.0) }
}
