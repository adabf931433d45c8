//! Makes a layout the consensus of its reads.

use std::borrow::Cow;

use crate::model::Layout;
use crate::search::biology;
use crate::search::fit::{Fit, Member};
use crate::search::pileup::Pileup;
use crate::tuning::{LEAST_STRAND, ROUNDS, WORKING_BYTES, WORKING_READS};

/// The first of `reads`: enough for the consensus of a layout that has so many `members` among them.
pub(crate) fn working_set<'a>(reads: &'a [&'a [u8]], members: usize) -> &'a [&'a [u8]] {
    let bytes: usize = reads.iter().map(|read| read.len()).sum();
    let wanted =
        (WORKING_BYTES * reads.len() / bytes.max(1)).clamp(WORKING_READS / 3, WORKING_READS);
    &reads[..reads.len().min(wanted * reads.len() / members.max(1))]
}

/// Calls the columns and aligns in turn, until the terminals stay as they are. None if none is left.
pub(crate) fn consensus(mut fit: Fit) -> Option<Layout> {
    let mut seen = Vec::new();
    for round in 0..ROUNDS {
        let mut pileup = Pileup::new(&fit, fit.members.iter());
        pileup.call();
        // New terminals must be confirmed on realigned reads, so the last two rounds add none.
        if round + 2 < ROUNDS && !seen.contains(&fit.layout.blocks) {
            pileup.extend();
        }
        let layout = pileup.layout()?;
        if layout.blocks == fit.layout.blocks {
            break;
        }
        seen.push(std::mem::take(&mut fit.layout.blocks));
        fit = Fit::new(layout, fit.reads, fit.context);
    }
    let mut pileup = Pileup::new(&fit, fit.members.iter());
    pileup.retain(&biology::built_terminals(&fit));
    let mut layout = pileup.layout()?;
    let is_reversed = |member: &Member| matches!(member.strand, Cow::Owned(_));
    layout.both_strands = fit.share_of_members(is_reversed) >= LEAST_STRAND;
    Some(layout)
}
