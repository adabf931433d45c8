//! Checks that ask of a pattern only where its blocks stand, and so hold for gaps of any law.

use super::hypothesis::{Element, Hypothesis, VARIABLE};
use super::score::Scorer;

impl Scorer<'_> {
    /// For each block, minus the log of the chance that the first `examples` all have it in the room
    /// that the other constants leave. That is about the number that would lack it, were it no part
    /// of the pattern. It does not depend on any law of the gaps.
    pub(crate) fn surprises(&mut self, hypothesis: &Hypothesis, examples: usize) -> Vec<f64> {
        let spans = &self.sample.spans()[..examples.min(self.sample.spans().len())];
        let mut counts = vec![vec![0; self.horizon]; hypothesis.blocks().count()];
        let mut rooms = Vec::new();
        for &span in spans {
            if self.sample.find_rooms(span, hypothesis, &mut rooms) {
                let cells = counts.iter_mut().zip(&rooms[1..]);
                cells.filter_map(|(counts, room)| counts.get_mut(room.len())).for_each(|n| *n += 1);
            }
        }
        let surprises = hypothesis.blocks().zip(counts).map(|(block, counts)| {
            let alone = Hypothesis::new([&[VARIABLE], block, &[VARIABLE]].concat());
            self.blocks_evidence(&alone, counts.into_iter().enumerate().filter(|&(_, n)| n > 0))
        });
        surprises.collect()
    }

    /// How far the examples are from the paper's model with `hypothesis`. If they come from it, this
    /// has at most about the χ² law with 4 degrees of freedom.
    ///
    /// Under that model the match is complete after t of an example's n symbols with probability
    /// p(t)/p(n), read from either end. So that ratio is uniform, and this is Neyman's smooth test of
    /// its mean and its spread.
    pub(crate) fn misfit(&mut self, hypothesis: &Hypothesis) -> f64 {
        let (sample, blocks) = (self.sample, hypothesis.blocks().count());
        let terminals: usize = hypothesis.blocks().map(<[Element]>::len).sum();
        let table = self.table(hypothesis);
        let p = |length: usize| {
            length.checked_sub(terminals).map_or(0.0, |slack| table[slack.min(table.len() - 1)])
        };
        let (mut sums, mut count) = ([[0.0; 2]; 2], 0.0);
        for &span in sample.spans().iter().filter(|_| blocks > 0) {
            let Some(inner) = sample.strip(span, hypothesis.prefix(), hypothesis.suffix()) else {
                continue;
            };
            let text = sample.scanner();
            let after = hypothesis.blocks().try_fold(inner, |rest, block| text.after(rest, block));
            let before =
                hypothesis.blocks().try_rfold(inner, |rest, block| text.before(rest, block));
            for (sums, rest) in sums.iter_mut().zip([after, before].into_iter().flatten()) {
                // The ratio jumps at t, so it counts as spread evenly over the jump.
                let wait = inner.len() - rest.len();
                let [low, high] = [wait - 1, wait].map(|t| p(t) / p(inner.len()) - 0.5);
                sums[0] += (low + high) / 2.0;
                sums[1] += (low * low + low * high + high * high) / 3.0 - 1.0 / 12.0;
            }
            count += 1.0;
        }
        let squares =
            sums.iter().map(|[mean, spread]| 12.0 * mean * mean + 180.0 * spread * spread);
        squares.sum::<f64>() / f64::max(count, 1.0)
    }
}
