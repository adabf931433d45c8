//! Takes from a layout what does not earn its place.

use regpat_core::Gap;

use crate::model::Layout;
use crate::search::pile::Pile;
use crate::search::trial::Trial;
use crate::tuning::{FIRST_ERRORS, JOINED_GAP, RUN_BITS, VIEW};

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
            trial = if is_slight && *errors > FIRST_ERRORS {
                trial.of(shorter)
            } else {
                better(trial, shorter)
            };
        }
    }
    for block in 0..trial.layout.blocks.len() {
        trial = with_shorter_run(trial, block);
    }
    // A run such as poly-T seems to start early whenever the gap before it ends in its symbol.
    for block in 0..trial.layout.blocks.len() {
        let Gap { low, high: Some(high) } = trial.layout.gaps[block] else { continue };
        if (1..=4).contains(&(high - low)) && run(trial.layout.blocks[block].iter()).is_some() {
            let mut fixed = trial.layout.clone();
            fixed.gaps[block].low = high;
            trial = better(trial, fixed);
        }
    }
    trial
}

/// `trial` with a long run at a block's end cut back while that pays. A run that is too long for
/// most reads is not voted down, since it slides to where their errors fall on different columns.
fn with_shorter_run(mut trial: Trial, block: usize) -> Trial {
    const LONG: usize = 10;
    loop {
        let mut shorter = trial.layout.clone();
        let symbols = &mut shorter.blocks[block];
        let is_run =
            |part: Option<&[u8; LONG]>| part.is_some_and(|part| part.iter().all(|&s| s == part[0]));
        let gap = if is_run(symbols.last_chunk()) {
            symbols.truncate(symbols.len() - 2);
            &mut shorter.gaps[block + 1]
        } else if is_run(symbols.first_chunk()) {
            symbols.drain(..2);
            &mut shorter.gaps[block]
        } else {
            return trial;
        };
        *gap = Gap { low: gap.low, high: gap.high.map(|high| high + 2) };
        let shorter = trial.of(shorter);
        let measured = Pile::new(&shorter).layout().filter(|l| l.blocks == shorter.layout.blocks);
        let shorter = measured.map_or(shorter, |layout| trial.of(layout));
        // A run that a fifth of the reads lack still pays, but would count their ends as errors.
        if shorter.worth() < trial.worth() - RUN_BITS * trial.members().len() as f64 {
            return trial;
        }
        trial = shorter;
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
