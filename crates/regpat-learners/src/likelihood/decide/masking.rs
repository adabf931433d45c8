//! Telling sequences with stretches masked in lower case from text in which case has a meaning.

use crate::likelihood::tuning::masking::{ALIKE, LETTERS, SYMBOLS};

/// Whether the examples are letters, of the same kinds in both cases, with case changing only now
/// and then.
pub(super) fn is_masked(examples: &[&[u8]]) -> bool {
    let stride = examples.iter().map(|example| example.len()).sum::<usize>() / SYMBOLS + 1;
    let mut counts = [0.0f64; 256];
    let mut changes = 0;
    for example in examples.iter().step_by(stride) {
        example.iter().for_each(|&symbol| counts[usize::from(symbol)] += 1.0);
        changes += example
            .windows(2)
            .filter(|pair| pair[0].is_ascii_lowercase() != pair[1].is_ascii_lowercase())
            .count();
    }
    let [upper, lower] = [b'A', b'a'].map(|first| &counts[usize::from(first)..][..26]);
    let [uppers, lowers, all] = [upper, lower, &counts].map(|counts| counts.iter().sum::<f64>());
    let shared: f64 =
        upper.iter().zip(lower).map(|(upper, lower)| (upper / uppers).min(lower / lowers)).sum();
    let changes_by_chance = 2.0 * uppers * lowers / all;
    uppers + lowers > LETTERS * all && (changes as f64) < changes_by_chance / 2.0 && shared > ALIKE
}
