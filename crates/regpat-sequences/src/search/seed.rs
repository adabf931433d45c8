//! Finds seeds: k-mers, here called words, that more texts hold than chance allows.

use std::ops::Range;

use memchr::memmem;
use regpat_core::Gap;

use crate::model::{Background, Layout, UNKNOWN, is_solid, surprise, usual_lengths};
use crate::search::context::Context;
use crate::tuning::{BEYOND_CHANCE, LEAST_SEEN, MARGIN, SEED_REACH, SEED_SPACING, WEAK_SEED_SHARE};

/// A word, with the gaps on either side of it.
pub(crate) struct Seed {
    pub(crate) layout: Layout,
    /// The texts that hold it.
    pub(crate) holders: Vec<usize>,
}

/// The most over-represented word of `texts` that is no part of one that was `tried`. Enough texts for
/// a layout must hold it beyond chance. With `is_full`, only words of a seed's full length count.
pub(crate) fn best(
    texts: &[&[u8]],
    tried: &[Vec<u8>],
    is_full: bool,
    context: &Context,
) -> Option<Seed> {
    let (background, least) = (&context.background, context.least_reads());
    let mut ranks = Vec::new();
    let mut all = Vec::new();
    for (index, text) in (0..).zip(texts) {
        for (before, &byte) in (0..).zip(*text) {
            let rest = text.len() as u16 - before;
            all.push(Place { at: ranks.len() as u32, text: index, before, rest });
            ranks.push(background.rank(byte));
        }
        ranks.extend([UNKNOWN; SEED_SPACING + 1]);
    }
    // The tree visits each place once for each length of word, which costs about so many steps.
    context.spend(20 * all.len());
    let mut lengths: Vec<_> = texts.iter().map(|text| text.len()).collect();
    lengths.sort_unstable();
    let mut words = WordTree { ranks, lengths, background, least, tried, is_full, best: None };
    words.extend(&mut Word::default(), &all);
    words.best.map(|(_, word, window, places)| seed(&word, &window, &places))
}

/// The seed of `word`, which is at `places`, where those are in `window`.
fn seed(word: &Word, window: &Window, places: &[Place]) -> Seed {
    let blocks = match word.spacing {
        0 => vec![word.symbols.clone()],
        _ => word.symbols.chunks(1).map(<[u8]>::to_vec).collect(),
    };
    let places: Vec<_> = places.iter().filter(|place| window.holds(place, word.span())).collect();
    let texts = places.chunk_by(|a, b| a.text == b.text);
    // Not the first in each text, which would make the gap before it look short.
    let chosen: Vec<_> = texts.map(|same| same[usize::from(same[0].text) % same.len()]).collect();
    let gap = |edge: Edge| {
        usual_lengths(chosen.iter().map(|p| p.distance(edge, word.span())).collect(), 0.0)
    };
    let spacing = (word.spacing > 0).then_some(Gap { low: word.spacing, high: Some(word.spacing) });
    let gaps = [gap(Edge::Start)].into_iter().chain(spacing).chain([gap(Edge::End)]).collect();
    let holders = chosen.iter().map(|place| place.text.into()).collect();
    Seed { layout: Layout::new(blocks, gaps), holders }
}

/// Symbols in a row, or two with `spacing` others between them.
#[derive(Clone, Default)]
struct Word {
    symbols: Vec<u8>,
    spacing: usize,
}

/// Where a word starts.
#[derive(Clone, Copy)]
struct Place {
    /// Its index in [`WordTree::ranks`].
    at: u32,
    text: u16,
    /// The number of its text's symbols that lie before it, and the number from there to the end.
    before: u16,
    rest: u16,
}

#[derive(Clone, Copy)]
enum Edge {
    Start,
    End,
}

/// Some distances from an edge.
#[derive(Clone)]
struct Window(Edge, Range<usize>);

/// A depth-first search of all words that enough texts hold.
struct WordTree<'a> {
    /// All texts, with room between them.
    ranks: Vec<u8>,
    /// Their lengths, in order.
    lengths: Vec<usize>,
    background: &'a Background,
    least: usize,
    tried: &'a [Vec<u8>],
    /// Whether only words of full length count.
    is_full: bool,
    /// The best word so far, with its score in bits.
    best: Option<(f64, Word, Window, Vec<Place>)>,
}

