//! Placing the variables between terminals that are already known.

use regpat_core::Pattern;

use crate::store::{Store, find, past, past_all};

/// The paper's ITF: puts a variable between each two terminals, then drops, from left to right,
/// each that no word needs. Every word must hold the terminals.
pub(crate) fn drop_needless(terminals: &[u8], words: &Store) -> Pattern {
    let text = words.text();
    let mut blocks: Vec<Vec<u8>> = Vec::new();
    // Where the leftmost match of `blocks` ends in the first few words. One of those nearly always
    // needs a variable that any word does, so the others are looked at only when it comes to them.
    let (mut cursors, mut joined) = (Vec::<usize>::new(), Vec::new());
    for (index, &terminal) in terminals.iter().enumerate() {
        if let Some(last) = blocks.last() {
            let block = [last, &[terminal][..]].concat();
            let extend = |(word, (&start, &end)): (usize, (&usize, &usize))| {
                if word == cursors.len() {
                    cursors.push(
                        blocks.iter().try_fold(start, |at, block| find(text, block, at, end))?,
                    );
                }
                let cursor = cursors[word];
                if cursor < end && text[cursor] == terminal {
                    // The terminal stays where it was matched, so the rest matches as before.
                    return Some(cursor + 1);
                }
                let found = find(text, &block, cursor + 2 - block.len(), end)?;
                past_all(text, &terminals[index + 1..], found, end).map(|_| found)
            };
            joined.clear();
            joined.extend(words.starts().iter().zip(words.ends()).enumerate().map_while(extend));
            if joined.len() == words.len() {
                std::mem::swap(&mut cursors, &mut joined);
                blocks.pop();
                blocks.push(block);
                continue;
            }
        }
        blocks.push(vec![terminal]);
        for (cursor, &end) in cursors.iter_mut().zip(words.ends()) {
            *cursor = past(text, terminal, *cursor, end).unwrap_or(end);
        }
    }
    Pattern::from_blocks(blocks)
}

/// Over two symbols, narrows the result of [`drop_needless`] as far as its terminals allow.
///
/// There `aᵏb` and `aᵏ*b` are one language, as are `abᵏ` and `a*bᵏ`. Dropping such a variable gains
/// nothing, and may bar a drop that does: `*01*01*` is wider than `*0*101*`. So this puts them all
/// back, and then drops one or two at a time where that narrows the language.
pub(crate) fn tighten_binary(mut pattern: Pattern, words: &Store) -> Pattern {
    let loosened = |block: &Vec<u8>| match idle_place(block) {
        Some(place) => vec![block[..place].to_vec(), block[place..].to_vec()],
        None => vec![block.clone()],
    };
    loop {
        let blocks: Vec<Vec<u8>> = pattern.blocks().iter().flat_map(loosened).collect();
        let runs = [2, 3]
            .into_iter()
            .flat_map(|count| (count..=blocks.len()).map(move |end| end - count..end));
        let mut narrower = runs.filter_map(|run| {
            let joined = blocks[run.clone()].concat();
            let is_idle = run.len() == 2 && idle_place(&joined) == Some(blocks[run.start].len());
            let joined = [&blocks[..run.start], &[joined], &blocks[run.end..]];
            (!is_idle).then(|| Pattern::from_blocks(joined.concat()))
        });
        match narrower.find(|narrower| words.all_match(narrower)) {
            Some(narrower) => pattern = narrower,
            None => return pattern,
        }
    }
}

/// The place in a block `aᵏb` or `abᵏ` where, over two symbols, a variable would change nothing.
#[inline]
pub(crate) fn idle_place<T: PartialEq>(block: &[T]) -> Option<usize> {
    let mut changes = (1..block.len()).filter(|&at| block[at - 1] != block[at]);
    changes.next().filter(|&at| changes.next().is_none() && (at == 1 || at == block.len() - 1))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn by_definition(terminals: &[u8], words: &[Vec<u8>]) -> Option<Pattern> {
        let keeps_all = |blocks: &[Vec<u8>]| {
            let pattern = Pattern::from_blocks(blocks.to_vec());
            words.iter().all(|word| pattern.is_match(word)).then_some(pattern)
        };
        let mut blocks: Vec<_> = terminals.iter().map(|&terminal| vec![terminal]).collect();
        let mut variable = 1;
        while variable < blocks.len() {
            let mut joined = blocks.clone();
            let right = joined.remove(variable);
            joined[variable - 1].extend(right);
            if keeps_all(&joined).is_some() { blocks = joined } else { variable += 1 }
        }
        keeps_all(&blocks)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default()
        })]

        #[test]
        fn agrees_with_the_definition(
            terminals in vec(0..3u8, 0..7),
            sample in vec(vec(0..3u8, 0..60), 1..4),
        ) {
            let mut words = Store::new();
            sample.iter().for_each(|word| words.push(word));
            if let Some(pattern) = by_definition(&terminals, &sample) {
                prop_assert_eq!(drop_needless(&terminals, &words), pattern);
            }
        }
    }
}
