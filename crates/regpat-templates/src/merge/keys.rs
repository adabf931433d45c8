//! Finds the keys that come and go, so that they do not multiply the templates of an event.

use foldhash::{HashMap, HashSet};

use crate::lex::holds::Holds;
use crate::lex::token::{Kind, Token};
use crate::merge::group::{Group, by_key};
use crate::merge::signature::{mix, signature};
use crate::tuning::{EVENT_LINES, LEADING_KEYS, MIN_KEY_SETS, MIN_RARE_MESSAGES};

/// `groups` with a variable for each field that only some of a message's many sets of keys have.
///
/// A message with a name in it seldom recurs, and so never shows many sets. If such rare messages are
/// many, they lose the fields that are optional in the other messages.
pub(super) fn mask_optional(groups: Vec<Group>) -> Vec<Group> {
    let (mut all, mut everywhere) = (Vec::new(), HashSet::default());
    for mut sets in by_key(groups, message) {
        if sets.len() >= MIN_KEY_SETS {
            let mut counts = HashMap::<_, usize>::default();
            let keys = sets.iter().flat_map(|set| HashSet::from_iter(hashes(&set.tokens, true)));
            keys.for_each(|key| *counts.entry(key).or_default() += 1);
            counts.retain(|_, count| *count < sets.len());
            let optional = counts.into_keys().collect();
            sets.iter_mut().for_each(|set| mask(set, &optional));
            everywhere.extend(optional);
        }
        all.append(&mut sets);
    }
    let is_rare = |group: &&mut Group| {
        group.lines < EVENT_LINES
            && hashes(&group.tokens, true).any(|key| everywhere.contains(&key))
    };
    let rare: Vec<_> = all.iter_mut().filter(is_rare).collect();
    if rare.len() >= MIN_RARE_MESSAGES {
        rare.into_iter().for_each(|group| mask(group, &everywhere));
    }
    all
}

/// Puts a variable that may be empty in the place of each of these `keys`, with its value and its comma.
fn mask(group: &mut Group, keys: &HashSet<u64>) {
    let tokens = group.tokens.to_mut();
    for key in (0..tokens.len()).rev() {
        let is_optional = tokens[key].kind == Kind::Key && keys.contains(&tokens[key].hash);
        let value = || (key + 1..tokens.len()).find(|&at| tokens[at].is_content());
        let Some(value) = is_optional.then(value).flatten().filter(|&at| !tokens[at].is_word())
        else {
            continue;
        };
        let back = |at: usize, mark| at - usize::from(at > 0 && tokens[at - 1].is_mark(mark));
        let start = back(back(key, b"\""), b",");
        let end = value + 1 + usize::from(tokens[value - 1].is_closed_by(&tokens[value + 1]));
        let holds = tokens[start..end].iter().fold(Holds::SPACE, |all, token| all | token.holds);
        let (padding_varies, words) = (tokens[start].is_spaced(), tokens[value].words);
        let field = tokens[start].unpadded().into_variable(holds);
        tokens.splice(start..end, [Token { padding_varies, words, ..field }]);
    }
    group.normalise();
}

/// A hash of a template's words that are no keys. If it has none, its first keys identify it.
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
