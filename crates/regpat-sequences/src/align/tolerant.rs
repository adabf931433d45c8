//! Matching a pattern with a limited number of errors.

use std::ops::Range;

use regpat_core::{Matcher, Pattern};

use crate::align::Found;
use crate::align::myers::Piece;
use crate::strand::turn;

/// A [`Pattern`] prepared for matching with substitutions, insertions and deletions.
///
/// The errors are counted over all constants together. Of the ways to match, this one wins:
///
/// 1. The one with the fewest errors.
/// 2. The one on the read as it is given, before one on its reverse complement.
/// 3. Then each constant in turn takes the stretch whose length is nearest to its own, so that a
///    substitution comes before an insertion or a deletion; then the leftmost; then the shorter.
///
/// Without errors, that is the match of a [`Matcher`]. It keeps buffers, so give each thread a clone.
/// Time is linear in the read for each 64 terminals, and memory is two bytes for each symbol and
/// constant.
///
/// ```
/// use regpat_sequences::{TolerantMatcher, TolerantOptions};
///
/// let mut options = TolerantOptions::default();
/// options.errors = 1;
/// let mut matcher = TolerantMatcher::new(&"*GATTACA*".parse()?, options);
/// let found = matcher.find(b"CCCGATCACATT").ok_or("no match")?;
/// assert_eq!(found.errors, 1);
/// assert!(found.values().eq([&b"CCC"[..], b"TT"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TolerantMatcher {
    exact: Matcher,
    constants: Vec<Constant>,
    options: TolerantOptions,
    costs: Vec<Costs>,
    other_strand: Vec<u8>,
    distances: Vec<u8>,
    places: Vec<Range<usize>>,
}

/// What a [`TolerantMatcher`] lets pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TolerantOptions {
    /// The most substitutions, insertions and deletions, in all constants together: up to 254.
    pub errors: u8,
    /// Whether the read's reverse complement may match too.
    pub both_strands: bool,
}

#[derive(Clone, Debug)]
struct Constant {
    text: Vec<u8>,
    forwards: Vec<Piece>,
    backwards: Vec<Piece>,
}

/// For each place in a read, the fewest errors in the rest if a constant starts there, or ends there.
#[derive(Clone, Debug, Default)]
struct Costs {
    starts: Vec<u8>,
    ends: Vec<u8>,
}

impl TolerantMatcher {
    /// Prepares `pattern`.
    pub fn new(pattern: &Pattern, options: TolerantOptions) -> Self {
        let constant = |text: &Vec<u8>| Constant {
            text: text.clone(),
            forwards: Piece::spell(text),
            backwards: Piece::spell(&text.iter().rev().copied().collect::<Vec<_>>()),
        };
        let constants: Vec<_> = pattern.constants().iter().map(constant).collect();
        Self {
            exact: pattern.matcher(),
            costs: vec![Costs::default(); constants.len()],
            constants,
            options,
            other_strand: Vec::new(),
            distances: Vec::new(),
            places: Vec::new(),
        }
    }

    /// The match that wins, if the whole of `read` matches.
    pub fn find<'a>(&'a mut self, read: &'a [u8]) -> Option<Found<'a>> {
        let Self { exact, constants, options, costs, other_strand, distances, places } = self;
        if exact.fill_spans(read, places) {
            return Some(Found { errors: 0, reversed: false, strand: read, places });
        }
        if options.both_strands {
            turn(read, other_strand);
            if exact.fill_spans(other_strand, places) {
                return Some(Found { errors: 0, reversed: true, strand: other_strand, places });
            }
        }
        if options.errors == 0 {
            return None;
        }
        let cap = options.errors.saturating_add(1);
        let (mut errors, mut reversed) = (fewest_errors(constants, read, cap, costs), false);
        // Nothing is exact, so one error cannot be bettered.
        if options.both_strands && errors > 1 {
            let other = fewest_errors(constants, other_strand, cap, costs);
            (errors, reversed) = (errors, false).min((other, true));
            if !reversed && errors < cap {
                fewest_errors(constants, read, cap, costs);
            }
        }
        if errors == cap {
            return None;
        }
        let strand = if reversed { other_strand } else { read };
        let (mut at, mut left) = (0, errors);
        places.clear();
        for (index, (constant, costs)) in constants.iter().zip(&*costs).enumerate() {
            let (is_first, is_last) = (index == 0, index + 1 == constants.len());
            let place = if constant.text.is_empty() && is_first != is_last {
                if is_first { 0..0 } else { strand.len()..strand.len() }
            } else {
                let starts = at..if is_first { 1 } else { strand.len() + 1 };
                let place = constant.place(strand, starts, is_last, (costs, left), distances)?;
                left = costs.ends[place.end];
                place
            };
            places.extend((!is_first).then_some(at..place.start));
            at = place.end;
        }
        Some(Found { errors: errors.into(), reversed, strand, places })
    }
}

