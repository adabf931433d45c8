//! The tables that the build script makes of the grammar.

use regpat_core::SlotKind;

use crate::lex::bytes::is_in_word;
use crate::tuning::MAX_LOOKAHEAD;

/// Every kind of value, but for dates with words in them.
pub(super) static VALUES: Automaton = include!(concat!(env!("OUT_DIR"), "/values.rs"));
pub(super) static DATES: Automaton = include!(concat!(env!("OUT_DIR"), "/dates.rs"));

/// A deterministic automaton. Its state 0 is dead.
pub(super) struct Automaton {
    /// Bytes that no rule tells apart share a class, and there are `width` of those.
    classes: [u8; 256],
    width: usize,
    /// The first state after a byte that is in no word, and after one that is.
    starts: [u16; 2],
    /// By state and class.
    next: &'static [u16],
    /// By state: the kind that matched up to the byte before the last. That byte decides a `\b`.
    kinds: &'static [Option<SlotKind>],
}

impl Automaton {
    /// The kind and the end of the longest match that starts at `start`.
    #[inline]
    pub(super) fn longest(&self, line: &[u8], start: usize) -> Option<(SlotKind, usize)> {
        let follows_word = line[..start].last().is_some_and(|&byte| is_in_word(byte));
        let (mut state, mut at) = (self.starts[usize::from(follows_word)], start);
        let mut found = None;
        loop {
            let row = &self.next[usize::from(state) * self.width..][..self.width];
            let next = |byte: u8| row[usize::from(self.classes[usize::from(byte)])];
            // Most bytes leave the state as it is, and this loop need not wait for each lookup.
            let unchanged = line[at..].iter().take_while(|&&byte| next(byte) == state).count();
            at += unchanged;
            if let Some(kind) = self.kinds[usize::from(state)] {
                found = Some((kind, at - 1));
            }
            // No rule takes an LF, so one stands for the end.
            state = next(line.get(at).copied().unwrap_or(b'\n'));
            if at == line.len() {
                return self.kinds[usize::from(state)].map(|kind| (kind, at)).or(found);
            } else if state == 0 || at > found.map_or(start, |(_, end)| end) + MAX_LOOKAHEAD {
                return found;
            }
            at += 1;
        }
    }
}
