//! The part of a sample on which the slow models are weighed.

use crate::likelihood::model::{Background, Hypothesis, Sample};
use crate::likelihood::tuning::rivals::{LEAST_SUBSET, SUBSET};
use crate::likelihood::tuning::score::HORIZON;

/// All of `lines`, which are shortest first, if patterns like `hypothesis` can be planted in them
/// quickly. Otherwise the shortest, which tell the most, and some of all lengths, which show drift.
pub(super) fn subset(lines: &[&[u8]], hypothesis: &Hypothesis, background: &Background) -> Sample {
    // A block has places in proportion to the line's slack, and each pairs with those of the next.
    let rates = hypothesis.blocks().map(|block| background.log_probability(block).exp());
    let rates: Vec<f64> = rates.collect();
    let pairing = rates.iter().map(|rate| rate * rate / 2.0).sum::<f64>();
    let wait: f64 = hypothesis.blocks().map(|block| background.mean_wait(block)).sum();
    let share = |line: &&[u8]| {
        let length = line.len() as f64;
        let slack = (length - wait / 2.0).max(length / 4.0);
        (1.0 / SUBSET.0 as f64)
            .max(length / SUBSET.1 as f64)
            .max(pairing * slack * slack / SUBSET.2)
    };
    if lines.iter().map(share).sum::<f64>() <= 1.0 {
        return Sample::of(lines);
    }

    let horizon = HORIZON.0 * lines[lines.len() / 2].len() + HORIZON.1;
    let lines = &lines[..lines.partition_point(|line| line.len() <= horizon)];
    let mut spent = 0.0;
    let shortest = lines.iter().take_while(|line| {
        spent += share(line);
        spent <= 0.5
    });
    let (shortest, others) = lines.split_at(shortest.count().max(LEAST_SUBSET).min(lines.len()));
    let stride = (2.0 * others.iter().map(share).sum::<f64>()).ceil().max(1.0) as usize;
    let spread = others.iter().skip(stride / 2).step_by(stride);
    Sample::of(&shortest.iter().chain(spread).copied().collect::<Vec<_>>())
}
