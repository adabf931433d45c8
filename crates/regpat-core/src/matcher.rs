use std::ops::Range;

use crate::Pattern;
use crate::lines::line_around;
use crate::needle::Needle;

/// A [`Pattern`] prepared for matching, in time linear in the text. Preparing it costs one copy.
#[derive(Clone, Debug)]
pub struct Matcher {
    prefix: Vec<u8>,
    blocks: Vec<Needle>,
    /// `None` for a pattern without variables.
    suffix: Option<Vec<u8>>,
}

impl Matcher {
    pub(crate) fn new(pattern: &Pattern) -> Self {
        Self {
            prefix: pattern.prefix().to_vec(),
            blocks: pattern.blocks().iter().map(|block| Needle::new(block)).collect(),
            suffix: (pattern.variable_count() > 0).then(|| pattern.suffix().to_vec()),
        }
    }

    /// Whether the whole of `text` is in the pattern's language.
    pub fn is_match(&self, text: &[u8]) -> bool {
        self.walk(text, |_| ()).is_some()
    }

    /// The variables' values if `text` matches. Each takes its shortest value, left to right.
    pub fn values<'t>(&self, text: &'t [u8]) -> Option<Vec<&'t [u8]>> {
        let mut values = Vec::with_capacity(self.blocks.len() + 1);
        self.walk(text, |value| values.push(&text[value]))?;
        Some(values)
    }

    /// Where in `text` the [`values`](Self::values) lie.
    pub fn spans(&self, text: &[u8]) -> Option<Vec<Range<usize>>> {
        let mut spans = Vec::with_capacity(self.blocks.len() + 1);
        self.fill_spans(text, &mut spans).then_some(spans)
    }

    /// Whether `text` matches. If so, `spans` has become its [`spans`](Self::spans).
    pub fn fill_spans(&self, text: &[u8], spans: &mut Vec<Range<usize>>) -> bool {
        spans.clear();
        self.walk(text, |span| spans.push(span)).is_some()
    }

    /// The places of the [`lines`](crate::lines()) of `text` that match.
    ///
    /// This is faster than testing each line, since it looks only at those with the longest constant.
    ///
    /// ```
    /// let failed = "job * failed".parse::<regpat_core::Pattern>()?.matcher();
    /// let log = b"job 1 started\njob 1 failed\r\njob 2 started\n";
    /// assert!(failed.lines(log).map(|line| &log[line]).eq([b"job 1 failed"]));
    /// # Ok::<(), regpat_core::ParseError>(())
    /// ```
    pub fn lines(&self, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let ends = [&self.prefix].into_iter().chain(&self.suffix).map(Vec::as_slice);
        let longest = self.blocks.iter().map(Needle::bytes).chain(ends).max_by_key(|c| c.len());
        // No line holds an LF, and each find of a constant with many would compare them all again.
        let mut next = if longest.is_some_and(|c| c.contains(&b'\n')) { text.len() } else { 0 };
        let longest = longest.filter(|constant| !constant.is_empty()).map(Needle::new);
        std::iter::from_fn(move || {
            while next < text.len() {
                let hit =
                    longest.as_ref().map_or(Some(next), |longest| longest.find(text, next))?;
                let line;
                (line, next) = line_around(text, next, hit);
                if self.is_match(&text[line.clone()]) {
                    return Some(line);
                }
            }
            None
        })
    }

    /// Taking each block's leftmost place leaves the most room for the rest, so nothing is retried.
    #[inline]
    fn walk(&self, text: &[u8], mut value: impl FnMut(Range<usize>)) -> Option<()> {
        let Some(suffix) = &self.suffix else { return (text == self.prefix).then_some(()) };
        let (body, end) = text.split_at(text.len().checked_sub(suffix.len())?);
        let mut at = self.prefix.len();
        if !is_end(end, suffix) || !is_end(body.get(..at)?, &self.prefix) {
            return None;
        }
        for block in &self.blocks {
            let start = block.find(body, at)?;
            value(at..start);
            at = start + block.len();
        }
        value(at..body.len());
        Some(())
    }
}

/// `text == end`, without a call to `memcmp` if `end` is empty or the first bytes differ.
#[inline]
fn is_end(text: &[u8], end: &[u8]) -> bool {
    end.is_empty() || (text.first() == end.first() && text == end)
}
