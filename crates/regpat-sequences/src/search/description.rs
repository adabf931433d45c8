//! Some layouts that compete for the reads, and the bits that they save.

use std::rc::Rc;

use regpat_core::Template;

use crate::model::{Layout, Mixture};
use crate::search::context::Context;
use crate::search::fit::{Fit, Member};
use crate::tuning::{EVIDENCE_MARGIN, LEAST_EVIDENCE, READS_PER_COST};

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

    /// This description without layouts that have too few reads. The smallest goes first, since its
    /// reads may give another enough.
    pub(crate) fn supported(self) -> Self {
        let fails = |&index: &usize| self.count(index) < self.context.least_reads();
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
        self.mixture.gain - cost * (self.context.sample_size as f64 / READS_PER_COST).max(1.0)
    }

    /// The layout of a read, unless it is junk.
    pub(crate) fn owner(&self, read: usize) -> Option<usize> {
        self.mixture.owners[read]
    }

    /// The reads of a layout, as it lies on them.
    pub(crate) fn members(&self, index: usize) -> impl Iterator<Item = &Member<'a>> + Clone {
        self.fits[index].members.iter().filter(move |member| self.owner(member.read) == Some(index))
    }

    pub(crate) fn count(&self, index: usize) -> usize {
        self.members(index).count()
    }

    /// The layouts as templates. The fewer reads one has against junk, the more evidence it asks for.
    pub(crate) fn templates(&self) -> Vec<Template> {
        let shares = &self.mixture.shares;
        let template = |(index, fit): (usize, &Rc<Fit>)| {
            let rarity = (shares[self.fits.len()] / shares[index]).log2().round() as i32;
            let evidence = LEAST_EVIDENCE.max(rarity + EVIDENCE_MARGIN);
            fit.layout.template(fit.background.size(), evidence)
        };
        self.fits.iter().enumerate().map(template).collect()
    }
}
