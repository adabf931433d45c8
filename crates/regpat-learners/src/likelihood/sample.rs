//! The examples in hand, laid out for scanning sixteen symbols at a time.

use wide::u8x16;

use super::shape::{GAP, Shape, Token};

const LANES: usize = 16;
/// Examples taken through a pattern side by side, so that their scans overlap in the processor.
pub(super) const BATCH: usize = 32;

/// Examples in one buffer, listed shortest first, since the shortest refute the most.
#[derive(Clone)]
pub(super) struct Sample {
    /// Padded at both ends, so that a scan may overrun any example.
    text: Vec<u8>,
    spans: Vec<Span>,
    /// The lengths of the examples that count as evidence, rising, each with how many have it.
    lengths: Vec<(usize, usize)>,
    /// How often each byte occurs in those examples.
    counts: [u64; 256],
}

/// A stretch of an example.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(super) fn len(self) -> usize {
        (self.end - self.start) as usize
    }
}

impl Sample {
    /// The most symbols that a sample can hold.
    pub(super) const CAPACITY: usize = 1 << 28;

    pub(super) fn new() -> Self {
        Self { text: vec![0; 2 * LANES], spans: Vec::new(), lengths: Vec::new(), counts: [0; 256] }
    }

    pub(super) fn of(examples: &[&[u8]]) -> Self {
        let mut sample = Self::new();
        examples.iter().for_each(|example| sample.push(example));
        sample
    }

    /// Adds an independent example.
    pub(super) fn push(&mut self, example: &[u8]) {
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
    pub(super) fn push_witness(&mut self, example: &[u8]) {
        let start = self.text.len() - LANES;
        self.text.truncate(start);
        self.text.extend_from_slice(example);
        self.text.extend_from_slice(&[0; LANES]);
        let at = self.spans.partition_point(|span| span.len() <= example.len());
        self.spans.insert(at, Span { start: start as u32, end: (start + example.len()) as u32 });
    }

    pub(super) fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub(super) fn lengths(&self) -> &[(usize, usize)] {
        &self.lengths
    }

    pub(super) fn counts(&self) -> &[u64; 256] {
        &self.counts
    }

    /// The symbols that occur in the independent examples.
    pub(super) fn symbols(&self) -> Vec<Token> {
        (0..GAP).filter(|&symbol| self.counts[usize::from(symbol)] > 0).collect()
    }

    pub(super) fn total_length(&self) -> usize {
        self.text.len() - 2 * LANES
    }

    pub(super) fn text(&self, span: Span) -> &[u8] {
        &self.text[span.start as usize..span.end as usize]
    }

    /// The example, if all are the same.
    pub(super) fn only_word(&self) -> Option<&[u8]> {
        let word = self.text(*self.spans.first()?);
        self.spans.iter().all(|&span| self.text(span) == word).then_some(word)
    }

    pub(super) fn is_matched_by(&self, shape: &Shape) -> bool {
        self.misses(shape).next().is_none()
    }

    /// The examples that `shape` does not match, shortest first.
    pub(super) fn misses<'a>(&'a self, shape: &'a Shape) -> impl Iterator<Item = Span> + 'a {
        self.spans.chunks(BATCH).flat_map(|batch| {
            let mut rests = [None; BATCH];
            for (rest, &span) in rests.iter_mut().zip(batch) {
                *rest = self.strip(span, shape.prefix(), shape.suffix());
            }
            for block in shape.blocks() {
                for rest in &mut rests[..batch.len()] {
                    *rest = rest.and_then(|span| self.scanner().after(span, block));
                }
            }
            batch.iter().zip(rests).filter(|(_, rest)| rest.is_none()).map(|(&span, _)| span)
        })
    }

    /// What lies between `prefix` and `suffix`, if `span` has those ends.
    pub(super) fn strip(&self, span: Span, prefix: &[Token], suffix: &[Token]) -> Option<Span> {
        let text = self.text(span);
        let is =
            |text: &[u8], tokens: &[Token]| text.iter().zip(tokens).all(|(&a, &b)| a == b as u8);
        let fits = prefix.len() + suffix.len() <= text.len()
            && is(text, prefix)
            && is(&text[text.len() - suffix.len()..], suffix);
        fits.then(|| Span {
            start: span.start + prefix.len() as u32,
            end: span.end - suffix.len() as u32,
        })
    }

    pub(super) fn scanner(&self) -> Scanner<'_> {
        Scanner(&self.text)
    }
}

/// Looks for blocks in a sample's examples.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a>(&'a [u8]);

impl Scanner<'_> {
    /// What follows the first `block` in `span`.
    #[inline(always)]
    pub(super) fn after(self, span: Span, block: &[Token]) -> Option<Span> {
        let (mut at, end) = (span.start as usize, span.end as usize);
        while at + block.len() <= end {
            let hits = self.hits(at, block);
            if hits != 0 {
                let start = at + hits.trailing_zeros() as usize + block.len();
                return (start <= end).then_some(Span { start: start as u32, end: span.end });
            }
            at += LANES;
        }
        None
    }

    /// What precedes the last `block` in `span`.
    #[inline(always)]
    pub(super) fn before(self, span: Span, block: &[Token]) -> Option<Span> {
        let (start, mut end) = (span.start as usize, span.end as usize);
        while start + block.len() <= end {
            let last = end - block.len();
            let hits = self.hits(last + 1 - LANES, block);
            if hits != 0 {
                let end = last - hits.leading_zeros() as usize;
                return (start <= end).then_some(Span { start: span.start, end: end as u32 });
            }
            end -= LANES;
        }
        None
    }

    /// Bit i says whether `block` starts at `at + i`.
    #[inline(always)]
    fn hits(self, at: usize, block: &[Token]) -> u16 {
        let mut hits = u16::MAX;
        for (offset, &token) in block.iter().enumerate() {
            let lanes: [u8; LANES] =
                self.0[at + offset..at + offset + LANES].try_into().unwrap_or_default();
            hits &= u8x16::from_array(lanes).simd_eq(u8x16::splat(token as u8)).to_bitmask() as u16;
            if offset % 4 == 3 && hits == 0 {
                break;
            }
        }
        hits
    }
}
