//! The examples in hand, laid out for scanning sixteen symbols at a time.

use super::hypothesis::{Element, Hypothesis, VARIABLE};
use crate::store::{LANES, find, hits};

/// Examples taken through a pattern side by side, so that their scans overlap in the processor.
pub(crate) const BATCH: usize = 32;

/// Examples in one buffer, listed shortest first, since the shortest refute the most.
#[derive(Clone)]
pub(crate) struct Sample {
    /// Padded at both ends, so that a scan may overrun any example.
    text: Vec<u8>,
    spans: Vec<Span>,
    /// The lengths of the examples that count as evidence, rising, each with how many have it.
    lengths: Vec<(usize, usize)>,
    /// How often each byte occurs in those examples.
    counts: [u64; 256],
}

/// A stretch of an example.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(crate) fn len(self) -> usize {
        (self.end - self.start) as usize
    }
}

impl Sample {
    /// The most symbols that a sample can hold.
    pub(crate) const CAPACITY: usize = 1 << 28;

    pub(crate) fn new() -> Self {
        Self { text: vec![0; 2 * LANES], spans: Vec::new(), lengths: Vec::new(), counts: [0; 256] }
    }

    pub(crate) fn of(examples: &[&[u8]]) -> Self {
        let mut sample = Self::new();
        examples.iter().for_each(|example| sample.push(example));
        sample
    }

    /// Adds an independent example.
    pub(crate) fn push(&mut self, example: &[u8]) {
        self.push_witness(example);
        for &symbol in example {
            self.counts[usize::from(symbol)] += 1;
        }
        match self.lengths.binary_search_by_key(&example.len(), |&(length, _)| length) {
            Ok(at) => self.lengths[at].1 += 1,
            Err(at) => self.lengths.insert(at, (example.len(), 1)),
        }
    }

    /// Adds an example that patterns must match, but that earns them nothing.
    pub(crate) fn push_witness(&mut self, example: &[u8]) {
        let start = self.text.len() - LANES;
        self.text.truncate(start);
        self.text.extend_from_slice(example);
        self.text.extend_from_slice(&[0; LANES]);
        let at = self.spans.partition_point(|span| span.len() <= example.len());
        self.spans.insert(at, Span { start: start as u32, end: (start + example.len()) as u32 });
    }

    pub(crate) fn len(&self) -> usize {
        self.spans.len()
    }

    pub(crate) fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub(crate) fn lengths(&self) -> &[(usize, usize)] {
        &self.lengths
    }

    pub(crate) fn counts(&self) -> &[u64; 256] {
        &self.counts
    }

    /// The symbols that occur in the independent examples.
    pub(crate) fn symbols(&self) -> Vec<Element> {
        (0..VARIABLE).filter(|&symbol| self.counts[usize::from(symbol)] > 0).collect()
    }

    pub(crate) fn total_length(&self) -> usize {
        self.text.len() - 2 * LANES
    }

    /// One more than the last place of any symbol.
    pub(crate) fn places(&self) -> usize {
        self.text.len() - LANES
    }

    /// For each place, 1 if it holds a symbol and otherwise 0.
    pub(crate) fn occupied(&self) -> Vec<f64> {
        (0..self.places()).map(|place| f64::from(place >= LANES)).collect()
    }

    pub(crate) fn text(&self, span: Span) -> &[u8] {
        &self.text[span.start as usize..span.end as usize]
    }

    /// The examples, shortest first.
    pub(crate) fn lines(&self) -> Vec<&[u8]> {
        self.spans.iter().map(|&span| self.text(span)).collect()
    }

    /// The example, if all are the same.
    pub(crate) fn only_word(&self) -> Option<&[u8]> {
        let word = self.text(*self.spans.first()?);
        self.spans.iter().all(|&span| self.text(span) == word).then_some(word)
    }

    pub(crate) fn is_matched_by(&self, hypothesis: &Hypothesis) -> bool {
        self.misses(hypothesis).next().is_none()
    }

    /// The examples that `hypothesis` matches, shortest first.
    pub(crate) fn matched_by(&self, hypothesis: &Hypothesis) -> Vec<Span> {
        let mut misses = self.misses(hypothesis).peekable();
        self.spans.iter().copied().filter(|span| misses.next_if_eq(span).is_none()).collect()
    }

