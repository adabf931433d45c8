//! The beam's inner loop.

use super::lookahead::{NAT, Step};
use super::node::{MISSED, Node};
use crate::likelihood::model::{Element, Sample, Span};
use crate::likelihood::tuning::beam::MISS_COST;

/// One pass over the examples, for one block after one node.
pub(super) struct Scan<'a> {
    pub sample: &'a Sample,
    pub parent: &'a Node,
    /// Where the block without its last symbol first ends.
    pub reached: &'a [u32],
    pub step: &'a Step,
    pub allowed: usize,
    pub cursors: &'a mut [u32],
    /// The examples looked at.
    pub looks: usize,
}

impl Scan<'_> {
    /// Moves the cursors past `block`. Returns the gain and the examples missed, unless those are
    /// too many.
    #[inline(never)]
    pub(super) fn run(&mut self, block: impl AsRef<[Element]>) -> Option<(f64, usize)> {
        let block = block.as_ref();
        let back = block.len() as u32 - 1;
        let spans = self.sample.spans();
        let (starts, cursors) =
            (&self.parent.cursors[..spans.len()], &mut self.cursors[..spans.len()]);
        let reached = if back == 0 { starts } else { &self.reached[..spans.len()] };
        let (before, after) = (&self.step.before[..], &self.step.after[..]);
        let text = self.sample.scanner();
        let (mut gain, mut misses) = (0i64, self.parent.misses);
        for at in 0..spans.len() {
            let end = spans[at].end;
            if let Some(rest) = text.after(Span { start: reached[at] - back, end }, block) {
                cursors[at] = rest.start;
                gain += i64::from(after[rest.len()] - before[(end - starts[at]) as usize]);
            } else {
                cursors[at] = MISSED;
                misses += usize::from(starts[at] != MISSED);
                if misses > self.allowed {
                    self.looks = at;
                    return None;
                }
            }
        }
        self.looks = spans.len();
        Some((gain as f64 / NAT - MISS_COST * (misses - self.parent.misses) as f64, misses))
    }
}
