//! The bet that one block comes before its rival.

use super::chances::Chances;
use super::rests::{Candidate, Rests};
use super::tuning::MOST_ODDS;

/// Two blocks that could be next, with `blocks` taken to be left, these included.
pub(super) struct Duel<'a> {
    pub(super) rests: Rests<'a>,
    pub(super) ours: &'a Candidate,
    pub(super) rival: &'a Candidate,
    pub(super) blocks: usize,
    pub(super) chances: &'a Chances,
}

impl Duel<'_> {
    /// The logarithm of the wealth won, at stakes that were halved so often. If the rival is next,
    /// no rest adds to the wealth on average.
    pub(super) fn wealth(&self, halvings: usize) -> f64 {
        let trust = self.trust() * 0.5_f64.powf(halvings as f64);
        // A stake q with these log odds multiplies the wealth by 2q for a win, and 2(1 − q) if not.
        self.votes().map(|vote| 2_f64.ln() - (-trust * vote).exp().ln_1p()).sum()
    }

    /// How often the stakes should have been halved to win most, by the wealth's second order.
    pub(super) fn best_halvings(&self) -> usize {
        let (sum, squares) =
            self.votes().fold((0.0, 0.0), |(s, q), vote| (s + vote, q + vote * vote));
        // The cast turns a negative number, or the NaN of a lost duel, into 0.
        (self.trust() * squares / (2.0 * sum)).log2().round() as usize
    }

    /// Positive if the rests favour our block.
    pub(super) fn lead(&self) -> f64 {
        self.votes().sum()
    }

    /// For each rest that counts, the log odds that the true block comes first; negative if the
    /// rival did. The fewer symbols are left, the more it tells.
    fn votes(&self) -> impl Iterator<Item = f64> {
        let (fewer, all) = (self.chances.row(self.blocks - 1), self.chances.row(self.blocks));
        let firsts = self.ours.cursors.iter().zip(&self.rival.cursors);
        self.rests.spans().zip(firsts).filter_map(move |((start, end), (&ours, &rival))| {
            let place = ours.min(rival);
            // `min` passes over the NaN of two impossible counts.
            let odds = (fewer.at(end - place) - all.at(end - place)).min(MOST_ODDS);
            let (vote, loser) = if ours < rival { (odds, self.rival) } else { (-odds, self.ours) };
            let before = &self.rests.store.text()[start..place - loser.block.len()];
            self.could_come_first(before, &loser.block).then_some(vote)
        })
    }

    /// Whether `loser`, had it followed `before`, would have ended before any other occurrence of
    /// either block. Only then are a win and a loss each other's mirror image.
    #[inline]
    fn could_come_first(&self, before: &[u8], loser: &[u8]) -> bool {
        (1..loser.len().min(before.len() + 1)).all(|overlap| {
            let across = || before[before.len() - overlap..].iter().chain(loser).take(loser.len());
            !across().eq(&self.ours.block) && !across().eq(&self.rival.block)
        })
    }

    /// The wait for our block after the rival, in usual waits. It is short if the rival's end is a
    /// start on ours, and then a loss costs little and a win says as little (Conway's formula).
    fn trust(&self) -> f64 {
        let (ours, symbols) = (&self.ours.block, self.chances.symbols as f64);
        let overlap = |block: &[u8]| -> f64 {
            let lengths = (1..=ours.len()).filter(|&length| block.ends_with(&ours[..length]));
            lengths.map(|length| symbols.powf(length as f64 - ours.len() as f64)).sum()
        };
        overlap(ours) - overlap(&self.rival.block)
    }
}
