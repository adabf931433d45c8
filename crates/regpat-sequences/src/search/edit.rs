//! The changes to a description that are tried.

use std::collections::{HashMap, HashSet};

use regpat_core::Gap;

use crate::model::{Layout, is_solid};
use crate::search::biology;
use crate::search::consensus::{consensus, working_set};
use crate::search::context::Context;
use crate::search::description::Description;
use crate::search::fit::Fit;
use crate::search::pileup::Pileup;
use crate::search::seed::{self, Seed};
use crate::tuning::{BARCODE, LONGEST_TAGS, MOST, MOST_FAILURES, STAGGER};

/// A change to a description. The first number is that of a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edit {
    /// A new layout, from a seed in the junk.
    AddLayout,
    /// A new block, from a seed in this gap. If only some reads have it, they get a new layout.
    AddBlock(usize, usize),
    /// This block's terminals are left to the gaps around it.
    DropBlock(usize, usize),
    /// Reads may also be the other strand.
    BothStrands(usize),
    /// Reads may end before the layout does.
    CutShort(usize),
    /// The layout is called anew from the reads that it has now.
    Recall(usize),
    DropLayout(usize),
}

/// Proposes edits, and remembers what it has tried.
#[derive(Default)]
pub(crate) struct Editor {
    tried: HashSet<(Edit, Vec<Vec<u8>>, u32)>,
    /// By the blocks on either side of the gap.
    seeded: HashMap<Vec<Vec<u8>>, Seeded>,
}

/// What the seeds of one gap have come to.
#[derive(Default)]
struct Seeded {
    tries: usize,
    /// The seeds and the blocks that they grew into. No part of one is a seed again.
    words: Vec<Vec<u8>>,
    /// How many of them each read had. A read gets two turns, as the first may have gone to a k-mer
    /// that it shares with other reads by chance.
    turns: HashMap<usize, usize>,
}

/// What a read has in a gap, after the read's index. Junk is all gap.
type Filling<'a> = (usize, &'a [u8]);

impl Editor {
    /// An edit that has not been tried on what it would change. A layout is shaped in full first, so
    /// that it has all its reads before the junk gives another seed.
    pub(crate) fn next(&mut self, description: &Description) -> Option<Edit> {
        let layouts = description.fits.iter().map(|fit| &fit.layout).enumerate();
        let shaping = layouts.clone().flat_map(|(index, layout)| edits_of(index, layout));
        let closing = layouts.flat_map(|(index, _)| [Edit::DropLayout(index), Edit::Recall(index)]);
        shaping.chain([Edit::AddLayout]).chain(closing).find(|&edit| self.is_new(edit, description))
    }

    fn is_new(&mut self, edit: Edit, description: &Description) -> bool {
        let blocks = |index: usize| description.fits[index].layout.blocks.clone();
        match edit {
            Edit::AddLayout | Edit::AddBlock(..) => {
                let seeded = self.seeded.entry(flanks(edit, description)).or_default();
                seeded.tries
                    < MOST_FAILURES / if edit == Edit::AddLayout { 1 } else { 2 }
                        + description.fits.len()
                    && !description.context.is_spent()
            }
            Edit::DropBlock(index, block) => self.tried.insert((
                Edit::DropBlock(index, 0),
                vec![blocks(index).swap_remove(block)],
                0,
            )),
            Edit::CutShort(index) => {
                self.tried.insert((edit, blocks(index).pop().into_iter().collect(), 0))
            }
            Edit::BothStrands(index) => {
                let longest = blocks(index).into_iter().max_by_key(Vec::len);
                self.tried.insert((edit, longest.into_iter().collect(), 0))
            }
            // These are worth another try once the layout has twice or half the reads.
            Edit::Recall(index) | Edit::DropLayout(index) => {
                self.tried.insert((edit, blocks(index), description.count(index).max(1).ilog2()))
            }
        }
    }

