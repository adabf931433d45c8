//! Ruling out every pattern but the guess, with a chance of at most δ that the target is among them.

use regpat_core::{Alphabet, Pattern};
use tracing::debug;

use super::chances::Chances;
use super::duel::Duel;
use super::length::LengthBet;
use super::race::{Race, Whole};
use super::rests::Rests;
use super::shares::Shares;
use super::tuning::{DEEP_RACES, MAX_DEPTH};
use crate::store::{Store, find};
use crate::{GaveUp, Probability};

/// How far the proof of one guess has come. What has been ruled out stays so.
pub(super) struct Proof<'a> {
    guess: Pattern,
    alphabet: &'a Alphabet,
    shares: Shares,
    /// `None` until it is needed.
    length_bet: Option<LengthBet>,
    is_long_enough: bool,
    is_refuted: bool,
    /// The blocks whose rivals are all beaten.
    proved: usize,
    /// Where their leftmost match ends, in the examples seen so far.
    cursors: Vec<usize>,
}

impl<'a> Proof<'a> {
    /// The proof of a `guess` that some example refutes if any block is added at its end.
    pub(super) fn new(
        guess: Pattern,
        alphabet: &'a Alphabet,
        block_length: usize,
        delta: Probability,
    ) -> Self {
        Self {
            is_long_enough: guess.blocks().is_empty(),
            guess,
            alphabet,
            shares: Shares::new(delta, alphabet.size(), block_length),
            length_bet: None,
            is_refuted: false,
            proved: 0,
            cursors: Vec::new(),
        }
    }

    pub(super) fn pattern(&self) -> &Pattern {
        &self.guess
    }

    /// Goes on as far as `store` allows, which has only grown. Says whether the proof is complete.
    /// Few examples to come are longer than `cutoff`.
    pub(super) fn go_on(
        &mut self,
        store: &Store,
        cutoff: usize,
        chances: &mut Chances,
    ) -> Result<bool, GaveUp> {
        self.is_refuted = self.is_refuted || self.admit(store).is_none();
        if self.is_refuted || !self.wins_on_length(store, cutoff) {
            return Ok(false);
        }
        let examples = Rests { store, cursors: store.starts() };
        let (blocks, has_letters) = (self.guess.blocks(), chances.block_length == 1);
        if blocks.is_empty() {
            return Ok(true);
        }
        chances.extend(if has_letters { examples.shortest().len() } else { blocks.len() })?;
        let whole = has_letters.then(|| Whole::new(examples, blocks.len(), chances));
        let (letters, mut races) = (blocks.concat(), DEEP_RACES);
        while let Some(block) = blocks.get(self.proved) {
            let rests = Rests { store, cursors: &self.cursors };
            let mut rivals = rests.candidates(block.len());
            let ours = rivals.iter().position(|candidate| candidate.block == *block);
            let ours = rivals.swap_remove(ours.expect("every example matches the guess"));
            let is_won = rivals.iter().all(|rival| match &whole {
                Some(whole) => {
                    let race = Race { rests, ours: &letters[self.proved..], whole, chances };
                    self.wins_races(&race, &mut rival.block.clone(), &mut races)
                }
                None => {
                    let left = blocks.len() - self.proved;
                    self.wins_duel(&Duel { rests, ours: &ours, rival, blocks: left, chances })
                }
            });
            if !is_won {
                return Ok(false);
            }
            debug!(block = %block.escape_ascii(), stored = store.len(), "every rival is beaten");
            (self.proved, self.cursors) = (self.proved + 1, ours.cursors);
        }
        Ok(true)
    }

    /// Takes in the new examples; `None` if one does not match the guess.
    fn admit(&mut self, store: &Store) -> Option<()> {
        let (proved, open) = self.guess.blocks().split_at(self.proved);
        for (&start, &end) in store.starts().iter().zip(store.ends()).skip(self.cursors.len()) {
            let past = |at, block: &Vec<u8>| find(store.text(), block, at, end);
            let cursor = proved.iter().try_fold(start, past)?;
            open.iter().try_fold(cursor, past)?;
            self.cursors.push(cursor);
        }
        Some(())
    }

    fn wins_on_length(&mut self, store: &Store, cutoff: usize) -> bool {
        if !self.is_long_enough {
            let new = || LengthBet::new(&self.guess, self.alphabet, cutoff);
            let wealth =
                self.length_bet.get_or_insert_with(new).wealth(store.iter().map(<[u8]>::len));
            self.is_long_enough = wealth >= self.shares.length_goal(self.guess.blocks().len());
        }
        self.is_long_enough
    }

    fn wins_duel(&self, duel: &Duel) -> bool {
        let halvings = duel.best_halvings();
        duel.wealth(halvings) >= self.shares.duel_goal(self.proved, duel.blocks, halvings)
    }

    /// Whether the patterns that go on with `rival` are ruled out: by this race, by an example, or
    /// by the races against all ways to go on from there, of which `races` more may be run.
    fn wins_races(&self, race: &Race, rival: &mut Vec<u8>, races: &mut usize) -> bool {
        let (left, depth) = (race.ours.len(), rival.len());
        let is_won =
            |(surplus, wealth)| wealth >= self.shares.race_goal(self.proved, left, depth, surplus);
        if race.wealths(rival).enumerate().all(is_won) || !race.rests.hold(rival) {
            return true;
        }
        depth < left.min(MAX_DEPTH)
            && self.alphabet.symbols().iter().all(|&symbol| {
                let Some(fewer) = races.checked_sub(1) else { return false };
                *races = fewer;
                rival.push(symbol);
                let is_won = self.wins_races(race, rival, races);
                rival.pop();
                is_won
            })
    }
}
