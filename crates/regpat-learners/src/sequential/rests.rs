//! What is left of each example when some blocks have been matched.

use regpat_core::Pattern;

use crate::store::{Store, find};

/// The examples of a store, each from its cursor on.
#[derive(Clone, Copy)]
pub(super) struct Rests<'s> {
    pub(super) store: &'s Store,
    pub(super) cursors: &'s [usize],
}

/// A block that every rest holds, so that it could be the next.
pub(super) struct Candidate {
    pub(super) block: Vec<u8>,
    /// Where it first ends in each rest.
    pub(super) cursors: Vec<usize>,
}

impl<'s> Rests<'s> {
    pub(super) fn iter(self) -> impl Iterator<Item = &'s [u8]> {
        self.spans().map(move |(cursor, end)| &self.store.text()[cursor..end])
    }

    pub(super) fn shortest(self) -> &'s [u8] {
        let shortest = self.spans().min_by_key(|(cursor, end)| end - cursor);
        shortest.map_or(&[], |(cursor, end)| &self.store.text()[cursor..end])
    }

    /// The blocks of `length` symbols that no rest refutes.
    pub(super) fn candidates(self, length: usize) -> Vec<Candidate> {
        let mut blocks: Vec<&[u8]> = self.shortest().windows(length).collect();
        blocks.sort_unstable();
        blocks.dedup();
        let candidate = |block: &[u8]| {
            let mut cursors = Vec::with_capacity(self.cursors.len());
            for (cursor, end) in self.spans() {
                cursors.push(find(self.store.text(), block, cursor, end)?);
            }
            Some(Candidate { block: block.to_vec(), cursors })
        };
        blocks.into_iter().filter_map(candidate).collect()
    }

    /// Whether every rest holds `letters`, in order.
    pub(super) fn hold(self, letters: &[u8]) -> bool {
        self.store.all_hold(self.cursors, letters)
    }

    pub(super) fn spans(self) -> impl Iterator<Item = (usize, usize)> {
        self.cursors.iter().copied().zip(self.store.ends().iter().copied())
    }
}

/// For each variable, the most that it can take of an `example` that matches: all between the
/// leftmost match of the blocks before it and the rightmost match of those after it.
pub(super) fn widest_values<'e>(
    pattern: &Pattern,
    example: &'e [u8],
) -> impl Iterator<Item = &'e [u8]> + use<'e> {
    let (mut starts, mut ends) = (vec![0], vec![example.len()]);
    let (mut start, mut end) = (0, example.len());
    for (next, previous) in pattern.blocks().iter().zip(pattern.blocks().iter().rev()) {
        let first = example[start..].windows(next.len()).position(|word| word.iter().eq(next));
        let last =
            example[..end].windows(previous.len()).rposition(|word| word.iter().eq(previous));
        let (first, last) = first.zip(last).expect("every example matches the guess");
        (start, end) = (start + first + next.len(), last);
        starts.push(start);
        ends.push(end);
    }
    starts.into_iter().zip(ends.into_iter().rev()).map(|(start, end)| &example[start..end])
}
