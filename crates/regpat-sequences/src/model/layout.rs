//! One way in which reads are built.

use memchr::memmem;
use regpat_core::{Gap, Pattern, Rate, Reads, Template};

use crate::model::{Background, NO_GAP};
use crate::strand::reverse_complement;
use crate::tuning::{FIRST_ERRORS, MARGIN, RUN, SOLID_BITS};

/// A row of blocks between gaps, read with errors, perhaps in part or from the other strand.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layout {
    /// None is empty.
    pub(crate) blocks: Vec<Vec<u8>>,
    /// The gap before each block, and the one after the last.
    pub(crate) gaps: Vec<Gap>,
    pub(crate) errors: f64,
    pub(crate) cut_short: bool,
    pub(crate) both_strands: bool,
}

impl Layout {
    /// These blocks between these gaps, on one strand and whole.
    pub(crate) fn new(blocks: Vec<Vec<u8>>, gaps: Vec<Gap>) -> Self {
        Self { blocks, gaps, errors: FIRST_ERRORS, cut_short: false, both_strands: false }
    }

    /// The layout of a template that has this `pattern` and these settings.
    pub(crate) fn of(pattern: &Pattern, reads: &Reads) -> Self {
        let constants = pattern.constants();
        let blocks = constants.iter().filter(|constant| !constant.is_empty()).cloned().collect();
        let slots = reads.gaps.iter().copied().chain(std::iter::repeat(Gap::default()));
        let end = |constant: &Vec<u8>| (!constant.is_empty()).then_some(NO_GAP);
        let gaps = (constants.first().and_then(end).into_iter())
            .chain(slots.take(pattern.variable_count()))
            .chain(constants.last().and_then(end))
            .collect();
        let Reads { cut_short, both_strands, .. } = *reads;
        Self { blocks, gaps, errors: reads.errors.get(), cut_short, both_strands }
    }

    /// The template of this layout over an alphabet of `size`, which asks for this `evidence`.
    pub(crate) fn template(&self, size: usize, evidence: i32) -> Template {
        let last = self.blocks.len();
        let is_slot = |index: usize| self.gaps[index] != NO_GAP || (1..last).contains(&index);
        let open = |index| is_slot(index).then(Vec::new);
        let constants = open(0).into_iter().chain(self.blocks.iter().cloned()).chain(open(last));
        let mut reads = Reads::default();
        reads.gaps = (0..=last).filter(|&gap| is_slot(gap)).map(|gap| self.gaps[gap]).collect();
        reads.errors = Rate::new((self.errors * 1e3).round() / 1e3);
        (reads.symbols, reads.evidence) = (size as u8, evidence);
        reads.cut_short = self.cut_short;
        reads.both_strands = self.both_strands;
        Template::of_reads(Pattern::from_constants(constants), reads)
    }

    /// This layout with `inner` in place of one of its gaps.
    pub(crate) fn with(&self, gap: usize, inner: &Self) -> Self {
        let mut layout = self.clone();
        layout.blocks.splice(gap..gap, inner.blocks.iter().cloned());
        layout.gaps.splice(gap..=gap, inner.gaps.iter().copied());
        // Only a read's end can cut a gap short.
        layout.cut_short |= inner.cut_short && gap == self.blocks.len();
        layout
    }

    /// This layout without a block, whose place becomes a part of the gap.
    pub(crate) fn without(&self, block: usize) -> Self {
        let mut layout = self.clone();
        let length = layout.blocks.remove(block).len();
        let (after, before) = (layout.gaps.remove(block + 1), &mut layout.gaps[block]);
        before.low += length + after.low;
        before.high = before.high.zip(after.high).map(|(before, after)| before + length + after);
        layout
    }

    /// This layout on both strands, with only the blocks whose reverse complement `other` has. None
    /// unless those have most of its terminals.
    pub(crate) fn shared_with_mirror_of(&self, other: &Self) -> Option<Self> {
        const K: usize = 8;
        let mirror = reverse_complement(&other.blocks.concat());
        let is_shared = |block: &[u8]| {
            let shared = block.windows(K).filter(|kmer| memmem::find(&mirror, kmer).is_some());
            2 * shared.count() > block.windows(K).count()
        };
        let lone = (0..self.blocks.len()).rev().filter(|&block| !is_shared(&self.blocks[block]));
        let shared = lone.fold(self.clone(), |layout, block| layout.without(block));
        let is_most = 2 * shared.terminal_count() > self.terminal_count();
        is_most.then_some(Self { both_strands: true, ..shared })
    }

    pub(crate) fn first_gap(&self) -> Gap {
        self.gaps[0]
    }

    pub(crate) fn last_gap(&self) -> Gap {
        self.gaps[self.blocks.len()]
    }

    pub(crate) fn terminal_count(&self) -> usize {
        self.blocks.iter().map(Vec::len).sum()
    }

    /// The bits that it takes to describe the layout.
    pub(crate) fn cost(&self, background: &Background) -> f64 {
        let choices =
            self.blocks.len() + usize::from(self.cut_short) + usize::from(self.both_strands);
        self.terminal_count() as f64 * background.symbol_bits() + choices as f64 * MARGIN
    }
}

/// Whether so many terminals are too many to be in many reads by chance.
pub(crate) fn is_solid(terminals: usize, alphabet_size: usize) -> bool {
    terminals as f64 * (alphabet_size as f64).log2() >= SOLID_BITS
}

/// Whether these terminals are all one symbol.
pub(crate) fn is_run(terminals: &[u8; RUN]) -> bool {
    terminals.iter().all(|&terminal| terminal == terminals[0])
}
