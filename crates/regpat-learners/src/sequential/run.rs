//! One run of the sequential learner: guess, test and check, until a guess passes.

use regpat_core::{Frequencies, Pattern, Source, Stop};
use tracing::debug;

use super::Sequential;
use super::tuning::{
    CHECK_GROWTH, GROWTH, GUESS_DOUBT, GUESS_SHARE, INFORMATIVE_SHARE, LAST_STEPS, PATIENCE, POWER,
    STALLED, STEPS, TAKEOVER, UNSURPRISING, VIOLATION,
};
use crate::learner::check_symbols;
use crate::likelihood::{Guesser, Sample};
use crate::{Certificate, GaveUp, Outcome, Probability, Proof, Told};

pub(super) struct Attempt<'a> {
    settings: &'a Sequential,
    frequencies: Frequencies,
    source: &'a mut dyn Source,
    last_draw: u128,
    /// It holds all examples that were read.
    guesser: Guesser,
    /// The steps that are left for certificates.
    steps: u64,
}

/// How the test of one guess ended.
enum Tested {
    Accepted,
    Refuted,
    /// This pattern is far likelier.
    Overtaken(Pattern),
}

impl<'a> Attempt<'a> {
    pub(super) fn new(settings: &'a Sequential, told: &Told, source: &'a mut dyn Source) -> Self {
        let frequencies = told.frequencies.clone().unwrap_or_else(|| told.alphabet.clone().into());
        Self {
            settings,
            last_draw: source.draws().saturating_add(settings.max_draws.into()),
            source,
            guesser: Guesser::new(&frequencies, settings.max_work),
            frequencies,
            steps: settings.max_work,
        }
    }

    /// A proved pattern with its confidence; or one with none, if it is a constant or if the audit
    /// refutes it.
    pub(super) fn learn(&mut self) -> Outcome {
        match self.find() {
            Ok((pattern, true)) => {
                Outcome::from(Ok(pattern)).with_confidence(1.0 - self.settings.delta.get())
            }
            unsure => unsure.map(|(pattern, _)| pattern).into(),
        }
    }

    /// The likeliest pattern of all the examples that it can still read.
    pub(super) fn best_guess(&mut self) -> Result<Pattern, GaveUp> {
        match self.read(usize::MAX, usize::MAX, |_| Ok(())) {
            Err(cause) if self.stored() == 0 => Err(cause),
            _ => Ok(self.guesser.guess(GUESS_DOUBT)?.0),
        }
    }

    /// A pattern, and whether it is proved.
    fn find(&mut self) -> Result<(Pattern, bool), GaveUp> {
        if let Some(constant) = self.constant()? {
            return Ok((constant, false));
        }
        let (mut guess, mut unspent) = (self.search()?, self.settings.delta.get());
        loop {
            debug!(%guess, examples = self.stored(), "new guess");
            guess = match self.test(&guess, Probability(unspent * GUESS_SHARE))? {
                Tested::Accepted => return self.check(&guess).map(|holds| (guess, holds)),
                Tested::Refuted => self.search()?,
                Tested::Overtaken(rival) => rival,
            };
            unspent *= 1.0 - GUESS_SHARE;
        }
    }

    /// The example, if the first 1/δ are all the same. Nothing can prove that: the same with a
    /// variable added gives these examples too, under some law of the lengths.
    fn constant(&mut self) -> Result<Option<Pattern>, GaveUp> {
        self.read(1, usize::MAX, |_| Ok(()))?;
        let enough = self.settings.delta.get().recip().ceil() as usize;
        while self.guesser.sample.only_word().is_some() && self.stored() < enough {
            match self.read(self.stored(), usize::MAX, |_| Ok(())) {
                Err(GaveUp::Source(Stop::Exhausted)) => break,
                read => read?,
            }
        }
        Ok(self.guesser.sample.only_word().map(|word| Pattern::from_constants([word])))
    }

    /// Reads until the search has a guess that is worth a test.
    fn search(&mut self) -> Result<Pattern, GaveUp> {
        loop {
            let missing = self.guesser.wanted.saturating_sub(self.stored());
            self.read(missing, self.guesser.longest_useful, |_| Ok(()))?;
            let (guess, doubt) = self.guesser.guess(GUESS_DOUBT)?;
            if doubt <= GUESS_DOUBT || self.stored() >= PATIENCE {
                return Ok(guess);
            }
        }
    }

