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
        clues.iter().flatten().for_each(|&(word, _)| *spread.entry(word).or_default() += 1);
        let rarest = |clues: &[(u64, Option<u64>)]| {
            clues.iter().map(|&(word, _)| (spread[&word], word)).min()
        };
        let needs_pair =
            |clues: &&Vec<_>| rarest(clues).is_some_and(|(spread, _)| spread > COMMON_CLUE);
        let mut pairs: HashMap<u64, u32> = HashMap::default();
        let common = clues.iter().filter(needs_pair).flatten();
        common.filter_map(|&(_, pair)| pair).for_each(|pair| *pairs.entry(pair).or_default() += 1);

        let wordless = patterns.iter().zip(&clues).filter(|(_, clues)| clues.is_empty());
        let mut index =
            Self::by_pieces(wordless.map(|(&pattern, _)| pattern).collect(), strictness);
        let has_number = |(_, pattern): &(usize, &Pattern)| {
            whole_words(pattern, strictness).flatten().any(is_number)
        };
        index.has_numbers = patterns.iter().any(has_number);
        for (&(rank, _), clues) in patterns.iter().zip(&clues) {
            let Some(word) = rarest(clues) else { continue };
            let own_pairs =
                clues.iter().filter_map(|&(_, pair)| pair).filter(|_| word.0 > COMMON_CLUE);
            let pair =
                own_pairs.map(|pair| (pairs[&pair], pair)).min().filter(|pair| pair.0 < word.0);
            index.has_pairs |= pair.is_some();
            let list = *index.words.entry(pair.unwrap_or(word).1).or_insert(index.lists.len());
            index.lists.resize_with(index.lists.len().max(list + 1), Vec::new);
            index.lists[list]
                .push((rank, clues.iter().fold(0, |bits, &(word, _)| bits | bit(word))));
        }
        index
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

/// The hash of each whole word in `pattern`, and of its pair with the word before.
fn word_clues(pattern: &Pattern, strictness: Strictness) -> Vec<(u64, Option<u64>)> {
    let mut clues = Vec::new();
    for words in whole_words(pattern, strictness) {
        let mut last = None;
        clues.extend(
            words.map(xxh3_64).map(|word| (word, last.replace(word).map(|last| pair(last, word)))),
        );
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
