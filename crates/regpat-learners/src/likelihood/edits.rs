//! The patterns one edit away from a given one that still match every example.

use super::chance::Chance;
use super::sample::{Sample, Span};
use super::shape::{GAP, Shape, Token};

/// Every pattern that matches the sample and comes from `shape`, which must match it too, by
/// putting in, taking out, changing or swapping terminals, or by joining or splitting blocks. There
/// may be repeats.
pub(super) fn neighbours(sample: &Sample, chance: &Chance, shape: &Shape) -> Vec<Shape> {
    let mut editor = Editor::new(sample, shape, chance.is_binary());
    let tokens = shape.tokens();
    for at in 0..=tokens.len() {
        let (left, right) = (at.checked_sub(1).map(|at| tokens[at]), tokens.get(at).copied());
        for &a in chance.symbols() {
            // Each of these matches less than the one before it.
            if editor.replace(at, 0, &[GAP, a, GAP]) {
                if left != Some(GAP) {
                    editor.replace(at, 0, &[a, GAP]);
                }
                if right != Some(GAP) {
                    editor.replace(at, 0, &[GAP, a]);
                }
                if left != Some(GAP) && right != Some(GAP) {
                    editor.replace(at, 0, &[a]);
                }
            }
            if right.is_some_and(|old| old != a) {
                editor.replace(at, 1, &[a]);
            }
        }
        match tokens[at..] {
            [a, GAP, b, ..] if a != b => _ = editor.replace(at, 3, &[b, GAP, a]),
            // Over two symbols one join may change nothing where two do, as in 0*1*0.
            [GAP, a, GAP, ..] if editor.binary => _ = editor.replace(at, 3, &[a]),
            _ => {}
        }
        if let [a, b, ..] = tokens[at..]
            && a != b
        {
            editor.replace(at, 2, &[b, a]);
        }
        if right == Some(GAP)
            || right.is_some() && left != Some(GAP) && tokens.get(at + 1) != Some(&GAP)
        {
            editor.replace(at, 1, &[]);
        }
    }
    editor.found.extend(wider(shape, chance.is_binary()));
    editor.found
}

/// The patterns with one terminal turned into a variable, or with one variable more.
pub(super) fn wider(shape: &Shape, binary: bool) -> impl Iterator<Item = Shape> {
    let tokens = shape.tokens();
    let is_gap = |at: usize| tokens.get(at) == Some(&GAP);
    let blanks = (0..tokens.len()).filter(move |&at| !is_gap(at)).map(|at| (at, at + 1));
    let splits = (0..=tokens.len()).filter(move |&at| !is_gap(at) && !is_gap(at.wrapping_sub(1)));
    blanks.chain(splits.map(|at| (at, at))).map(move |(from, to)| {
        Shape::new([&tokens[..from], &[GAP], &tokens[to..]].concat(), binary)
    })
}

/// Tests an edit on the segments that it touches alone, in the room that the others leave.
struct Editor<'a> {
    sample: &'a Sample,
    tokens: &'a [Token],
    binary: bool,
    /// The segment that each place between tokens belongs to.
    segment_at: Vec<usize>,
    /// For each segment and example, the earliest start that the segments before it allow.
    starts: Vec<Vec<u32>>,
    /// For each segment and example, the latest end that the segments after it allow.
    ends: Vec<Vec<u32>>,
    window: Vec<Token>,
    found: Vec<Shape>,
}

impl<'a> Editor<'a> {
    fn new(sample: &'a Sample, shape: &'a Shape, binary: bool) -> Self {
        let tokens = shape.tokens();
        let mut segment_at = vec![0];
        for (at, &token) in tokens.iter().enumerate() {
            segment_at.push(segment_at[at] + usize::from(token == GAP));
        }
        let spans = sample.spans();
        let (prefix, suffix) = (shape.prefix().len() as u32, shape.suffix().len() as u32);
        let mut starts =
            Vec::from([0, prefix].map(|skip| spans.iter().map(|span| span.start + skip).collect()));
        let mut ends =
            Vec::from([0, suffix].map(|skip| spans.iter().map(|span| span.end - skip).collect()));
        for block in shape.blocks() {
            let rests = spans.iter().zip::<&Vec<u32>>(&starts[starts.len() - 1]);
            let next = rests.map(|(span, &start)| {
                sample
                    .scanner()
                    .after(Span { start, ..*span }, block)
                    .map_or(span.end, |rest| rest.start)
            });
            starts.push(next.collect());
        }
        for block in shape.blocks().rev() {
            let rests = spans.iter().zip::<&Vec<u32>>(&ends[ends.len() - 1]);
            let next = rests.map(|(span, &end)| {
                sample
                    .scanner()
                    .before(Span { end, ..*span }, block)
                    .map_or(span.start, |rest| rest.end)
            });
            ends.push(next.collect());
        }
        ends.reverse();
        Self {
            sample,
            tokens,
            binary,
            segment_at,
            starts,
            ends,
            window: Vec::new(),
            found: Vec::new(),
        }
    }

    /// Puts `new` in place of `removed` tokens from `at` on. Keeps the result if it matches, and
    /// says so.
    fn replace(&mut self, at: usize, removed: usize, new: &[Token]) -> bool {
        let (before, after) = (&self.tokens[..at], &self.tokens[at + removed..]);
        let from = before.iter().rposition(|&token| token == GAP).unwrap_or(0);
        let to = after.iter().position(|&token| token == GAP).map_or(after.len(), |gap| gap + 1);
        self.window.clear();
        for part in [&before[from..], new, &after[..to]] {
            self.window.extend(part);
        }
        // The window takes in the variables around it, so it is a pattern of its own.
        let mut segments = self.window.split(|&token| token == GAP);
        let (Some(prefix), Some(suffix)) = (segments.next(), segments.next_back()) else {
            return false;
        };
        let blocks = segments.filter(|block| !block.is_empty());
        let mut rooms =
            self.starts[self.segment_at[at]].iter().zip(&self.ends[self.segment_at[at + removed]]);
        let fits = rooms.all(|(&start, &end)| {
            let inner = self.sample.strip(Span { start, end }, prefix, suffix);
            inner
                .and_then(|span| {
                    blocks
                        .clone()
                        .try_fold(span, |span, block| self.sample.scanner().after(span, block))
                })
                .is_some()
        });
        if fits {
            self.found.push(Shape::new([before, new, after].concat(), self.binary));
        }
        fits
    }
}
