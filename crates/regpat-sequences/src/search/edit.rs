//! The changes to a description that are tried.

use std::collections::{HashMap, HashSet};

use crate::model::Layout;
use crate::search::biology;
use crate::search::consensus::{consensus, working_set};
use crate::search::context::Context;
use crate::search::description::Description;
use crate::search::fit::Fit;
use crate::search::pileup::Pileup;
use crate::search::seed::{self, Seed};
use crate::tuning::{BARCODE, MOST, MOST_FAILURES};

/// A change to a description. The first number is that of a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edit {
    /// A new layout, from a seed in the junk.
    AddLayout,
    /// A new block, from a seed in this gap. If only some reads have it, they get a new layout.
    AddBlock(usize, usize),
    /// Reads may also be the other strand.
    BothStrands(usize),
}

/// Proposes edits, and remembers what it has tried.
#[derive(Default)]
pub(crate) struct Editor {
    /// The longest block of each layout that was tried on both strands.
    turned: HashSet<Option<Vec<u8>>>,
    /// The seeds that were tried in each gap, by the blocks on either side of it.
    seeded: HashMap<Vec<Vec<u8>>, Seeded>,
}

/// The seeds that were tried in one gap, or in the junk.
#[derive(Default)]
struct Seeded {
    tries: usize,
    /// The seeds and the blocks that they grew into. No part of one is a seed again.
    words: Vec<Vec<u8>>,
}

impl Editor {
    /// An edit that has not been tried on what it would change. Edits of the layouts come first, so
    /// that each has all its reads before the junk is searched for another.
    pub(crate) fn next(&mut self, description: &Description) -> Option<Edit> {
        let layouts = description.fits.iter().enumerate();
        let shaping = layouts.flat_map(|(index, fit)| edits_of(fit, index));
        shaping.chain([Edit::AddLayout]).find(|&edit| self.is_new(edit, description))
    }

    fn is_new(&mut self, edit: Edit, description: &Description) -> bool {
        let Description { fits, context, .. } = description;
        let failures = match edit {
            Edit::BothStrands(index) => {
                let longest = fits[index].layout.blocks.iter().max_by_key(|block| block.len());
                return self.turned.insert(longest.cloned());
            }
            Edit::AddLayout => MOST_FAILURES,
            Edit::AddBlock(..) => MOST_FAILURES / 2,
        };
        let seeded = self.seeded.entry(flanks(edit, description)).or_default();
        seeded.tries < failures + fits.len() && !context.is_spent()
    }

    /// The description after `edit`. None if the edit comes to nothing.
    pub(crate) fn apply<'a>(
        &mut self,
        edit: Edit,
        old: &Description<'a>,
    ) -> Option<Description<'a>> {
        let (index, layout) = match edit {
            Edit::BothStrands(index) => {
                (index, Layout { both_strands: true, ..old.fits[index].layout.clone() })
            }
            Edit::AddLayout => {
                let junk = (0..old.reads.len()).filter(|&read| old.owner(read).is_none());
                let junk: Vec<_> = junk.map(|read| old.reads[read]).collect();
                (old.fits.len(), self.grow(edit, &junk, None, old)?.0)
            }
            Edit::AddBlock(index, gap) => {
                let parent = &old.fits[index];
                let pileup = Pileup::new(parent, old.members(index));
                let before = parent.layout.blocks[..gap].iter().map(Vec::len).sum();
                let fillings: Vec<_> = pileup.texts_in(before).collect();
                let (inner, share) =
                    self.grow(edit, &fillings, Some((&parent.layout, gap)), old)?;
                (
                    if share >= MOST { index } else { old.fits.len() },
                    parent.layout.with(gap, &inner),
                )
            }
        };
        // The consensus takes long, and seldom turns an edit that gains nothing into one that does.
        let new = old.with(index, layout);
        new.is_shorter_than(old).then(|| with_consensus(&new, index))?
    }

    /// The layout of the best seed in `texts` that was not tried yet, and the share of them that
    /// have it. The texts are junk, or what reads have in a gap of a `parent`. None if the filter in
    /// [`biology`] rejects the layout.
    fn grow(
        &mut self,
        edit: Edit,
        texts: &[&[u8]],
        parent: Option<(&Layout, usize)>,
        old: &Description,
    ) -> Option<(Layout, f64)> {
        let Seeded { tries, words } = self.seeded.entry(flanks(edit, old)).or_default();
        // Many short k-mers that two amplicons share by chance are in more reads than any of their
        // own. So every other seed in the junk is of full length, if there is one.
        let best = |is_full| seed::best(texts, words, is_full, old.context);
        let full = (parent.is_none() && *tries % 2 == 1).then(|| best(true));
        let seed = full.flatten().or_else(|| best(false));
        *tries = if seed.is_some() { *tries + 1 } else { usize::MAX };
        words.push(seed.as_ref()?.layout.blocks.concat());
        let fit = Fit::new(of_seed(&seed?, texts, old.context)?, texts, old.context);
        words.extend(fit.layout.blocks.iter().cloned());
        let is_biology =
            biology::is_value(&fit, parent) || biology::is_repeat(&fit, parent.is_none());
        (!is_biology).then(|| (fit.layout.clone(), fit.share()))
    }
}

