//! Tells a union of layouts that share a block from one layout with a slot.

use memchr::memmem;
use regpat_core::Gap;

use crate::model::{Layout, Mixture, is_solid};
use crate::search::grow::{grow, on_both_strands, settle};
use crate::search::pile::Pile;
use crate::search::seed::{self, Support};
use crate::search::tidy::tidy;
use crate::search::trial::Trial;
use crate::strand::reverse_complement;
use crate::tuning::{
    AFRESH_BITS, BRANCHES_COVER, LARGE_BRANCH, LEAST_BRANCH, LEAST_BRANCH_READS, MOST, SLIGHT_BITS,
    SOLID_BITS,
};

/// Some of a layout's reads, which hold a word in one of its gaps.
struct Group<'a> {
    word: Vec<u8>,
    reads: Vec<&'a [u8]>,
}

/// The layout of `trial`, or if a few blocks fill one of its gaps in nearly all reads, one for each.
pub(crate) fn branches(trial: &Trial) -> Vec<Layout> {
    // What is found for both strands may be only an adapter that both have, so it gets one more turn.
    let is_solid = |block: &&Vec<u8>| is_solid(block.len(), trial.background.size());
    match &branch_once(trial)[..] {
        [only] if *only != trial.layout && only.blocks.iter().filter(is_solid).count() < 2 => {
            branch_once(&trial.of(only.clone()))
        }
        layouts => layouts.to_vec(),
    }
}

fn branch_once(trial: &Trial) -> Vec<Layout> {
    // Where two blocks happen to agree, they leave short terminals, which must not hide them.
    let is_solid = |block: &Vec<u8>| is_solid(block.len(), trial.background.size());
    let solid = trial.layout.blocks.iter().flat_map(|block| vec![is_solid(block); block.len()]);
    let solid: Vec<_> = solid.collect();
    let mut pile = Pile::new(trial);
    pile.retain(|terminal| solid[terminal]);
    let split = (0..pile.gap_count()).take_while(|_| !trial.scope.is_spent()).find_map(|gap| {
        let groups = groups(trial, &pile, gap);
        as_strands(trial, &groups).or_else(|| as_union(trial, &groups))
    });
    split.or_else(|| afresh(trial)).unwrap_or_else(|| vec![trial.layout.clone()])
}

/// The reads by the long words that they have in `gap`, where each is in a fair share but not all.
fn groups<'a>(trial: &'a Trial, pile: &Pile<'a>, gap: usize) -> Vec<Group<'a>> {
    let strands: Vec<_> = trial.members().map(|member| &member.strand[..]).collect();
    let (mut reads, mut texts): (Vec<_>, Vec<_>) = pile.fillings(gap).unzip();
    if texts.iter().filter(|text| is_solid(text.len() + 1, trial.background.size())).count()
        < texts.len() / 4
    {
        return Vec::new();
    }
    let (count, is_long) = (texts.len() as f64, seed::are_long(&texts));
    let least = LEAST_BRANCH_READS.max((LEAST_BRANCH * count * unharmed(trial)) as usize);
    let is_rare = |s: &Support| {
        s.chance.log2() <= 2.0 - SOLID_BITS
            && s.expected < LEAST_BRANCH / 2.0
            && (s.is_tied || !is_long)
    };
    let mut groups = Vec::new();
    while let Some(seed) = seed::best(&texts, trial.scope, least, is_rare) {
        if seed.holders.len() as f64 > BRANCHES_COVER * count {
            break;
        }
        let holders = seed.holders.iter().map(|&holder| strands[reads[holder]]).collect();
        groups.push(Group { word: seed.layout.blocks.concat(), reads: holders });
        for &holder in seed.holders.iter().rev() {
            reads.swap_remove(holder);
            texts.swap_remove(holder);
        }
    }
    groups
}

/// The share of the reads in which errors leave a seed as it is, about.
fn unharmed(trial: &Trial) -> f64 {
    (1.0 - trial.layout.errors).powi(8)
}

/// One layout for the two strands, if that is what the groups are: an adapter is put on both alike,
/// and what follows it is one primer or the other.
fn as_strands(trial: &Trial, groups: &[Group]) -> Option<Vec<Layout>> {
    let [first, others @ ..] = groups else { return None };
    let mirror = reverse_complement(&first.word);
    let others = others.iter().flat_map(|group| &group.reads);
    let mirrored = others.filter(|read| memmem::find(read, &mirror).is_some()).count();
    if !trial.background.has_strands() || 4 * mirrored < first.reads.len() {
        return None;
    }
    let seed = Layout::new(vec![first.word.clone()], vec![Gap::default(); 2]);
    let seed = Layout { both_strands: true, errors: trial.layout.errors, ..seed };
    let both = grow(settle(trial.of(seed))?)?;
    (both.share() >= BRANCHES_COVER * trial.share() && 2.0 * both.worth() >= trial.worth())
        .then(|| vec![both.layout])
}

