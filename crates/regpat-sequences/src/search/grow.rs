//! Grows a seed into a whole layout.

use regpat_core::Gap;

use crate::align::Cell;
use crate::model::{Layout, is_solid};
use crate::search::pile::Pile;
use crate::search::repeat::floats;
use crate::search::runs::is_fray;
use crate::search::seed::{self, Support};
use crate::search::tidy::tidy;
use crate::search::trial::{Member, Trial};
use crate::tuning::{
    DIVERGED, LEAST_READS, LEAST_SEEN, LEAST_STRAND, MARGIN, MOST, MOST_BLOCKS, PRECISION, ROUNDS,
    SEED_REACH, WALK, WORKING_BYTES, WORKING_READS,
};

/// The first of `reads`: enough to shape a layout that so many `members` among them have.
pub(crate) fn working_set<'a>(reads: &'a [&'a [u8]], members: usize) -> &'a [&'a [u8]] {
    let bytes: usize = reads.iter().map(|read| read.len()).sum();
    let wanted =
        (WORKING_BYTES * reads.len() / bytes.max(1)).clamp(WORKING_READS / 3, WORKING_READS);
    &reads[..reads.len().min(wanted * reads.len() / members.max(1))]
}

/// The best layout that a settled one leads to. None if it does not pay for itself.
pub(crate) fn grow(trial: Trial) -> Option<Trial> {
    let trial = tidy(with_best_end(as_read(on_both_strands(mend(fill(trial))))));
    (trial.worth() > 0.0).then_some(trial)
}

/// `trial` with the blocks that are found in its gaps, from left to right.
fn fill(mut trial: Trial) -> Trial {
    let (mut gap, mut added) = (0, 0);
    while gap < trial.layout.gaps.len() && added < MOST_BLOCKS && !trial.scope.is_spent() {
        match with_block(&trial, gap) {
            Some(better) => (trial, added) = (better, added + 1),
            None => gap += 1,
        }
    }
    trial
}

/// Votes and aligns in turn, until the terminals stay as they are.
pub(crate) fn settle(mut trial: Trial) -> Option<Trial> {
    /// So many rounds may go to lengthening blocks, before anything is looked for beyond them.
    const PATIENCE: usize = 3;
    let (mut seen, mut extends) = (Vec::new(), true);
    for round in 0..ROUNDS {
        let mut pile = Pile::new(&trial);
        pile.vote();
        // A walk's terminals are only proposed, so the last rounds must be left to the vote.
        extends &= round + 2 < ROUNDS && (round < PATIENCE || !trial.scope.is_spent());
        let is_early = extends && pile.lengthen() && round < PATIENCE;
        if extends && !is_early {
            pile.explore();
        }
        let layout = pile.layout()?;
        let is_settled = layout.blocks == trial.layout.blocks && !is_early;
        extends &= is_early || !seen.contains(&layout.blocks);
        seen.push(std::mem::take(&mut trial.layout.blocks));
        tracing::trace!(round, %layout);
        trial = trial.of(layout);
        if is_settled && round > 0 {
            break;
        }
    }
    Some(trial)
}

/// `trial` on both strands, if a fair share of the reads are the other one.
pub(crate) fn on_both_strands(trial: Trial) -> Trial {
    let is_solid = is_solid(trial.layout.terminal_count() + 1, trial.background.size());
    if trial.layout.both_strands || !trial.background.has_strands() || !is_solid {
        return trial;
    }
    let both = trial.of(Layout { both_strands: true, ..trial.layout.clone() });
    if both.reversed_share() >= LEAST_STRAND && both.worth() > trial.worth() + MARGIN {
        settle(both).unwrap_or(trial)
    } else {
        trial
    }
}

/// `trial` on the strand that most reads are, and on that alone if few are the other.
fn as_read(mut trial: Trial) -> Trial {
    if trial.reversed_share() > MOST {
        trial = trial.of(trial.layout.mirrored());
    }
    if trial.layout.both_strands && trial.reversed_share() < LEAST_STRAND {
        trial = trial.of(Layout { both_strands: false, ..trial.layout.clone() });
    }
    trial
}

/// `trial` with a block that most reads have somewhere in `gap`, if that pays.
fn with_block<'a>(trial: &Trial<'a>, gap: usize) -> Option<Trial<'a>> {
    let Trial { layout, scope, .. } = trial;
    // Walks have seen all of a short gap of one length, and of one that is nearly none.
    let Gap { low, high } = layout.gaps[gap];
    if high.is_some_and(|high| high < 2 || (high == low && high <= WALK)) {
        return None;
    }
    let pile = Pile::new(trial);
    let before = layout.blocks[..gap].iter().map(Vec::len).sum();
    let texts: Vec<_> = pile.fillings(before).map(|(_, text)| text).collect();
    let least = LEAST_READS.max((LEAST_SEEN * texts.len() as f64) as usize);
    let seed = seed::best(&texts, scope, least, Support::may_be_in_all)?;
    let inner = Layout { errors: layout.errors.max(seed.layout.errors), ..seed.layout };
    if (0..inner.blocks.len()).any(|block| is_fray(&layout.with(gap, &inner), gap + block)) {
        return None;
    }
    // On the gap alone, where the other blocks cannot vouch for a read that lacks this one.
    let inner = settle(Trial::new(inner, &texts, scope))?;
    // Only a read's end can cut a gap short.
    let is_last = gap == layout.blocks.len();
    if !is_common(&inner, if is_last { seed.texts } else { texts.len() }) {
        return None;
    }
    let mut longer = layout.with(gap, &inner.layout);
    longer.cut_short |= is_last && (inner.layout.cut_short || seed.texts < texts.len());
    settle(trial.of(longer)).filter(|longer| {
        longer.layout.terminal_count() > layout.terminal_count() && longer.worth() > trial.worth()
    })
}

