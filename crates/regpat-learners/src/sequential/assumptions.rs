//! Looks for plain signs that the examples are not drawn as the proof assumes.
//!
//! It can only withhold a proof, so it takes nothing from the theorem; and it is no proof that the
//! assumptions hold.

use std::collections::BTreeMap;

use regpat_core::{Alphabet, Pattern};

use super::rests::widest_values;
use super::strays::{StrayBets, Terms};
use super::tuning::{AUDIT_BLOCKS, AUDIT_JUNK, SURPRISE};
use crate::GaveUp;
use crate::store::Store;

// Under the assumptions, each test raises a false alarm about once in 10⁹ runs or less.
/// The repeats that are allowed, besides [`REPEAT_FACTOR`] times those expected.
const SPARE_REPEATS: f64 = 20.0;
const REPEAT_FACTOR: f64 = 3.0;
/// The count that each symbol is expected to have before chi-square is trusted that far out.
const LEAST_EXPECTED: f64 = 20.0;

/// Refuses examples of `pattern` that repeat too often, or whose free symbols are not random.
pub(super) fn check(store: &Store, pattern: &Pattern, alphabet: &Alphabet) -> Result<(), GaveUp> {
    if has_many_repeats(store, pattern, alphabet) {
        Err(GaveUp::Limit("the examples repeat more than independent ones would"))
    } else if has_uneven_symbols(store, pattern, alphabet) {
        Err(GaveUp::Limit("the symbols outside the pattern are not independent and equally likely"))
    } else if has_uneven_neighbours(store, pattern, alphabet) {
        Err(GaveUp::Limit("the symbols beside a block are not random; is the block length right?"))
    } else {
        Ok(())
    }
}

/// Refuses examples of which too many have room for a further block, of the terms' length or less.
pub(super) fn audit(store: &Store, terms: &Terms) -> Result<(), GaveUp> {
    let longest = terms.block_length.min(AUDIT_BLOCKS.ilog(terms.alphabet.size()) as usize);
    (1..=longest).try_for_each(|block_length| {
        let terms = Terms { block_length, junk: AUDIT_JUNK, goal: SURPRISE, ..terms.clone() };
        StrayBets::new(terms).go_on(store.iter()).map(drop)
    })
}

fn has_many_repeats(store: &Store, pattern: &Pattern, alphabet: &Alphabet) -> bool {
    let mut examples: Vec<&[u8]> = store.iter().collect();
    examples.sort_unstable();
    let repeats = examples.windows(2).filter(|pair| pair[0] == pair[1]).count() as f64;
    let mut counts = BTreeMap::<usize, f64>::new();
    examples.iter().for_each(|example| *counts.entry(example.len()).or_default() += 1.0);
    let expected = |(length, share): (usize, f64)| {
        let (count, strings) =
            (counts.get(&length)?, share * (alphabet.size() as f64).powf(length as f64));
        Some((count * (count - 1.0) / 2.0 / strings).min(*count))
    };
    let longest = counts.last_key_value().map_or(0, |(&length, _)| length);
    let shares = pattern.shares(&alphabet.clone().into()).take(longest + 1).enumerate();
    repeats > SPARE_REPEATS
        && repeats > SPARE_REPEATS + REPEAT_FACTOR * shares.filter_map(expected).sum::<f64>()
}

/// After the last block, each symbol should be as likely as any other, whatever comes before it.
fn has_uneven_symbols(store: &Store, pattern: &Pattern, alphabet: &Alphabet) -> bool {
    let (size, matcher) = (alphabet.size(), pattern.matcher());
    let mut steps = vec![0.0; size * size];
    for tail in store.iter().filter_map(|example| matcher.values(example)?.pop()) {
        for pair in tail.windows(2) {
            if let (Some(from), Some(to)) = (alphabet.rank(pair[0]), alphabet.rank(pair[1])) {
                steps[from * size + to] += 1.0;
            }
        }
    }
    is_uneven(steps.chunks(size), SURPRISE)
}

/// The first and last symbol that a variable can take should be uniform. They are not if a block
/// goes on, or if two blocks are one.
fn has_uneven_neighbours(store: &Store, pattern: &Pattern, alphabet: &Alphabet) -> bool {
    let (size, ends) = (alphabet.size(), 2 * (pattern.blocks().len() + 1));
    let mut counts = vec![0.0; ends * size];
    for example in store.iter() {
        let symbols = widest_values(pattern, example).flat_map(|v| [v.first(), v.last()]);
        for (row, symbol) in counts.chunks_mut(size).zip(symbols) {
            if let Some(rank) = symbol.and_then(|&symbol| alphabet.rank(symbol)) {
                row[rank] += 1.0;
            }
        }
    }
    // The variables' values overlap, so each row is a test of its own.
    counts.chunks(size).any(|row| is_uneven([row], SURPRISE + (ends as f64).ln()))
}

/// Whether independent rows of counts are less even than uniform ones are, but for a chance of
/// e^−`surprise`.
fn is_uneven<'r>(rows: impl IntoIterator<Item = &'r [f64]>, surprise: f64) -> bool {
    let (mut statistic, mut freedom) = (0.0, 0.0);
    for row in rows {
        let expected = row.iter().sum::<f64>() / row.len() as f64;
        if expected >= LEAST_EXPECTED {
            statistic += row.iter().map(|count| (count - expected).powi(2) / expected).sum::<f64>();
            freedom += row.len() as f64 - 1.0;
        }
    }
    // Laurent and Massart's bound on the tail of a chi-square law.
    statistic > freedom + 2.0 * (freedom * surprise).sqrt() + 2.0 * surprise
}
