use regpat_core::{Pattern, Source, Stop};
use wide::u8x16;

/// The bytes in a vector.
pub(crate) const LANES: usize = 16;
/// A search looks at one vector, and at the byte after it.
const WINDOW: usize = LANES + 1;
/// Lets a search start at any place.
const PADDING: [u8; WINDOW] = [0; WINDOW];

/// Examples stored end to end. Places in them are offsets into the one text.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    text: Vec<u8>,
    /// Word i runs from `bounds[i]` to `bounds[i + 1]`.
    bounds: Vec<usize>,
}

impl Store {
    pub(crate) fn new() -> Self {
        Self { text: PADDING.to_vec(), bounds: vec![0] }
    }

    /// The examples of `sample` that have at most `max_len` symbols; if none has, the shortest.
    pub(crate) fn of(sample: &[&[u8]], max_len: usize) -> Result<Self, Stop> {
        let shortest = sample.iter().map(|word| word.len()).min().ok_or(Stop::Exhausted)?;
        let mut store = Self::new();
        let kept = sample.iter().filter(|word| word.len() <= max_len.max(shortest));
        kept.for_each(|word| store.push(word));
        Ok(store)
    }

    /// Reads `count` examples, or fewer but one at least if the source or the draws run out.
    pub(crate) fn read(
        source: &mut dyn Source,
        count: usize,
        max_len: usize,
        max_draws: u128,
    ) -> Result<Self, Stop> {
        let mut words = Self::new();
        let start = source.draws();
        while words.len() < count {
            match source.next_positive(max_len, max_draws - (source.draws() - start)) {
                Ok(word) => words.push(word),
                Err(stop) if words.len() == 0 => return Err(stop),
                Err(_) => break,
            }
        }
        Ok(words)
    }

    #[inline]
    pub(crate) fn push(&mut self, word: &[u8]) {
        self.text.truncate(self.symbol_count());
        self.text.extend_from_slice(word);
        self.bounds.push(self.text.len());
        self.text.extend_from_slice(&PADDING);
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub(crate) fn symbol_count(&self) -> usize {
        self.text.len() - PADDING.len()
    }

    #[inline]
    pub(crate) fn starts(&self) -> &[usize] {
        &self.bounds[..self.len()]
    }

    #[inline]
    pub(crate) fn ends(&self) -> &[usize] {
        &self.bounds[1..]
    }

    /// All the words, and some bytes more.
    #[inline]
    pub(crate) fn text(&self) -> &[u8] {
        &self.text
    }

    pub(crate) fn all_match(&self, pattern: &Pattern) -> bool {
        let matcher = pattern.matcher();
        self.iter().all(|word| matcher.is_match(word))
    }

    /// Whether every word holds `letters`, in order.
    pub(crate) fn all_hold(&self, letters: &[u8]) -> bool {
        self.bounds.windows(2).all(|word| past_all(&self.text, letters, word[0], word[1]).is_some())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.bounds.windows(2).map(|bounds| &self.text[bounds[0]..bounds[1]])
    }
}

/// The place just after the first `block` in `text[from..end]`. Examples are too short for `memmem`'s
/// set-up to pay. `text` must go on for [`LANES`] bytes after `end`.
#[inline(always)]
pub(crate) fn find(
    text: &[u8],
    block: &[impl Copy + Into<u16>],
    mut from: usize,
    end: usize,
) -> Option<usize> {
    while from + block.len() <= end {
        let hits = hits(text, from, block);
        if hits != 0 {
            let after = from + hits.trailing_zeros() as usize + block.len();
            return (after <= end).then_some(after);
        }
        from += LANES;
    }
    None
}

/// Bit i says whether `block` starts at `at + i`.
#[inline(always)]
pub(crate) fn hits(text: &[u8], at: usize, block: &[impl Copy + Into<u16>]) -> u16 {
    let mut hits = u16::MAX;
    for (offset, &symbol) in block.iter().enumerate() {
        let lanes = text[at + offset..at + offset + LANES].try_into().unwrap_or_default();
        let symbol = u8x16::splat(symbol.into() as u8);
        hits &= u8x16::from_array(lanes).simd_eq(symbol).to_bitmask() as u16;
        // A branch after every symbol would cost more than it saves.
        if offset % 4 == 3 && hits == 0 {
            break;
        }
    }
    hits
}

/// The place just after the first `symbol` in `text[from..end]`, where `text` is [`Store::text`].
#[inline]
pub(crate) fn past(text: &[u8], symbol: u8, from: usize, end: usize) -> Option<usize> {
    past_unbounded(text, symbol, from, end).map(|(place, _)| place).filter(|&place| place <= end)
}

/// The place just after the leftmost match of `letters`, in order, in `text[from..end]`.
#[inline]
pub(crate) fn past_all(text: &[u8], letters: &[u8], from: usize, end: usize) -> Option<usize> {
    letters.iter().try_fold(from, |at, &letter| past(text, letter, at, end))
}

/// Like [`past`], but with the byte at that place, and a miss may give a place beyond `end`.
///
/// The symbol is nearly always close, so one comparison beats a call to `memchr`. Even a rare call
/// would keep the callers' sums out of registers.
#[inline(always)]
pub(crate) fn past_unbounded(
    text: &[u8],
    symbol: u8,
    mut from: usize,
    end: usize,
) -> Option<(usize, u8)> {
    let look = |from: usize| {
        let window: &[u8; WINDOW] = text.get(from..from + WINDOW)?.as_array()?;
        let near = u8x16::from_array(*window.first_chunk()?).simd_eq(u8x16::splat(symbol));
        Some((window, near.to_bitmask() as u16))
    };
    let (mut window, mut near) = look(from)?;
    while near == 0 {
        std::hint::cold_path();
        from += LANES;
        if from >= end {
            return None;
        }
        (window, near) = look(from)?;
    }
    let offset = near.trailing_zeros() as usize + 1;
    Some((from + offset, window[offset]))
}
