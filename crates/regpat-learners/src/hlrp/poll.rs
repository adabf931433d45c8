use std::ops::Range;

use regpat_core::Alphabet;

use super::votes::{Counter, Votes};
use crate::store::Store;

/// HLRP's stopping test, kept up to date as words are added.
///
/// The paper repeats the whole test after every word. Here each word passes each level once, and a
/// failed test says how many words must come before it could succeed. The answers are the same.
pub(super) struct Poll<'a> {
    rule: Rule,
    counter: Counter<'a>,
    /// Level i votes on terminal i + 1. A word waits at the deepest level that it has reached.
    levels: Vec<Level>,
    /// Dropped levels, whose room is used again.
    spare: Vec<Level>,
}

/// When a vote is won.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub(super) margin: u32,
    pub(super) growth: f64,
    /// The symbol after the last terminal must win its vote too.
    pub(super) votes_past_the_end: bool,
}

impl Rule {
    /// g(m).
    fn margin_for(self, terminals: usize) -> u32 {
        self.margin.saturating_add((self.growth * (terminals.max(1) as f64).ln()) as u32)
    }
}

struct Level {
    votes: Votes,
    /// The first so many words have voted here.
    reached: usize,
    /// Where they stood. Winners are often overtaken, and then the votes are taken up from here.
    cursors: Vec<u32>,
    /// g, if the pattern ends here.
    margin: u32,
    /// The symbol that the words were moved past, to the next level.
    passed: Option<u8>,
    /// Some word has no such symbol left.
    stuck: bool,
}

impl<'a> Poll<'a> {
    pub(super) fn new(rule: Rule, alphabet: &'a Alphabet) -> Self {
        Self { rule, counter: Counter::new(alphabet), spare: Vec::new(), levels: Vec::new() }
    }

    /// The terminals, if every vote is won; if not, the fewest further words that could win them.
    pub(super) fn count(&mut self, words: &Store) -> Result<Vec<u8>, u32> {
        self.admit(words);
        let mut least_lead = u32::MAX;
        let mut depth = 0;
        loop {
            let level = &mut self.levels[depth];
            let (leader, lead) = self.counter.leader(&level.votes);
            let (margin, ends) = (level.margin, level.votes.ends());
            let earlier_lack = margin.saturating_sub(least_lead);
            let lead_lack = margin.saturating_sub(lead);
            let mut lack = earlier_lack.max(margin.saturating_sub(ends));
            if self.rule.votes_past_the_end {
                lack = lack.max(lead_lack);
            }
            if lack == 0 {
                return Ok(self.levels[..depth].iter().filter_map(|level| level.passed).collect());
            }
            // A word that has ended bars the way on. Any other way needs `margin` new words.
            let lack_to_go_on = if ends > 0 { lack } else { earlier_lack.max(lead_lack) };
            let elsewhere = self.rule.margin;
            if lack_to_go_on > 0 {
                return Err(lack_to_go_on.min(elsewhere));
            }
            if level.passed.replace(leader) != Some(leader) {
                level.stuck = false;
                self.spare.extend(self.levels.drain(depth + 1..));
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
    fn admit(&mut self, words: &Store) {
        let new = self.open(0, words.len());
        let level = &mut self.levels[0];
        for word in new {
            let (start, end) = (words.starts()[word], words.ends()[word]);
            level.cursors[word] = start as u32;
            self.counter.add(&mut level.votes, words.text(), start, end);
        }
    }

    /// Moves the words that wait at `depth` past `symbol`, and has them vote at the next level.
    #[inline]
    fn advance(&mut self, depth: usize, symbol: u8, words: &Store) -> Option<()> {
        let waiting = self.open(depth + 1, words.len());
        let [level, next, ..] = &mut self.levels[depth..] else { return None };
        let from = (&level.cursors[waiting.clone()], &words.ends()[waiting.clone()]);
        self.counter.add_past(
            &mut next.votes,
            (words.text(), symbol),
            from,
            &mut next.cursors[waiting],
        )
    }

    /// Lets the first `words` reach level `depth`, and gives those that are new there.
    #[inline(always)]
    fn open(&mut self, depth: usize, words: usize) -> Range<usize> {
        if depth == self.levels.len() {
            let (votes, cursors) =
                self.spare.pop().map(|old| (old.votes, old.cursors)).unwrap_or_default();
            let (votes, margin) = (self.counter.cleared(votes), self.rule.margin_for(depth));
            self.levels.push(Level {
                votes,
                reached: 0,
                cursors,
                margin,
                passed: None,
                stuck: false,
            });
        }
        let level = &mut self.levels[depth];
        if level.cursors.len() < words {
            level.cursors.resize(words * 3 / 2 + 100, 0);
        }
        std::mem::replace(&mut level.reached, words)..words
    }
}
