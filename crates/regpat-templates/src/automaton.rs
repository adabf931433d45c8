//! Runs the tables that the build script makes of a grammar.

use crate::lex::bytes::is_in_word;

/// A deterministic automaton, whose rules each have a kind `K`. Its state 0 is dead.
pub(crate) struct Automaton<K: 'static> {
    /// Bytes that no rule tells apart share a class, and there are `width` of those.
    pub(crate) classes: [u8; 256],
    pub(crate) width: usize,
    /// The first state after a byte that is in no word, and after one that is.
    pub(crate) starts: [u16; 2],
    /// By state and class.
    pub(crate) next: &'static [u16],
    /// By state: the kind of the match that ended one byte ago. A match shows a byte late, because the next
    /// byte decides a `\b`.
    pub(crate) kinds: &'static [Option<K>],
}

impl<K: Copy> Automaton<K> {
    /// Whether the first two bytes of `line` show that no rule matches it, as they do for most lines.
    #[inline]
    pub(crate) fn rules_out(&self, line: &[u8]) -> bool {
        let step = |state: u16, &byte: &u8| {
            self.next
                [usize::from(state) * self.width + usize::from(self.classes[usize::from(byte)])]
        };
        line.first_chunk::<2>().is_some_and(|start| start.iter().fold(self.starts[0], step) == 0)
    }

    /// The kind and the end of the longest match that starts at `start`. It gives up after
    /// `lookahead` bytes without a match.
    #[inline]
    pub(crate) fn longest(
        &self,
        line: &[u8],
        start: usize,
        lookahead: usize,
    ) -> Option<(K, usize)> {
        let follows_word = line[..start].last().is_some_and(|&byte| is_in_word(byte));
        let (mut state, mut at) = (self.starts[usize::from(follows_word)], start);
        let mut found = None;
        loop {
            let row = &self.next[usize::from(state) * self.width..][..self.width];
            let next = |byte: u8| row[usize::from(self.classes[usize::from(byte)])];
            // Most bytes leave the state as it is, and this loop need not wait for each lookup.
            let near = &line[at..line.len().min(at + lookahead)];
            at += near.iter().take_while(|&&byte| next(byte) == state).count();
            if let Some(kind) = self.kinds[usize::from(state)] {
                found = Some((kind, at - 1));
            }
            // No rule takes an LF, so one stands for the end.
            state = next(line.get(at).copied().unwrap_or(b'\n'));
            if at == line.len() {
                return self.kinds[usize::from(state)].map(|kind| (kind, at)).or(found);
            } else if state == 0 || at > found.map_or(start, |(_, end)| end) + lookahead {
                return found;
            }
            at += 1;
        }
    }
}
