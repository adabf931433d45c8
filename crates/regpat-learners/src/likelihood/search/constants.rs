//! Constants too long for the beam, which plain comparison finds, since chance cannot explain them.

use crate::likelihood::model::{Element, Hypothesis, Sample, Span, Spelling, VARIABLE};
use crate::likelihood::tuning::beam::LONGEST_BLOCK;
use crate::likelihood::tuning::search::CONSTANT_SYMBOLS;

/// Stretches this long are tried, end to end. A block that is too long for the beam holds one of
/// them.
const STRIDE: usize = LONGEST_BLOCK / 2;

/// A pattern that matches the sample: the long stretches of the shortest example that all others
/// have, in order.
pub(crate) fn long_constants(sample: &Sample, spelling: Spelling) -> Hypothesis {
    let mut rests = sample.spans().to_vec();
    let mut elements = vec![VARIABLE];
    let shortest = rests.first().map_or(&[][..], |&span| sample.text(span));
    let first: Vec<Element> =
        shortest.iter().take(CONSTANT_SYMBOLS).map(|&symbol| symbol.into()).collect();
    let (mut taken, mut at) = (0, 0);
    while at + STRIDE <= first.len() {
        let after = |rest: &Span, start: usize, end: usize| {
            sample.scanner().after(*rest, &first[start..end])
        };
        let is_common =
            |start, end| rests.iter().rev().all(|rest| after(rest, start, end).is_some());
        if !is_common(at, at + STRIDE) {
            at += STRIDE;
            continue;
        }
        let end =
            at + STRIDE + most(first.len() - at - STRIDE, |more| is_common(at, at + STRIDE + more));
        let start = at - most(at - taken, |more| is_common(at - more, end));
        rests = rests.iter().filter_map(|rest| after(rest, start, end)).collect();
        elements.extend(&first[start..end]);
        elements.push(VARIABLE);
        (taken, at) = (end, end);
    }
    spelling.canonical(Hypothesis::new(elements))
}

/// The greatest number up to `limit` that `holds`, which 0 does, and every number below one that
/// does.
fn most(limit: usize, holds: impl Fn(usize) -> bool) -> usize {
    let numbers: Vec<usize> = (1..=limit).collect();
    numbers.partition_point(|&number| holds(number))
}
