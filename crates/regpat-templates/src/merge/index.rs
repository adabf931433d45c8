//! An index of templates by what remains when words are cut out. Templates with the same key may merge.

use foldhash::HashMap;

use crate::merge::group::Group;
use crate::merge::outline::{Cut, Outline};
use crate::tuning::MAX_RARITIES;

#[derive(Default)]
pub(super) struct Index {
    /// For each word, how many templates held it before any were merged, and the last of them.
    holders: HashMap<u64, (u32, usize)>,
    /// For each key, the last of its postings. Each posting leads to the one before it.
    last: HashMap<u64, u32>,
    postings: Vec<Posting>,
    /// The keys that have gained a template, or whose merge had to wait.
    pub(super) pending: Vec<u64>,
}

struct Posting {
    group: u32,
    cut: Cut,
    earlier: Option<u32>,
}

impl Index {
    pub(super) fn new(groups: &[Group]) -> Self {
        let mut index = Self::default();
        for (number, group) in groups.iter().enumerate() {
            for word in group.tokens.iter().filter(|token| token.is_word()) {
                let (count, last) = index.holders.entry(word.hash).or_insert((1, number));
                *count += u32::from(std::mem::replace(last, number) != number);
            }
        }
        index
    }

    /// Indexes the cuts that are worth trying in a template: each value, word and likely run of them, and
    /// its rarest words together.
    pub(super) fn insert(&mut self, group: usize, outline: &Outline) {
        let holders =
            |(word, bit)| (self.holders.get(&word).map_or(u32::MAX, |&(count, _)| count), bit);
        let mut words: Vec<(u32, u64)> = outline.words().map(holders).collect();
        // What a cut leaves must be in another template too, so it takes every word that no other has.
        if words.contains(&(1, 0)) {
            return;
        }
        words.retain(|&(_, bit)| bit != 0);
        words.sort_unstable();
        let own = words.iter().filter(|word| word.0 == 1).fold(0, |all, (_, bit)| all | bit);
        let runs = outline.runs().iter().copied().filter(|run| own & !run.taken() == 0);
        let rarest = words.chunk_by(|a, b| a.0 == b.0).scan(0, |taken, equally_rare| {
            *taken = equally_rare.iter().fold(*taken, |taken, (_, bit)| taken | bit);
            Some(*taken)
        });
        let rarest =
            rarest.filter(|taken: &u64| taken.count_ones() > 1).take(MAX_RARITIES).map(Cut::Rare);
        for cut in runs.chain(rarest) {
            let (key, number) = (outline.key(cut), self.postings.len() as u32);
            let last = self.last.entry(key).or_insert(number);
            let earlier = Some(*last).filter(|&last| last != number);
            if earlier.is_none_or(|earlier| self.postings[earlier as usize].group != group as u32) {
                *last = number;
                self.postings.push(Posting { group: group as u32, cut, earlier });
                self.pending.extend(earlier.and(Some(key)));
            }
        }
    }

    /// The pending keys, each once and in order.
    pub(super) fn take_pending(&mut self) -> Vec<u64> {
        let mut keys = std::mem::take(&mut self.pending);
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// The places of the templates in which a cut leaves `key`, with those cuts. The latest comes first.
    pub(super) fn cuts(&self, key: u64) -> impl Iterator<Item = (usize, Cut)> {
        let posting = |number: Option<u32>| Some(&self.postings[number? as usize]);
        let latest = posting(self.last.get(&key).copied());
        let postings = std::iter::successors(latest, move |last| posting(last.earlier));
        postings.map(|posting| (posting.group as usize, posting.cut))
    }
}
