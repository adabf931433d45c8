use regpat_core::Alphabet;

use super::{Hlrp, Reading};
use crate::words::{Words, past};

/// Where a word that has ended casts its vote, after the 256 bytes.
const END: usize = 256;

/// HLRP's stopping test, kept up to date as words are added.
///
/// The paper repeats the whole test after every word. Here each word passes each level once, and a
/// failed test says how many words must come before it could succeed. The answers are the same.
pub(super) struct Poll<'a> {
    hlrp: &'a Hlrp,
    symbols: &'a [u8],
    /// Level i votes on terminal i + 1. A word waits at the deepest level that has counted it.
    levels: Vec<Level>,
    cursors: Vec<usize>,
}

struct Level {
    votes: [u32; END + 1],
    /// The first so many words have voted here.
    counted: usize,
    /// g, if the pattern ends here.
    margin: u32,
    /// The symbol that the words were moved past, to the next level.
    passed: Option<u8>,
    /// Some word has no such symbol left.
    stuck: bool,
}

impl<'a> Poll<'a> {
    pub(super) fn new(hlrp: &'a Hlrp, alphabet: &'a Alphabet) -> Self {
        Self { hlrp, symbols: alphabet.symbols(), levels: Vec::new(), cursors: Vec::new() }
    }

    /// The terminals, if every vote is won; if not, the fewest further words that could win them.
    pub(super) fn count(&mut self, words: &Words) -> Result<Vec<u8>, u32> {
        self.admit(words);
        let mut least_lead = u32::MAX;
        let mut depth = 0;
        loop {
            let level = &self.levels[depth];
            let (leader, lead) = level.leader(self.symbols);
            let (margin, ends) = (level.margin, level.votes[END]);
            let earlier_lack = margin.saturating_sub(least_lead);
            let lead_lack = margin.saturating_sub(lead);
            let mut lack = earlier_lack.max(margin.saturating_sub(ends));
            if self.hlrp.reading == Reading::Fitted {
                lack = lack.max(lead_lack);
            }
            if lack == 0 {
                return Ok(self.levels[..depth].iter().filter_map(|level| level.passed).collect());
            }
            // A word that has ended bars the way on. Any other way needs `margin` new words.
            let lack_to_go_on = if ends > 0 { lack } else { earlier_lack.max(lead_lack) };
            let elsewhere = self.hlrp.margin.get();
            if lack_to_go_on > 0 {
                return Err(lack_to_go_on.min(elsewhere));
            }
            if level.passed.is_some_and(|passed| passed != leader) {
                self.levels.clear();
                self.cursors.clear();
                return self.count(words);
            }
            if level.stuck || self.advance(depth, leader, words).is_none() {
                self.levels[depth].stuck = true;
                return Err(elsewhere);
            }
            least_lead = least_lead.min(lead);
            depth += 1;
        }
    }

    /// Has the new words vote at level 0.
    fn admit(&mut self, words: &Words) {
        self.open(0);
        let level = &mut self.levels[0];
        for (&start, &end) in words.starts().iter().zip(words.ends()).skip(level.counted) {
            self.cursors.push(start);
            level.vote(words.text(), start, end);
        }
        level.counted = words.len();
    }

    /// Moves the words that wait at `depth` past `symbol`, and has them vote at the next level.
    fn advance(&mut self, depth: usize, symbol: u8, words: &Words) -> Option<()> {
        self.levels[depth].passed = Some(symbol);
        self.open(depth + 1);
        let (text, level) = (words.text(), &mut self.levels[depth + 1]);
        let first = std::mem::replace(&mut level.counted, words.len());
        for (cursor, &end) in self.cursors[first..].iter_mut().zip(&words.ends()[first..]) {
            *cursor = past(text, symbol, *cursor, end)?;
            level.vote(text, *cursor, end);
        }
        Some(())
    }

    #[inline]
    fn open(&mut self, depth: usize) {
        if depth == self.levels.len() {
            let (votes, margin) = ([0; END + 1], self.hlrp.margin_for(depth));
            self.levels.push(Level { votes, counted: 0, margin, passed: None, stuck: false });
        }
    }
}

impl Level {
    #[inline]
    fn vote(&mut self, text: &[u8], cursor: usize, end: usize) {
        self.votes[if cursor == end { END } else { text[cursor].into() }] += 1;
    }

    /// The symbol with the most votes, and its lead over the next.
    #[inline]
    fn leader(&self, symbols: &[u8]) -> (u8, u32) {
        // Packing the votes above the symbol lets plain maxima, which do not branch, find both.
        let (mut first, mut second) = (0, 0);
        for &symbol in symbols {
            let entry = u64::from(self.votes[usize::from(symbol)]) << 8 | u64::from(symbol);
            second = entry.min(first).max(second);
            first = entry.max(first);
        }
        (first as u8, ((first >> 8) - (second >> 8)) as u32)
    }
}
