//! Takes from a layout what does not earn its place.

use regpat_core::Gap;

use crate::model::Layout;
use crate::search::pile::Pile;
use crate::search::shreds::without_shreds;
use crate::search::trial::Trial;
use crate::tuning::{ERRORS, FIXED_START, JOINED_GAP, VIEW};

/// `trial` without shreds, frays and blocks that do not pay, and with gaps ending where runs start.
pub(crate) fn tidy(mut trial: Trial) -> Trial {
    if let Some(layout) = without_shreds(&trial) {
        trial = trial.of(layout);
    }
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
    (0..trial.layout.blocks.len()).fold(trial, with_run_start)
}

/// `trial` with the gap before a run such as poly-T measured to where the run starts. A block can
/// slide along its run at no cost, and so blurs the gap.
fn with_run_start(trial: Trial, block: usize) -> Trial {
    let Layout { blocks, gaps, .. } = &trial.layout;
    let (Some(high), Some(symbol)) = (gaps[block].high, run(blocks[block].iter())) else {
        return trial;
    };
    let pile = Pile::new(&trial);
    let texts = pile.fillings(blocks[..block].iter().map(Vec::len).sum());
    let lengths = texts.map(|(_, text)| text.len() - length_of_run(text, symbol)).collect();
    let Some((low, longest)) = usual_starts(lengths, symbol, &trial) else { return trial };
    let gap = Gap { low, high: Some(longest) };
    if low == 0 || longest > high || gap == gaps[block] {
        return trial;
    }
    let mut layout = trial.layout.clone();
    layout.gaps[block] = gap;
    if let Some(after) = layout.gaps[block + 1].high.as_mut().filter(|after| **after > 0) {
        *after += high - low;
    }
    trial.of(layout)
}

/// The least and the greatest usual length of a gap, given these `lengths` up to a run of `symbol`.
/// None if they are too many for a stagger.
fn usual_starts(mut lengths: Vec<usize>, symbol: u8, trial: &Trial) -> Option<(usize, usize)> {
    const STAGGERS: f64 = 9.0;
    lengths.sort_unstable();
    let shares = lengths.chunk_by(|a, b| a == b);
    let shares = shares.map(|same| (same[0], same.len() as f64 / lengths.len() as f64));
    let (usual, top) = shares.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
    // The gap's last symbol may be the run's by chance, and about half of all errors shift the run.
    let unharmed = (1.0 - trial.layout.errors).powf(usual as f64 / 2.0);
    let expected = (1.0 - trial.background.chance(&[symbol])) * unharmed;
    let least = if top >= FIXED_START * expected { top } else { top / 2.0 };
    let mut common = shares.filter(|&(_, share)| share >= least).map(|(length, _)| length);
    let low = common.next()?;
    (top * STAGGERS >= 1.0).then(|| (low, common.last().unwrap_or(low)))
}

/// The length of the run of `symbol` that ends `text`. It goes on past an error.
fn length_of_run(text: &[u8], symbol: u8) -> usize {
    let length = text.iter().rev().take_while(|&&own| own == symbol).count();
    match text[..text.len() - length].split_last() {
        Some((_, rest)) if rest.ends_with(&[symbol; 3]) => length + 1 + length_of_run(rest, symbol),
        _ => length,
    }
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
