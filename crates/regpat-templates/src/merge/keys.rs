//! Finds the keys that come and go, so that they do not multiply the templates of an event.

use foldhash::{HashMap, HashSet};

use crate::lex::token::{Kind, Token};
use crate::merge::group::{Group, by_key};
use crate::merge::signature::{mix, signature};
use crate::tuning::{EVENT_LINES, LEADING_KEYS, MIN_KEY_SETS};

/// `groups` with a parameter for each key that only some of a message's many sets of keys have.
///
/// A message with a few sets keeps its keys, unless it is so rare that it may have a name in it.
pub(super) fn find_optional(groups: Vec<Group>) -> Vec<Group> {
    let mut messages: Vec<_> = by_key(groups, message).collect();
    let mut optional = HashSet::default();
    for sets in messages.iter().filter(|sets| sets.len() >= MIN_KEY_SETS) {
        let mut counts = HashMap::<_, usize>::default();
        let all = sets.iter().flat_map(|set| hashes(&set.tokens, true).collect::<HashSet<_>>());
        all.for_each(|key| *counts.entry(key).or_default() += 1);
        optional.extend(counts.into_iter().filter(|key| key.1 < sets.len()).map(|key| key.0));
    }
    let is_optional = |token: &Token| token.kind == Kind::Key && optional.contains(&token.hash);
    for sets in &mut messages {
        let are_many = sets.len() >= MIN_KEY_SETS;
        for set in sets.iter_mut().filter(|set| are_many || set.lines < EVENT_LINES) {
            if set.tokens.iter().any(is_optional) {
                let keys = set.tokens.to_mut().iter_mut().filter(|token| is_optional(token));
                keys.for_each(|key| key.kind = Kind::Parameter);
            }
        }
    }
    messages.into_iter().flatten().collect()
}

/// A hash of a template's words that are no keys. Without any, its first keys tell it.
fn message(tokens: &[Token]) -> u64 {
    match (hashes(tokens, false).next(), hashes(tokens, true).next()) {
        (_, None) => signature(tokens),
        (None, _) => hashes(tokens, true).take(LEADING_KEYS).fold(1, mix),
        _ => hashes(tokens, false).fold(1, mix),
    }
}

/// The hashes of the keys, or else of the other words.
fn hashes(tokens: &[Token], of_keys: bool) -> impl Iterator<Item = u64> {
    let words =
        tokens.iter().filter(move |word| word.is_word() && (word.kind == Kind::Key) == of_keys);
    words.map(|word| word.hash)
}
