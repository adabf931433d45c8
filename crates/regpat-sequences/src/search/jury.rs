//! Lets layouts compete for the reads, keeps those that pay, and makes templates of them.

use regpat_core::Template;

use crate::align::{Aligner, Panel};
use crate::census::Census;
use crate::label::Labeler;
use crate::model::{Layout, Mixture};
use crate::search::branch::joined;
use crate::search::grow::{settle, working_set};
use crate::search::repeat::{is_copy, is_repeat};
use crate::search::scope::Scope;
use crate::search::tidy::tidy;
use crate::search::trial::Trial;
use crate::tuning::{LARGE_BRANCH, LEAST_BRANCH, LEAST_EVIDENCE, MARGIN, MOST, PRECISION};

/// The templates of those `layouts` that hold `least` reads or more, and are worth their cost. Each
/// comes after the number of the seed that it grew from.
pub(crate) fn templates(
    layouts: Vec<(usize, Layout)>,
    reads: &[&[u8]],
    scope: &Scope,
    least: usize,
) -> Vec<Template> {
    let trial = |(seed, layout)| (seed, Trial::new(layout, reads, scope));
    let (seeds, trials) = layouts.into_iter().map(trial).unzip();
    let mut jury = Jury { seeds, trials, least };
    let had_rivals = jury.trials.len() > 1;
    let mut mixture = jury.sift();
    if had_rivals || jury.trials.iter().any(|trial| trial.share() < MOST) {
        // Each was shaped among reads that now turn out to be another's, or junk.
        let reshaped = jury.trials.iter().enumerate().filter_map(|(index, old)| {
            let own: Vec<_> = mixture.members(index).map(|read| reads[read]).collect();
            let own = Trial::new(old.layout.clone(), working_set(&own, own.len()), scope);
            Some(trial((jury.seeds[index], tidy(settle(own)?).layout)))
        });
        (jury.seeds, jury.trials) = reshaped.unzip();
        jury.join_strands();
        mixture = jury.sift();
    }
    let template = |(index, trial): (usize, &Trial)| {
        let mut template = trial.layout.template(scope.background.size());
        let evidence = evidence(&template, reads, &mixture, index);
        template.reads.iter_mut().for_each(|reads| reads.evidence = evidence);
        template
    };
    let templates: Vec<_> = jury.trials.iter().enumerate().map(template).collect();
    if templates.len() < 2 {
        return templates;
    }
    // Without the background, one may lose its reads to another.
    let mut census = Census::new(Labeler::new(templates.clone()));
    reads.iter().for_each(|read| census.add(read));
    let counted = census.templates();
    let holds = |template: &Template| {
        counted.iter().any(|t| t.id == template.id && 2 * t.count >= least as u64)
    };
    templates.into_iter().filter(holds).collect()
}

/// Layouts on the same reads.
struct Jury<'a> {
    seeds: Vec<usize>,
    trials: Vec<Trial<'a>>,
    least: usize,
}

