//! Some layouts that compete for the reads, and the bits that they save.

use std::rc::Rc;

use regpat_core::Template;

use crate::align::{Aligner, Panel};
use crate::model::{Layout, Mixture};
use crate::search::context::Context;
use crate::search::fit::{Fit, Member};
use crate::tuning::{LEAST_EVIDENCE, MOST_EVIDENCE, PAYING_READS, PRECISION, USUAL_EVIDENCE};

/// A description of the reads: each is of one layout, or junk.
#[derive(Clone)]
pub(crate) struct Description<'a> {
    pub(crate) reads: &'a [&'a [u8]],
    pub(crate) context: &'a Context,
    pub(crate) fits: Vec<Rc<Fit<'a>>>,
    mixture: Mixture,
}

impl<'a> Description<'a> {
    pub(crate) fn of_junk(reads: &'a [&'a [u8]], context: &'a Context) -> Self {
        Self { reads, context, fits: Vec::new(), mixture: Mixture::fit(&[], reads.len()) }
    }

    /// This description with `layout` at `index`: in place of another, or after the last.
    pub(crate) fn with(&self, index: usize, layout: Layout) -> Self {
        let fit = Rc::new(Fit::new(layout, self.reads, self.context));
        let mut fits = self.fits.clone();
        fits.splice(index..fits.len().min(index + 1), [fit]);
        self.of(fits)
    }

    /// This description without the layouts whose index `drops` takes.
    pub(crate) fn without(&self, drops: impl Fn(usize) -> bool) -> Self {
        let kept = (0..self.fits.len()).filter(|&index| !drops(index));
        self.of(kept.map(|index| self.fits[index].clone()).collect())
    }

    fn of(&self, fits: Vec<Rc<Fit<'a>>>) -> Self {
        let bits: Vec<_> = fits.iter().map(|fit| &fit.bits[..]).collect();
        Self { mixture: Mixture::fit(&bits, self.reads.len()), fits, ..*self }
    }

    /// This description without layouts that have too few reads, or cannot tell theirs from junk.
    /// The smallest goes first, since its reads may save another.
    pub(crate) fn supported(self) -> Self {
        let fails = |&index: &usize| {
            self.count(index) < self.context.least_reads()
                || self.mixture.precision(index) < PRECISION
        };
        match (0..self.fits.len()).filter(fails).min_by_key(|&index| self.count(index)) {
            Some(smallest) => self.without(|index| index == smallest).supported(),
            None => self,
        }
    }

    pub(crate) fn is_shorter_than(&self, other: &Self) -> bool {
        self.saving() > other.saving() + 1.0
    }

    /// The bits that are saved against taking every read for junk, less those of the layouts.
    fn saving(&self) -> f64 {
        let cost: f64 = self.fits.iter().map(|fit| fit.layout.cost(fit.background)).sum();
        self.mixture.gain - cost * (self.context.sample_size as f64 / PAYING_READS).max(1.0)
    }

    /// The layout of a read, unless it is junk.
    pub(crate) fn owner(&self, read: usize) -> Option<usize> {
        self.mixture.owners[read].map(|(index, _)| index)
    }

    /// The reads of a layout, as it lies on them.
    pub(crate) fn members(&self, index: usize) -> impl Iterator<Item = &Member<'a>> + Clone {
        self.fits[index].members.iter().filter(move |member| self.owner(member.read) == Some(index))
    }

    pub(crate) fn count(&self, index: usize) -> usize {
        self.members(index).count()
    }

    pub(crate) fn templates(&self) -> Vec<Template> {
        let template = |(index, fit): (usize, &Rc<Fit>)| {
            let mut template = fit.layout.template(fit.background.size());
            let evidence = self.evidence(&template, index);
            template.reads.iter_mut().for_each(|reads| reads.evidence = evidence);
            template
        };
        self.fits.iter().enumerate().map(template).collect()
    }

    /// The evidence that a template must ask for, so that it takes the reads of its layout and no junk.
    ///
    /// A template knows no background, and this one number makes up for that.
    fn evidence(&self, template: &Template, index: usize) -> i32 {
        let Some(aligner) = Aligner::of(template) else { return 0 };
        let mut panel = Panel::new(vec![(aligner, LEAST_EVIDENCE.into())]);
        let mut bits = |owner: Option<usize>| -> Vec<f64> {
            let owned = (0..self.reads.len()).filter(|&read| self.owner(read) == owner);
            owned
                .map(|read| (panel.pick(self.reads[read], None).is_some(), panel.bits()).1)
                .collect()
        };
        let (own, junk) = (bits(Some(index)), bits(None));
        let mistakes = |least: i32| {
            let takes = |bits: &&f64| **bits >= least.into();
            own.len() - own.iter().filter(takes).count() + junk.iter().filter(takes).count()
        };
        // Other reads may hold junk where these hold none, so ask for as much as costs nothing.
        (LEAST_EVIDENCE..=MOST_EVIDENCE)
            .min_by_key(|&least| (mistakes(least), least.abs_diff(USUAL_EVIDENCE)))
            .unwrap_or(0)
    }
}
