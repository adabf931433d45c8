//! The ends of a pattern that a search takes as given.

use std::ops::Range;

use super::effort::Plan;
use crate::likelihood::model::{Background, Element, Hypothesis, Sample, VARIABLE};
use crate::likelihood::tuning::beam::MISS_COST;

/// A pattern with its middle left open, and what the examples have there.
pub(crate) struct Frame<'a> {
    head: Vec<Element>,
    tail: Vec<Element>,
    /// Shortest first.
    pub middles: Vec<&'a [u8]>,
    /// The examples that do not fit.
    pub misses: usize,
}

impl<'a> Frame<'a> {
    /// The common prefix and suffix of the examples that `plan` looks at, but for those that it may
    /// miss.
    pub(crate) fn of_anchors(sample: &'a Sample, background: &Background, plan: Plan) -> Self {
        let Plan { examples, misses, .. } = plan;
        let mut middles: Vec<_> =
            sample.spans().iter().take(examples).map(|&span| sample.text(span)).collect();
        let all = middles.len();
        let head = strip(&mut middles, all.saturating_sub(misses), background, <[u8]>::split_first);
        let mut tail =
            strip(&mut middles, all.saturating_sub(misses), background, <[u8]>::split_last);
        tail.reverse();
        Self { head, tail, misses: all - middles.len(), middles }
    }

    /// `hypothesis`, which matches the sample, without the blocks of `window`.
    pub(crate) fn around(
        sample: &'a Sample,
        hypothesis: &Hypothesis,
        window: Range<usize>,
    ) -> Self {
        let segments: Vec<_> = hypothesis.segments().collect();
        let (head, tail) = (&segments[..=window.start], &segments[window.end + 1..]);
        let spans = sample.spans().iter();
        let mut spans: Vec<_> = spans
            .filter_map(|&span| sample.strip(span, hypothesis.prefix(), hypothesis.suffix()))
            .collect();
        let text = sample.scanner();
        for block in &head[1..] {
            spans.iter_mut().for_each(|span| *span = text.after(*span, block).unwrap_or(*span));
        }
        for block in tail.iter().rev().skip(1) {
            spans.iter_mut().for_each(|span| *span = text.before(*span, block).unwrap_or(*span));
        }
        spans.sort_by_key(|span| span.len());
        let middles = spans.into_iter().map(|span| sample.text(span)).collect();
        Self { head: head.join(&VARIABLE), tail: tail.join(&VARIABLE), middles, misses: 0 }
    }

    /// The pattern with this middle, which starts and ends with a variable.
    pub(crate) fn fill(&self, middle: &[Element]) -> Hypothesis {
        Hypothesis::new([&self.head, middle, &self.tail].concat())
    }
}

type Peel = fn(&[u8]) -> Option<(&u8, &[u8])>;

fn strip(
    examples: &mut Vec<&[u8]>,
    fewest: usize,
    background: &Background,
    peel: Peel,
) -> Vec<Element> {
    let mut anchor = Vec::new();
    loop {
        let mut counts = [0; VARIABLE as usize];
        examples
            .iter()
            .filter_map(|example| peel(example))
            .for_each(|(&symbol, _)| counts[usize::from(symbol)] += 1);
        let commonest =
            background.symbols().iter().map(|&symbol| (counts[usize::from(symbol)], symbol)).max();
        let Some((count, symbol)) = commonest else { return anchor };
        let gain = -background.log_probability(&[symbol]) * count as f64;
        if count < fewest || gain <= MISS_COST * (examples.len() - count) as f64 {
            return anchor;
        }
        let rests = examples.iter().filter_map(|example| peel(example));
        *examples = rests
            .filter(|&(&outer, _)| Element::from(outer) == symbol)
            .map(|(_, rest)| rest)
            .collect();
        anchor.push(symbol);
    }
}