impl WordTree<'_> {
    /// Looks at all words that start with `word`, which is at `places`.
    fn extend(&mut self, word: &mut Word, places: &[Place]) {
        // With few symbols, a run of them stands out long before a spaced pair does.
        let is_spaced = word.symbols.len() == 1 && self.background.size() > 8;
        for spacing in 0..=if is_spaced { SEED_SPACING } else { 0 } {
            let mut longer = vec![Vec::new(); self.background.size()];
            for place in places {
                let rank = self.ranks[place.at as usize + word.symbols.len() + spacing];
                if let Some(places) = longer.get_mut(usize::from(rank)) {
                    places.push(*place);
                }
            }
            for (places, &symbol) in longer.iter().zip(self.background.symbols()) {
                word.symbols.push(symbol);
                word.spacing = spacing;
                let is_common = places.len() >= self.least && self.weigh(word, places);
                if is_common && spacing == 0 && !self.background.is_long(word.symbols.len()) {
                    self.extend(word, places);
                }
                word.symbols.pop();
            }
        }
    }

    fn best_bits(&self) -> f64 {
        self.best.as_ref().map_or(0.0, |best| best.0)
    }

    /// Scores `word`, and keeps it if it is the best so far. Says whether enough texts hold it.
    fn weigh(&mut self, word: &Word, places: &[Place]) -> bool {
        let span = word.span();
        let holders = places.chunk_by(|a, b| a.text == b.text).count();
        if holders < self.least {
            return false;
        }
        let chance = match word.spacing {
            0 => self.background.chance(&word.symbols),
            _ => word.symbols.chunks(1).map(|symbol| self.background.chance(symbol)).product(),
        };
        let cost = word.symbols.len() as f64 * self.background.symbol_bits() + MARGIN;
        // A word scores at most its own bits for each text that holds it.
        let is_short = self.is_full && !self.background.is_long(word.symbols.len());
        if is_short || -chance.log2() * holders as f64 <= cost + self.best_bits() {
            return true;
        }
        self.offer(word, places, Window(Edge::Start, 0..usize::MAX), (holders, chance), cost);
        for edge in [Edge::Start, Edge::End] {
            let Some(window) = self.richest(edge, span, places, chance) else { continue };
            let within = places.iter().filter(|place| window.holds(place, span));
            let mut last = None;
            let holders = within.filter(|place| last.replace(place.text) != Some(place.text));
            self.offer(word, places, window.clone(), (holders.count(), chance), cost + MARGIN);
        }
        true
    }

    /// The distances from `edge` at which a word is most in excess, if it is so by much.
    fn richest(&self, edge: Edge, span: usize, places: &[Place], chance: f64) -> Option<Window> {
        let mut counts = [0_u32; SEED_REACH + 1];
        places.iter().for_each(|place| counts[place.distance(edge, span).min(SEED_REACH)] += 1);
        let usual = chance + chance.min((1.0 - chance) / 4.0);
        let (mut best, mut start, mut sum, mut short) = ((0.0, 0..0), 0, 0.0, 0);
        for (distance, &count) in counts[..SEED_REACH].iter().enumerate() {
            while self.lengths.get(short).is_some_and(|&length| length < distance + span) {
                short += 1;
            }
            sum += f64::from(count) - usual * (self.lengths.len() - short) as f64;
            if sum <= 0.0 {
                (start, sum) = (distance + 1, 0.0);
            } else if sum > best.0 {
                best = (sum, start..distance + 1);
            }
        }
        (best.0 >= self.least as f64 / 4.0).then_some(Window(edge, best.1))
    }

    /// Keeps `word` within `window` as the best, if it beats that and is in enough texts.
    fn offer(
        &mut self,
        word: &Word,
        places: &[Place],
        window: Window,
        (holders, chance): (usize, f64),
        cost: f64,
    ) {
        // The expected count is averaged over so many quantiles of the texts' lengths.
        const LENGTHS: usize = 16;
        let (Window(_, distances), span) = (&window, word.span());
        let shortest = if distances.start == 0 { 0 } else { distances.start + span };
        let lengths = &self.lengths[self.lengths.partition_point(|&length| length < shortest)..];
        let texts = lengths.len();
        if holders < self.least || (texts as f64) < LEAST_SEEN * self.lengths.len() as f64 {
            return;
        }
        let expected = (0..LENGTHS).map(|index| {
            let length = lengths[(2 * index + 1) * texts / (2 * LENGTHS)];
            let room = (length + 1).saturating_sub(span + distances.start).min(distances.len());
            1.0 - (1.0 - chance).powi(room as i32)
        });
        let expected = (expected.sum::<f64>() / LENGTHS as f64).max(chance);
        let bits = surprise(holders, texts, expected) - cost;
        let planted = (holders as f64 - expected * texts as f64) / (1.0 - expected);
        // A short word is worth growing only if it may be in most texts.
        let is_weak = !is_solid(word.symbols.len(), self.background.size());
        let least = if is_weak { WEAK_SEED_SHARE * texts as f64 } else { self.least as f64 };
        let is_new = || self.tried.iter().all(|tried| memmem::find(tried, &word.symbols).is_none());
        if bits > self.best_bits()
            && planted >= least.max(BEYOND_CHANCE * holders as f64)
            && is_new()
        {
            self.best = Some((bits, word.clone(), window, places.to_vec()));
        }
    }
}

impl Word {
    fn span(&self) -> usize {
        self.symbols.len() + self.spacing
    }
}

impl Place {
    /// The symbols between `edge` and a word of this `span`.
    fn distance(&self, edge: Edge, span: usize) -> usize {
        match edge {
            Edge::Start => self.before.into(),
            Edge::End => usize::from(self.rest) - span,
        }
    }
}

impl Window {
    fn holds(&self, place: &Place, span: usize) -> bool {
        self.1.contains(&place.distance(self.0, span))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether random texts have a seed, if this `share` of them have `word` at one of these `places`.
    fn has_seed(word: &[u8], share: f64, places: Range<usize>) -> bool {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut text = || {
            let mut text: Vec<_> = (0..150).map(|_| b"ACGT"[rng.usize(..4)]).collect();
            if rng.f64() < share {
                text[rng.usize(places.clone())..][..word.len()].copy_from_slice(word);
            }
            text
        };
        let texts: Vec<_> = (0..4000).map(|_| text()).collect();
        let texts: Vec<_> = texts.iter().map(Vec::as_slice).collect();
        let context = Context::new(Background::fit(&texts).unwrap(), texts.len());
        best(&texts, &[], false, &context).is_some()
    }

    #[test]
    fn a_word_that_most_of_its_texts_hold_by_chance_is_no_seed() {
        assert_eq!([0.035, 0.09].map(|share| has_seed(b"GATTCA", share, 0..144)), [false, true]);
    }

    #[test]
    fn a_short_word_is_a_seed_only_in_many_texts() {
        assert_eq!([0.1, 0.6].map(|share| has_seed(b"GAT", share, 0..1)), [false, true]);
    }
}
