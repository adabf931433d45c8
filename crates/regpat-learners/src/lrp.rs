use std::fmt;

use regpat_core::{Ballot, Examples, Pattern, Source, Stop};
use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize};
use tracing::debug;

use crate::{AtLeast, Demand, GaveUp, Learner, Outcome, Probability, Told, Unfit, bounds};

/// The largest sample. It leaves a source's `u128` room to count what was read before.
const MAX_SIZE: f64 = 1e38;
/// Longer examples are not looked at for the shortest one.
const MAX_SHORTEST: usize = 1 << 20;
/// The share of a sample of the user's size in which the shortest example is sought. It is a
/// choice, not a fit: the search only bounds the steps, so most of the sample is left for the votes.
const SEARCH_SHARE: f64 = 0.125;

/// The paper's Algorithm LRP (Section 3), which is right with probability 1 − δ (Theorem 1).
///
/// One batch of examples finds the shortest, which bounds the number of blocks. Each block is then
/// the winner of a fresh batch's [`Ballot`], until an example ends at the blocks chosen. The learner
/// only asks for tallies, so on a source that answers them at once its time does not depend on the
/// sample's size.
///
/// ```
/// use rand::SeedableRng;
/// use regpat_core::{Alphabet, Pattern, Source};
/// use regpat_learners::{Learner, Lrp, Told};
/// use regpat_sampling::{Distribution, SkippingSource, Stream};
///
/// let (target, alphabet): (Pattern, _) = ("*01*22*10*".parse()?, Alphabet::of_size(3)?);
/// let distribution = Distribution::new(alphabet.clone());
/// let mut source = SkippingSource::new(&target, &distribution, Stream::seed_from_u64(1))?;
/// let outcome = Lrp::default().learn(&Told::new(alphabet).with_block_length(2), &mut source);
/// assert_eq!(outcome.hypothesis?, target);
/// assert!(source.counts().draws > 10_u128.pow(16));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lrp {
    /// δ, the chance of failure that the theorems allow: 1/3, as in the paper's Figure 1.
    pub delta: Probability,
    /// Where the sample's size comes from.
    pub size: Size,
}

/// The size of LRP's sample, pauses included. In a config: `"theorem1"`, `"theorem3"` or a number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Size {
    /// [`bounds::theorem1`], and one more batch to find the shortest example.
    Theorem1,
    /// [`bounds::theorem3`], with the shortest example's length as n.
    Theorem3,
    /// At most this many draws: an eighth to find the shortest example, and the rest in equal
    /// batches. No theorem then vouches for the result.
    #[serde(untagged)]
    Draws(AtLeast<1>),
}

/// How the sample is spent, given the shortest example.
struct Budget {
    /// The draws among which the shortest example is sought.
    search: f64,
    /// The draws for each step.
    batch: f64,
    steps: usize,
}

impl Default for Lrp {
    fn default() -> Self {
        Self { delta: Probability(1.0 / 3.0), size: Size::Theorem1 }
    }
}

impl Learner for Lrp {
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome {
        let vote = |mut ballot| self.vote(told, &mut ballot, source).map(|()| chosen(&ballot));
        self.first_ballot(told).map_err(GaveUp::from).and_then(vote).into()
    }

    /// The sample's size takes the place of [`size`](Self::size), and the blocks chosen are the
    /// answer even if no example ends at them.
    fn answer(&self, told: &Told, sample: &[&[u8]]) -> Outcome {
        let lrp = Self { size: Size::Draws(AtLeast(sample.len().max(1) as f64)), ..*self };
        let vote = |mut ballot| match lrp.vote(told, &mut ballot, &mut Examples::new(sample)) {
            Ok(()) | Err(GaveUp::Limit(_)) => Ok(chosen(&ballot)),
            Err(cause) => Err(cause),
        };
        lrp.first_ballot(told).map_err(GaveUp::from).and_then(vote).into()
    }

    fn check(&self, told: &Told, terminals: usize) -> Result<(), Unfit> {
        let ballot = self.first_ballot(told)?;
        self.plan(told, ballot.block_length(), terminals, 0).countable().map(drop)
    }

    fn demand(&self, told: &Told, terminals: usize) -> Demand {
        let plan = told.block_length.map(|c| self.plan(told, c.max(1), terminals, 0));
        Demand::drawing(plan.map_or(0.0, |plan| plan.size()))
    }

    fn assumes_open_ends(&self) -> bool {
        true
    }
}

