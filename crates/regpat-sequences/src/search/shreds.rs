//! Tells short blocks that were built into the reads from shreds of a variable region.
//!
//! The variants of a gene descend from one sequence, so here and there most of them still agree on a
//! base or two. A linker is in all reads but for the sequencer's errors, and such a shred is not.

use crate::align::Cell;
use crate::model::{Layout, is_solid};
use crate::search::pile::Pile;
use crate::search::trial::Trial;
use crate::tuning::{SEED_BITS, SHRED_DISSENT};

/// A block, as the share of the reads that lack each of its terminals.
struct Block<'a> {
    dissent: &'a [f64],
    /// Whether it is too long to be a shred, alone or with a neighbour across one variable base.
    is_long: bool,
    /// Whether both gaps beside it vary, so that a base or two are found there in any read.
    floats: bool,
}

/// The layout of `trial` without shreds. None if it has none.
///
/// It takes a long block to show how well reads agree on what is constant. Between two of those, or
/// one and an end, short blocks on which they agree much less are shreds. If most are, all are.
pub(crate) fn without_shreds(trial: &Trial) -> Option<Layout> {
    if !trial.background.has_strands() {
        return None;
    }
    let dissent = dissent(trial);
    let blocks = blocks(trial, &dissent);
    let long = blocks.iter().filter(|block| block.is_long);
    let mut usual: Vec<f64> = long.flat_map(|block| block.dissent).copied().collect();
    usual.sort_by(f64::total_cmp);
    let most = 2.0 * usual.get(usual.len() / 2)? + SHRED_DISSENT;
    let is_doubted =
        |block: &Block| block.dissent.iter().sum::<f64>() > most * block.dissent.len() as f64;

    let mut keep = Vec::new();
    for region in blocks.chunk_by(|a, b| a.is_long == b.is_long) {
        let doubted = region.iter().filter(|block| is_doubted(block)).count();
        for block in region {
            let length = block.dissent.len();
            let is_shred = (doubted > 1 && 2 * doubted >= region.len())
                || (is_doubted(block) && !is_solid(length, trial.background.size()))
                || (length <= 2 && (doubted > 0 || block.floats));
            keep.extend(std::iter::repeat_n(block.is_long || !is_shred, length));
        }
    }
    if !keep.contains(&false) {
        return None;
    }
    let mut pile = Pile::new(trial);
    pile.retain(|terminal| keep[terminal]);
    pile.layout()
}

fn blocks<'a>(trial: &Trial, mut dissent: &'a [f64]) -> Vec<Block<'a>> {
    let Layout { blocks, gaps, .. } = &trial.layout;
    let varies = |gap: usize| gaps[gap].high != Some(gaps[gap].low);
    let across = |gap: usize, neighbour: usize| {
        let is_one_base = gaps[gap].low == 1 && !varies(gap);
        blocks.get(neighbour).filter(|_| is_one_base).map_or(0, Vec::len)
    };
    let block = |(index, block): (usize, &Vec<u8>)| {
        let own = block.len();
        let beside = across(index, index.wrapping_sub(1)).max(across(index + 1, index + 1));
        // A shred beside a long block is not long for that.
        let length = if is_solid(own + 1, trial.background.size()) { own + beside } else { own };
        Block {
            dissent: dissent.split_off(..own).unwrap_or_default(),
            is_long: length as f64 * trial.background.symbol_bits() >= SEED_BITS,
            floats: varies(index) && varies(index + 1),
        }
    };
    blocks.iter().enumerate().map(block).collect()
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
