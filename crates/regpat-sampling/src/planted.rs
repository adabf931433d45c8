use regpat_core::Pattern;

use crate::background::Background;
use crate::distribution::check_terminals;
use crate::{Error, Lengths, MAX_EXAMPLE_LENGTH, Stream};

/// The least share of a law's gaps that must be usable, since the others are drawn again.
const LEAST_USABLE: f64 = 1e-3;

/// Writes examples by filling each variable of a target with a random gap.
#[derive(Clone, Debug)]
pub(crate) struct Planted {
    target: Pattern,
    background: Background,
    gaps: Lengths,
    /// With longer gaps, an example could be too long to hand over.
    longest_gap: usize,
}

impl Planted {
    pub(crate) fn new(
        target: &Pattern,
        background: Background,
        gaps: Lengths,
    ) -> Result<Self, Error> {
        check_terminals(target, background.alphabet())?;
        let room = MAX_EXAMPLE_LENGTH.saturating_sub(target.terminal_count());
        let longest_gap = room / target.variable_count().max(1);
        let usable = gaps.tail(0) - gaps.tail(longest_gap + 1);
        let name = "the share of gaps that leave an example within 67,108,864 symbols";
        Error::check_range(usable >= LEAST_USABLE, name, "at least 0.001", usable)?;
        Ok(Self { target: target.clone(), background, gaps, longest_gap })
    }

    /// Writes an example into the empty `word`. A Markov chain goes on from each block's last symbol.
    pub(crate) fn write(&self, word: &mut Vec<u8>, stream: &mut Stream) {
        word.extend(self.target.prefix());
        for constant in &self.target.constants()[1..] {
            let gap = loop {
                if let Some(gap) = self.gaps.draw(stream).filter(|&gap| gap <= self.longest_gap) {
                    break gap;
                }
            };
            self.background.extend(word, gap, stream);
            word.extend(constant);
        }
    }
}