/// One layout for the reads of two, if these are the two strands. It has the blocks of the first
/// that the second has mirrored.
pub(crate) fn joined<'a>(first: &Trial<'a>, second: &Trial) -> Option<Trial<'a>> {
    let (theirs, background) = (second.layout.blocks.concat(), first.background);
    let is_mirrored = |block: &[u8]| {
        let middle = reverse_complement(&block[block.len() / 8..block.len() - block.len() / 8]);
        is_solid(block.len(), background.size()) && memmem::find(&theirs, &middle).is_some()
    };
    let blocks = &first.layout.blocks;
    let others = (0..blocks.len()).rev().filter(|&block| !is_mirrored(&blocks[block]));
    let mut core = others.fold(first.layout.clone(), |layout, block| layout.without(block));
    if !background.has_strands() || 2 * core.terminal_count() < first.layout.terminal_count() {
        return None;
    }
    core.both_strands = true;
    let both = tidy(settle(first.of(core))?);
    let taken: Vec<_> = both.explained().collect();
    let is_taken = |trial: &Trial| {
        let kept = trial.explained().filter(|read| taken.binary_search(read).is_ok());
        kept.count() as f64 >= BRANCHES_COVER * trial.explained().count() as f64
    };
    (is_taken(first) && is_taken(second)).then_some(both)
}

/// A layout for each group, if they then win nearly all reads from the layout of `trial`. Failing
/// that, one for each large group beside that layout.
fn as_union(trial: &Trial, groups: &[Group]) -> Option<Vec<Layout>> {
    let members: Vec<_> = trial.members().map(|member| trial.reads[member.read]).collect();
    let share = |count: usize| count as f64 / members.len() as f64;
    let grouped = groups.iter().map(|group| group.reads.len()).sum();
    // What is at one end of a read whichever strand it is, is in half of them as they are laid.
    let large = if trial.layout.both_strands { BRANCHES_COVER } else { LARGE_BRANCH };
    let has_large = groups.iter().any(|group| share(group.reads.len()) >= large * unharmed(trial));
    if !has_large && share(grouped) < BRANCHES_COVER * BRANCHES_COVER * unharmed(trial) {
        return None;
    }
    let mut layouts = vec![trial.layout.clone()];
    for group in groups {
        let own = Trial::new(trial.layout.clone(), &group.reads, trial.scope);
        let Some(grown) = settle(own).and_then(grow) else { continue };
        if layouts.iter().all(|other| other.blocks != grown.layout.blocks) {
            layouts.push(grown.layout);
        }
    }
    let bits = |layout: &Layout| Trial::new(layout.clone(), &members, trial.scope).bits;
    let bits: Vec<_> = layouts.iter().map(bits).collect();
    let mixture = Mixture::fit(&bits, members.len());
    let holds = |layout: usize| share(mixture.members(layout).count());
    let mut kept: Vec<_> =
        (1..layouts.len()).filter(|&layout| holds(layout) >= LEAST_BRANCH).collect();
    if kept.iter().map(|&layout| holds(layout)).sum::<f64>() < BRANCHES_COVER {
        kept.retain(|&layout| holds(layout) >= large);
        kept.push(0);
    }
    let differs = |own: usize, other: usize| mixture.differs(own, &bits[own], &bits[other]);
    let are_distinct = kept
        .iter()
        .all(|&a| kept.iter().all(|&b| a <= b || differs(a, b) || (b > 0 && differs(b, a))));
    (kept.len() > 1 && are_distinct)
        .then(|| kept.iter().map(|&layout| layouts[layout].clone()).collect())
}

/// Layouts that are grown anew on the reads of a slight one, from words that not all of them hold,
/// if they explain those reads far better. A word that several layouts share by chance is in more
/// reads than any of their own, and so makes the best seed.
fn afresh(trial: &Trial) -> Option<Vec<Layout>> {
    let members: Vec<_> = trial.members().map(|member| trial.reads[member.read]).collect();
    let (count, scope) = (members.len() as f64, trial.scope);
    if trial.members().map(|member| trial.bits[member.read]).sum::<f64>() > SLIGHT_BITS * count {
        return None;
    }
    let least = LEAST_BRANCH_READS.max((LEAST_BRANCH * count * unharmed(trial)) as usize);
    let (mut rest, mut layouts, mut bits) = (members.clone(), Vec::new(), Vec::new());
    while rest.len() as f64 > (1.0 - BRANCHES_COVER) * count {
        let is_own =
            |s: &Support| s.holders as f64 <= MOST * count && s.expected < LEAST_BRANCH * 2.0;
        let seed = seed::best(&rest, scope, least, is_own).filter(|_| !scope.is_spent())?;
        let holders: Vec<_> = seed.holders.iter().map(|&holder| rest[holder]).collect();
        let layout = grow(settle(Trial::new(seed.layout, &holders, scope))?)?.layout;
        let layout = on_both_strands(Trial::new(layout, &rest, scope)).layout;
        let explained: Vec<_> = Trial::new(layout.clone(), &rest, scope).explained().collect();
        if (explained.len() as f64) < LEAST_BRANCH * count {
            return None;
        }
        explained.iter().rev().for_each(|&read| _ = rest.swap_remove(read));
        bits.push(Trial::new(layout.clone(), &members, scope).bits);
        layouts.push(layout);
    }
    let before = Trial::new(trial.layout.clone(), &members, scope).worth();
    let cost: f64 = layouts.iter().map(|layout| layout.cost(trial.background)).sum();
    if Mixture::fit(&bits, members.len()).gain - cost <= before + AFRESH_BITS * count {
        return None;
    }
    // One for all reads was shaped on the holders of a word, which may agree by that alone.
    match &layouts[..] {
        [only] => Some(vec![tidy(settle(trial.of(only.clone()))?).layout]),
        _ => Some(layouts),
    }
}
