//! The patterns one edit away from a given one that still match every example.

use crate::likelihood::model::{Element, Hypothesis, Sample, Span, Spelling, VARIABLE};

/// Every pattern that matches the sample and comes from `hypothesis`, which must match it too, by
/// putting in, taking out, changing or swapping terminals, or by joining or splitting blocks. There
/// may be repeats.
pub(crate) fn neighbours(
    sample: &Sample,
    symbols: &[Element],
    spelling: Spelling,
    hypothesis: &Hypothesis,
) -> Vec<Hypothesis> {
    let mut editor = Editor::new(sample, hypothesis, spelling);
    let elements = hypothesis.elements();
    for at in 0..=elements.len() {
        let (left, right) = (at.checked_sub(1).map(|at| elements[at]), elements.get(at).copied());
        for &a in symbols {
            // Each of these matches less than the one before it.
            if editor.replace(at, 0, &[VARIABLE, a, VARIABLE]) {
                if left != Some(VARIABLE) {
                    editor.replace(at, 0, &[a, VARIABLE]);
                }
                if right != Some(VARIABLE) {
                    editor.replace(at, 0, &[VARIABLE, a]);
                }
                if left != Some(VARIABLE) && right != Some(VARIABLE) {
                    editor.replace(at, 0, &[a]);
                }
            }
            if right.is_some_and(|old| old != a) {
                editor.replace(at, 1, &[a]);
            }
        }
        match elements[at..] {
            [a, VARIABLE, b, ..] if a != b => _ = editor.replace(at, 3, &[b, VARIABLE, a]),
            [VARIABLE, a, VARIABLE, ..] if editor.spelling.has_idle_joins() => {
                _ = editor.replace(at, 3, &[a])
            }
            _ => {}
        }
        if let [a, b, ..] = elements[at..]
            && a != b
        {
            editor.replace(at, 2, &[b, a]);
        }
        if right == Some(VARIABLE)
            || right.is_some() && left != Some(VARIABLE) && elements.get(at + 1) != Some(&VARIABLE)
        {
            editor.replace(at, 1, &[]);
        }
    }
    editor.found.extend(wider(hypothesis, spelling));
    editor.found
}

/// The patterns with one terminal turned into a variable, or with one variable more.
pub(crate) fn wider(
    hypothesis: &Hypothesis,
    spelling: Spelling,
) -> impl Iterator<Item = Hypothesis> {
    let elements = hypothesis.elements();
    let is_variable = |at: usize| elements.get(at) == Some(&VARIABLE);
    let blanks = (0..elements.len()).filter(move |&at| !is_variable(at)).map(|at| (at, at + 1));
    let splits = (0..=elements.len())
        .filter(move |&at| !is_variable(at) && !is_variable(at.wrapping_sub(1)));
    blanks.chain(splits.map(|at| (at, at))).map(move |(from, to)| {
        spelling
            .canonical(Hypothesis::new([&elements[..from], &[VARIABLE], &elements[to..]].concat()))
    })
}

/// Tests an edit on the segments that it touches alone, in the room that the others leave.
pub(crate) struct Editor<'a> {
    sample: &'a Sample,
    elements: &'a [Element],
    spelling: Spelling,
    /// The segment that each place between elements belongs to.
    segment_at: Vec<usize>,
    /// For each segment and example, the earliest start that the segments before it allow.
    starts: Vec<Vec<u32>>,
    /// For each segment and example, the latest end that the segments after it allow.
    ends: Vec<Vec<u32>>,
    window: Vec<Element>,
    found: Vec<Hypothesis>,
}

