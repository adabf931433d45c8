//! What is left of the constants that most examples have, in a pattern that matches them all.

use regpat_core::Pattern;

use super::support::{Bar, significant};
use crate::likelihood::model::{Hypothesis, Sample, Scorer};
use crate::likelihood::tuning::consensus::{PIECE, SURPRISE};
use crate::likelihood::tuning::rivals::{SUBSET, SURE_SURPRISE};

/// The constants of `consensus` that all but `tolerated` of the `examples` have. Of any other it
/// keeps one piece, if that is long and the greater part. `frequencies` are the symbols'.
pub(super) fn intact(
    consensus: &Pattern,
    examples: &[&[u8]],
    tolerated: usize,
    frequencies: &[(u8, f64)],
) -> Pattern {
    let mut information = [0.0; 256];
    frequencies.iter().for_each(|&(symbol, share)| information[usize::from(symbol)] = -share.ln());
    let constants = consensus.constants();
    let last = constants.len() - 1;
    // Each constant has three slots: as the prefix, as a block, and as the suffix.
    let mut kept: Vec<&[u8]> = vec![&[]; constants.len() + 2];
    let mut longest_first: Vec<_> = constants.iter().enumerate().collect();
    longest_first.sort_by_key(|(_, constant)| std::cmp::Reverse(constant.len()));
    for (index, constant) in longest_first.into_iter().filter(|(_, run)| !run.is_empty()) {
        let slot = |start: usize, length: usize| match index {
            0 if start == 0 => 0,
            _ if index == last && start + length == constant.len() => last + 2,
            _ => index + 1,
        };
        let holds = |start: usize, length: usize| {
            let mut trial = kept.clone();
            trial[slot(start, length)] = &constant[start..start + length];
            misses_at_most(&Pattern::from_constants(trial), examples, tolerated)
        };
        let (mut start, mut length) = (0, constant.len());
        if !holds(start, length) {
            (start, length) = longest_piece(constant.len(), holds);
            let piece = constant[start..start + length].iter();
            if piece.map(|&symbol| information[usize::from(symbol)]).sum::<f64>() < PIECE {
                continue;
            }
        }
        kept[slot(start, length)] = &constant[start..start + length];
    }
    Pattern::from_constants(kept)
}

/// The start and the length of the longest stretch of more than half of `size` that `holds`, as
/// its parts then do. The length is 0 if there is none.
fn longest_piece(size: usize, holds: impl Fn(usize, usize) -> bool) -> (usize, usize) {
    let (mut best, mut wanted) = ((0, 0), size / 2 + 1);
    for start in 0..size {
        if start + wanted <= size && holds(start, wanted) {
            let longer: Vec<usize> = (wanted + 1..=size - start).collect();
            best = (start, wanted + longer.partition_point(|&length| holds(start, length)));
            wanted = best.1 + 1;
        }
    }
    best
}

pub(super) fn misses_at_most(pattern: &Pattern, examples: &[&[u8]], most: usize) -> bool {
    let matcher = pattern.matcher();
    examples.iter().filter(|example| !matcher.is_match(example)).nth(most).is_none()
}

/// `consensus` without the blocks that are weak. Where no model fits, those are likely to be fragments.
pub(super) fn strong_blocks(scorer: &mut Scorer, consensus: &Hypothesis) -> Hypothesis {
    let examples = scorer.sample.matched_by(consensus).len();
    significant(scorer, consensus, Bar::alone((SURPRISE * examples as f64).max(SURE_SURPRISE)))
}

/// [`strong_blocks`], going by some of `lines`.
pub(super) fn strong_blocks_in(lines: &[&[u8]], consensus: &Pattern) -> Pattern {
    let some = lines.iter().copied().step_by(lines.len().div_ceil(SUBSET.0).max(1));
    let (sample, consensus) = (Sample::of(&some.collect::<Vec<_>>()), Hypothesis::of(consensus));
    strong_blocks(&mut Scorer::fitted(&sample, &sample.symbols(), &consensus), &consensus).pattern()
}
