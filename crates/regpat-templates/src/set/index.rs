//! Finds the few templates that a line could fit, among any number.
//!
//! A template is filed under its rarest word, or pair of words. One without a whole word, or among
//! few plain patterns, is filed under its rarest piece of text.

use std::cmp::Reverse;

use foldhash::HashMap;
use regpat_core::Pattern;
use xxhash_rust::xxh3::xxh3_64;

use crate::lex::bytes::{is_in_word, words};
use crate::set::filling::Strictness;
use crate::set::fit::without_unit;
use crate::set::pieces::Pieces;
use crate::tuning::{COMMON_CLUE, FEW_PATTERNS, MAX_UNINDEXED, MIN_PIECE_LENGTH, PIECE_LENGTH};

/// Templates by their clues. A template is known by its rank.
#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    /// For the hash of a word or a pair, the number of its list.
    words: HashMap<u64, usize>,
    has_pairs: bool,
    /// Whether any template has a word that starts with a digit. If none does, a line's are skipped.
    has_numbers: bool,
    /// Finds pieces. A piece's number is that of its list.
    pieces: Option<Pieces>,
    /// For each clue, its templates: a rank, and a bit for each word that a line must have.
    lists: Vec<Vec<(usize, u64)>>,
    /// The templates that no clue leads to.
    unindexed: Vec<usize>,
}

/// Room for one search, kept from line to line.
#[derive(Clone, Debug, Default)]
pub(super) struct Candidates {
    lists: Vec<usize>,
    pub(super) ranks: Vec<usize>,
}

impl Index {
    /// Files patterns, each with its rank, for lines that will fit them at least this strictly.
    pub(super) fn new(patterns: &[(usize, &Pattern)], strictness: Strictness) -> Self {
        // One search finds the pieces of a few patterns faster than a line is cut into words.
        if strictness == Strictness::Exact && patterns.len() <= FEW_PATTERNS {
            return Self::by_pieces(patterns.to_vec(), strictness);
        }
        let clues: Vec<_> =
            patterns.iter().map(|(_, pattern)| word_clues(pattern, strictness)).collect();
        let mut spread: HashMap<u64, u32> = HashMap::default();
        clues.iter().flatten().for_each(|clue| *spread.entry(clue.word).or_default() += 1);
        let rarest = |clues: &Vec<Clue>| clues.iter().map(|c| (spread[&c.word], c.word)).min();
        let rarest: Vec<_> = clues.iter().map(rarest).collect();
        let mut pairs: HashMap<u64, u32> = HashMap::default();
        let is_common = |word: &Option<(u32, u64)>| word.is_some_and(|word| word.0 > COMMON_CLUE);
        let common = clues.iter().zip(&rarest).filter(|(_, word)| is_common(word));
        for pair in common.flat_map(|(clues, _)| clues).filter_map(|clue| clue.pair) {
            *pairs.entry(pair).or_default() += 1;
        }

        let wordless = patterns.iter().zip(&clues).filter(|(_, clues)| clues.is_empty());
        let mut index =
            Self::by_pieces(wordless.map(|(&pattern, _)| pattern).collect(), strictness);
        index.has_numbers = clues.iter().flatten().any(|clue| clue.is_number);
        for ((&(rank, _), clues), word) in patterns.iter().zip(&clues).zip(rarest) {
            let Some(word) = word else { continue };
            let own_pairs =
                clues.iter().take_while(|_| word.0 > COMMON_CLUE).filter_map(|c| c.pair);
            let pair =
                own_pairs.map(|pair| (pairs[&pair], pair)).min().filter(|pair| pair.0 < word.0);
            index.has_pairs |= pair.is_some();
            let list = *index.words.entry(pair.unwrap_or(word).1).or_insert(index.lists.len());
            index.lists.resize_with(index.lists.len().max(list + 1), Vec::new);
            index.lists[list]
                .push((rank, clues.iter().fold(0, |bits, clue| bits | bit(clue.word))));
        }
        index
    }

