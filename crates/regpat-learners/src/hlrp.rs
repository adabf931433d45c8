mod bundles;
mod poll;
mod votes;

use std::num::{NonZeroU32, NonZeroU64};

use regpat_core::{Alphabet, Examples, Pattern, Source, Stop};
use serde::{Deserialize, Serialize};
use tracing::debug;

use crate::store::{Store, past};
use crate::variables::drop_needless;
use crate::{AtLeast, Demand, GaveUp, Learner, Outcome, Told};
use poll::{Poll, Rule};

/// The paper's heuristic learner (Section 4), with its constants as defaults.
///
/// It stores only examples that are nearly as short as the shortest so far, since long ones match
/// by chance. They vote on the terminals one by one: after the leftmost match of those chosen, which
/// symbol comes next? It stops once every winner leads by g votes and g examples end at the last
/// terminal. Time and memory are linear in the symbols stored, but for the votes that are taken
/// again when a winner is overtaken.
///
/// ```
/// use rand::SeedableRng;
/// use regpat_core::{Alphabet, Pattern};
/// use regpat_learners::{Hlrp, Learner, Told};
/// use regpat_sampling::{Distribution, SkippingSource, Stream};
///
/// let (target, alphabet): (Pattern, _) = ("*012*21*".parse()?, Alphabet::of_size(3)?);
/// let distribution = Distribution::new(alphabet.clone());
/// let mut source = SkippingSource::new(&target, &distribution, Stream::seed_from_u64(1))?;
/// assert_eq!(Hlrp::default().learn(&Told::new(alphabet), &mut source).hypothesis?, target);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hlrp {
    /// Which version of the algorithm runs.
    pub reading: HlrpReading,
    /// g for one terminal: 10.
    pub margin: NonZeroU32,
    /// For m terminals, g(m) = `margin` + ⌊`margin_growth`·ln m⌋. The default 0 keeps g constant.
    pub margin_growth: AtLeast<0>,
    /// How many times longer than the shortest an example may be: 1.4.
    pub length_factor: AtLeast<1>,
    /// The paper's `bound`, the longest example stored: 2,000.
    pub max_length: usize,
    /// The most symbols that one attempt stores: 10⁶.
    pub max_symbols: u32,
    /// The most examples that one attempt stores: 50,000.
    pub max_words: NonZeroU32,
    /// The most draws in one attempt, pauses included: 4·10⁷.
    pub max_draws: NonZeroU64,
    /// The attempts before it gives up: 10.
    pub attempts: NonZeroU32,
    /// With three or more symbols, drop the variables that no stored example needs (ITF).
    pub itf: bool,
    /// With two symbols and a known c, cut the terminals into blocks of c.
    pub reblock: bool,
}

/// The paper's text and its tables describe slightly different algorithms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HlrpReading {
    /// What reproduces the tables: examples may be one symbol longer, and the symbol after the last
    /// terminal must win its vote too. Both changes are inferred from the fit.
    Fitted,
    /// The algorithm as the paper prints it.
    Printed,
}

impl Default for Hlrp {
    fn default() -> Self {
        Self {
            reading: HlrpReading::Fitted,
            margin: const { NonZeroU32::new(10).unwrap() },
            margin_growth: AtLeast(0.0),
            length_factor: AtLeast(1.4),
            max_length: 2000,
            max_symbols: 1_000_000,
            max_words: const { NonZeroU32::new(50_000).unwrap() },
            max_draws: const { NonZeroU64::new(40_000_000).unwrap() },
            attempts: const { NonZeroU32::new(10).unwrap() },
            itf: true,
            reblock: true,
        }
    }
}

impl Learner for Hlrp {
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome {
        let mut repetitions = 0;
        loop {
            let hypothesis = self.attempt(told, source, &mut Store::new());
            match &hypothesis {
                Err(GaveUp::Limit(cause)) if repetitions + 1 < self.attempts.get() => {
                    debug!(attempt = repetitions + 1, "starting again: {cause}");
                    repetitions += 1;
                }
                _ => return Outcome { repetitions, ..hypothesis.into() },
            }
        }
    }

    /// If the sample ends before the votes are won, their leaders are taken for the terminals.
    fn answer(&self, told: &Told, sample: &[&[u8]]) -> Outcome {
        let mut words = Store::new();
        let attempt = self.attempt(told, &mut Examples::new(sample), &mut words);
        let by_leaders = |_| {
            let words = if words.len() > 0 { words } else { Store::of(sample, 0)? };
            Ok(self.place_variables(&leaders(&words, &told.alphabet), &words, told))
        };
        attempt.or_else(by_leaders).into()
    }

