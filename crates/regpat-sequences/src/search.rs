//! Finds the layouts that describe some reads most briefly.
//!
//! A [`seed`] is a word in more reads than chance allows. It [`grow`]s into a layout by turns of
//! aligning (a [`trial`]) and voting (a [`pile`]), and may [`branch`] into several. What is only a
//! genome's [`repeat`] is passed over. The reads that are left give the next seed, and at the end
//! the layouts compete, and a [`jury`] keeps those that pay for themselves.

mod branch;
mod grow;
mod jury;
mod pile;
mod repeat;
mod seed;
mod tidy;
mod trial;
mod walk;

use regpat_core::Template;

use crate::model::Background;
use crate::search::trial::Trial;
use crate::tuning::{LEAST_READS, LEAST_SHARE, MOST_FAILURES, MOST_TEMPLATES};

/// The templates of `reads`, which are distinct, in upper case, and in a random order.
pub(crate) fn search(reads: &[&[u8]], background: &Background) -> Vec<Template> {
    let least = LEAST_READS.max((LEAST_SHARE * reads.len() as f64) as usize);
    let (mut rest, mut layouts, mut seeds, mut failures) = (reads.to_vec(), Vec::new(), 0, 0);
    while layouts.len() < MOST_TEMPLATES && failures < MOST_FAILURES {
        let Some(seed) = seed::of_reads(&rest, background, least) else { break };
        let working = grow::working_set(&rest, seed.holders.len());
        let settled = grow::settle(Trial::new(seed.layout.clone(), working, background));
        let settled = settled.map(grow::on_both_strands);
        let first = settled.as_ref().map(|trial| trial.layout.clone());
        let is_built = |trial: &Trial| {
            let share = trial.share() * rest.len() as f64 / reads.len() as f64;
            !repeat::is_repeat(trial, share)
        };
        let grown = settled.filter(is_built).and_then(grow::grow);
        let grown = grown.filter(|trial| is_built(trial) && repeat::stands_out(trial));
        let found = grown.map_or_else(Vec::new, |trial| branch::branches(&trial));
        tracing::debug!(seed = %seed.layout, holders = seed.holders.len(), found = found.len());
        let mut explained = vec![false; rest.len()];
        for layout in if found.is_empty() { first.as_slice() } else { &found } {
            tracing::debug!(%layout);
            let trial = Trial::new(layout.clone(), &rest, background);
            trial.explained().for_each(|read| explained[read] = true);
        }
        if found.is_empty() || explained.iter().filter(|&&is| is).count() < least.div_ceil(2) {
            failures += 1;
            seed.holders.iter().for_each(|&read| explained[read] = true);
        }
        seeds += 1;
        layouts.extend(found.into_iter().map(|layout| (seeds, layout)));
        let mut explained = explained.into_iter();
        rest.retain(|_| explained.next() == Some(false));
    }
    layouts.truncate(MOST_TEMPLATES);
    jury::templates(layouts, reads, background, least)
}
