//! Picks the layout and the strand that explain a read best.

use fastrand::Rng;

use crate::align::aligner::{Aligner, Alignment, Reach, Workspace};
use crate::strand::turn;
use crate::tuning::FEW_LOST;

/// Some layouts, each with the evidence that it asks of a read, and the buffers to align them.
#[derive(Clone, Debug)]
pub(crate) struct Panel {
    layouts: Vec<(Aligner, f64)>,
    tries: Vec<Try>,
    other_strand: Vec<u8>,
    alignment: Alignment,
}

/// One layout on one strand.
#[derive(Clone, Debug)]
struct Try {
    layout: usize,
    reversed: bool,
    bits: f64,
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
                bits: 0.0,
                space: space(),
            }));
        }
        Self { layouts, tries, other_strand: Vec::new(), alignment: Alignment::default() }
    }

    /// The best of the layouts for which `read` gives enough evidence.
    ///
    /// If one is found all but whole where its gaps expect it, the others are not looked for further.
    pub(crate) fn pick(&mut self, read: &[u8], mut rng: Option<&mut Rng>) -> Option<Pick<'_>> {
        let Self { layouts, tries, other_strand, alignment } = self;
        if tries.len() > layouts.len() {
            turn(read, other_strand);
        }
        let strand = |reversed| if reversed { &other_strand[..] } else { read };
        let mut picked = None;
        for reach in [Reach::Near, Reach::Anywhere] {
            let mut best: Option<&mut Try> = None;
            for attempt in tries.iter_mut() {
                let (aligner, least) = &layouts[attempt.layout];
                if reach == Reach::Near || attempt.space.held_back {
                    let bits = aligner.weigh(strand(attempt.reversed), reach, &mut attempt.space);
                    // To name the strand costs a bit.
                    attempt.bits = bits - f64::from(aligner.both_strands);
                }
                if attempt.bits >= *least && best.as_ref().is_none_or(|b| attempt.bits > b.bits) {
                    best = Some(attempt);
                }
            }
            picked = best.map(|Try { layout, reversed, space, .. }| {
                layouts[*layout].0.trace(strand(*reversed), space, rng.as_deref_mut(), alignment);
                (*layout, *reversed)
            });
            if (picked.is_some() && !alignment.lacks(FEW_LOST))
                || !tries.iter().any(|t| t.space.held_back)
            {
                break;
            }
        }
        picked.map(|(layout, reversed)| Pick { layout, reversed, alignment })
    }

    /// The work that was done so far.
    pub(crate) fn steps(&self) -> usize {
        self.tries.iter().map(|attempt| attempt.space.steps).sum()
    }

    /// The most bits that any layout got from the last read, enough or not.
    pub(crate) fn bits(&self) -> f64 {
        self.tries.iter().map(|attempt| attempt.bits).fold(f64::NEG_INFINITY, f64::max)
    }
}
