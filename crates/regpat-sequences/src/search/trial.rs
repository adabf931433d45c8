//! A layout, aligned to some reads.

use std::borrow::Cow;

use fastrand::Rng;

use crate::align::{Aligner, Alignment, Panel};
use crate::model::{Background, Layout, Mixture};
use crate::search::scope::Scope;
use crate::strand::reverse_complement;
use crate::tuning::{DIVERGED, FEW_LOST, LEAST_EVIDENCE};

/// How well a layout and junk explain some reads, and how the layout lies on its own.
pub(crate) struct Trial<'a> {
    pub(crate) layout: Layout,
    pub(crate) reads: &'a [&'a [u8]],
    pub(crate) scope: &'a Scope,
    pub(crate) background: &'a Background,
    /// What each read says for the layout.
    pub(crate) bits: Vec<f64>,
    pub(crate) mixture: Mixture,
    members: Vec<Member<'a>>,
}

/// A read of the layout.
pub(crate) struct Member<'a> {
    /// Its index among the reads.
    pub(crate) read: usize,
    /// Itself, or its reverse complement.
    pub(crate) strand: Cow<'a, [u8]>,
    pub(crate) alignment: Alignment,
}

impl<'a> Trial<'a> {
    pub(crate) fn new(layout: Layout, reads: &'a [&'a [u8]], scope: &'a Scope) -> Self {
        let background = &scope.background;
        let aligner =
            Aligner::new(&layout, background.size(), |word| background.chance_of_last(word));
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
        let mixture = Mixture::fit(std::slice::from_ref(&bits), reads.len());
        members.retain(|member| mixture.owners[member.read].is_some());
        scope.spend(panel.steps() + members.len() * layout.terminal_count() * 4);
        Self { layout, reads, scope, background, bits, mixture, members }
    }

    /// Another layout on the same reads.
    pub(crate) fn of(&self, layout: Layout) -> Self {
        Self::new(layout, self.reads, self.scope)
    }

    pub(crate) fn members(&self) -> impl ExactSizeIterator<Item = &Member<'a>> + Clone {
        self.members.iter()
    }

    /// The reads that are members, and lack little, or no more than many errors can account for.
    pub(crate) fn explained(&self) -> impl Iterator<Item = usize> {
        let most = if self.layout.errors > DIVERGED { 0.5 } else { FEW_LOST };
        self.members().filter(move |member| !member.alignment.lacks(most)).map(|member| member.read)
    }

    /// The members' share of the reads.
    pub(crate) fn share(&self) -> f64 {
        self.members.len() as f64 / self.reads.len() as f64
    }

    /// The share of the members that are the other strand.
    pub(crate) fn reversed_share(&self) -> f64 {
        let reversed = self.members().filter(|member| matches!(member.strand, Cow::Owned(_)));
        reversed.count() as f64 / self.members.len().max(1) as f64
    }

    /// The bits that the layout saves, less those that it costs.
    pub(crate) fn worth(&self) -> f64 {
        self.mixture.gain - self.layout.cost(self.background)
    }
}
