//! Tells short blocks that were built into the reads from shreds of a variable region.
//!
//! The variants of a gene descend from one sequence, so here and there most of them still agree on a
//! base or two. A linker is in all reads but for the sequencer's errors, and such a shred is not.

use crate::align::Cell;
use crate::model::{Layout, is_solid};
use crate::search::pile::Pile;
use crate::search::trial::Trial;
use crate::tuning::{SEED_BITS, SHRED_DISSENT};

/// The layout of `trial` without shreds. None if it has none.
///
/// It takes a long block to show how well reads agree on what is constant. Between two of those, or
/// one and an end, short blocks on which they agree much less are shreds. If most are, all are.
pub(crate) fn without_shreds(trial: &Trial) -> Option<Layout> {
    let Trial { layout, background, .. } = trial;
    if !background.has_strands() {
        return None;
    }
    let dissent = dissent(trial);
    let mut rest = &dissent[..];
    let blocks: Vec<_> =
        layout.blocks.iter().map(|block| rest.split_off(..block.len())).collect::<Option<_>>()?;
    let is_long = |block: &[f64]| block.len() as f64 * background.symbol_bits() >= SEED_BITS;
    let mut usual: Vec<_> =
        blocks.iter().copied().filter(|block| is_long(block)).flatten().copied().collect();
    usual.sort_by(f64::total_cmp);
    let most = 2.0 * usual.get(usual.len() / 2)? + SHRED_DISSENT;
    let is_doubted = |block: &[f64]| block.iter().sum::<f64>() > most * block.len() as f64;

    let mut keep = Vec::new();
    for region in blocks.chunk_by(|a, b| is_long(a) == is_long(b)) {
        let doubted = region.iter().filter(|block| is_doubted(block)).count();
        let is_variable = doubted > 1 && 2 * doubted >= region.len();
        for block in region {
            let is_weak = (is_doubted(block) && !is_solid(block.len(), background.size()))
                || (doubted > 0 && block.len() <= 2);
            keep.extend(block.iter().map(|_| is_long(block) || !(is_variable || is_weak)));
        }
    }
    if !keep.contains(&false) {
        return None;
    }
    let mut pile = Pile::new(trial);
    pile.retain(|terminal| keep[terminal]);
    pile.layout()
}

/// For each terminal, the share of the reads that reach it and lack it. N abstains.
fn dissent(trial: &Trial) -> Vec<f64> {
    let share = |(index, &terminal): (usize, &u8)| {
        let votes = trial.members().filter_map(|member| match member.alignment.cells[index] {
            Cell::Read(at) => {
                let base = member.strand[usize::from(at)];
                trial.background.symbols().contains(&base).then_some(base != terminal)
            }
            Cell::Skipped(_) | Cell::Lost(_) => Some(true),
            Cell::Unseen => None,
        });
        let (against, all) = votes.fold((0, 0), |(n, all), no| (n + usize::from(no), all + 1));
        against as f64 / f64::from(all.max(1))
    };
    trial.layout.blocks.iter().flatten().enumerate().map(share).collect()
}
