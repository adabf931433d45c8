//! One way in which reads are built.

use std::fmt;

use regpat_core::{Gap, Pattern, Rate, Reads, Template};

use crate::model::{Background, NO_GAP};
use crate::strand::reverse_complement;
use crate::tuning::{FIRST_ERRORS, MARGIN, SOLID_BITS};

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

    /// The layout that a template was made from.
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

    /// The template of this layout over an alphabet of `size`, which has no reads yet.
    pub(crate) fn template(&self, size: usize) -> Template {
        let last = self.blocks.len();
        let is_slot = |index: usize| self.gaps[index] != NO_GAP || (1..last).contains(&index);
        let open = |index| is_slot(index).then(Vec::new);
        let constants = open(0).into_iter().chain(self.blocks.iter().cloned()).chain(open(last));
        let mut reads = Reads::default();
        reads.gaps = (0..=last).filter(|&gap| is_slot(gap)).map(|gap| self.gaps[gap]).collect();
        reads.errors = Rate::new((self.errors * 1e3).round() / 1e3);
        reads.symbols = size as u8;
        reads.cut_short = self.cut_short;
        reads.both_strands = self.both_strands;
        let mut template = Template::new(Pattern::from_constants(constants), []);
        template.reads = Some(reads);
        template
    }

    /// This layout with `inner` in place of one of its gaps.
    pub(crate) fn with(&self, gap: usize, inner: &Self) -> Self {
        let mut layout = self.clone();
        layout.blocks.splice(gap..gap, inner.blocks.iter().cloned());
        layout.gaps.splice(gap..=gap, inner.gaps.iter().copied());
        layout
    }

    /// This layout with a block's terminals left to the gaps around it.
    pub(crate) fn without(&self, block: usize) -> Self {
        let mut layout = self.clone();
        let length = layout.blocks.remove(block).len();
        let (after, before) = (layout.gaps.remove(block + 1), &mut layout.gaps[block]);
        before.low += length + after.low;
        before.high = before.high.zip(after.high).map(|(before, after)| before + length + after);
        layout
    }

    /// This layout as it lies on the other strand.
    pub(crate) fn mirrored(&self) -> Self {
        let blocks = self.blocks.iter().rev().map(|block| reverse_complement(block)).collect();
        Self { blocks, gaps: self.gaps.iter().rev().copied().collect(), ..*self }
    }

    pub(crate) fn terminal_count(&self) -> usize {
        self.blocks.iter().map(Vec::len).sum()
    }

    /// The bits that it takes to describe the layout.
    pub(crate) fn cost(&self, background: &Background) -> f64 {
        self.terminal_count() as f64 * background.symbol_bits() + self.blocks.len() as f64 * MARGIN
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (gap, block) in self.gaps.iter().zip(self.blocks.iter().chain([&Vec::new()])) {
            write!(f, "{{{gap}}}{}", block.escape_ascii())?;
        }
        let Self { errors, cut_short, both_strands, .. } = self;
        write!(f, " errors={errors:.3} cut_short={cut_short} both_strands={both_strands}")
    }
}

/// Whether so many terminals are more than an accident of a few columns.
pub(crate) fn is_solid(terminals: usize, alphabet_size: usize) -> bool {
    terminals as f64 * (alphabet_size as f64).log2() >= SOLID_BITS
}
