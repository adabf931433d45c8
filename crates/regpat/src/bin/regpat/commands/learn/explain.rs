//! What a learner found, in plain words.

use clap::ValueEnum;
use regpat::learners::{Fit, GaveUp, Verdict};
use regpat::{Evidence, LearnError, Learned, Method, Pattern};

use super::held::{Held, listed};
use crate::terminal::{counted, quoted};

/// The most widened constants that a note lists.
const MAX_LISTED: usize = 20;

/// Which learner ran, how sure it is, and which lines stand out.
pub(super) fn notes(learned: &Learned, examples: &Held) -> Vec<String> {
    let read = format!(
        "the {} learner read {}",
        learner_name(learned),
        counted(examples.len(), "example")
    );
    let mut notes = match &learned.evidence {
        Evidence::Likelihood(fit) => likelihood(read, fit, examples.len()),
        Evidence::Template { widened } => template(read, widened),
        Evidence::Unweighed(_) => vec![format!("{read}; it does not say how sure it is")],
    };
    if !learned.missed.is_empty() {
        notes
            .push(format!("as tolerated, the pattern misses {}", examples.places(&learned.missed)));
    }
    if let Some(strays) = &learned.strays {
        notes.push(format!(
            "without {}, the pattern would be {}; --tolerate {} allows that",
            examples.places(&strays.lines),
            shown(&strays.pattern),
            rounded_up(strays.share),
        ));
    }
    notes
}

pub(super) fn failure(error: &LearnError, negatives: &Held) -> String {
    match error {
        LearnError::Negatives { closest, negatives: matched } => format!(
            "no pattern found avoids the negatives: the best, {}, matches {} of them",
            shown(closest),
            negatives.places(matched),
        ),
        LearnError::GaveUp(GaveUp::Source(_)) => {
            "no pattern: the examples are too few for this learner; the default one needs far fewer"
                .into()
        }
        LearnError::Misses { pattern, missed } => {
            format!(
                "no pattern: the learner found {}, which misses {}",
                shown(pattern),
                counted(*missed, "example")
            )
        }
        error => format!("no pattern: {error}"),
    }
}

/// A hint for lines that look like another kind of file.
pub(super) fn mistaken_kind(lines: &[&[u8]]) -> Option<String> {
    let is_sequence = |line: &[u8]| line.iter().all(u8::is_ascii_alphabetic);
    let kind = match lines {
        [[b'>', ..], sequence, ..] if is_sequence(sequence) => "fasta",
        [[b'@', ..], sequence, [b'+', ..], ..] if is_sequence(sequence) => "fastq",
        _ => return None,
    };
    Some(format!("this looks like {}; --input {kind} reads its sequences", kind.to_uppercase()))
}

pub(super) fn learner_name(learned: &Learned) -> String {
    let method = match learned.evidence {
        Evidence::Likelihood(_) => Method::Likelihood,
        Evidence::Template { .. } => Method::Template,
        Evidence::Unweighed(method) => method,
    };
    method.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn likelihood(mut read: String, fit: &Fit, examples: usize) -> Vec<String> {
    if fit.distinct < examples {
        read += &format!(", {} of them different", indicatif::HumanCount(fit.distinct as u64));
    }
    let mut notes = vec![read];
    if let Some(unmasked) = &fit.unmasked {
        notes.push(format!(
            "lower case looks like masking here; in upper case the pattern is {}",
            shown(unmasked)
        ));
    }
    let supported = "so the pattern holds only what the evidence supports";
    notes.push(match (fit.verdict, fit.confidence) {
        (Verdict::Decided, None) => return notes,
        (Verdict::Decided, _) if fit.strays.is_some() => return notes,
        (Verdict::Decided, Some(confidence)) if fit.pattern.terminal_count() == 0 => {
            format!("{} sure that they share nothing beyond chance", percent(confidence))
        }
        (Verdict::Decided, Some(confidence)) => {
            format!("{} sure of this pattern", percent(confidence))
        }
        (Verdict::TooFew, _) => format!("the examples are too few to be sure, {supported}"),
        (Verdict::TooLong, _) => format!(
            "the examples are too long to be sure, as other patterns match them by chance, \
             {supported}; shorter ones would tell"
        ),
        (Verdict::NearCopies, _) => format!(
            "near-copies found ({}): the examples are not independent, so no confidence is claimed",
            fit.near_copies
        ),
    });
    notes
}

fn template(read: String, widened: &[Vec<u8>]) -> Vec<String> {
    let mut notes = vec![read];
    let (first, others) = widened.split_at(widened.len().min(MAX_LISTED));
    let mut constants: Vec<_> = first.iter().map(quoted).collect();
    constants.extend((!others.is_empty()).then(|| format!("{} more", others.len())));
    match widened.len() {
        0 => {}
        1 => notes.push(format!(
            "widened {}, which looks like a value; --literal keeps it",
            constants[0]
        )),
        _ => notes.push(format!(
            "widened {}, which look like values; --literal keeps them",
            listed(&constants)
        )),
    }
    notes
}

fn shown(pattern: &Pattern) -> String {
    quoted(pattern.to_string())
}

/// Rounded down, so that it never claims certainty.
fn percent(probability: f64) -> String {
    format!("{}%", (probability * 1e4).floor().min(9999.0) / 100.0)
}

/// The least round number, 1, 2 or 5 times a power of ten, that is at least `share`.
fn rounded_up(share: f64) -> f64 {
    let round = (1..12).rev().flat_map(|digits| [1.0, 2.0, 5.0].map(|n| n / 10f64.powi(digits)));
    round.into_iter().find(|&round| round >= share).unwrap_or(share)
}
