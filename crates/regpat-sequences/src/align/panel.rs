//! Picks the layout and the strand that explain a read best.

use std::cmp::Reverse;

use fastrand::Rng;

use crate::align::aligner::{Aligner, Alignment, Reach, Workspace};
use crate::align::kmers::KmerSet;
use crate::strand::turn;
use crate::tuning::FEW_LOST;

/// Some layouts, each with the evidence that it asks of a read, and the buffers to align them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Panel {
    layouts: Vec<(Aligner, f64)>,
    candidates: Vec<Candidate>,
    other_strand: Vec<u8>,
    /// The k-mers of the read, and of its other strand.
    kmers: [KmerSet; 2],
    alignment: Alignment,
}

/// One layout on one strand.
#[derive(Clone, Debug, Default)]
struct Candidate {
    layout: usize,
    reversed: bool,
    /// The most bits that the read can give it, and those that it gave, if it was weighed.
    bound: f64,
    bits: Option<f64>,
    space: Workspace,
}

/// The layout that a read belongs to.
pub(crate) struct Pick<'a> {
    pub(crate) layout: usize,
    pub(crate) reversed: bool,
    pub(crate) alignment: &'a Alignment,
}

impl Panel {
    /// Of layouts that explain a read equally well, the first wins.
    pub(crate) fn new(layouts: Vec<(Aligner, f64)>) -> Self {
        let mut candidates = Vec::new();
        for (layout, (aligner, _)) in layouts.iter().enumerate() {
            let strands = [false].into_iter().chain(aligner.both_strands.then_some(true));
            let unweighed = Candidate { layout, bound: f64::INFINITY, ..Candidate::default() };
            candidates.extend(strands.map(|reversed| Candidate { reversed, ..unweighed.clone() }));
        }
        Self { layouts, candidates, ..Self::default() }
    }

    /// The best of the layouts for which `read` gives enough evidence.
    ///
    /// Blocks are first looked for near their usual places. They are looked for anywhere only if that
    /// finds no layout nearly whole.
    pub(crate) fn pick(&mut self, read: &[u8], mut rng: Option<&mut Rng>) -> Option<Pick<'_>> {
        let favourite = self.set_bounds(read);
        let Self { layouts, candidates, other_strand, alignment, .. } = self;
        let strand = |reversed| if reversed { &other_strand[..] } else { read };
        let mut picked = None;
        for reach in [Reach::Near, Reach::Anywhere] {
            let mut best: Option<(f64, Reverse<usize>)> = None;
            let others = (0..candidates.len()).filter(|&index| Some(index) != favourite);
            for index in favourite.into_iter().chain(others) {
                let candidate = &mut candidates[index];
                if best.is_some_and(|(bits, _)| candidate.bound < bits) {
                    continue;
                }
                let (aligner, least) = &layouts[candidate.layout];
                let bits = candidate.weigh(aligner, strand(candidate.reversed), reach);
                if bits >= *least && best.is_none_or(|best| (bits, Reverse(index)) > best) {
                    best = Some((bits, Reverse(index)));
                }
            }
            picked = best.map(|(_, Reverse(index))| {
                let Candidate { layout, reversed, space, .. } = &mut candidates[index];
                layouts[*layout].0.trace(strand(*reversed), space, rng.as_deref_mut(), alignment);
                (*layout, *reversed)
            });
            let may_gain = candidates.iter().any(|own| own.bits.is_none() || own.space.is_clipped);
            if (picked.is_some() && !alignment.lacks(FEW_LOST)) || !may_gain {
                break;
            }
        }
        picked.map(|(layout, reversed)| Pick { layout, reversed, alignment })
    }

    /// Sets each candidate's bound for `read`, and gives the one with the highest.
    fn set_bounds(&mut self, read: &[u8]) -> Option<usize> {
        let Self { layouts, candidates, other_strand, kmers, .. } = self;
        candidates.iter_mut().for_each(|candidate| candidate.bits = None);
        if candidates.len() < 2 {
            return None;
        }
        kmers[0].read(read);
        if candidates.len() > layouts.len() {
            turn(read, other_strand);
            kmers[1].read(other_strand);
        }
        for Candidate { layout, reversed, bound, .. } in candidates.iter_mut() {
            *bound = layouts[*layout].0.bound(&kmers[usize::from(*reversed)]);
        }
        (0..candidates.len()).max_by(|&a, &b| candidates[a].bound.total_cmp(&candidates[b].bound))
    }

    /// The work that was done so far.
    pub(crate) fn steps(&self) -> usize {
        self.candidates.iter().map(|candidate| candidate.space.steps).sum()
    }

    /// The most bits that any layout got from the last read, enough or not.
    pub(crate) fn bits(&self) -> f64 {
        let weighed = self.candidates.iter().filter_map(|candidate| candidate.bits);
        weighed.fold(f64::NEG_INFINITY, f64::max)
    }
}

impl Candidate {
    /// The bits that `strand` gives within `reach`. A longer reach is tried only where it adds places.
    fn weigh(&mut self, aligner: &Aligner, strand: &[u8], reach: Reach) -> f64 {
        // Each of two strands has half the probability, which costs one bit.
        let weigh = |reach, space: &mut Workspace| {
            aligner.weigh(strand, reach, space) - f64::from(aligner.both_strands)
        };
        let near = self.bits.unwrap_or_else(|| weigh(Reach::Near, &mut self.space));
        let goes_on = reach == Reach::Anywhere && self.space.is_clipped;
        *self.bits.insert(if goes_on { weigh(reach, &mut self.space) } else { near })
    }
}
