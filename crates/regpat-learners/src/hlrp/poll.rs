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
    /// Level i votes on terminal i + 1. A word waits at the deepest level that it has reached.
    levels: Vec<Level>,
}

struct Level {
    votes: [u32; END + 1],
    /// Where the words that have voted here stood. Winners are often overtaken, and then the votes
    /// are taken up again from here.
    cursors: Vec<u32>,
    /// g, if the pattern ends here.
    margin: u32,
    /// The symbol that the words were moved past, to the next level.
    passed: Option<u8>,
    /// Some word has no such symbol left.
    stuck: bool,
}

impl<'a> Poll<'a> {
    pub(super) fn new(hlrp: &'a Hlrp, alphabet: &'a Alphabet) -> Self {
        Self { hlrp, symbols: alphabet.symbols(), levels: Vec::new() }
    }

    /// The terminals, if every vote is won; if not, the fewest further words that could win them.
    pub(super) fn count(&mut self, words: &Words) -> Result<Vec<u8>, u32> {
        self.admit(words);
        let mut least_lead = u32::MAX;
        let mut depth = 0;
        loop {
            let level = &mut self.levels[depth];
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
            if level.passed.replace(leader) != Some(leader) {
                level.stuck = false;
                self.levels.truncate(depth + 1);
            }
            if self.levels[depth].stuck || self.advance(depth, leader, words).is_none() {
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
        for (&start, &end) in words.starts().iter().zip(words.ends()).skip(level.cursors.len()) {
            level.cursors.push(start as u32);
            level.votes[class(words.text(), start, end)] += 1;
        }
    }

    /// Moves the words that wait at `depth` past `symbol`, and has them vote at the next level.
    fn advance(&mut self, depth: usize, symbol: u8, words: &Words) -> Option<()> {
        self.open(depth + 1);
        let [level, next, ..] = &mut self.levels[depth..] else { return None };
        let (text, first) = (words.text(), next.cursors.len());
        next.cursors.extend_from_slice(&level.cursors[first..]);
        for (cursor, &end) in next.cursors[first..].iter_mut().zip(&words.ends()[first..]) {
            let moved = past(text, symbol, *cursor as usize, end)?;
            next.votes[class(text, moved, end)] += 1;
            *cursor = moved as u32;
        }
        Some(())
    }

    #[inline]
    fn open(&mut self, depth: usize) {
        if depth == self.levels.len() {
            let (votes, margin) = ([0; END + 1], self.hlrp.margin_for(depth));
            self.levels.push(Level { votes, cursors: vec![], margin, passed: None, stuck: false });
        }
    }
}

#[inline]
fn class(text: &[u8], cursor: usize, end: usize) -> usize {
    if cursor == end { END } else { text[cursor].into() }
}

impl Level {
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
