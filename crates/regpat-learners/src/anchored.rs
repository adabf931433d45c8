use regpat_core::{Ballot, Counts, Examples, Pattern, Source, Stop, Tally};
use tracing::debug;

use crate::store::Store;
use crate::{Demand, Learner, Outcome, Told, Unfit};

/// The examples that show the ends; [`Anchored::new`] says why this many.
const EXAMPLES: usize = 200;
/// Longer examples are not used for finding the common ends.
const MAX_LENGTH: usize = 1 << 20;
/// Long ends make examples rare, so the wait for them is bounded only by what can be counted.
const MAX_DRAWS: u128 = 10_u128.pow(37);

/// Theorem 2: extends a learner to patterns with a constant prefix and suffix.
///
/// It cuts off the ends that the first examples have in common, t symbols in all, and has the inner
/// learner work on what is left of those and all later examples, with pol′(n) = |Σ|ᵗ·pol(n + t).
/// The draws for those first examples come on top of the inner learner's own limits. If anything is
/// cut, no confidence is claimed: examples that are barely longer than the target often share an end
/// by luck.
///
/// ```
/// use regpat_core::{Alphabet, Examples};
/// use regpat_learners::{Anchored, Learner, Shortest, Told};
///
/// let mut source = Examples::new(&["2201", "2210221", "222001"]);
/// let learner = Anchored::new(Shortest::default());
/// let outcome = learner.learn(&Told::new(Alphabet::of_size(3)?), &mut source);
/// assert_eq!(outcome.hypothesis?.to_string(), "22*0*1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Anchored<L> {
    inner: L,
    examples: usize,
}

impl<L: Learner> Anchored<L> {
    /// Finds the ends from 200 examples. A symbol that nine examples in ten share is then taken for
    /// a constant once in 10⁹ times.
    pub fn new(inner: L) -> Self {
        Self { inner, examples: EXAMPLES }
    }

    /// Finds the ends from this many examples, one at least.
    #[must_use]
    pub fn reading(self, examples: usize) -> Self {
        Self { examples: examples.max(1), ..self }
    }
}

impl<L: Learner> Learner for Anchored<L> {
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome {
        let words = match Store::read(source, self.examples, MAX_LENGTH, MAX_DRAWS) {
            Ok(words) => words,
            Err(stop) => return Err(stop.into()).into(),
        };
        let words: Vec<&[u8]> = words.iter().collect();
        between_ends(told, &words, |told, prefix, suffix| {
            let read = Examples::new(&words);
            self.inner.learn(told, &mut Trimmed { read, source, prefix, suffix, body: Vec::new() })
        })
    }

    /// The ends are those of the whole sample.
    fn answer(&self, told: &Told, sample: &[&[u8]]) -> Outcome {
        between_ends(told, sample, |told, prefix, suffix| {
            let body = |word: &&'_ [u8]| prefix.len()..word.len() - suffix.len();
            self.inner
                .answer(told, &sample.iter().map(|word| &word[body(word)]).collect::<Vec<_>>())
        })
    }

    fn check(&self, told: &Told, terminals: usize) -> Result<(), Unfit> {
        self.inner.check(told, terminals)
    }

    fn caveat(&self, told: &Told) -> Option<&'static str> {
        self.inner.caveat(told)
    }

    fn demand(&self, told: &Told, terminals: usize) -> Demand {
        self.inner.demand(told, terminals)
    }
}

/// Puts the common prefix and suffix of `words` around what `learn` finds between them.
fn between_ends<'w>(
    told: &Told,
    words: &[&'w [u8]],
    learn: impl FnOnce(&Told, &'w [u8], &'w [u8]) -> Outcome,
) -> Outcome {
    let Some(&first) = words.first() else { return Err(Stop::Exhausted.into()).into() };
    if words.iter().all(|&word| word == first) {
        return Ok(Pattern::from_constants([first])).into();
    }
    let (prefix, suffix) = common_ends(words);
    debug!(prefix = %prefix.escape_ascii(), suffix = %suffix.escape_ascii(), "common ends");
    let pol = told.pol.after_trimming(told.alphabet.size(), prefix.len() + suffix.len());
    let outcome = learn(&Told { pol, ..told.clone() }, prefix, suffix);
    let hypothesis = outcome.hypothesis.map(|pattern| pattern.between(prefix, suffix));
    let confidence = outcome.confidence.filter(|_| prefix.is_empty() && suffix.is_empty());
    Outcome { hypothesis, confidence, ..outcome }
}

/// The longest common prefix, and the longest common suffix of what follows it.
fn common_ends<'w>(words: &[&'w [u8]]) -> (&'w [u8], &'w [u8]) {
    let first = words[0];
    let shared = |place: &dyn Fn(&[u8]) -> Option<u8>| {
        place(first).is_some() && words.iter().all(|word| place(word) == place(first))
    };
    let prefix = (0..).take_while(|&i| shared(&|word| word.get(i).copied())).count();
    let from_end = |word: &[u8], i| word[prefix..].iter().nth_back(i).copied();
    let suffix = (0..).take_while(|&i| shared(&|word| from_end(word, i))).count();
    (&first[..prefix], &first[first.len() - suffix..])
}

/// The examples already read and then the source's, without their ends. One that lacks the ends
/// is a pause.
struct Trimmed<'a> {
    read: Examples<'a, &'a [u8]>,
    source: &'a mut dyn Source,
    prefix: &'a [u8],
    suffix: &'a [u8],
    body: Vec<u8>,
}

impl Source for Trimmed<'_> {
    fn next_positive(&mut self, max_len: usize, max_draws: u128) -> Result<&[u8], Stop> {
        let max_len = max_len.saturating_add(self.prefix.len() + self.suffix.len());
        let start = self.draws();
        loop {
            let left = max_draws - (self.draws() - start);
            let word = match self.read.remaining() {
                0 => self.source.next_positive(max_len, left)?,
                _ => match self.read.next_positive(max_len, left) {
                    Err(Stop::Exhausted) => continue,
                    word => word?,
                },
            };
            let body = word.strip_prefix(self.prefix).and_then(|w| w.strip_suffix(self.suffix));
            if let Some(body) = body {
                body.clone_into(&mut self.body);
                return Ok(&self.body);
            }
        }
    }

    fn tally(&mut self, ballot: &Ballot, draws: u128) -> Result<Tally, Stop> {
        let ballot = ballot.clone().between(self.prefix, self.suffix);
        let again = draws.min(self.read.remaining() as u128);
        let first = self.read.tally(&ballot, again)?;
        let mut tally = self.source.tally(&ballot, draws - again)?;
        tally.votes.iter_mut().zip(first.votes).for_each(|(votes, more)| *votes += more);
        tally.ends += first.ends;
        Ok(tally)
    }

    fn counts(&self) -> Counts {
        let (read, source) = (self.read.counts(), self.source.counts());
        Counts {
            draws: read.draws + source.draws,
            positives: read.positives + source.positives,
            used: read.used + source.used,
        }
    }

    fn draws(&self) -> u128 {
        self.read.draws() + self.source.draws()
    }
}
