//! The sequential learner: it makes a [`guess`], and reads on until a [`proof`] has ruled out every
//! other pattern. The proof places three kinds of bet: on the [`length`], in a [`duel`], and in a
//! [`race`]. docs/sequential.md proves that they are fair. Before it answers, it looks for
//! [`strays`], and for other signs against its [`assumptions`].

mod assumptions;
mod chances;
mod duel;
mod guess;
mod length;
mod proof;
mod race;
mod rests;
mod shares;
mod strays;
#[cfg(test)]
mod tests;
mod tuning;

use regpat_core::{Examples, Pattern, Source};
use serde::{Deserialize, Serialize};
use tracing::debug;

use crate::store::Store;
use crate::{GaveUp, Learner, Outcome, Probability, Told, Unfit};
use chances::Chances;
use guess::guess;
use proof::Proof;
use strays::{StrayBets, Terms};
use tuning::{FIRST_ROUND, GUESS_GROWTH, JUNK, JUNK_WITHOUT_BLOCKS, PROOF_GROWTH};

/// A proved learner that needs fewer examples than the paper's heuristic.
///
/// It is told Σ and c. For every target whose blocks have c symbols each, and every law under which
/// matching strings of one length are equally likely, it gives a wrong pattern with probability at
/// most δ. It bets against each rival of its best guess, and stops when it has won so much from all
/// of them that luck cannot be the reason. It gives up on examples that show junk, errors or
/// other breaches of its assumptions. Time is about linear in the symbols stored.
///
/// ```
/// use rand::SeedableRng;
/// use regpat_core::{Alphabet, Pattern, Source};
/// use regpat_learners::{Learner, Sequential, Told};
/// use regpat_sampling::{Distribution, SkippingSource, Stream};
///
/// let (target, alphabet): (Pattern, _) = ("*01*22*10*".parse()?, Alphabet::of_size(3)?);
/// let distribution = Distribution::new(alphabet.clone());
/// let mut source = SkippingSource::new(&target, &distribution, Stream::seed_from_u64(1))?;
/// let told = Told::new(alphabet).with_block_length(2);
/// assert_eq!(Sequential::default().learn(&told, &mut source).hypothesis?, target);
/// assert!(source.counts().positives < 5000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sequential {
    /// δ, the greatest chance of a wrong answer: 10⁻³.
    pub delta: Probability,
    /// It skips longer examples than this: 20,000.
    pub max_length: usize,
    /// It gives up when it has stored this many symbols: 5·10⁷.
    pub max_symbols: usize,
    /// It gives up after this many draws, pauses included: 10¹⁸.
    pub max_draws: u64,
    /// After the proof it reads up to this many more examples, only to test its assumptions: 0.
    /// Of a fixed sample it reads them all, since they cost nothing.
    pub audit: usize,
}

/// The best pattern so far, and whether it is proved.
struct Finding {
    pattern: Pattern,
    /// Why there is no proof.
    unproved: Option<GaveUp>,
}

impl Default for Sequential {
    fn default() -> Self {
        Self {
            delta: Probability(1e-3),
            max_length: 20_000,
            max_symbols: 50_000_000,
            max_draws: 10_u64.pow(18),
            audit: 0,
        }
    }
}

impl Learner for Sequential {
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome {
        let found = self.find(told, source);
        let proved = found.and_then(|found| found.unproved.map_or(Ok(found.pattern), Err));
        Outcome::from(proved).with_confidence(1.0 - self.delta.get())
    }

    /// If the sample ends before the proof does, the answer is the guess, with no confidence.
    fn answer(&self, told: &Told, sample: &[&[u8]]) -> Outcome {
        match (Self { audit: sample.len(), ..*self }).find(told, &mut Examples::new(sample)) {
            Ok(Finding { pattern, unproved: None }) => {
                Outcome::from(Ok(pattern)).with_confidence(1.0 - self.delta.get())
            }
            found => found.map(|found| found.pattern).into(),
        }
    }

    fn check(&self, told: &Told, _: usize) -> Result<(), Unfit> {
        block_length(told).map(drop)
    }

    fn assumes_open_ends(&self) -> bool {
        true
    }
}

