//! Finds free text after a message, which would give a template for each line.
//!
//! Shapes are read side by side, a word at a time. Free text starts where hundreds of different words
//! follow the same start, and lines with the same first word there seldom share the next words.
//! Among a program's own messages they often do.

use foldhash::HashMap;
use regpat_core::SlotKind;

use crate::lex::holds::Holds;
use crate::lex::token::{Kind, Token};
use crate::merge::group::Group;
use crate::merge::signature::mix;
use crate::tuning::{EVENT_LINES, MIN_FLOOD, PROSE_ALIKE};

/// A place in a group's tokens: at a word, at a variable that stands for words, or at the end.
#[derive(Clone, Copy)]
struct Cursor {
    group: usize,
    at: usize,
}

/// Puts one variable in the place of each stretch of free text.
pub(super) fn mask(groups: &mut [Group]) {
    let start =
        |(group, Group { tokens, .. }): (usize, &Group)| Cursor { group, at: next_word(tokens, 0) };
    // Each item has the cursors of lines that start alike, and whether that start has a constant word.
    let mut alike = vec![(groups.iter().enumerate().map(start).collect::<Vec<_>>(), false)];
    while let Some((mut cursors, has_message)) = alike.pop() {
        let token = |cursor: &Cursor| groups[cursor.group].tokens[cursor.at];
        cursors.retain(|cursor| token(cursor).kind != Kind::End);
        // A shape that already has a slot for text was folded to save memory, and stands for many lines.
        let is_folded =
            |cursor: &Cursor| groups[cursor.group].tokens[cursor.at..].iter().any(is_text);
        if cursors.len() < MIN_FLOOD && (cursors.len() < 2 || !cursors.iter().any(is_folded)) {
            continue;
        }
        let is_at_text = || cursors.iter().any(|cursor| is_text(&token(cursor)));
        if has_message && (is_at_text() || is_prose(groups, &cursors)) {
            for Cursor { group, at } in cursors {
                let Group { tokens, lines, .. } = &mut groups[group];
                if *lines < EVENT_LINES && tokens[at].kind == Kind::Word {
                    mask_from(tokens.to_mut(), at);
                }
            }
            continue;
        }
        cursors.sort_by_cached_key(|cursor| token(cursor).hash);
        let step = |&Cursor { group, at }: &Cursor| Cursor {
            group,
            at: next_word(&groups[group].tokens, at + 1),
        };
        // Rare words may be names, with the text still to come after them.
        let mut after_names = Vec::new();
        for same in cursors.chunk_by(|a, b| token(a).hash == token(b).hash) {
            let word = token(&same[0]);
            if !word.varies && (same.len() >= MIN_FLOOD || same.iter().any(is_folded)) {
                let has_message = has_message || word.kind != Kind::Fixed;
                alike.push((same.iter().map(step).collect(), has_message));
            } else {
                after_names.extend(same);
            }
        }
        if distinct(groups, &after_names, &[0]).0 >= MIN_FLOOD || after_names.iter().any(is_folded)
        {
            alike.push((after_names.iter().map(step).collect(), has_message));
        }
    }
}

fn is_text(token: &Token) -> bool {
    token.holds.has(Holds::of(SlotKind::Text))
}

fn next_word(tokens: &[Token], from: usize) -> usize {
    let is_stop =
        |token: &Token| token.is_word() || token.varies && token.holds.has(Holds::BARE_WORD);
    (from..tokens.len()).find(|&at| is_stop(&tokens[at])).unwrap_or(tokens.len() - 1)
}

/// Whether the next three words vary as those of prose do.
fn is_prose(groups: &[Group], cursors: &[Cursor]) -> bool {
    let pairs = |places| distinct(groups, cursors, places).1;
    (0..3).all(|place| distinct(groups, cursors, &[place]).0 >= MIN_FLOOD)
        && (pairs(&[0, 1]) + pairs(&[0, 2])) as f64 <= PROSE_ALIKE * pairs(&[0]) as f64
}

/// How many different things stand at these of the next three places, and how many pairs of cursors
/// agree there.
fn distinct(groups: &[Group], cursors: &[Cursor], places: &[usize]) -> (usize, usize) {
    let mut counts = HashMap::<u64, usize>::default();
    for &Cursor { group, at } in cursors {
        let mut words = groups[group].tokens[at..].iter().filter(|token| token.is_word());
        let next = [words.next(), words.next(), words.next()];
        let hash = places.iter().try_fold(0, |hash, &place| Some(mix(hash, next[place]?.hash)));
        hash.inspect(|&hash| *counts.entry(hash).or_default() += 1);
    }
    (counts.len(), counts.values().map(|count| count * (count - 1)).sum())
}

/// Makes one variable of the text from `start` on: up to its closing quote, or else to the end of its line.
pub(crate) fn mask_from(tokens: &mut Vec<Token>, start: usize) {
    let is_quoted = tokens[..start].iter().filter(|token| token.is_mark(b"\"")).count() % 2 == 1;
    let ends = |token: &Token| {
        matches!(token.kind, Kind::Fixed | Kind::End) || is_quoted && token.is_mark(b"\"")
    };
    let end = (start..tokens.len()).find(|&at| ends(&tokens[at])).unwrap_or(start);
    let text = tokens[start].into_slot(if is_quoted { SlotKind::Quoted } else { SlotKind::Text });
    tokens.splice(start..end, [text]);
}
