//! The hash that is equal for templates with the same words.

use crate::lex::holds::Holds;
use crate::lex::token::{Kind, Token};
use crate::tuning::MAX_ITEM_WORDS;

/// A hash of a template's words, in which a list counts as one of its items.
///
/// A template without words is identified by its other constants. A single word may belong to
/// the header, so its marks count too: else every short message would share one wide slot.
pub(super) fn signature(tokens: &[Token]) -> u64 {
    let mut words = Vec::with_capacity(tokens.len());
    for token in tokens.iter().filter(|token| token.is_word()) {
        let last = words.len();
        let recent = &words[last.saturating_sub(MAX_ITEM_WORDS)..];
        let recurs = recent.iter().fold(false, |any, &word| any | (word == token.hash));
        words.push(token.hash);
        let repeats = |&length: &usize| {
            let (earlier, item) = words.split_at(words.len() - length);
            words[last - length] == token.hash && earlier.ends_with(item)
        };
        let longest = if recurs { MAX_ITEM_WORDS.min(words.len() / 2) } else { 0 };
        if let Some(item) = (1..=longest).find(repeats) {
            words.truncate(words.len() - item);
        }
    }
    let constants = tokens.iter().filter(|token| !token.varies && token.kind != Kind::End);
    if words.is_empty() {
        let hash = |token: &Token| if token.holds.has(Holds::LEVEL) { 0 } else { token.hash };
        words.extend(constants.map(hash));
    } else if words.len() == 1 && tokens.len() > 1 {
        let marks = constants.filter(|token| token.kind == Kind::Mark && !token.is_mark(b","));
        words.extend(marks.map(|mark| mark.hash));
        words.dedup();
    }
    words.into_iter().fold(0, mix)
}

/// Extends a hash. It has no seed, so that ties break the same way in every run.
#[inline]
pub(super) fn mix(hash: u64, next: u64) -> u64 {
    let product = u128::from(hash ^ next ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}
