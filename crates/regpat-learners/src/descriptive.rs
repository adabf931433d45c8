use std::num::NonZeroUsize;

use regpat_core::{Alphabet, Pattern, Source};
use serde::{Deserialize, Serialize};
use tracing::debug;

use crate::store::{Store, past};
use crate::variables::{drop_needless, tighten_binary};
use crate::{Demand, GaveUp, Learner, Outcome, Shortest, Told};

/// The baseline after Shinohara's descriptive patterns: start from `*`, and specialise until no
/// step keeps every example.
///
/// A step puts a terminal into a variable, or drops a variable between two terminals. Of the
/// terminals that fit, it takes the one that leaves the most room. The result matches every example
/// read, and no narrower pattern with open ends does, but it keeps whatever they share by chance.
/// It takes time in |Σ| × terminals × examples.
///
/// ```
/// use regpat_core::{Alphabet, Examples};
/// use regpat_learners::{Descriptive, Learner, Told};
///
/// let mut source = Examples::new(&["0121", "1210", "21120"]);
/// let outcome = Descriptive::default().learn(&Told::new(Alphabet::of_size(3)?), &mut source);
/// assert_eq!(outcome.hypothesis?.to_string(), "*12*");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Descriptive {
    /// The examples that it reads: 1,000.
    pub examples: NonZeroUsize,
    /// It skips longer examples than this: 2,000.
    pub max_length: usize,
    /// After this many draws it makes do with the examples it has: 10¹².
    pub max_draws: u64,
}

impl Default for Descriptive {
    fn default() -> Self {
        let Shortest { examples, max_length, max_draws } = Shortest::default();
        Self { examples, max_length, max_draws }
    }
}

impl Learner for Descriptive {
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome {
        let words =
            Store::read(source, self.examples.get(), self.max_length, self.max_draws.into());
        words.map(|words| specialise(&words, &told.alphabet)).map_err(GaveUp::from).into()
    }

    /// It takes the whole sample.
    fn answer(&self, told: &Told, sample: &[&[u8]]) -> Outcome {
        let words = Store::of(sample, self.max_length);
        words.map(|words| specialise(&words, &told.alphabet)).map_err(GaveUp::from).into()
    }

    fn demand(&self, _: &Told, terminals: usize) -> Demand {
        // Its end, its limit, and a cursor for each terminal.
        Demand::keeping(self.examples.get(), self.max_length, terminals + 2, self.max_draws)
    }

    fn assumes_open_ends(&self) -> bool {
        true
    }
}

fn specialise(words: &Store, alphabet: &Alphabet) -> Pattern {
    let terminals = maximal_common_subsequence(words, alphabet);
    debug!(terminals = %terminals.escape_ascii(), read = words.len(), "no terminal fits");
    let pattern = drop_needless(&terminals, words);
    if alphabet.size() == 2 { tighten_binary(pattern, words) } else { pattern }
}

/// Fills the last open variable from its left, and when nothing fits there, moves to the one before.
fn maximal_common_subsequence(words: &Store, alphabet: &Alphabet) -> Vec<u8> {
    let text = words.text();
    // Terminals left of the open variable, each with its leftmost end in every word.
    let mut before: Vec<(u8, Vec<usize>)> = Vec::new();
    // Terminals right of it, last first, and where their rightmost match starts.
    let (mut after, mut limits) = (Vec::new(), words.ends().to_vec());
    loop {
        let cursors = before.last().map_or(words.starts(), |(_, cursors)| cursors);
        let fit = |&symbol: &u8| {
            let gaps = cursors.iter().zip(&limits);
            let moved: Option<Vec<_>> =
                gaps.map(|(&at, &end)| past(text, symbol, at, end)).collect();
            Some((symbol, moved?))
        };
        let fits = alphabet.symbols().iter().filter_map(fit);
        if let Some(best) = fits.min_by_key(|(_, moved)| moved.iter().sum::<usize>()) {
            before.push(best);
        } else if let Some((symbol, _)) = before.pop() {
            after.push(symbol);
            for limit in &mut limits {
                *limit = memchr::memrchr(symbol, &text[..*limit]).expect("it was matched there");
            }
        } else {
            after.reverse();
            return after;
        }
    }
}
