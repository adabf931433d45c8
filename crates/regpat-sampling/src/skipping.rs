use std::cell::RefCell;

use rand::SeedableRng;
use regpat_core::{Ballot, Counts, Pattern, Source, Stop, Tally};

use crate::variates::{Geometric, binomial, multinomial};
use crate::votes::Votes;
use crate::{Distribution, Error, MAX_EXAMPLE_LENGTH, Markov, Presentation, Sampler, Stream};

/// A [`Source`] with the law of [`PlainSource`](crate::PlainSource) that only makes the draws it
/// hands over.
///
/// With p the chance that a draw is positive, and q that it is also short enough, the draws before
/// the next example are geometric in q, and the positives among them binomial in (p − q)/(1 − q).
/// A tally is one multinomial draw, for a batch of any size.
#[derive(Clone, Debug)]
pub struct SkippingSource {
    target: Pattern,
    distribution: Distribution,
    sampler: Sampler,
    /// Turns the sampler's masses into chances a draw, under the presentation.
    scale: f64,
    /// p.
    positive: f64,
    /// The last length asked for, and the law of the draws before such an example.
    wanted: Option<(usize, Geometric)>,
    votes: Option<Votes>,
    stream: Stream,
    draws: u128,
    used: u128,
    skipped: RefCell<Skipped>,
}

/// The positives among the skipped draws. A binomial is costly, so it waits until it is asked for.
#[derive(Clone, Debug)]
struct Skipped {
    positives: u128,
    undecided: u128,
    chance: f64,
    /// Its own stream, so that asking does not change the examples.
    stream: Stream,
}

impl Skipped {
    fn positives(&mut self) -> u128 {
        let draws = std::mem::take(&mut self.undecided);
        self.positives += binomial(draws, self.chance, &mut self.stream);
        self.positives
    }
}

impl SkippingSource {
    /// A source of examples of `target`.
    pub fn new(
        target: &Pattern,
        distribution: &Distribution,
        stream: Stream,
    ) -> Result<Self, Error> {
        distribution.check(target)?;
        let Distribution { frequencies, lengths, .. } = distribution;
        let sampler = Sampler::possibly_empty(target, frequencies, *lengths, usize::MAX)?;
        let ends = frequencies.of_word(&[target.prefix(), target.suffix()].concat());
        Ok(Self::from_sampler(target, distribution, sampler, ends, stream))
    }

    /// A source whose symbols come from `markov`. Its tallies would ignore that, so it must be
    /// wrapped in one that tallies by reading.
    pub(crate) fn with_markov(
        target: &Pattern,
        distribution: &Distribution,
        markov: &Markov,
        stream: Stream,
    ) -> Result<Self, Error> {
        let sampler = Sampler::with_markov(target, markov, distribution.lengths, usize::MAX)?;
        Ok(Self::from_sampler(target, distribution, sampler, 1.0, stream))
    }

    /// `ends` is the chance that the sampler's masses leave out.
    fn from_sampler(
        target: &Pattern,
        distribution: &Distribution,
        sampler: Sampler,
        ends: f64,
        mut stream: Stream,
    ) -> Self {
        let Distribution { lengths, presentation, .. } = distribution;
        let mass = sampler.mass(usize::MAX);
        let (scale, positive) = match presentation {
            Presentation::Text => (ends, ends * mass),
            Presentation::Informant => (ends / lengths.tail(0), ends * mass / lengths.tail(0)),
            Presentation::PauseFree => (1.0 / mass, 1.0),
        };
        let skipped = Skipped {
            positives: 0,
            undecided: 0,
            chance: 0.0,
            stream: Stream::from_rng(&mut stream),
        };
        Self {
            target: target.clone(),
            distribution: distribution.clone(),
            sampler,
            scale,
            positive,
            wanted: None,
            votes: None,
            stream,
            draws: 0,
            used: 0,
            skipped: RefCell::new(skipped),
        }
    }

    /// The chance that a draw is a positive example.
    pub fn positive_chance(&self) -> f64 {
        self.positive
    }

    fn gaps(&mut self, max_len: usize) -> Geometric {
        if let Some((_, gaps)) = self.wanted.filter(|&(length, _)| length == max_len) {
            return gaps;
        }
        let short = self.sampler.mass(max_len) * self.scale;
        let skipped = self.skipped.get_mut();
        skipped.positives();
        skipped.chance = (self.positive - short) / (1.0 - short);
        self.wanted.insert((max_len, Geometric::new(short))).1
    }

    fn count(&mut self, draws: u128) -> Result<(), Stop> {
        self.draws = self.draws.checked_add(draws).ok_or(Stop::Exhausted)?;
        Ok(())
    }
}

impl Source for SkippingSource {
    fn next_positive(&mut self, max_len: usize, max_draws: u128) -> Result<&[u8], Stop> {
        let max_len = max_len.min(MAX_EXAMPLE_LENGTH);
        let gap = self.gaps(max_len).draw(&mut self.stream).min(max_draws);
        let found = gap < max_draws;
        self.count(gap + u128::from(found))?;
        self.skipped.get_mut().undecided += gap;
        if !found {
            return Err(Stop::Budget);
        }
        self.used += 1;
        Ok(self.sampler.draw_up_to(max_len, &mut self.stream))
    }

    fn tally(&mut self, ballot: &Ballot, draws: u128) -> Result<Tally, Stop> {
        let blocks = ballot.blocks();
        self.distribution
            .check_size(self.target.terminal_count(), blocks)
            .or(Err(Stop::TooRare))?;
        self.count(draws)?;
        let positives = binomial(draws, self.positive, &mut self.stream);
        self.used += positives;
        if positives == 0 {
            return Ok(Tally::new(ballot));
        }
        let votes = match self.votes.take().filter(|votes| votes.leads_to(ballot)) {
            Some(votes) => votes,
            None => Votes::new(&self.target, &self.distribution, &self.sampler, ballot),
        };
        let mut shares = self.votes.insert(votes).shares(ballot);
        shares.push((1.0 - shares.iter().sum::<f64>()).max(0.0));
        let mut votes = multinomial(positives, &shares, &mut self.stream);
        let ends = votes[ballot.candidate_count()];
        votes.truncate(ballot.candidate_count());
        Ok(Tally { votes, ends })
    }

    fn counts(&self) -> Counts {
        let positives = self.used + self.skipped.borrow_mut().positives();
        Counts { draws: self.draws, positives, used: self.used }
    }

    fn draws(&self) -> u128 {
        self.draws
    }
}