    /// The description after `edit`. None if the edit comes to nothing.
    pub(crate) fn apply<'a>(
        &mut self,
        edit: Edit,
        old: &Description<'a>,
    ) -> Option<Description<'a>> {
        let layout = |index: usize| old.fits[index].layout.clone();
        let (index, new) = match edit {
            Edit::DropLayout(index) => return Some(old.without(|other| other == index)),
            Edit::Recall(index) => return recalled(old, index),
            Edit::DropBlock(index, block) => (index, old.with(index, layout(index).without(block))),
            Edit::CutShort(index) => {
                (index, old.with(index, Layout { cut_short: true, ..layout(index) }))
            }
            Edit::BothStrands(index) if old.context.background.has_strands() => {
                (index, old.with(index, Layout { both_strands: true, ..layout(index) }))
            }
            Edit::BothStrands(_) => return None,
            Edit::AddLayout => {
                let junk = old.reads.iter().copied().enumerate();
                let junk: Vec<_> = junk.filter(|&(read, _)| old.owner(read).is_none()).collect();
                (old.fits.len(), old.with(old.fits.len(), self.grow(edit, &junk, old)?.0))
            }
            Edit::AddBlock(index, gap) => self.add_block(old, index, gap)?,
        };
        tracing::debug!(layout = %new.fits[index].layout, reads = new.count(index));
        recalled(Some(&new).filter(|new| new.is_shorter_than(old))?, index)
    }

    /// The description with a block in `gap`, after the index of the layout that has it.
    fn add_block<'a>(
        &mut self,
        old: &Description<'a>,
        index: usize,
        gap: usize,
    ) -> Option<(usize, Description<'a>)> {
        let parent = &old.fits[index];
        let members: Vec<_> = old.members(index).collect();
        let pileup = Pileup::new(parent, members.iter().copied());
        let fillings = pileup.fillings(parent.layout.blocks[..gap].iter().map(Vec::len).sum());
        let fillings: Vec<_> = fillings.map(|(row, text)| (members[row].read, text)).collect();
        let (inner, share) = self.grow(Edit::AddBlock(index, gap), &fillings, old)?;
        let index = if share >= MOST { index } else { old.fits.len() };
        Some((index, old.with(index, parent.layout.with(gap, &inner))))
    }

    /// The layout of the best seed in `fillings` that was not tried yet, and the share of them that
    /// have it. None if it is biology.
    fn grow(
        &mut self,
        edit: Edit,
        fillings: &[Filling],
        old: &Description,
    ) -> Option<(Layout, f64)> {
        let Seeded { tries, words, turns } = self.seeded.entry(flanks(edit, old)).or_default();
        let has_turn = |(read, _): &&Filling| turns.get(read).is_none_or(|&turns| turns < 2);
        let texts: Vec<_> = fillings.iter().filter(has_turn).map(|&(_, text)| text).collect();
        let (context, is_junk) = (old.context, edit == Edit::AddLayout);
        let [best, longest] = seed::best(&texts, words, context);
        let Some(best) = best else {
            *tries = usize::MAX;
            return None;
        };
        // A short k-mer that a few amplicons share by chance is in more reads than any of their own.
        let amplicon = longest.filter(|seed| {
            is_junk
                && seed.layout != best.layout
                && seed.layout.gaps[0].high <= Some(seed.layout.gaps[0].low + STAGGER)
        });
        let amplicon = amplicon.and_then(|seed| Some((of_seed(&seed, &texts, context)?, seed)));
        let (layout, seed) =
            match amplicon.filter(|(layout, _)| layout.terminal_count() > LONGEST_TAGS) {
                Some((layout, seed)) => (Some(layout), seed),
                None => (of_seed(&best, &texts, context), best),
            };
        *tries += 1;
        words.push(seed.layout.blocks.concat());
        let all: Vec<_> = fillings.iter().map(|&(_, text)| text).collect();
        let fit = Fit::new(layout?, &all, context);
        words.extend(fit.layout.blocks.iter().cloned());
        fit.members
            .iter()
            .for_each(|member| *turns.entry(fillings[member.read].0).or_default() += 1);
        tracing::debug!(seed = %seed.layout, grown = %fit.layout, reads = fit.members.len());
        let parent = match edit {
            Edit::AddBlock(index, gap) => Some((&old.fits[index].layout, gap)),
            _ => None,
        };
        (!biology::is_value(&fit, parent) && !biology::is_repeat(&fit, is_junk))
            .then(|| (fit.layout.clone(), fit.share()))
    }
}

