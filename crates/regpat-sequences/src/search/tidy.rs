//! Takes from a layout what does not earn its place.

use regpat_core::Gap;

use crate::model::Layout;
use crate::search::runs::{is_fray, with_run_start};
use crate::search::shreds::without_shreds;
use crate::search::trial::Trial;
use crate::tuning::{ERRORS, JOINED_GAP, VIEW};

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

fn better(trial: Trial, layout: Layout) -> Trial {
    let other = trial.of(layout);
    if other.worth() > trial.worth() { other } else { trial }
}
