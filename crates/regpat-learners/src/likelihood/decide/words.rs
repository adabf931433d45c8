//! Words that many examples have and the pattern lacks: the mark of errors, or of a mixture.

use foldhash::HashMap;

use super::extension::divergence;
use crate::likelihood::model::{Ensemble, Hypothesis, Span};
use crate::likelihood::tuning::consensus::{COMMON, ENRICHED, WORD_LENGTHS};

/// The greatest evidence, less its cost, that some word is planted in a good part of the examples.
/// It looks between the constants of `hypothesis`.
pub(super) fn common_word_evidence(ensemble: &Ensemble, hypothesis: &Hypothesis) -> f64 {
    let (sample, markov) = (ensemble.subset(), ensemble.markov());
    let alignment = ensemble.planted(hypothesis).alignment();
    let gaps = || {
        alignment.iter().enumerate().flat_map(|(example, spans)| {
            let between =
                spans.windows(2).map(|pair| Span { start: pair[0].end, end: pair[1].start });
            between.filter(|gap| gap.start < gap.end).map(move |gap| (example, gap))
        })
    };
    let examples = alignment.len() as f64;
    let room = gaps().map(|(_, gap)| gap.len()).sum::<usize>() as f64 / examples;
    let entropy: f64 = markov.pooled.iter().map(|p| -p * p.ln()).sum();
    let least = ((room / COMMON).ln() / entropy).max(2.0);

    let logs: Vec<f64> = markov.probabilities.iter().map(|p| p.ln()).collect();
    let mut sums = vec![0.0];
    for (place, &cell) in markov.cells.iter().enumerate() {
        sums.push(sums[place] + logs[cell as usize]);
    }

    let mut best = f64::NEG_INFINITY;
    let mut words = HashMap::<&[u8], Word>::default();
    for length in WORD_LENGTHS.map(|factor| (factor * least).round() as usize) {
        for (example, gap) in gaps() {
            for (word, place) in sample.text(gap).windows(length).zip(gap.start as usize..) {
                let word = words.entry(word).or_default();
                if word.last.replace(example as u32) != Some(example as u32) {
                    word.examples += 1;
                    word.logs += sums[place + length] - sums[place];
                }
            }
        }
        for (_, word) in words.drain() {
            let share = f64::from(word.examples) / examples;
            if word.examples > 1 && share >= COMMON {
                let log = word.logs / f64::from(word.examples);
                let chance = -(-log.exp() * room).exp_m1();
                if share >= ENRICHED * chance {
                    // The rarer a word is, the more there are like it.
                    best = best.max(examples * divergence(share, chance) + log - examples.ln());
                }
            }
        }
    }
    best
}

#[derive(Default)]
struct Word {
    /// How many examples have it, and the last that does.
    examples: u32,
    last: Option<u32>,
    /// The sum of the logs of its probability, at its first place in each of them.
    logs: f64,
}