/// Whether the block of `trial` is in most of so many `texts`. More is asked
/// of one that is tied to neither side of a long gap, since it may be the genome's own.
fn is_common(trial: &Trial, texts: usize) -> bool {
    let Layout { blocks, gaps, .. } = &trial.layout;
    let share = trial.members().len() as f64 / texts as f64;
    let is_wide = |gap: &Gap| gap.high.is_none_or(|high| high > gap.low + 2 * SEED_REACH);
    if is_wide(&gaps[0]) && is_wide(&gaps[blocks.len()]) {
        share >= PRECISION && !(trial.background.has_strands() && floats(trial))
    } else {
        share >= MOST
    }
}

/// `trial` with its short blocks taken away and grown anew, if some may be out of step and that is
/// better. Where errors are many, nothing is a sign of that.
fn mend(trial: Trial) -> Trial {
    let Layout { blocks, errors, .. } = &trial.layout;
    let is_weak = |block: &usize| !is_solid(blocks[*block].len(), trial.background.size());
    let weak = (0..blocks.len()).rev().filter(is_weak);
    if *errors > DIVERGED
        || weak.clone().count() == blocks.len()
        || !weak.clone().any(|block| may_be_out_of_step(&trial, block))
        || trial.scope.is_spent()
    {
        return trial;
    }
    let bare = weak.fold(trial.layout.clone(), |layout, block| layout.without(block));
    // Without a walk first, which would find the same shreds.
    let bare = trial.of(bare);
    let bare = Pile::new(&bare).layout().map_or(bare, |measured| trial.of(measured));
    settle(fill(bare)).filter(|mended| mended.worth() > trial.worth()).unwrap_or(trial)
}

/// Whether a short block may be what is left of a longer one where reads lie a place apart. They still
/// agree wherever a symbol is doubled, and such terminals hold each other in place: with small gaps
/// between, in a long row, or as a base or two beside a gap that varies.
fn may_be_out_of_step(trial: &Trial, block: usize) -> bool {
    const NEAR: usize = 4;
    let (Layout { blocks, gaps, .. }, background) = (&trial.layout, trial.background);
    let varies = |gap: usize| gaps[gap].high != Some(gaps[gap].low);
    let is_small = |gap: usize| {
        (1..blocks.len()).contains(&gap) && gaps[gap].high.is_some_and(|high| high <= NEAR)
    };
    let is_lone = blocks[block].len() <= 2 && background.has_strands();
    let row = blocks[block..].iter().take_while(|block| !is_solid(block.len(), background.size()));
    row.count() >= NEAR || (block..block + 2).any(|gap| varies(gap) && (is_lone || is_small(gap)))
}

/// `trial` with reads that are cut short, or with whole ones, whichever explains them better.
fn with_best_end(trial: Trial) -> Trial {
    let other = trial.of(Layout { cut_short: !trial.layout.cut_short, ..trial.layout.clone() });
    let worth = |trial: &Trial| trial.worth() - f64::from(trial.layout.cut_short) * MARGIN;
    // To be cut short also frees the last gap from its law, which says nothing of the reads.
    let is_idle = |trial: &Trial| {
        let is_cut = |member: &&Member| member.alignment.cells.last() == Some(&Cell::Unseen);
        trial.layout.cut_short
            && 200 * trial.members().filter(is_cut).count() < trial.members().len()
    };
    let is_better = !is_idle(&other) && (is_idle(&trial) || worth(&other) > worth(&trial));
    if is_better { settle(other).unwrap_or(trial) } else { trial }
}
