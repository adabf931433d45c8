//! Placing the variables between terminals that are already known.

use regpat_core::Pattern;

use crate::store::{Store, find, past};

/// The paper's ITF: puts a variable between each two terminals, then drops, from left to right,
/// each that no word needs. `None` if some word lacks the terminals.
pub(crate) fn drop_needless(terminals: &[u8], words: &Store) -> Option<Pattern> {
    let text = words.text();
    let holds =
        |rest: &[u8], from, end| rest.iter().try_fold(from, |at, &a| past(text, a, at, end));
    let mut blocks: Vec<Vec<u8>> = Vec::new();
    // Where the leftmost match of `blocks` ends in each word.
    let mut cursors = words.starts().to_vec();
    let mut joined = Vec::with_capacity(cursors.len());
    for (index, &terminal) in terminals.iter().enumerate() {
        if let Some(block) = blocks.last_mut() {
            block.push(terminal);
            let extend = |(&cursor, &end): (&usize, &usize)| {
                if cursor < end && text[cursor] == terminal {
                    // The terminal stays where it was matched, so the rest matches as before.
                    return Some(cursor + 1);
                }
                let start = cursor + 1 - block.len();
                let found = find(text, block, start + 1, end)?;
                holds(&terminals[index + 1..], found, end).map(|_| found)
            };
            joined.clear();
            joined.extend(cursors.iter().zip(words.ends()).map_while(extend));
            if joined.len() == cursors.len() {
                std::mem::swap(&mut cursors, &mut joined);
                continue;
            }
            block.pop();
        }
        blocks.push(vec![terminal]);
        for (cursor, &end) in cursors.iter_mut().zip(words.ends()) {
            *cursor = past(text, terminal, *cursor, end)?;
        }
    }
    Some(Pattern::from_blocks(blocks))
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

/// The place in a block `aᵏb` or `abᵏ` where a variable would change nothing.
fn idle_place(block: &[u8]) -> Option<usize> {
    match block.chunk_by(u8::eq).collect::<Vec<_>>()[..] {
        [first, second] if first.len() == 1 || second.len() == 1 => Some(first.len()),
        _ => None,
    }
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
            prop_assert_eq!(drop_needless(&terminals, &words), by_definition(&terminals, &sample));
        }
    }
}
