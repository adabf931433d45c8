//! A layout, aligned to some reads.

use std::borrow::Cow;

use fastrand::Rng;

use crate::align::{Aligner, Alignment, Panel};
use crate::model::{Background, Layout, Mixture};
use crate::search::context::Context;
use crate::strand::reverse_complement;
use crate::tuning::{LEAST_EVIDENCE, RAREST};

/// How well a layout and junk explain some reads, and how the layout lies on its own.
pub(crate) struct Fit<'a> {
    pub(crate) layout: Layout,
    pub(crate) reads: &'a [&'a [u8]],
    pub(crate) context: &'a Context,
    pub(crate) background: &'a Background,
    /// How much better than junk the layout explains each read.
    pub(crate) bits: Vec<f64>,
    /// The reads that are likelier the layout's than junk.
    pub(crate) members: Vec<Member<'a>>,
}

/// A read of the layout.
pub(crate) struct Member<'a> {
    /// Its index among the reads.
    pub(crate) read: usize,
    /// Itself, or its reverse complement.
    pub(crate) strand: Cow<'a, [u8]>,
    pub(crate) alignment: Alignment,
}

impl<'a> Fit<'a> {
    pub(crate) fn new(layout: Layout, reads: &'a [&'a [u8]], context: &'a Context) -> Self {
        let background = &context.background;
        // A terminal adds its odds even where it is misread. Without a floor, a very rare symbol would
        // gain more than its error costs.
        let chance =
            |word: &[u8]| background.chance_of_last(word).max(RAREST / background.size() as f64);
        let aligner = Aligner::new(&layout, background.size(), chance);
        let mut panel = Panel::new(vec![(aligner, LEAST_EVIDENCE.into())]);
        let mut rng = Rng::with_seed(0);
        let (mut bits, mut members) = (Vec::new(), Vec::new());
        for (read, &text) in reads.iter().enumerate() {
            members.extend(panel.pick(text, Some(&mut rng)).map(|pick| Member {
                read,
                strand: if pick.reversed { reverse_complement(text).into() } else { text.into() },
                alignment: pick.alignment.clone(),
            }));
            bits.push(panel.bits());
        }
        let mixture = Mixture::fit(&[&bits], reads.len());
        members.retain(|member| mixture.owners[member.read].is_some());
        context.spend(panel.steps() + members.len() * layout.terminal_count());
        Self { layout, reads, context, background, bits, members }
    }

    /// The members' share of the reads.
    pub(crate) fn share(&self) -> f64 {
        self.members.len() as f64 / self.reads.len() as f64
    }

    /// The share of the members that `is` takes.
    pub(crate) fn share_of_members(&self, is: impl Fn(&Member<'a>) -> bool) -> f64 {
        let taken = self.members.iter().filter(|member| is(member));
        taken.count() as f64 / self.members.len().max(1) as f64
    }
}
