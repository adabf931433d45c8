//! Makes a layout the consensus of its reads.

use crate::model::Layout;
use crate::search::biology;
use crate::search::fit::{Fit, Member};
use crate::search::pileup::Pileup;
use crate::tuning::{LEAST_STRAND, MOST, ROUNDS, WORKING_BYTES, WORKING_READS};

/// The first of `reads`: enough to shape a layout that so many `members` among them have.
pub(crate) fn working_set<'a>(reads: &'a [&'a [u8]], members: usize) -> &'a [&'a [u8]] {
    let bytes: usize = reads.iter().map(|read| read.len()).sum();
    let wanted =
        (WORKING_BYTES * reads.len() / bytes.max(1)).clamp(WORKING_READS / 3, WORKING_READS);
    &reads[..reads.len().min(wanted * reads.len() / members.max(1))]
}

/// Calls the columns and aligns in turn, until the terminals stay as they are. None if none is left.
pub(crate) fn consensus(mut fit: Fit) -> Option<Layout> {
    /// So many rounds may go to lengthening blocks, before anything is looked for beyond them.
    const PATIENCE: usize = 3;
    let (mut seen, mut extends) = (Vec::new(), true);
    for round in 0..ROUNDS {
        let mut pileup = Pileup::new(&fit, fit.members.iter());
        pileup.call();
        // A walk's terminals are only proposed, so the last rounds must be left to the calls.
        extends &= round + 2 < ROUNDS && (round < PATIENCE || !fit.context.is_spent());
        let is_early = extends && pileup.lengthen() && round < PATIENCE;
        if extends && !is_early {
            pileup.explore();
        }
        let layout = pileup.layout()?;
        tracing::trace!(round, %layout);
        if layout.blocks == fit.layout.blocks && !is_early {
            break;
        }
        extends &= is_early || !seen.contains(&layout.blocks);
        seen.push(std::mem::take(&mut fit.layout.blocks));
        fit = fit.of(layout);
    }
    let mut pileup = Pileup::new(&fit, fit.members.iter());
    pileup.retain(&biology::built_terminals(&fit));
    let mut layout = pileup.layout()?;
    // It lies on the strand that most reads are, and on that alone if few are the other.
    let reversed = fit.share_of_members(Member::is_reversed);
    layout.both_strands = reversed.min(1.0 - reversed) >= LEAST_STRAND;
    Some(if reversed > MOST { layout.mirrored() } else { layout })
}