impl Sequential {
    fn find(&self, told: &Told, source: &mut dyn Source) -> Result<Finding, GaveUp> {
        let mut chances = Chances::new(told.alphabet.size(), block_length(told)?, self.max_length);
        let last_draw = source.draws().saturating_add(self.max_draws.into());
        let (mut store, mut cutoff) = (Store::new(), self.max_length);
        let (mut proof, mut next_guess) = (None::<Proof>, 0);
        let mut strays = None;
        loop {
            let wanted = grown(store.len(), PROOF_GROWTH).max(FIRST_ROUND);
            let mut stop = None;
            while store.len() < wanted && stop.is_none() {
                stop = match source.next_positive(cutoff, last_draw - source.draws()) {
                    Ok(word) => self.keep(word, told, &mut store)?,
                    Err(stop) => Some(stop.into()),
                };
            }
            if let (0, Some(stop)) = (store.len(), &stop) {
                return Err(stop.clone());
            }
            if store.len() >= next_guess || stop.is_some() {
                let guess = guess(&store, &mut chances)?;
                (cutoff, next_guess) =
                    (guess.cutoff.min(self.max_length), grown(store.len(), GUESS_GROWTH));
                if proof.as_ref().is_none_or(|proof| *proof.pattern() != guess.pattern) {
                    debug!(guess = %guess.pattern, stored = store.len(), cutoff, "new guess");
                    strays = None;
                    proof = Some(Proof::new(
                        guess.pattern,
                        &told.alphabet,
                        chances.block_length,
                        self.delta,
                    ));
                }
            }
            let proof = proof.as_mut().expect("the first round guesses");
            let mut unproved = stop;
            if proof.go_on(&store, cutoff, &mut chances)? {
                let terms = Terms {
                    guess: proof.pattern().clone(),
                    alphabet: &told.alphabet,
                    block_length: chances.block_length,
                    longest: cutoff,
                    junk: if proof.pattern().blocks().is_empty() {
                        JUNK_WITHOUT_BLOCKS
                    } else {
                        JUNK
                    },
                    goal: -self.delta.get().ln(),
                };
                let bets = strays.get_or_insert_with(|| StrayBets::new(terms.clone()));
                match bets.go_on(store.iter()) {
                    Ok(true) => {
                        let unproved = self.doubt(&terms, source, last_draw, store).err();
                        return Ok(Finding { pattern: terms.guess, unproved });
                    }
                    Ok(false) => {}
                    Err(cause) => {
                        // Repeats and uneven symbols lose the bets too, and are the plainer cause.
                        let plainer = assumptions::check(&store, &terms.guess, terms.alphabet);
                        unproved = Some(plainer.err().unwrap_or(cause));
                    }
                }
            }
            if unproved.is_some() {
                return Ok(Finding { pattern: proof.pattern().clone(), unproved });
            }
        }
    }

    /// Looks for signs against the assumptions of a finished proof, after any [audit](Self::audit).
    fn doubt(
        &self,
        terms: &Terms,
        source: &mut dyn Source,
        last_draw: u128,
        mut store: Store,
    ) -> Result<(), GaveUp> {
        let matcher = terms.guess.matcher();
        for _ in 0..self.audit {
            match source.next_positive(terms.longest, last_draw - source.draws()) {
                Ok(word) if !matcher.is_match(word) => {}
                Ok(word) if store.symbol_count() < self.max_symbols => store.push(word),
                _ => break,
            }
        }
        assumptions::check(&store, &terms.guess, terms.alphabet)?;
        if self.audit > 0 { assumptions::audit(&store, terms) } else { Ok(()) }
    }

    /// Stores `word`, and says if the store is now full.
    fn keep(&self, word: &[u8], told: &Told, store: &mut Store) -> Result<Option<GaveUp>, GaveUp> {
        if word.iter().any(|&symbol| told.alphabet.rank(symbol).is_none()) {
            return Err(GaveUp::Limit("an example has a symbol outside the alphabet"));
        }
        store.push(word);
        let is_full = store.symbol_count() >= self.max_symbols;
        Ok(is_full.then_some(GaveUp::Limit("it reached max_symbols")))
    }
}

fn block_length(told: &Told) -> Result<usize, Unfit> {
    told.block_length.filter(|&c| c > 0).ok_or_else(|| Unfit {
        parameter: None,
        cause:
            "the sequential learner must be told c, so all of the target's blocks need one length"
                .to_owned(),
    })
}

fn grown(count: usize, factor: f64) -> usize {
    (count as f64 * factor) as usize + 1
}
