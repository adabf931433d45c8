use std::num::NonZeroUsize;

use regpat_core::{Pattern, Source};
use serde::{Deserialize, Serialize};
use tracing::debug;

use crate::store::Store;
use crate::variables::drop_needless;
use crate::{Demand, GaveUp, Learner, Outcome, Told};

/// The trivial baseline at the end of the paper's Section 4: the shortest example is taken for the
/// terminals, and the variables are placed as in [`Hlrp`](crate::Hlrp). It stands for Lange and
/// Wiehagen's learner, which goes by the shortest examples alone, and which Section 2 rules out.
///
/// It gives up if another example lacks those terminals. It succeeds only when it has seen the one
/// shortest string of the language, which takes exponentially many examples.
///
/// ```
/// use regpat_core::{Alphabet, Examples};
/// use regpat_learners::{Learner, Shortest, Told};
///
/// let mut source = Examples::new(&["20121", "011", "01021"]);
/// let outcome = Shortest::default().learn(&Told::new(Alphabet::of_size(3)?), &mut source);
/// assert_eq!(outcome.hypothesis?.to_string(), "*01*1*");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shortest {
    /// The examples that it reads: 1,000.
    pub examples: NonZeroUsize,
    /// It skips longer examples than this: 2,000.
    pub max_length: usize,
    /// After this many draws it makes do with the examples it has: 10¹².
    pub max_draws: u64,
}

impl Default for Shortest {
    fn default() -> Self {
        let examples = const { NonZeroUsize::new(1000).unwrap() };
        Self { examples, max_length: 2000, max_draws: 1_000_000_000_000 }
    }
}

impl Learner for Shortest {
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome {
        let words =
            Store::read(source, self.examples.get(), self.max_length, self.max_draws.into());
        let lacking = GaveUp::Limit("an example lacks the symbols of the shortest one");
        words.map_err(GaveUp::from).and_then(|words| guess(told, &words).or(Err(lacking))).into()
    }

    /// It takes the whole sample, and answers even if an example lacks the terminals.
    fn answer(&self, told: &Told, sample: &[&[u8]]) -> Outcome {
        let words = Store::of(sample, self.max_length).map_err(GaveUp::from);
        words.map(|words| guess(told, &words).unwrap_or_else(|too_narrow| too_narrow)).into()
    }

    fn demand(&self, _: &Told, _: usize) -> Demand {
        // Its end, and two cursors.
        Demand::keeping(self.examples.get(), self.max_length, 3, self.max_draws)
    }

    fn assumes_open_ends(&self) -> bool {
        true
    }
}

/// The pattern of the shortest word; as an error, one that some other word does not match.
fn guess(told: &Told, words: &Store) -> Result<Pattern, Pattern> {
    let shortest = words.iter().min_by_key(|word| word.len()).unwrap_or_default();
    debug!(shortest = %shortest.escape_ascii(), read = words.len(), "terminals");
    let in_blocks = (told.block_length.filter(|&c| c > 0 && told.alphabet.size() == 2))
        .map(|c| Pattern::from_blocks(shortest.chunks(c)));
    let letters = Pattern::from_blocks(shortest.chunks(1));
    match in_blocks.filter(|pattern| words.all_match(pattern)) {
        Some(pattern) => Ok(pattern),
        None if words.all_hold(shortest) => Ok(drop_needless(shortest, words)),
        None => Err(letters),
    }
}
