//! Filters out what many reads share although it is no part of the library's design.
//!
//! All of it would shorten the description, so the description length cannot keep it out.
//!
//! | What | How it shows |
//! |---|---|
//! | [One value of a slot](is_value) | It lies at a fixed place, where the other reads have their own |
//! | [A piece of a genome](is_repeat) | It lies anywhere in the reads, or they agree upstream of it too |
//! | [An abundant insert](without_abundant_inserts) | It is all of its reads, and such reads are few |
//! | [A conserved base](built_terminals) | The bases on its two sides are linked, so it lies inside one variable region |

use regpat_core::Gap;

use crate::model::{Background, Layout, NO_GAP, is_solid};
use crate::search::description::Description;
use crate::search::fit::{Fit, Member};
use crate::tuning::{
    BARCODE, COPY, FEW_VALUES, KMER, LARGE_SHARE, LEAST_PAIRS, LINKAGE, LONG_READ, LONGEST_ADAPTER,
    MOST, NEARLY_ALL, SEED_REACH, STAGGER, UPSTREAM_AGREEMENT,
};

/// Whether the layout of `fit` is one value of a slot, which only some reads have. `fit` is of junk,
/// or of what reads have in one gap of a `parent`.
pub(crate) fn is_value(fit: &Fit, parent: Option<(&Layout, usize)>) -> bool {
    let Fit { layout, background, .. } = fit;
    let (terminals, before, after) =
        (layout.terminal_count(), layout.first_gap(), layout.last_gap());
    let is_weak = !is_solid(terminals, background.size());
    let may_be_tag = is_fixed(before) && terminals <= BARCODE;
    let least_share = match parent {
        _ if may_be_tag && others_recur(fit) => NEARLY_ALL,
        // A few bases at a read's end may be a bias of the machine, or of where the read was cut.
        None if is_weak && (is_fixed(before) || is_fixed(after)) => {
            if terminals > 2 {
                MOST
            } else {
                NEARLY_ALL
            }
        }
        None if may_be_tag => LARGE_SHARE,
        None => 0.0,
        // In a gap, a very long block is a gene, and a very short one is a few conserved bases.
        Some(_) if terminals > LONGEST_ADAPTER => NEARLY_ALL,
        Some(_) if is_weak && before != NO_GAP && after != NO_GAP => NEARLY_ALL,
        Some((parent, _)) if !is_weak && is_short_and_floating(parent, background) => 0.0,
        // Any other layout is split only by a linker that many reads have, or an adapter near their end.
        Some((parent, _)) if parent.both_strands || !background.is_long(terminals) => MOST,
        Some(_) if is_fixed(before) => LARGE_SHARE,
        Some((parent, gap))
            if gap == parent.blocks.len() && !is_wide(after) && !others_recur(fit) =>
        {
            0.0
        }
        Some(_) => MOST,
    };
    fit.share() < least_share
}

/// Whether `layout` floats and has only short blocks, which several sequences may share by chance.
fn is_short_and_floating(layout: &Layout, background: &Background) -> bool {
    !is_fixed(layout.first_gap())
        && !layout.blocks.iter().any(|block| background.is_long(block.len()))
}

/// Whether a gap has one length, but for an indel or two.
fn is_fixed(gap: Gap) -> bool {
    gap.high.is_some_and(|high| high <= gap.low + 2)
}

/// Whether a gap varies by more than a short read is long.
fn is_wide(gap: Gap) -> bool {
    gap.high.is_none_or(|high| high > gap.low + 2 * SEED_REACH)
}

/// Whether the reads without the layout have only a few different k-mers where it starts.
fn others_recur(fit: &Fit) -> bool {
    let (start, k) = (fit.layout.first_gap().low, fit.layout.blocks[0].len().min(KMER));
    let is_other = |read: &usize| fit.members.binary_search_by_key(read, |own| own.read).is_err();
    let kmers = (0..fit.reads.len())
        .filter(is_other)
        .filter_map(|read| fit.reads[read].get(start..start + k));
    collision(kmers) > FEW_VALUES + 2.0 * (-fit.background.symbol_bits() * k as f64).exp2()
}

/// `description` without the layouts that have turned out to be pieces of a genome.
pub(crate) fn without_repeats(description: Description) -> Description {
    description.without(|index| is_repeat(&description.fits[index], true))
}

/// Whether the layout of `fit` is a piece of a genome: a repeat, or a part of a transcript.
pub(crate) fn is_repeat(fit: &Fit, is_junk: bool) -> bool {
    let Fit { layout, reads, background, context, .. } = fit;
    if !background.has_strands() || is_tail(fit) {
        return false;
    }
    let is_rare = 2 * fit.members.len() < if is_junk { context.sample_size } else { reads.len() };
    let is_tandem = layout.blocks.iter().all(|block| is_periodic(block));
    let is_loose = is_wide(layout.first_gap()) && is_wide(layout.last_gap());
    let is_genomic = match reads.iter().map(|read| read.len()).sum::<usize>()
        > LONG_READ * reads.len()
    {
        true if is_loose => is_rare || is_tandem || !is_junk,
        true => is_junk && is_short_and_floating(layout, background) && fit.share() < NEARLY_ALL,
        false => is_rare && (is_tandem || layout.both_strands) && floats(fit),
    };
    let is_short = !layout.blocks.iter().any(|block| background.is_long(block.len()));
    is_genomic || ((is_rare || is_short || is_wide(layout.first_gap())) && agree_upstream(fit))
}