    fn test(&mut self, guess: &Pattern, delta: Probability) -> Result<Tested, GaveUp> {
        let mut certificate = Certificate::new(guess, &self.frequencies, delta)?;
        self.guesser.sample.lines().into_iter().try_for_each(|seen| certificate.add_seen(seen))?;
        let (informative, seen) =
            (self.longest_informative(guess), self.guesser.sample.total_length());
        let alphabet = self.frequencies.alphabet().clone();
        let is_narrower = |rival: &Pattern| rival.witness_outside(guess, &alphabet).is_none();
        let mut searched_at = self.stored();
        loop {
            // A guess that is far too wide is neither refuted nor accepted.
            if (STALLED * searched_at..PATIENCE).contains(&self.stored()) {
                searched_at = self.stored();
                let (best, _) = self.guesser.guess(GUESS_DOUBT)?;
                if self.is_far_likelier(&best, guess) {
                    return Ok(Tested::Overtaken(best));
                }
            }
            // Two patterns may differ only in long strings, so the cutoff grows without end.
            let max_len = informative.max(self.stored().isqrt());
            let batch = (self.stored() as f64 * GROWTH).ceil() as usize;
            let read = self.read(batch, max_len, |fresh| certificate.add_fresh(fresh));
            let size = (self.guesser.sample.total_length() - seen) * (guess.terminal_count() + 2);
            let steps =
                (STEPS.0 + STEPS.1 * size as f64) * if read.is_ok() { 1.0 } else { LAST_STEPS };
            let allowed = self.steps.min(steps as u64);
            let mut left = allowed;
            let proof = certificate.verdict(&mut left);
            self.steps -= allowed - left;
            debug!(examples = self.stored(), ?proof, "verdict");
            match (proof, read) {
                (Proof::Accepted, _) => return Ok(Tested::Accepted),
                (Proof::Refuted, _) => return Ok(Tested::Refuted),
                (Proof::Rival(rival), _)
                    if is_narrower(&rival) && self.is_far_likelier(&rival, guess) =>
                {
                    return Ok(Tested::Overtaken(rival));
                }
                (Proof::Rival(rival), Err(cause)) => {
                    let (cause, guess) = (cause.into(), guess.clone());
                    return Err(GaveUp::Unproved { cause, guess, rival });
                }
                _ if self.steps == 0 => return Err(GaveUp::Limit("the proof passed max_work")),
                // More examples need not help, so the source is not named as the cause.
                (Proof::Unfinished, Err(GaveUp::Source(Stop::Exhausted))) => {
                    return Err(GaveUp::Limit("the proof had too many rivals to examine"));
                }
                (_, read) => read?,
            }
        }
    }

    /// Reads the audit's examples, and then more until there is no sign against the assumptions or
    /// a plain one. Says whether they all match.
    fn check(&mut self, accepted: &Pattern) -> Result<bool, GaveUp> {
        let (matcher, mut holds) = (accepted.matcher(), true);
        let least_power = POWER / (accepted.terminal_count() as f64 + 1.0).powi(3);
        let proved_on = self.stored();
        let (mut count, max_len) = (self.settings.audit, self.guesser.longest_useful);
        loop {
            let read = self.read(count, max_len, |example| {
                holds &= matcher.is_match(example);
                Ok(())
            });
            if !holds {
                return Ok(false);
            }
            let check = self.guesser.check(accepted);
            debug!(examples = self.stored(), ?check, "check");
            // A true violation grows with the audit, and a chance sign does not.
            let growth = self.stored().min(proved_on.saturating_add(self.settings.audit)) as f64
                / proved_on as f64;
            let is_suspect = check.surprise > UNSURPRISING.1.min(UNSURPRISING.0 * growth);
            if check.surprise >= VIOLATION || is_suspect && read.is_err() {
                return Err(GaveUp::Limit(check.sign));
            }
            if !is_suspect && check.power >= least_power {
                return Ok(true);
            }
            read?;
            count = (self.stored() as f64 * CHECK_GROWTH) as usize;
        }
    }

    /// Both patterns match all examples.
    fn is_far_likelier(&self, rival: &Pattern, guess: &Pattern) -> bool {
        let examples = self.guesser.sample.lines();
        let shares = |pattern: &Pattern| {
            let longest = examples.last().map_or(0, |example| example.len());
            Vec::from_iter(pattern.shares(&self.frequencies).take(longest + 1))
        };
        let (rival, guess) = (shares(rival), shares(guess));
        examples.iter().map(|x| (guess[x.len()] / rival[x.len()]).ln()).sum::<f64>() > TAKEOVER
    }

    /// The length from which nearly all strings have the blocks of `guess`; but at least the median
    /// length, since a source may have no shorter examples.
    fn longest_informative(&self, guess: &Pattern) -> usize {
        let shares = Pattern::from_blocks(guess.blocks().to_vec()).shares(&self.frequencies);
        let informative =
            shares.take(self.settings.max_length).take_while(|&share| share < INFORMATIVE_SHARE);
        let ends = guess.prefix().len() + guess.suffix().len();
        (informative.count() + ends).max(self.guesser.sample.spans()[self.stored() / 2].len())
    }

    fn stored(&self) -> usize {
        self.guesser.sample.len()
    }

    /// Stores `count` more examples of at most `max_len` symbols, and shows each to `show`.
    fn read(
        &mut self,
        count: usize,
        max_len: usize,
        mut show: impl FnMut(&[u8]) -> Result<(), GaveUp>,
    ) -> Result<(), GaveUp> {
        let &Sequential { max_length, max_symbols, max_examples, .. } = self.settings;
        for _ in 0..count {
            if self.stored() >= max_examples {
                return Err(GaveUp::Limit("it reached max_examples"));
            }
            let draws = self.last_draw - self.source.draws();
            let example = self.source.next_positive(max_len.min(max_length), draws)?;
            check_symbols(example, self.frequencies.alphabet())?;
            if self.guesser.sample.total_length() + example.len()
                > max_symbols.min(Sample::CAPACITY)
            {
                return Err(GaveUp::Limit("it reached max_symbols"));
            }
            show(example)?;
            self.guesser.sample.push(example);
        }
        Ok(())
    }
}