impl<'a> Editor<'a> {
    /// `hypothesis` must match the sample.
    pub(crate) fn new(sample: &'a Sample, hypothesis: &'a Hypothesis, spelling: Spelling) -> Self {
        let elements = hypothesis.elements();
        let mut segment_at = vec![0];
        for (at, &element) in elements.iter().enumerate() {
            segment_at.push(segment_at[at] + usize::from(element == VARIABLE));
        }
        let spans = sample.spans();
        let (prefix, suffix) = (hypothesis.prefix().len() as u32, hypothesis.suffix().len() as u32);
        let mut starts =
            Vec::from([0, prefix].map(|skip| spans.iter().map(|span| span.start + skip).collect()));
        let mut ends =
            Vec::from([0, suffix].map(|skip| spans.iter().map(|span| span.end - skip).collect()));
        let text = sample.scanner();
        for block in hypothesis.blocks() {
            let rests = spans.iter().zip::<&Vec<u32>>(&starts[starts.len() - 1]);
            let next = rests.map(|(span, &start)| {
                text.after(Span { start, ..*span }, block).map_or(span.end, |rest| rest.start)
            });
            starts.push(next.collect());
        }
        for block in hypothesis.blocks().rev() {
            let rests = spans.iter().zip::<&Vec<u32>>(&ends[ends.len() - 1]);
            let next = rests.map(|(span, &end)| {
                text.before(Span { end, ..*span }, block).map_or(span.start, |rest| rest.end)
            });
            ends.push(next.collect());
        }
        ends.reverse();
        Self {
            sample,
            elements,
            spelling,
            segment_at,
            starts,
            ends,
            window: Vec::new(),
            found: Vec::new(),
        }
    }

    /// The least ways to narrow the pattern: the place of a variable, and what takes its place.
    pub(crate) fn narrowings(&self, symbols: &[Element]) -> Vec<(usize, Vec<Element>)> {
        let with =
            |&a: &Element| [vec![VARIABLE, a, VARIABLE], vec![a, VARIABLE], vec![VARIABLE, a]];
        let places = (0..self.elements.len()).filter(|&at| self.elements[at] == VARIABLE);
        let joined = (places.clone().count() > 1).then(Vec::new);
        let fillings: Vec<_> = symbols.iter().flat_map(with).chain(joined).collect();
        places.flat_map(|at| fillings.iter().map(move |new| (at, new.clone()))).collect()
    }

    /// The pattern with `new` in place of `removed` elements from `at` on.
    pub(crate) fn edited(&self, at: usize, removed: usize, new: &[Element]) -> Hypothesis {
        let elements = [&self.elements[..at], new, &self.elements[at + removed..]].concat();
        self.spelling.canonical(Hypothesis::new(elements))
    }

    /// Keeps the [edited](Self::edited) pattern if it matches, and says so.
    fn replace(&mut self, at: usize, removed: usize, new: &[Element]) -> bool {
        let fits = self.count_misses(at, removed, new, 1) == 0;
        if fits {
            self.found.push(self.edited(at, removed, new));
        }
        fits
    }

    /// The examples that the [edited](Self::edited) pattern misses, up to `most`. Without a variable
    /// it counts as missing that many.
    #[inline]
    pub(crate) fn count_misses(
        &mut self,
        at: usize,
        removed: usize,
        new: &[Element],
        most: usize,
    ) -> usize {
        let (before, after) = (&self.elements[..at], &self.elements[at + removed..]);
        let from = before.iter().rposition(|&element| element == VARIABLE).unwrap_or(0);
        let to =
            after.iter().position(|&element| element == VARIABLE).map_or(after.len(), |at| at + 1);
        self.window.clear();
        for part in [&before[from..], new, &after[..to]] {
            self.window.extend(part);
        }
        // The window takes in the variables around it, so it is a pattern of its own.
        let mut segments = self.window.split(|&element| element == VARIABLE);
        let (Some(prefix), Some(suffix)) = (segments.next(), segments.next_back()) else {
            return most;
        };
        let blocks = segments.filter(|block| !block.is_empty());
        let rooms =
            self.starts[self.segment_at[at]].iter().zip(&self.ends[self.segment_at[at + removed]]);
        let text = self.sample.scanner();
        let holds_blocks =
            |span| blocks.clone().try_fold(span, |span, block| text.after(span, block));
        let misses = rooms.filter(|&(&start, &end)| {
            self.sample.strip(Span { start, end }, prefix, suffix).and_then(holds_blocks).is_none()
        });
        misses.take(most).count()
    }
}
