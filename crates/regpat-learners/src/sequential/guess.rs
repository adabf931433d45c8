//! The likeliest pattern, found greedily. Nothing that is proved depends on how well.

use regpat_core::Pattern;

use super::chances::Chances;
use super::duel::Duel;
use super::rests::Rests;
use super::tuning::{PLAUSIBLE, TELLS_NOTHING};
use crate::GaveUp;
use crate::store::Store;

pub(super) struct Guess {
    /// It matches every example, and with a further block at its end it would not.
    pub(super) pattern: Pattern,
    /// Longer examples would match such a pattern by chance, so they can be skipped.
    pub(super) cutoff: usize,
}

/// Takes, from the left, the block that wins a knockout among those that every rest holds.
pub(super) fn guess(store: &Store, chances: &mut Chances) -> Result<Guess, GaveUp> {
    let (mut blocks, mut cursors) = (Vec::new(), store.starts().to_vec());
    let whole = Rests { store, cursors: store.starts() };
    loop {
        let rests = Rests { store, cursors: &cursors };
        let left = blocks_left(rests, chances)?;
        let candidates = rests.candidates(chances.block_length).into_iter();
        let Some(winner) = candidates.reduce(|ours, rival| {
            let duel = Duel { rests, ours: &ours, rival: &rival, blocks: left, chances };
            if duel.lead() >= 0.0 { ours } else { rival }
        }) else {
            break;
        };
        blocks.push(winner.block);
        cursors = winner.cursors;
    }
    let most = blocks_left(whole, chances)?.max(blocks.len()) + 1;
    chances.extend(most)?;
    let cutoff = chances.row(most).passes(TELLS_NOTHING).max(whole.shortest().len());
    Ok(Guess { pattern: Pattern::from_blocks(blocks), cutoff })
}

/// The most blocks, but one at least, that the shortest of so many rests would plausibly hold.
fn blocks_left(rests: Rests, chances: &mut Chances) -> Result<usize, GaveUp> {
    let plausible = (PLAUSIBLE / rests.cursors.len() as f64).min(0.5).ln();
    let (shortest, mut blocks) = (rests.shortest().len(), 1);
    loop {
        chances.extend(blocks + 1)?;
        if chances.row(blocks + 1).at(shortest) < plausible {
            return Ok(blocks);
        }
        blocks += 1;
    }
}