    fn caveat(&self, told: &Told) -> Option<&'static str> {
        match (told.alphabet.size(), told.block_length) {
            (2, None) => Some(
                "over two symbols with mixed blocks, `itf` and `reblock` do nothing: a variable stays \
                 between each two terminals",
            ),
            (2, _) if !self.itf => {
                Some("over two symbols, `itf` does nothing; `reblock` places the variables")
            }
            (3.., _) if !self.reblock => Some(
                "over three or more symbols, `reblock` does nothing; `itf` places the variables",
            ),
            _ => None,
        }
    }

    fn demand(&self, _: &Told, terminals: usize) -> Demand {
        // Winning takes `margin` words at least, each with a cursor of half a word for each terminal.
        let words = self.margin.min(self.max_words).get() as usize;
        let words = words.min(self.max_symbols as usize / terminals.max(1));
        let max_length = self.max_length.min(self.cutoff(terminals));
        Demand::keeping(words, max_length, 1 + terminals / 2, self.max_draws.get())
    }

    fn assumes_open_ends(&self) -> bool {
        true
    }
}

impl Hlrp {
    fn attempt(
        &self,
        told: &Told,
        source: &mut dyn Source,
        words: &mut Store,
    ) -> Result<Pattern, GaveUp> {
        let last_draw = source.draws().saturating_add(self.max_draws.get().into());
        let mut poll = Poll::new(self.rule(), &told.alphabet);
        let (mut cutoff, mut shortest, mut next_count) = (self.max_length, usize::MAX, 0);
        loop {
            let word = match source.next_positive(cutoff, last_draw - source.draws()) {
                Err(Stop::Budget) => return Err(GaveUp::Limit("it reached max_draws")),
                word => word?,
            };
            if words.symbol_count() + word.len() > self.max_symbols as usize {
                return Err(GaveUp::Limit("it reached max_symbols"));
            }
            if words.len() >= self.max_words.get() as usize {
                return Err(GaveUp::Limit("it reached max_words"));
            }
            words.push(word);
            if word.len() < shortest {
                (shortest, cutoff) = (word.len(), cutoff.min(self.cutoff(word.len())));
                debug!(shortest, cutoff, stored = words.len(), "shorter example");
            }
            if words.len() >= next_count {
                match poll.count(words) {
                    Ok(terminals) => {
                        debug!(terminals = %terminals.escape_ascii(), stored = words.len(), "every vote is won");
                        return Ok(self.place_variables(&terminals, words, told));
                    }
                    Err(wanted) => next_count = words.len() + wanted as usize,
                }
            }
        }
    }

    /// The longest example to store after one of this length.
    fn cutoff(&self, length: usize) -> usize {
        // 1.4 × 45 is a hair under 63 in binary.
        let scaled = (self.length_factor.get() * length as f64 * (1.0 + 1e-14)) as usize;
        scaled.saturating_add(usize::from(self.reading == HlrpReading::Fitted))
    }

    fn rule(&self) -> Rule {
        Rule {
            margin: self.margin.get(),
            growth: self.margin_growth.get(),
            votes_past_the_end: self.reading == HlrpReading::Fitted,
        }
    }

    fn place_variables(&self, terminals: &[u8], words: &Store, told: &Told) -> Pattern {
        let binary = told.alphabet.size() == 2;
        let block_length = told.block_length.filter(|_| binary && self.reblock).unwrap_or(1);
        let thinned = (self.itf && !binary).then(|| drop_needless(terminals, words));
        thinned.unwrap_or_else(|| Pattern::from_blocks(terminals.chunks(block_length.max(1))))
    }
}

/// The symbols that lead the votes by any margin, for as long as every word has them.
fn leaders(words: &Store, alphabet: &Alphabet) -> Vec<u8> {
    let (text, mut cursors, mut terminals) = (words.text(), words.starts().to_vec(), Vec::new());
    loop {
        let spans = || cursors.iter().zip(words.ends());
        let votes =
            |&symbol: &u8| spans().filter(|&(&at, &end)| at < end && text[at] == symbol).count();
        let leader = alphabet.symbols().iter().copied().max_by_key(votes).unwrap_or_default();
        match spans().map(|(&at, &end)| past(text, leader, at, end)).collect() {
            Some(moved) => cursors = moved,
            None => return terminals,
        }
        terminals.push(leader);
    }
}
