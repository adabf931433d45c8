//! Constants too long for the beam, which plain comparison finds, since chance cannot explain them.

use super::beam::LONGEST_BLOCK;
use super::sample::{Sample, Span};
use super::shape::{GAP, Shape, Token};

/// Stretches this long are tried, end to end. A block that is too long for the beam holds one of
/// them.
const STRIDE: usize = LONGEST_BLOCK / 2;
/// The most symbols of the shortest example that are tried, since each try may read a whole
/// example.
const MODEL: usize = 1 << 14;

/// A pattern that matches the sample: the long stretches of the shortest example that all others
/// have, in order.
pub(super) fn long_constants(sample: &Sample, binary: bool) -> Shape {
    let mut rests = sample.spans().to_vec();
    let mut tokens = vec![GAP];
    let shortest = rests.first().map_or(&[][..], |&span| sample.text(span));
    let model: Vec<Token> = shortest.iter().take(MODEL).map(|&symbol| symbol.into()).collect();
    let (mut taken, mut at) = (0, 0);
    while at + STRIDE <= model.len() {
        let after = |rest: &Span, start: usize, end: usize| {
            sample.scanner().after(*rest, &model[start..end])
        };
        let is_common =
            |start, end| rests.iter().rev().all(|rest| after(rest, start, end).is_some());
        if !is_common(at, at + STRIDE) {
            at += STRIDE;
            continue;
        }
        let end =
            at + STRIDE + most(model.len() - at - STRIDE, |more| is_common(at, at + STRIDE + more));
        let start = at - most(at - taken, |more| is_common(at - more, end));
        rests = rests.iter().filter_map(|rest| after(rest, start, end)).collect();
        tokens.extend(&model[start..end]);
        tokens.push(GAP);
        (taken, at) = (end, end);
    }
    Shape::new(tokens, binary)
}

/// The greatest number up to `limit` that `holds`, which 0 does, and every number below one that
/// does.
fn most(limit: usize, holds: impl Fn(usize) -> bool) -> usize {
    let numbers: Vec<usize> = (1..=limit).collect();
    numbers.partition_point(|&number| holds(number))
}