    /// Whether `hypothesis` matches `example`. If so, `rooms` gets the stretch that the others leave
    /// for each constant: for the prefix, each block and the suffix.
    pub(crate) fn find_rooms(
        &self,
        example: Span,
        hypothesis: &Hypothesis,
        rooms: &mut Vec<Span>,
    ) -> bool {
        let Some(inner) = self.strip(example, hypothesis.prefix(), hypothesis.suffix()) else {
            return false;
        };
        rooms.clear();
        rooms.push(Span { end: inner.start, ..example });
        let mut rest = inner;
        for block in hypothesis.blocks() {
            rooms.push(rest);
            let Some(after) = self.scanner().after(rest, block) else { return false };
            rest = after;
        }
        rest = inner;
        for (room, block) in rooms.iter_mut().rev().zip(hypothesis.blocks().rev()) {
            room.end = rest.end;
            rest = self.scanner().before(rest, block).unwrap_or(rest);
        }
        rooms.push(Span { start: inner.end, ..example });
        true
    }

    /// The examples that `hypothesis` does not match, shortest first.
    pub(crate) fn misses<'a>(
        &'a self,
        hypothesis: &'a Hypothesis,
    ) -> impl Iterator<Item = Span> + 'a {
        self.spans.chunks(BATCH).flat_map(|batch| {
            let mut rests = [None; BATCH];
            for (rest, &span) in rests.iter_mut().zip(batch) {
                *rest = self.strip(span, hypothesis.prefix(), hypothesis.suffix());
            }
            for block in hypothesis.blocks() {
                for rest in &mut rests[..batch.len()] {
                    *rest = rest.and_then(|span| self.scanner().after(span, block));
                }
            }
            batch.iter().zip(rests).filter(|(_, rest)| rest.is_none()).map(|(&span, _)| span)
        })
    }

    /// What lies between `prefix` and `suffix`, if `span` has those ends.
    pub(crate) fn strip(&self, span: Span, prefix: &[Element], suffix: &[Element]) -> Option<Span> {
        let text = self.text(span);
        let is = |text: &[u8], elements: &[Element]| {
            text.iter().zip(elements).all(|(&a, &b)| a == b as u8)
        };
        let fits = prefix.len() + suffix.len() <= text.len()
            && is(text, prefix)
            && is(&text[text.len() - suffix.len()..], suffix);
        fits.then(|| Span {
            start: span.start + prefix.len() as u32,
            end: span.end - suffix.len() as u32,
        })
    }

    pub(crate) fn scanner(&self) -> Scanner<'_> {
        Scanner(&self.text)
    }
}

/// Looks for blocks in a sample's examples.
#[derive(Clone, Copy)]
pub(crate) struct Scanner<'a>(&'a [u8]);

impl Scanner<'_> {
    /// What follows the first `block` in `span`.
    #[inline(always)]
    pub(crate) fn after(self, span: Span, block: &[Element]) -> Option<Span> {
        let start = find(self.0, block, span.start as usize, span.end as usize)?;
        Some(Span { start: start as u32, ..span })
    }

    /// What precedes the last `block` in `span`.
    #[inline(always)]
    pub(crate) fn before(self, span: Span, block: &[Element]) -> Option<Span> {
        let (start, mut end) = (span.start as usize, span.end as usize);
        while start + block.len() <= end {
            let last = end - block.len();
            let hits = hits(self.0, last + 1 - LANES, block);
            if hits != 0 {
                let end = last - hits.leading_zeros() as usize;
                return (start <= end).then_some(Span { start: span.start, end: end as u32 });
            }
            end -= LANES;
        }
        None
    }

    /// Every place of `block` in `span`, in order.
    #[inline(always)]
    pub(crate) fn occurrences(
        self,
        mut span: Span,
        block: &[Element],
    ) -> impl Iterator<Item = Span> {
        std::iter::from_fn(move || {
            let end = self.after(span, block)?.start;
            span.start = end - block.len() as u32 + 1;
            Some(Span { start: span.start - 1, end })
        })
    }
}
