//! Which cuts are worth trying in a template, given how many other templates hold its words.

use foldhash::HashMap;

use crate::lex::token::Token;
use crate::merge::outline::{Cut, Outline};
use crate::tuning::MAX_THRESHOLDS;

/// How many templates hold each word. Words are known by number, as every round counts them anew.
#[derive(Default)]
pub(super) struct Spread {
    numbers: HashMap<u64, usize>,
    /// For each word, how many templates hold it, and the last of them.
    holders: Vec<(u32, u32)>,
}

impl Spread {
    /// Counts the words of these templates, and of no others.
    pub(super) fn count<'c>(&mut self, templates: impl Iterator<Item = &'c Cuts>) {
        self.holders.clear();
        self.holders.resize(self.numbers.len(), (0, 0));
        for (cuts, template) in templates.zip(1..) {
            for &(word, _) in &cuts.words {
                let (count, last) = &mut self.holders[word];
                *count += u32::from(std::mem::replace(last, template) != template);
            }
        }
    }
}

/// The cuts worth trying in one template: each value, word and likely run of them, and the rarest words together.
pub(super) struct Cuts {
    /// Each word's number, with its bit in a cut.
    words: Vec<(usize, u64)>,
    /// What `keyed` was found for. From round to round it seldom changes.
    rarest: Option<Rarest>,
    keyed: Vec<Keyed>,
}

/// A cut, with the key of what it leaves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Keyed {
    pub(super) key: u64,
    pub(super) cut: Cut,
    pub(super) takes_a_word: bool,
}

/// The rarest words of a template, a bit for each.
#[derive(Clone, Copy, PartialEq)]
struct Rarest {
    /// Those that no other template has.
    own: u64,
    /// Those that equally many templates have, the fewest first.
    ranks: [u64; MAX_THRESHOLDS + 1],
}

impl Cuts {
    pub(super) fn new(outline: &Outline, spread: &mut Spread) -> Self {
        let mut words = Vec::with_capacity(outline.len());
        for (word, bit) in outline.words() {
            let next = spread.numbers.len();
            words.push((*spread.numbers.entry(word).or_insert(next), bit));
        }
        Self { words, rarest: None, keyed: Vec::new() }
    }

    pub(super) fn keyed(&self) -> &[Keyed] {
        &self.keyed
    }

    /// Chooses the cuts, now that the words have this spread.
    pub(super) fn choose(&mut self, outline: &Outline, tokens: &[Token], spread: &Spread) {
        let rarest = self.rarest(spread);
        if std::mem::replace(&mut self.rarest, rarest) == rarest {
            return;
        }
        self.keyed.clear();
        let Some(Rarest { own, ranks }) = rarest else { return };
        // What a cut leaves must be in another template too, so it takes every word that no other has.
        let runs = outline.runs().iter().copied().filter(|run| own & !run.taken() == 0);
        let up_to = ranks.into_iter().take_while(|&rank| rank != 0).scan(0, |taken, rank| {
            *taken |= rank;
            Some(*taken)
        });
        let rare = up_to.filter(|taken| taken.count_ones() > 1).take(MAX_THRESHOLDS).map(Cut::Rare);
        let words = self.words.iter().fold(0, |all, (_, bit)| all | bit);
        self.keyed.reserve(MAX_THRESHOLDS + if own == 0 { outline.runs().len() } else { 2 });
        self.keyed.extend(runs.chain(rare).map(|cut| Keyed {
            key: outline.key(tokens, cut),
            cut,
            takes_a_word: cut.taken() & words != 0,
        }));
    }

    /// None if no other template has a word that no cut may take.
    fn rarest(&self, spread: &Spread) -> Option<Rarest> {
        let mut ranks = [(u32::MAX, 0); MAX_THRESHOLDS + 1];
        for &(word, bit) in &self.words {
            match (spread.holders[word].0, bit) {
                (1, 0) => return None,
                (holders, _) if bit == 0 || holders > ranks[MAX_THRESHOLDS].0 => {}
                (holders, _) => {
                    let rank = ranks.iter().filter(|(others, _)| *others < holders).count();
                    if ranks[rank].0 != holders {
                        ranks.copy_within(rank..MAX_THRESHOLDS, rank + 1);
                        ranks[rank] = (holders, 0);
                    }
                    ranks[rank].1 |= bit;
                }
            }
        }
        let own = if ranks[0].0 == 1 { ranks[0].1 } else { 0 };
        Some(Rarest { own, ranks: ranks.map(|(_, bits)| bits) })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_rarest_words_are_those_that_sorting_finds() {
        let rng = &mut rand_pcg::Pcg64Dxsm::seed_from_u64(1);
        for length in (0..40).cycle().take(400) {
            let holders: Vec<_> = (0..length).map(|_| (rng.random_range(1..12), 0)).collect();
            let mut sorted = BTreeMap::new();
            (0..length).for_each(|at| *sorted.entry(holders[at].0).or_insert(0) |= 1 << at);
            let words = (0..length).map(|at| (at, 1 << at)).collect();
            let cuts = Cuts { words, rarest: None, keyed: Vec::new() };
            let rarest = cuts.rarest(&Spread { holders, ..Spread::default() }).unwrap();
            assert_eq!(rarest.own, sorted.get(&1).copied().unwrap_or(0));
            let ranks = sorted.into_values().chain(std::iter::repeat(0));
            assert!(ranks.take(MAX_THRESHOLDS + 1).eq(rarest.ranks));
        }
    }
}