/// Fills in `costs` from the last constant to the first, and gives the errors of the whole read.
/// No cost goes above `cap`.
fn fewest_errors(constants: &[Constant], read: &[u8], cap: u8, costs: &mut [Costs]) -> u8 {
    for (index, constant) in constants.iter().enumerate().rev() {
        let (costs, later) = costs[index..].split_at_mut(1);
        let Costs { starts, ends } = &mut costs[0];
        ends.clear();
        match later.first() {
            // A variable at either end of the pattern takes whatever is there.
            None if index > 0 && constant.text.is_empty() => {
                starts.clear();
                continue;
            }
            Some(next) if index == 0 && constant.text.is_empty() => {
                return next.starts.iter().copied().min().unwrap_or(0);
            }
            None => ends.extend((0..=read.len()).rev().map(|rest| rest.min(cap.into()) as u8)),
            Some(next) if next.starts.is_empty() => {
                ends.resize(read.len() + 1, 0);
                if let [piece] = &constant.backwards[..] {
                    piece.search_backwards(read, cap, starts);
                    continue;
                }
            }
            Some(next) => {
                ends.extend(&next.starts);
                ends.iter_mut().rev().fold(cap, |least, cost| {
                    *cost = least.min(*cost);
                    *cost
                });
            }
        }
        starts.clone_from(ends);
        for piece in &constant.backwards {
            piece.extend(starts.iter_mut().rev(), read.iter().rev(), cap);
        }
    }
    costs[0].starts[0]
}

impl Constant {
    /// The winning stretch of `read` among those that begin in `starts` and leave the errors at
    /// `errors`. The last constant must reach the read's end.
    fn place(
        &self,
        read: &[u8],
        starts: Range<usize>,
        is_last: bool,
        (costs, errors): (&Costs, u8),
        distances: &mut Vec<u8>,
    ) -> Option<Range<usize>> {
        let length = self.text.len();
        let fits = |end: usize, distance: usize| {
            (!is_last || end == read.len())
                && distance + usize::from(costs.ends[end]) == errors.into()
        };
        let mut best: Option<Range<usize>> = None;
        let misfit = |place: &Range<usize>| place.len().abs_diff(length);
        for offset in memchr::memchr_iter(errors, &costs.starts[starts.clone()]) {
            let start = starts.start + offset;
            if let Some(stretch) = read.get(start..start + length) {
                let wrong = stretch.iter().zip(&self.text).filter(|(a, b)| a != b).count();
                if fits(start + length, wrong) {
                    return Some(start..start + length);
                }
            }
            let stretch = &read[start..read.len().min(start + length + usize::from(errors))];
            distances.clear();
            distances.extend((0..=stretch.len()).map(|extra| extra.min(u8::MAX.into()) as u8));
            for piece in &self.forwards {
                piece.extend(distances.iter_mut(), stretch.iter(), u8::MAX);
            }
            let ends = (start..).zip(&*distances).skip(length.saturating_sub(errors.into()));
            let places = ends.filter(|&(end, &d)| fits(end, d.into())).map(|(end, _)| start..end);
            best = best.into_iter().chain(places).min_by_key(misfit);
            if best.as_ref().is_some_and(|best| misfit(best) == 0) {
                break;
            }
        }
        best
    }
}