impl Jury<'_> {
    /// Makes one layout of two that are each other's reverse complement.
    fn join_strands(&mut self) {
        let mut index = 0;
        while let [first, later @ ..] = &self.trials[index..] {
            let joined =
                (1..).zip(later).find_map(|(step, other)| Some((step, joined(first, other)?)));
            if let Some((step, both)) = joined {
                self.trials[index] = both;
                self.dismiss(index + step);
            }
            index += 1;
        }
    }

    fn dismiss(&mut self, layout: usize) {
        self.seeds.remove(layout);
        self.trials.remove(layout);
    }

    /// Drops the layouts that fail, the smallest first, and gives the mixture of the others.
    fn sift(&mut self) -> Mixture {
        loop {
            let mixture = self.mixture();
            let count = |layout: usize| mixture.members(layout).count();
            let copies = (0..self.trials.len()).filter(|&layout| is_copy(&self.trials[layout]));
            let copies: Vec<_> = copies.collect();
            // A few abundant sequences are no structure, unless the reads are little else.
            let are_few =
                2 * copies.iter().map(|&copy| count(copy)).sum::<usize>() < mixture.owners.len();
            let fails = |&layout: &usize| {
                (are_few && copies.contains(&layout)) || !self.stands(layout, &mixture)
            };
            match (0..self.trials.len()).filter(fails).min_by_key(|&layout| count(layout)) {
                Some(layout) => self.dismiss(layout),
                None => return mixture,
            }
        }
    }

    fn mixture(&self) -> Mixture {
        let bits: Vec<_> = self.trials.iter().map(|trial| trial.bits.clone()).collect();
        Mixture::fit(&bits, bits.first().map_or(0, Vec::len))
    }

    /// Whether a layout has enough reads, can tell them from junk, and is no mere variant of another.
    fn stands(&self, layout: usize, mixture: &Mixture) -> bool {
        let trial = &self.trials[layout];
        let count = mixture.members(layout).count();
        let others = (0..self.trials.len()).filter(|&other| other != layout);
        let otherwise =
            |read: usize| others.clone().map(|o| self.trials[o].bits[read]).fold(0.0, f64::max);
        let gain: f64 =
            mixture.members(layout).map(|read| trial.bits[read] - otherwise(read)).sum();
        let is_variant = others.clone().any(|other| self.is_variant(layout, other, mixture));
        count >= self.least
            && mixture.precision(layout) >= PRECISION
            && gain > trial.layout.cost(trial.background)
            && !is_variant
            && !self.poaches(layout, mixture)
            && !is_repeat(trial, trial.share())
    }

    /// Whether a layout grew from the reads that earlier ones left, and then took mostly theirs.
    fn poaches(&self, layout: usize, mixture: &Mixture) -> bool {
        let earlier =
            self.trials.iter().zip(&self.seeds).filter(|&(_, &seed)| seed < self.seeds[layout]);
        let mut explained = vec![false; mixture.owners.len()];
        earlier.flat_map(|(trial, _)| trial.explained()).for_each(|read| explained[read] = true);
        2 * mixture.members(layout).filter(|&read| explained[read]).count()
            > mixture.members(layout).count()
    }

    /// Whether `other` would take most of a layout's reads, and these are few, or copies of one
    /// insert, or only start earlier, or hardly differ.
    fn is_variant(&self, layout: usize, other: usize, mixture: &Mixture) -> bool {
        let count = |layout: usize| mixture.members(layout).count() as f64;
        let taken = mixture
            .members(layout)
            .filter(|&read| self.trials[other].mixture.owners[read].is_some());
        let differs = |own: usize, other: usize| {
            mixture.differs(own, &self.trials[own].bits, &self.trials[other].bits)
        };
        let is_worse = self.trials[layout].worth() <= self.trials[other].worth();
        // One that only adds an insert to the other needs more reads than a branch beside it does.
        let terminals = |layout: usize| self.trials[layout].layout.terminal_count();
        let explained = self.trials[other]
            .explained()
            .filter(|&read| mixture.owners[read].is_some_and(|(l, _)| l == layout));
        let is_special = terminals(layout) > terminals(other)
            && explained.count() as f64 >= MOST * count(layout);
        let least = if is_special { LARGE_BRANCH } else { LEAST_BRANCH };
        let is_rare = count(layout) < least * (count(layout) + count(other));
        taken.count() as f64 >= MOST * count(layout)
            && (is_rare
                || starts_earlier(&self.trials[layout].layout, &self.trials[other].layout)
                || (is_copy(&self.trials[layout]) && !is_copy(&self.trials[other]))
                || (is_worse && !differs(layout, other) && !differs(other, layout)))
    }
}

/// Whether `layout` is `other` with more of the same first block, which reads start inside of.
fn starts_earlier(layout: &Layout, other: &Layout) -> bool {
    let (own, theirs) = (layout.blocks.concat(), other.blocks.concat());
    let is_entered = |layout: &Layout| layout.gaps[0].low <= 1 && layout.gaps[0].high != Some(0);
    own.len() > theirs.len() && own.ends_with(&theirs) && is_entered(layout) && is_entered(other)
}

/// The evidence that a template must ask for, so that it takes the reads of its layout and no junk.
///
/// A template knows no background, and this one number makes up for that.
fn evidence(template: &Template, reads: &[&[u8]], mixture: &Mixture, layout: usize) -> i32 {
    let Some(aligner) = Aligner::of(template) else { return 0 };
    let mut panel = Panel::new(vec![(aligner, LEAST_EVIDENCE.into())]);
    let mut bits = |owner: Option<usize>| -> Vec<f64> {
        let owned =
            reads.iter().zip(&mixture.owners).filter(|(_, own)| own.map(|own| own.0) == owner);
        owned.map(|(read, _)| (panel.pick(read, None).is_some(), panel.bits()).1).collect()
    };
    let (own, junk) = (bits(Some(layout)), bits(None));
    let mistakes = |least: i32| {
        let takes = |bits: &&f64| **bits >= least.into();
        own.len() - own.iter().filter(takes).count() + junk.iter().filter(takes).count()
    };
    // Other reads may hold junk where these hold none, so ask for as much as costs nothing.
    (LEAST_EVIDENCE..=2 * MARGIN as i32)
        .min_by_key(|&least| (mistakes(least), least.abs_diff(MARGIN as i32 / 2)))
        .unwrap_or(0)
}