/// The edits that may give `layout` a better shape.
fn edits_of(index: usize, layout: &Layout) -> Vec<Edit> {
    let Layout { blocks, gaps, .. } = layout;
    let varies = |gap: usize| gaps[gap].high != Some(gaps[gap].low);
    // Walks have seen all of a short gap of one length, and of one that is nearly none.
    let has_room = |&gap: &usize| {
        let Gap { high, .. } = gaps[gap];
        high.is_none_or(|high| high > if varies(gap) { 1 } else { BARCODE })
    };
    // Only a short block that floats can be there by chance.
    let may_be_chance = |&block: &usize| {
        blocks.len() > 1 && varies(block) && varies(block + 1) && !is_solid(blocks[block].len(), 2)
    };
    let mut edits = Vec::new();
    edits.extend((!layout.cut_short).then_some(Edit::CutShort(index)));
    edits.extend((!layout.both_strands).then_some(Edit::BothStrands(index)));
    edits
        .extend((0..blocks.len()).filter(may_be_chance).map(|block| Edit::DropBlock(index, block)));
    edits.extend((0..gaps.len()).filter(has_room).map(|gap| Edit::AddBlock(index, gap)));
    edits
}

/// The blocks on either side of the gap that `edit` seeds. They name it while the rest changes.
fn flanks(edit: Edit, description: &Description) -> Vec<Vec<u8>> {
    let Edit::AddBlock(index, gap) = edit else { return Vec::new() };
    let blocks = &description.fits[index].layout.blocks;
    [gap.wrapping_sub(1), gap].map(|block| blocks.get(block).cloned().unwrap_or_default()).into()
}

/// The consensus around `seed`, on the texts that hold it and a few times as many others: to align
/// the rest again and again would take long, and show nothing.
fn of_seed(seed: &Seed, texts: &[&[u8]], context: &Context) -> Option<Layout> {
    const OTHERS: usize = 4;
    let stride = (texts.len() / (OTHERS * seed.holders.len())).max(1);
    let is_kept =
        |index: &usize| index.is_multiple_of(stride) || seed.holders.binary_search(index).is_ok();
    let enriched: Vec<_> = (0..texts.len()).filter(is_kept).map(|index| texts[index]).collect();
    consensus(Fit::new(seed.layout.clone(), working_set(&enriched, seed.holders.len()), context))
}

/// `description` with one layout made the consensus of its own reads.
fn recalled<'a>(description: &Description<'a>, index: usize) -> Option<Description<'a>> {
    let old = &description.fits[index].layout;
    let own: Vec<_> = description.members(index).map(|own| description.reads[own.read]).collect();
    let new = consensus(Fit::new(old.clone(), working_set(&own, own.len()), description.context))?;
    tracing::debug!(recalled = %new);
    Some(if new == *old { description.clone() } else { description.with(index, new) }.supported())
}

/// `description` with one layout for two that are each other's reverse complement. It would be
/// shorter apart if an adapter starts the reads of both strands, but they are one kind of molecule.
pub(crate) fn with_strands_joined(description: Description) -> Description {
    let Description { fits, context, .. } = &description;
    let pairs = (0..fits.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    let joined = pairs.filter(|_| context.background.has_strands()).find_map(|(first, second)| {
        let (one, other) = (&fits[first].layout, &fits[second].layout);
        let both = other.shared_with_mirror_of(one).and(one.shared_with_mirror_of(other))?;
        recalled(&description.without(|index| index == second).with(first, both), first)
    });
    joined.unwrap_or(description)
}