/// Whether the layout is a run of one base that reaches_end to the end of most of its reads, as poly-A does,
/// or the poly-G of a sequencer that has lost its signal. A genome's runs end anywhere.
fn is_tail(fit: &Fit) -> bool {
    const END: usize = 8;
    let mut terminals = fit.layout.blocks.iter().flatten();
    let Some(base) = terminals.next().filter(|&base| terminals.all(|other| other == base)) else {
        return false;
    };
    let reaches_end = |member: &Member| {
        member.strand.iter().rev().take(END).filter(|&own| own == base).count() + 1 >= END
    };
    fit.share_of_members(reaches_end) >= NEARLY_ALL
}

/// Whether the layout starts in the first quarter of some reads, and near the middle or later in others.
fn floats(fit: &Fit) -> bool {
    let place = |Member { strand, alignment, .. }: &Member| {
        Some(alignment.cells.first()?.span()?.0 as f64 / strand.len() as f64)
    };
    let is_common =
        |is: fn(f64) -> bool| fit.share_of_members(|member| place(member).is_some_and(is)) > 0.1;
    is_common(|place| place < 0.25) && is_common(|place| place > 0.4)
}

/// Whether `block` is mostly a tandem repeat with a period of up to six, like poly-A or (CA)n.
fn is_periodic(block: &[u8]) -> bool {
    (1..=(block.len() / 2).clamp(1, 6)).any(|period| {
        let changes = block.iter().zip(&block[period..]).filter(|(a, b)| a != b).count();
        4 * changes <= block.len()
    })
}

/// Whether the reads also agree just before the longest block, at a place where no barcode can lie.
/// Then they are copies of a few longer sequences. Before an adapter, each read has its own insert.
fn agree_upstream(fit: &Fit) -> bool {
    let Layout { blocks, gaps, .. } = &fit.layout;
    let longest = (0..blocks.len()).rev().max_by_key(|&block| blocks[block].len()).unwrap_or(0);
    let first: usize = blocks[..longest].iter().map(Vec::len).sum();
    let upstream = fit.members.iter().filter_map(|member| {
        member.strand[..member.alignment.cells[first].span()?.0].last_chunk::<KMER>()
    });
    let may_be_tag =
        |gap: &Gap| gap.high.is_some_and(|high| high <= (gap.low + STAGGER).min(2 * BARCODE));
    !gaps[..=longest].iter().all(may_be_tag) && collision(upstream) > UPSTREAM_AGREEMENT
}

/// `description` without the layouts that fill nearly all of their reads. They stay if half of the
/// reads are such copies, since those are amplicons. One short block that floats in a minority of the
/// reads is dropped too.
pub(crate) fn without_abundant_inserts(description: Description) -> Description {
    let is_copy = |index: usize| {
        let is_filled = |member: &Member| {
            let held = member.alignment.cells.iter().filter(|cell| cell.span().is_some());
            held.count() as f64 >= COPY * member.strand.len() as f64
        };
        let filled = description.members(index).filter(|member| is_filled(member));
        2 * filled.count() > description.count(index)
    };
    let copies = (0..description.fits.len()).filter(|&index| is_copy(index));
    let is_few = |count: usize| 2 * count < description.reads.len();
    let are_few = is_few(copies.map(|index| description.count(index)).sum());
    // Such a block is dropped only at the end of the search, since it might have grown.
    let is_word = |index: usize| {
        let Fit { layout, background, .. } = &*description.fits[index];
        layout.blocks.len() == 1
            && is_short_and_floating(layout, background)
            && is_few(description.count(index))
    };
    description.without(|index| (are_few && is_copy(index)) || is_word(index))
}

/// For each terminal of `fit`, whether it is a part of the design. In DNA, a short block is not if a
/// few barcodes or the variants of a gene merely agree on it. Nor are one or two bases at no fixed
/// place, since any read has those.
pub(crate) fn built_terminals(fit: &Fit) -> Vec<bool> {
    let Fit { layout: Layout { blocks, gaps, .. }, background, .. } = fit;
    if !background.has_strands() {
        return vec![true; fit.layout.terminal_count()];
    }
    let varies = |gap: usize| gaps[gap].high != Some(gaps[gap].low);
    let mut built = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let (first, last) = (built.len(), built.len() + block.len() - 1);
        let is_short = !background.is_long(block.len());
        let floats = block.len() <= 2 && varies(index) && varies(index + 1);
        let is_chance = floats || (is_short && are_sides_linked(fit, first, last));
        built.extend(std::iter::repeat_n(!is_chance, block.len()));
    }
    built
}

/// Whether two reads that agree on the bases before some terminals agree after them more often than
/// others do.
fn are_sides_linked(fit: &Fit, first: usize, last: usize) -> bool {
    const K: usize = 4;
    let sides = fit.members.iter().filter_map(|Member { strand, alignment, .. }| {
        let (start, end) = (alignment.cells[first].span()?.0, alignment.cells[last].span()?.1);
        Some((&strand[start.saturating_sub(K)..start], strand.get(end..end + K)?))
    });
    let apart = collision(sides.clone().map(|sides| sides.0))
        * collision(sides.clone().map(|sides| sides.1));
    let pairs = fit.members.len().pow(2) as f64 / 2.0;
    apart * pairs >= LEAST_PAIRS && collision(sides) > LINKAGE * apart
}

/// The chance that two of `values` are equal.
fn collision<T: Ord>(values: impl Iterator<Item = T>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    let pairs = |count: usize| (count * count.saturating_sub(1)) as f64;
    values.chunk_by(T::eq).map(|same| pairs(same.len())).sum::<f64>() / pairs(values.len()).max(1.0)
}
