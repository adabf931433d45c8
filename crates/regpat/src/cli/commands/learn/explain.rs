//! What a learner found, in plain words.

use regpat_jobs::prose::{counted, grouped, listed, printable, quoted, some_of};

use crate::learners::{Fit, GaveUp, Verdict};
use crate::{Corpus, Evidence, LearnError, Learned, Method, Pattern, Place, Template, sequences};

/// The most widened constants that a note lists.
const MAX_LISTED: usize = 20;
/// The most lines that a note names.
const MAX_NAMED: usize = 10;
/// The most templates that a note draws, and the most symbols that it shows of a block.
const MAX_DRAWN: usize = 3;
const MAX_BLOCK: usize = 41;

/// Which learner ran, how sure it is, and which lines stand out.
pub(super) fn notes(learned: &Learned, examples: &Corpus) -> Vec<String> {
    let read =
        format!("the {} learner read {}", learned.method(), counted(examples.len(), "example"));
    let mut notes = match &learned.evidence {
        Evidence::Likelihood(fit) => likelihood(read, fit, examples.len()),
        Evidence::Template { widened } => template(read, widened),
        Evidence::Proved { confidence } => vec![
            read,
            format!(
                "proved with a confidence of {}, if the examples are independent and free of errors, \
                 and their symbols equally likely",
                percent(*confidence)
            ),
        ],
        Evidence::Unweighed(Method::Sequential) => vec![format!(
            "{read}; its proof covers neither a single string nor missed lines, so it claims no confidence"
        )],
        Evidence::Unweighed(_) => vec![format!("{read}; it does not say how sure it is")],
    };
    notes.extend(mined(learned, examples));
    notes.extend(learned.format().map(|format| {
        format!(
            "they are a list with the format {}; --format pcre or regex gives it exactly",
            drawn(&format)
        )
    }));
    let noun = if learned.format().is_some() { "format" } else { "pattern" };
    if !learned.missed.is_empty() {
        notes
            .push(format!("as tolerated, the {noun} misses {}", places(examples, &learned.missed)));
    }
    if let Some(strays) = &learned.strays {
        notes.push(format!(
            "without {}, the {noun} would be {}; --tolerate {} allows that",
            places(examples, &strays.lines),
            learned.format_without_strays.as_ref().map_or_else(|| shown(&strays.pattern), drawn),
            rounded_up(strays.share),
        ));
    }
    notes
}

/// What `mine` finds, where errors or a mixture make one exact pattern poor.
fn mined(learned: &Learned, examples: &Corpus) -> Option<String> {
    let text = |template: &Template| {
        let share = 100.0 * template.count as f64 / examples.len() as f64;
        format!("`{}` in {share:.0}%", sequences::draw(template, MAX_BLOCK))
    };
    let found = some_of(learned.mined.iter().map(text), MAX_DRAWN);
    (!found.is_empty()).then(|| format!("`regpat mine` allows for that, and finds {found}"))
}

pub(super) fn failure(error: &LearnError, negatives: &Corpus) -> String {
    match error {
        LearnError::Negatives { closest, negatives: matched } => format!(
            "no pattern found avoids the negatives: the best, {}, matches {} of them",
            shown(closest),
            places(negatives, matched),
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

/// Such as `lines 1, 7 and 12 of a.txt`. Of many, the first few are named.
fn places(corpus: &Corpus, indices: &[usize]) -> String {
    let (named, others) = indices.split_at(indices.len().min(MAX_NAMED));
    let named: Vec<_> = named.iter().map(|&index| corpus.place(index)).collect();
    let in_one_file = |places: &[Place]| {
        let lines: Vec<_> = places.iter().map(|place| place.line.to_string()).collect();
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        let file = (corpus.inputs().len() > 1).then(|| format!(" of {}", places[0].input));
        format!("{noun} {}{}", listed(&lines), file.unwrap_or_default())
    };
    let by_file = named.chunk_by(|a, b| a.input.name() == b.input.name());
    let mut parts: Vec<_> = by_file.map(in_one_file).collect();
    parts.extend((!others.is_empty()).then(|| format!("{} more", others.len())));
    listed(&parts)
}

fn likelihood(mut read: String, fit: &Fit, examples: usize) -> Vec<String> {
    if fit.distinct < examples {
        read += &format!(", {} of them different", grouped(fit.distinct as u64));
    }
    let mut notes = vec![read];
    if let Some(unmasked) = &fit.unmasked {
        notes.push(format!(
            "lower case looks like masking here; in upper case the pattern is {}",
            shown(unmasked)
        ));
    }
    notes.push(verdict(fit, examples));
    notes
}

fn verdict(fit: &Fit, examples: usize) -> String {
    let sure = percent(fit.confidence.unwrap_or_default());
    let supported = "so the pattern holds only what the evidence supports";
    match fit.verdict {
        Verdict::Decided if fit.pattern.terminal_count() == 0 => {
            format!("{sure} sure that they share nothing beyond chance")
        }
        Verdict::Decided => format!("{sure} sure of this pattern"),
        Verdict::TooFew if fit.distinct == 1 => {
            let which = if examples > 1 { "a repeated example" } else { "one example" };
            format!("{which} cannot show what varies: too few to be sure")
        }
        Verdict::TooFew if fit.frequencies.len() == 1 => {
            "the examples hold only one symbol: too few to tell a pattern from chance".into()
        }
        Verdict::TooFew => format!("the examples are too few to be sure, {supported}"),
        Verdict::TooLong if fit.confidence.is_none() => {
            "the examples are too long to weigh; it takes many short ones".into()
        }
        Verdict::TooLong => format!(
            "the examples are too long to be sure, as other patterns match them by chance, \
             {supported}; shorter ones would tell"
        ),
        Verdict::NearCopies => format!(
            "near-copies found ({}): the examples are not independent, so no confidence is claimed",
            fit.near_copies
        ),
        Verdict::Inexact => "the examples are inexact: errors, strays or a mixture keep some from \
            having what the others share, so the pattern holds only what is intact in all, and no \
            confidence is claimed"
            .into(),
    }
}

fn template(read: String, widened: &[Vec<u8>]) -> Vec<String> {
    let constants = some_of(widened.iter().map(quoted), MAX_LISTED);
    let note = match widened.len() {
        0 => return vec![read],
        1 => format!("widened {constants}, which looks like a value; --literal keeps it"),
        _ => format!("widened {constants}, which look like values; --literal keeps them"),
    };
    vec![read, note]
}

fn drawn(format: &Template) -> String {
    format!("`{}`", printable(format.drawing().as_bytes()))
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
