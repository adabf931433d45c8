//! Takes from a layout what does not earn its place.

use regpat_core::Gap;

use crate::model::Layout;
use crate::search::trial::Trial;
use crate::tuning::{ERRORS, JOINED_GAP, VIEW};

/// `trial` without frays and blocks that do not pay, and with gaps fixed where that is as good.
pub(crate) fn tidy(mut trial: Trial) -> Trial {
    let mut layout = trial.layout.clone();
    while let Some(fray) = (0..layout.blocks.len()).find(|&block| is_fray(&layout, block)) {
        layout = layout.without(fray);
    }
    if layout != trial.layout {
        trial = trial.of(layout);
    }
    let places = |gap: &Gap| gap.high.unwrap_or(VIEW) + 1 - gap.low;
    for block in (0..trial.layout.blocks.len()).rev() {
        // Only a short block that floats can be there by chance.
        let Layout { blocks, gaps, errors, .. } = &trial.layout;
        let room = places(&gaps[block]).min(places(&gaps[block + 1]));
        if room > 1 && blocks.len() > 1 && blocks[block].len() < JOINED_GAP {
            let shorter = trial.layout.without(block);
            // With errors allowed, such a block is found wherever it is looked for.
            let is_slight = room as f64 * trial.background.chance(&blocks[block]) > 0.5;
            let is_lone = blocks[block].len() == 1 && trial.background.size() <= 4;
            trial = if (is_slight && *errors > 5.0 * ERRORS.0) || is_lone {
                trial.of(shorter)
            } else {
                better(trial, shorter)
            };
        }
    }
    (0..trial.layout.blocks.len()).fold(trial, with_fixed_start)
}

/// `trial` with a fixed gap before a run such as poly-T, which can slide by a few places at little
/// cost, and so blurs the gap. Of the lengths that are about as good as the best, it takes the least.
fn with_fixed_start(trial: Trial, block: usize) -> Trial {
    const SLIDE: usize = 4;
    let Gap { low, high: Some(high) } = trial.layout.gaps[block] else { return trial };
    if high - low > SLIDE || run(trial.layout.blocks[block].iter()).is_none() {
        return trial;
    }
    let fixed = (low.saturating_sub(SLIDE / 2).max(1)..=high).map(|length| {
        let mut layout = trial.layout.clone();
        layout.gaps[block] = Gap { low: length, high: Some(length) };
        if let Some(Gap { high: Some(after), .. }) =
            layout.gaps.get_mut(block + 1).filter(|gap| gap.high != Some(0))
        {
            *after += high - length;
        }
        trial.of(layout)
    });
    let fixed: Vec<_> = fixed.collect();
    let best = fixed.iter().map(Trial::worth).fold(trial.worth(), f64::max);
    let enough = best - trial.members().len() as f64;
    fixed.into_iter().find(|fixed| fixed.worth() >= enough).unwrap_or(trial)
}

fn better(trial: Trial, layout: Layout) -> Trial {
    let other = trial.of(layout);
    if other.worth() > trial.worth() { other } else { trial }
}

/// Whether a block only goes on with a longer run of one symbol beside it. Such a run, poly-A say,
/// has its own length in each read, and the longer ones belong to the gap.
pub(crate) fn is_fray(layout: &Layout, block: usize) -> bool {
    let own = &layout.blocks[block];
    // Of two symbols, runs are everywhere.
    let is_bits = own.iter().any(u8::is_ascii_digit);
    let continues = |gap: usize, neighbour: usize, run: Option<u8>| {
        let is_near = layout.gaps[gap].low <= 4
            && layout.gaps[gap].high.is_some_and(|high| high <= 2 * JOINED_GAP);
        !is_bits
            && is_near
            && layout.blocks[neighbour].len() >= own.len()
            && own.iter().all(|&symbol| Some(symbol) == run)
    };
    let (before, after) =
        (block.checked_sub(1), Some(block + 1).filter(|&b| b < layout.blocks.len()));
    before.is_some_and(|b| continues(block, b, run(layout.blocks[b].iter().rev())))
        || after.is_some_and(|b| continues(b, b, run(layout.blocks[b].iter())))
}

/// The symbol that `symbols` start with four times or more.
fn run<'a>(mut symbols: impl Iterator<Item = &'a u8>) -> Option<u8> {
    let first = *symbols.next()?;
    (symbols.take(3).filter(|&&symbol| symbol == first).count() == 3).then_some(first)
}