impl Lrp {
    /// Adds blocks to `ballot` until an example ends at them.
    fn vote(
        &self,
        told: &Told,
        ballot: &mut Ballot,
        source: &mut dyn Source,
    ) -> Result<(), GaveUp> {
        let plan = self.find_shortest(told, ballot.block_length(), source)?;
        let batch = plan.countable()?;
        if batch == 0 {
            return Err(GaveUp::Limit("the sample has fewer draws than there may be blocks"));
        }
        for step in 1..=plan.steps {
            let tally = source.tally(ballot, batch)?;
            if tally.ends > 0 {
                debug!(step, examples = tally.ends, "examples end here");
                return Ok(());
            }
            if step == plan.steps {
                break;
            }
            let winner = tally.winner();
            let block = ballot.candidate(winner);
            debug!(step, block = %block.escape_ascii(), votes = tally.votes[winner], "chosen");
            ballot.push(block);
        }
        Err(GaveUp::Limit("no example ended within the steps that the shortest one allows"))
    }

    fn first_ballot(&self, told: &Told) -> Result<Ballot, Unfit> {
        let unfit =
            |parameter, cause: &dyn fmt::Display| Unfit { parameter, cause: cause.to_string() };
        let c = told.block_length.ok_or_else(|| {
            unfit(None, &"LRP must be told c, so all of the target's blocks need one length")
        })?;
        if self.size == Size::Theorem3 && !bounds::theorem3_applies(&told.alphabet, c, told.pol) {
            let cause = "Theorem 3 needs 2 symbols, c = 1, open ends and pol(n) = (n + 1)(n + 2)";
            return Err(unfit(Some("size"), &cause));
        }
        Ballot::new(told.alphabet.clone(), c).map_err(|error| unfit(None, &error))
    }

    /// Reads one batch. Each shorter example changes the plan, and with it the batch's size.
    fn find_shortest(
        &self,
        told: &Told,
        c: usize,
        source: &mut dyn Source,
    ) -> Result<Budget, Stop> {
        let start = source.draws();
        let patience = if let Size::Draws(draws) = self.size { draws.get() } else { MAX_SIZE };
        let mut shortest = source.next_positive(MAX_SHORTEST, patience as u128)?.len();
        loop {
            let spent = source.draws() - start;
            let plan = self.plan(told, c, shortest, spent);
            debug!(shortest, steps = plan.steps, batch = plan.batch, "planned");
            let left = (plan.search.min(MAX_SIZE) as u128).saturating_sub(spent);
            // Nothing is shorter than the empty string, so reading on could change nothing.
            let Some(shorter) = shortest.checked_sub(1) else { return Ok(plan) };
            match source.next_positive(shorter, left) {
                Ok(example) => shortest = example.len(),
                Err(Stop::Budget) => return Ok(plan),
                Err(stop) => return Err(stop),
            }
        }
    }

    fn plan(&self, told: &Told, c: usize, shortest: usize, spent: u128) -> Budget {
        let n = shortest / c + 1;
        let batch = match self.size {
            Size::Theorem1 => {
                bounds::theorem1(&told.alphabet, c, told.pol, n, self.delta) / n as f64
            }
            Size::Theorem3 => bounds::theorem3(shortest, self.delta) / (shortest.max(1) + 2) as f64,
            Size::Draws(draws) => {
                let search = (draws.get() * SEARCH_SHARE).ceil().max(spent as f64);
                return Budget {
                    search,
                    batch: ((draws.get() - search) / n as f64).floor(),
                    steps: n,
                };
            }
        };
        Budget { search: batch, batch, steps: n }
    }
}

fn chosen(ballot: &Ballot) -> Pattern {
    Pattern::from_blocks(ballot.blocks().to_vec())
}

impl Budget {
    fn size(&self) -> f64 {
        self.search + self.batch * self.steps as f64
    }

    /// The batch's size, if all batches together can be counted.
    fn countable(&self) -> Result<u128, Unfit> {
        let size = self.size();
        if size <= MAX_SIZE * (1.0 + 1e-9) {
            return Ok(self.batch as u128);
        }
        let cause =
            format!("LRP would draw {size:.1e} times, and at most {MAX_SIZE:e} can be counted");
        Err(Unfit { parameter: Some("size"), cause })
    }
}

/// Written out, because an untagged enum's error would not say what is wrong.
impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Size;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(r#""theorem1", "theorem3" or a number of draws"#)
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Size, E> {
                match name {
                    "theorem1" => Ok(Size::Theorem1),
                    "theorem3" => Ok(Size::Theorem3),
                    _ => Err(E::unknown_variant(name, &["theorem1", "theorem3"])),
                }
            }

            fn visit_f64<E: de::Error>(self, draws: f64) -> Result<Size, E> {
                AtLeast::deserialize(draws.into_deserializer()).map(Size::Draws)
            }

            fn visit_i64<E: de::Error>(self, draws: i64) -> Result<Size, E> {
                self.visit_f64(draws as f64)
            }

            fn visit_u64<E: de::Error>(self, draws: u64) -> Result<Size, E> {
                self.visit_f64(draws as f64)
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}