    /// Forgets the templates whose ranks are not kept.
    pub(super) fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        self.unindexed.retain(|&rank| is_kept(rank));
        self.lists.iter_mut().for_each(|list| list.retain(|&(rank, _)| is_kept(rank)));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lists.is_empty() && self.unindexed.is_empty()
    }

    /// Leaves the ranks of the templates that `line` could fit in `found`, rising.
    pub(super) fn search(&self, line: &[u8], found: &mut Candidates) {
        let Candidates { lists, ranks } = found;
        lists.clear();
        let (mut bits, mut last) = (0, 0);
        if !self.words.is_empty() {
            for word in words(line).filter(|word| self.has_numbers || !is_number(word)).map(xxh3_64)
            {
                bits |= bit(word);
                lists.extend(self.words.get(&word));
                if self.has_pairs {
                    lists.extend(self.words.get(&pair(last, word)));
                }
                last = word;
            }
        }
        if let Some(pieces) = &self.pieces {
            pieces.search(line, lists);
        }
        lists.sort_unstable();
        lists.dedup();
        ranks.clear();
        ranks.extend(&self.unindexed);
        for &list in lists.iter() {
            let possible = self.lists[list].iter().filter(|(_, wanted)| wanted & !bits == 0);
            possible.for_each(|&(rank, _)| ranks.push(rank));
        }
        ranks.sort_unstable();
    }

    fn by_pieces(patterns: Vec<(usize, &Pattern)>, strictness: Strictness) -> Self {
        if patterns.len() <= MAX_UNINDEXED {
            return Self {
                unindexed: patterns.iter().map(|&(rank, _)| rank).collect(),
                ..Self::default()
            };
        }
        let mut spread: HashMap<&[u8], usize> = HashMap::default();
        for piece in patterns.iter().flat_map(|(_, pattern)| pieces(pattern, strictness)) {
            *spread.entry(piece).or_default() += 1;
        }
        let mut lists: HashMap<&[u8], Vec<_>> = HashMap::default();
        let mut unindexed = Vec::new();
        for &(rank, pattern) in &patterns {
            let rarity = |piece: &&[u8]| {
                (piece.len() < MIN_PIECE_LENGTH, spread[piece], Reverse(piece.len()))
            };
            match pieces(pattern, strictness).min_by_key(rarity) {
                Some(piece) => lists.entry(piece).or_default().push((rank, 0)),
                None => unindexed.push(rank),
            }
        }
        let (pieces, lists): (Vec<_>, Vec<_>) = lists.into_iter().unzip();
        let pieces = Pieces::new(&pieces);
        if pieces.is_none() {
            unindexed = patterns.iter().map(|&(rank, _)| rank).collect();
        }
        Self { pieces, lists, unindexed, ..Self::default() }
    }
}

/// A whole word of a pattern.
struct Clue {
    /// Its hash, and that of its pair with the word before.
    word: u64,
    pair: Option<u64>,
    is_number: bool,
}

fn word_clues(pattern: &Pattern, strictness: Strictness) -> Vec<Clue> {
    let mut clues = Vec::with_capacity(pattern.terminal_count() / 6);
    for words in whole_words(pattern, strictness) {
        let mut last = None;
        for text in words {
            let word = xxh3_64(text);
            let pair = last.replace(word).map(|last| pair(last, word));
            clues.push(Clue { word, pair, is_number: is_number(text) });
        }
    }
    clues
}

/// The words of each constant, but for those that touch a variable and so may go on in it.
fn whole_words(
    pattern: &Pattern,
    strictness: Strictness,
) -> impl Iterator<Item = impl Iterator<Item = &[u8]>> {
    firm_constants(pattern, strictness).enumerate().map(|(number, constant)| {
        let start = constant.iter().take_while(|&&byte| number > 0 && is_in_word(byte)).count();
        let is_open = number < pattern.variable_count();
        let end =
            constant[start..].iter().rev().take_while(|&&byte| is_open && is_in_word(byte)).count();
        words(&constant[start..constant.len() - end])
    })
}

fn is_number(word: &[u8]) -> bool {
    word[0].is_ascii_digit()
}

/// The pieces of `pattern` that any line that fits it has.
fn pieces(pattern: &Pattern, strictness: Strictness) -> impl Iterator<Item = &[u8]> {
    let is_loose = strictness == Strictness::Loose;
    let parts = firm_constants(pattern, strictness).flat_map(move |constant| {
        // Padding may come beside any mark.
        constant.chunk_by(move |&a, &b| !is_loose || is_in_word(a) && is_in_word(b))
    });
    let firm = parts.filter(move |part| !is_loose || !b" \t\"".contains(&part[0]));
    firm.flat_map(|part| part.windows(part.len().min(PIECE_LENGTH)))
}

fn firm_constants(pattern: &Pattern, strictness: Strictness) -> impl Iterator<Item = &[u8]> {
    pattern.constants().iter().enumerate().map(move |(number, constant)| match strictness {
        Strictness::Loose if number > 0 => without_unit(constant),
        _ => constant,
    })
}

fn pair(first: u64, second: u64) -> u64 {
    first.rotate_left(17).wrapping_add(second)
}

fn bit(word: u64) -> u64 {
    1 << (word >> 58)
}
