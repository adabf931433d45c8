//! Runs of one symbol, such as poly-T, which have their own length in each read.

use regpat_core::Gap;

use crate::model::{Layout, usual_lengths};
use crate::search::pile::Pile;
use crate::search::trial::Trial;
use crate::tuning::{FIXED_START, JOINED_GAP};

/// `trial` with the gap before a run such as poly-T measured to where the run starts. A block can
/// slide along its run at no cost, and so blurs the gap.
pub(crate) fn with_run_start(trial: Trial, block: usize) -> Trial {
    let Layout { blocks, gaps, .. } = &trial.layout;
    let own = &blocks[block];
    let is_mostly = |&symbol: &u8| 4 * own.iter().filter(|&&s| s == symbol).count() > 3 * own.len();
    let Some(symbol) = run(own.iter()).filter(is_mostly) else { return trial };
    let pile = Pile::new(&trial);
    let texts = pile.fillings(blocks[..block].iter().map(Vec::len).sum());
    let lengths = texts.map(|(_, text)| text.len() - length_of_run(text, symbol)).collect();
    let gap = gap_before_run(lengths, trial.background.chance(&[symbol]), trial.layout.errors);
    if gap.low == 0 || gap == gaps[block] {
        return trial;
    }
    let mut layout = trial.layout.clone();
    layout.gaps[block] = gap;
    // What the block no longer slides over lies after it.
    let after = &mut layout.gaps[block + 1];
    let earlier = gaps[block].high.zip(gap.high).map_or(0, |(old, new)| old.saturating_sub(new));
    let slide = earlier.max(gaps[block].low.saturating_sub(gap.low));
    after.high = after.high.map(|high| if high > 0 { high + slide } else { 0 });
    trial.of(layout)
}

/// The gap that has these `lengths` up to a run, whose symbol has this `chance`.
fn gap_before_run(mut lengths: Vec<usize>, chance: f64, errors: f64) -> Gap {
    /// The most lengths of a stagger.
    const STAGGERS: f64 = 9.0;
    lengths.sort_unstable();
    let shares = lengths.chunk_by(|a, b| a == b);
    let shares = shares.map(|same| (same[0], same.len() as f64 / lengths.len() as f64));
    let top = shares.clone().max_by(|a, b| a.1.total_cmp(&b.1));
    let Some((usual, top)) = top.filter(|top| top.1 * STAGGERS >= 1.0) else {
        return usual_lengths(lengths, errors);
    };
    // The gap's last symbol may be the run's by chance, and about half of all errors shift the run.
    let expected = (1.0 - chance) * (1.0 - errors).powf(usual as f64 / 2.0);
    let least = if top >= FIXED_START * expected { top } else { top / 2.0 };
    let common = shares.filter(|&(_, share)| share >= least).map(|(length, _)| length);
    Gap { low: common.clone().min().unwrap_or(usual), high: common.max() }
}

/// The length of the run of `symbol` that ends `text`. It goes on past an error.
fn length_of_run(text: &[u8], symbol: u8) -> usize {
    let length = text.iter().rev().take_while(|&&own| own == symbol).count();
    match text[..text.len() - length].split_last() {
        Some((_, rest)) if rest.ends_with(&[symbol; 3]) => length + 1 + length_of_run(rest, symbol),
        _ => length,
    }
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
