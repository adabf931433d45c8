//! Picks the layout and the strand that explain a read best.

use std::cmp::Reverse;

use fastrand::Rng;

use crate::align::aligner::{Aligner, Alignment, Reach, Workspace};
use crate::align::words::Words;
use crate::strand::turn;
use crate::tuning::FEW_LOST;

/// Some layouts, each with the evidence that it asks of a read, and the buffers to align them.
#[derive(Clone, Debug)]
pub(crate) struct Panel {
    layouts: Vec<(Aligner, f64)>,
    tries: Vec<Try>,
    other_strand: Vec<u8>,
    /// The words of the read, and of its other strand.
    words: [Words; 2],
    alignment: Alignment,
}

/// One layout on one strand.
#[derive(Clone, Debug)]
struct Try {
    layout: usize,
    reversed: bool,
    /// The most bits that the read can give it, and those that it gave, if it was weighed.
    ceiling: f64,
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
        let mut tries = Vec::new();
        for (layout, (aligner, _)) in layouts.iter().enumerate() {
            let strands = [false].into_iter().chain(aligner.both_strands.then_some(true));
            let space = Workspace::default;
            tries.extend(strands.map(|reversed| Try {
                layout,
                reversed,
                ceiling: f64::INFINITY,
                bits: None,
                space: space(),
            }));
        }
        let words = [Words::new(), Words::new()];
        Self { layouts, tries, other_strand: Vec::new(), words, alignment: Alignment::default() }
    }

    /// The best of the layouts for which `read` gives enough evidence.
    ///
    /// If one is found all but whole where its gaps expect it, the others are not looked for further.
    pub(crate) fn pick(&mut self, read: &[u8], mut rng: Option<&mut Rng>) -> Option<Pick<'_>> {
        let favourite = self.glance(read);
        let Self { layouts, tries, other_strand, alignment, .. } = self;
        let strand = |reversed| if reversed { &other_strand[..] } else { read };
        let mut picked = None;
        for reach in [Reach::Near, Reach::Anywhere] {
            let mut best: Option<(f64, Reverse<usize>)> = None;
            let others = (0..tries.len()).filter(|&index| Some(index) != favourite);
            for index in favourite.into_iter().chain(others) {
                let attempt = &mut tries[index];
                if best.is_some_and(|(bits, _)| attempt.ceiling < bits) {
                    continue;
                }
                let (aligner, least) = &layouts[attempt.layout];
                let bits = attempt.weigh(aligner, strand(attempt.reversed), reach);
                if bits >= *least && best.is_none_or(|best| (bits, Reverse(index)) > best) {
                    best = Some((bits, Reverse(index)));
                }
            }
            picked = best.map(|(_, Reverse(index))| {
                let Try { layout, reversed, space, .. } = &mut tries[index];
                layouts[*layout].0.trace(strand(*reversed), space, rng.as_deref_mut(), alignment);
                (*layout, *reversed)
            });
            let may_gain = |attempt: &Try| attempt.bits.is_none() || attempt.space.held_back;
            if (picked.is_some() && !alignment.lacks(FEW_LOST)) || !tries.iter().any(may_gain) {
                break;
            }
        }
        picked.map(|(layout, reversed)| Pick { layout, reversed, alignment })
    }

    /// Prepares the tries for `read`, and gives the one with the highest ceiling.
    fn glance(&mut self, read: &[u8]) -> Option<usize> {
        let Self { layouts, tries, other_strand, words, .. } = self;
        tries.iter_mut().for_each(|attempt| attempt.bits = None);
        if tries.len() < 2 {
            return None;
        }
        words[0].read(read);
        if tries.len() > layouts.len() {
            turn(read, other_strand);
            words[1].read(other_strand);
        }
        for Try { layout, reversed, ceiling, .. } in tries.iter_mut() {
            *ceiling = layouts[*layout].0.ceiling(&words[usize::from(*reversed)]);
        }
        (0..tries.len()).max_by(|&a, &b| tries[a].ceiling.total_cmp(&tries[b].ceiling))
    }

    /// The work that was done so far.
    pub(crate) fn steps(&self) -> usize {
        self.tries.iter().map(|attempt| attempt.space.steps).sum()
    }

    /// The most bits that any layout got from the last read, enough or not.
    pub(crate) fn bits(&self) -> f64 {
        self.tries.iter().filter_map(|attempt| attempt.bits).fold(f64::NEG_INFINITY, f64::max)
    }
}

impl Try {
    /// The bits that `strand` gives within `reach`. A longer reach is tried only where it adds places.
    fn weigh(&mut self, aligner: &Aligner, strand: &[u8], reach: Reach) -> f64 {
        // To name the strand costs a bit.
        let weigh = |reach, space: &mut Workspace| {
            aligner.weigh(strand, reach, space) - f64::from(aligner.both_strands)
        };
        let near = self.bits.unwrap_or_else(|| weigh(Reach::Near, &mut self.space));
        let goes_on = reach == Reach::Anywhere && self.space.held_back;
        *self.bits.insert(if goes_on { weigh(reach, &mut self.space) } else { near })
    }
}