/// The edits that may give the layout of `fit`, which is at `index`, a better shape.
fn edits_of(fit: &Fit, index: usize) -> impl Iterator<Item = Edit> {
    let Layout { gaps, both_strands, .. } = &fit.layout;
    // The consensus has already examined every column of a short gap that has one length.
    let has_room = |&gap: &usize| {
        gaps[gap].high.is_none_or(|high| high > if high == gaps[gap].low { BARCODE } else { 1 })
    };
    let blocks = (0..gaps.len()).filter(has_room).map(move |gap| Edit::AddBlock(index, gap));
    let may_turn = fit.background.has_strands() && !both_strands;
    may_turn.then_some(Edit::BothStrands(index)).into_iter().chain(blocks)
}

/// The blocks on either side of the gap that `edit` seeds. They identify it, since its index may change.
fn flanks(edit: Edit, description: &Description) -> Vec<Vec<u8>> {
    let Edit::AddBlock(index, gap) = edit else { return Vec::new() };
    let blocks = &description.fits[index].layout.blocks;
    [gap.wrapping_sub(1), gap].map(|block| blocks.get(block).cloned().unwrap_or_default()).into()
}

/// The consensus around `seed`, on the texts that hold it and a few times as many others: to align
/// all the rest in each round would take long, and change nothing.
fn of_seed(seed: &Seed, texts: &[&[u8]], context: &Context) -> Option<Layout> {
    const OTHERS: usize = 4;
    let stride = (texts.len() / (OTHERS * seed.holders.len())).max(1);
    let is_kept =
        |index: &usize| index.is_multiple_of(stride) || seed.holders.binary_search(index).is_ok();
    let enriched: Vec<_> = (0..texts.len()).filter(is_kept).map(|index| texts[index]).collect();
    consensus(Fit::new(seed.layout.clone(), working_set(&enriched, seed.holders.len()), context))
}

/// `description` with one layout made the consensus of its own reads.
fn with_consensus<'a>(description: &Description<'a>, index: usize) -> Option<Description<'a>> {
    let old = &description.fits[index].layout;
    let own: Vec<_> = description.members(index).map(|own| description.reads[own.read]).collect();
    let new = consensus(Fit::new(old.clone(), working_set(&own, own.len()), description.context))?;
    Some(if new == *old { description.clone() } else { description.with(index, new) }.supported())
}

/// `description` with one layout for two that are each other's reverse complement. They are one kind
/// of molecule, so they are joined even where two layouts would describe the reads more briefly.
pub(crate) fn with_strands_joined(description: Description) -> Description {
    let Description { fits, context, .. } = &description;
    let pairs = (0..fits.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    let joined = pairs.filter(|_| context.background.has_strands()).find_map(|(first, second)| {
        let (one, other) = (&fits[first].layout, &fits[second].layout);
        let both = other.shared_with_mirror_of(one).and(one.shared_with_mirror_of(other))?;
        with_consensus(&description.without(|index| index == second).with(first, both), first)
    });
    joined.unwrap_or(description)
}
