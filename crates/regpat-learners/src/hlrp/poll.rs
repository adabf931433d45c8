use regpat_core::Alphabet;

use super::bundles::{Bundles, Count};
use super::votes::{Counter, Votes};
use crate::store::Store;

/// HLRP's stopping test, kept up to date as words are added.
///
/// The paper repeats the whole test after every word. Here each word passes each level once, and a
/// failed test says how many words must come before it could succeed. The answers are the same.
pub(super) struct Poll<'a> {
    rule: Rule,
    counter: Counter<'a>,
    /// Over two symbols, the quicker way for most words to vote at a new level.
    bundles: Option<Bundles>,
    /// The symbols that words were moved past. Each leads from its level to the next.
    terminals: Vec<u8>,
    /// Level i votes on terminal i + 1.
    levels: Vec<Level>,
    /// Where each word waits, at the deepest level that it has reached outside a bundle.
    cursors: Vec<usize>,
    /// Some word lacks the terminals and then this symbol.
    stuck: Option<u8>,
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
    /// g, if the pattern ends here.
    margin: u32,
    /// Until there are more words than this, its terminal's lead is sure to hold.
    safe_until: usize,
}

impl<'a> Poll<'a> {
    pub(super) fn new(rule: Rule, alphabet: &'a Alphabet) -> Self {
        let counter = Counter::new(alphabet);
        let bundles = alphabet.symbols().as_array().copied().map(Bundles::new);
        let (terminals, levels, cursors) = Default::default();
        let mut poll = Self { rule, counter, bundles, terminals, levels, cursors, stuck: None };
        poll.open(&Count::default());
        poll
    }

    /// The terminals, if every vote is won; if not, the fewest further words that could win them.
    // Inlined, its loops would have to share the registers with its caller's.
    #[inline(never)]
    pub(super) fn count(&mut self, words: &Store) -> Result<Vec<u8>, u32> {
        self.admit(words);
        let (mut depth, mut least_lead, elsewhere) = (0, u32::MAX, self.rule.margin);
        loop {
            depth = self.pass_safe_levels(depth, words).ok_or(elsewhere)?;
            let level = &mut self.levels[depth];
            let (leader, lead) = self.counter.leader(&level.votes);
            let (margin, ends) = (level.margin, level.votes.ends);
            let earlier_lack = margin.saturating_sub(least_lead);
            let lead_lack = margin.saturating_sub(lead);
            let mut lack = earlier_lack.max(margin.saturating_sub(ends));
            if self.rule.votes_past_the_end {
                lack = lack.max(lead_lack);
            }
            if lack == 0 {
                return Ok(self.terminals[..depth].to_vec());
            }
            // A word that has ended bars the way on. Any other way needs `margin` new words.
            let lack_to_go_on = if ends > 0 { lack } else { earlier_lack.max(lead_lack) };
            if lack_to_go_on > 0 {
                return Err(lack_to_go_on.min(elsewhere));
            }
            // A margin that grows asks more of this lead further on, so then no level is safe.
            if self.rule.growth == 0.0 {
                level.safe_until = words.len() + (lead - margin) as usize;
            }
            self.advance(depth, leader, words).ok_or(elsewhere)?;
            (depth, least_lead) = (depth + 1, least_lead.min(lead));
        }
    }

    /// Has the new words vote at level 0.
    fn admit(&mut self, words: &Store) {
        let level = &mut self.levels[0];
        self.cursors.extend(&words.starts()[level.reached..]);
        self.counter.add(&mut level.votes, words, &self.cursors[level.reached..]);
        level.reached = words.len();
    }

    /// Moves the waiting words on from `depth` for as long as no vote needs counting, and gives the
    /// depth reached; `None` if a word lacks a terminal.
    fn pass_safe_levels(&mut self, mut depth: usize, words: &Store) -> Option<usize> {
        let is_safe = |level: &Level| words.len() <= level.safe_until && level.votes.ends == 0;
        while depth < self.terminals.len() && is_safe(&self.levels[depth]) {
            self.pass(depth, words)?;
            depth += 1;
        }
        Some(depth)
    }

    /// Moves the words that wait at `depth` past `symbol`, which may be a new terminal there.
    fn advance(&mut self, depth: usize, symbol: u8, words: &Store) -> Option<()> {
        if self.terminals.get(depth) != Some(&symbol) {
            if depth < self.terminals.len() {
                self.go_back_to(depth, words);
            }
            if self.stuck == Some(symbol) {
                return None;
            }
            self.terminals.push(symbol);
            let bundled =
                self.bundles.as_mut().map(|bundles| bundles.count(words, &self.terminals));
            let Some(bundled) = bundled.unwrap_or(Some(Count::default())) else {
                return self.bar(depth, words);
            };
            self.open(&bundled);
        }
        self.pass(depth, words)
    }

    /// Moves the words that wait at `depth` past its terminal, and has them vote at the next level.
    #[inline(always)]
    fn pass(&mut self, depth: usize, words: &Store) -> Option<()> {
        let next = &mut self.levels[depth + 1];
        let waiting = &mut self.cursors[std::mem::replace(&mut next.reached, words.len())..];
        self.counter
            .add_past(&mut next.votes, words, self.terminals[depth], waiting)
            .or_else(|| self.bar(depth, words))
    }

    /// Takes back the terminal at `depth`, which some word lacks.
    #[cold]
    fn bar(&mut self, depth: usize, words: &Store) -> Option<()> {
        let symbol = self.terminals[depth];
        self.go_back_to(depth, words);
        self.stuck = Some(symbol);
        None
    }

    /// Drops the terminals from `depth` on, and has every word wait there.
    fn go_back_to(&mut self, depth: usize, words: &Store) {
        self.terminals.truncate(depth);
        self.levels.truncate(depth + 1);
        self.levels[depth].safe_until = 0;
        self.stuck = None;
        let first = self.bundles.as_mut().map_or(0, |bundles| {
            bundles.go_back(depth);
            bundles.admit(words)
        });
        let (cursors, mut ignored) = (&mut self.cursors[first..], self.counter.votes(0, [0; 2]));
        cursors.copy_from_slice(&words.starts()[first..]);
        for &terminal in &self.terminals {
            self.counter
                .add_past(&mut ignored, words, terminal, cursors)
                .expect("every word has come this way");
        }
    }

    /// Starts the level after the terminals, at which the bundled words have voted so.
    fn open(&mut self, bundled: &Count) {
        self.stuck = None;
        self.levels.push(Level {
            votes: self.counter.votes(bundled.ends, bundled.votes),
            reached: bundled.words,
            margin: self.rule.margin_for(self.terminals.len()),
            safe_until: 0,
        });
    }
}
