use std::num::NonZeroUsize;

use regpat_core::{Pattern, Source};
use serde::{Deserialize, Serialize};
use tracing::debug;

use crate::store::Store;
use crate::variables::drop_needless;
use crate::{Demand, GaveUp, Learner, Outcome, Told};

/// The trivial baseline at the end of the paper's Section 4: the shortest example is taken for the
/// terminals, and the variables are placed as in [`Hlrp`](crate::Hlrp).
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
        self.guess(told, source).into()
    }

    fn demand(&self, _: &Told, _: usize) -> Demand {
        // Its end, and two cursors.
        Demand::keeping(self.examples.get(), self.max_length, 3, self.max_draws)
    }

    fn assumes_open_ends(&self) -> bool {
        true
    }
}

impl Shortest {
    fn guess(&self, told: &Told, source: &mut dyn Source) -> Result<Pattern, GaveUp> {
        let words =
            Store::read(source, self.examples.get(), self.max_length, self.max_draws.into())?;
        let shortest = words.iter().min_by_key(|word| word.len()).unwrap_or_default();
        debug!(shortest = %shortest.escape_ascii(), read = words.len(), "terminals");
        let in_blocks = (told.block_length.filter(|&c| c > 0 && told.alphabet.size() == 2))
            .map(|c| Pattern::from_blocks(shortest.chunks(c)));
        let keeps_all = |pattern: &Pattern| {
            let matcher = pattern.matcher();
            words.iter().all(|word| matcher.is_match(word))
        };
        (in_blocks.filter(keeps_all).or_else(|| drop_needless(shortest, &words)))
            .ok_or(GaveUp::Limit("an example lacks the symbols of the shortest one"))
    }
}
