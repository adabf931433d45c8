//! Holds the tolerant matcher to a plain twin, which tries every way to match.

use std::ops::Range;

use proptest::prelude::*;
use regpat_core::Pattern;
use regpat_sequences::{TolerantMatcher, TolerantOptions, reverse_complement};

/// The errors, whether the strand is the other one, and the values.
type Match = (usize, bool, Vec<Vec<u8>>);

fn find(pattern: &Pattern, read: &[u8], errors: u8, both_strands: bool) -> Option<Match> {
    let mut options = TolerantOptions::default();
    (options.errors, options.both_strands) = (errors, both_strands);
    let mut matcher = TolerantMatcher::new(pattern, options);
    // What one read leaves in the buffers must not reach the next.
    matcher.find(b"ACCAACACCCAGT");
    let found = matcher.find(read)?;
    Some((found.errors, found.reversed, found.values().map(<[u8]>::to_vec).collect()))
}

fn distance(a: &[u8], b: &[u8]) -> usize {
    let mut row: Vec<_> = (0..=b.len()).collect();
    for x in a {
        let mut corner = row[0];
        row[0] += 1;
        for (at, y) in b.iter().enumerate() {
            let cost = (corner + usize::from(x != y)).min(row[at].min(row[at + 1]) + 1);
            corner = std::mem::replace(&mut row[at + 1], cost);
        }
    }
    row[b.len()]
}

/// Every way to give each of `constants` a stretch of `read` from `at` on, with `errors` or fewer.
fn ways(
    constants: &[Vec<u8>],
    read: &[u8],
    at: Option<usize>,
    errors: usize,
) -> Vec<(usize, Vec<Range<usize>>)> {
    let [constant, later @ ..] = constants else { return vec![(0, Vec::new())] };
    let mut all = Vec::new();
    for start in at.map_or(0..=0, |at| at..=read.len()) {
        for end in if later.is_empty() { read.len() } else { start }..=read.len() {
            let own = if (end - start).abs_diff(constant.len()) > errors {
                continue;
            } else {
                distance(constant, &read[start..end])
            };
            for (more, places) in errors
                .checked_sub(own)
                .into_iter()
                .flat_map(|left| ways(later, read, Some(end), left))
            {
                all.push((own + more, std::iter::once(start..end).chain(places).collect()));
            }
        }
    }
    all
}

fn twin(pattern: &Pattern, read: &[u8], errors: u8, both_strands: bool) -> Option<Match> {
    let strands = [(false, read.to_vec()), (true, reverse_complement(read))];
    let matches = strands[..=usize::from(both_strands)].iter().flat_map(|(reversed, strand)| {
        ways(pattern.constants(), strand, None, errors.into()).into_iter().map(
            move |(errors, places)| {
                let rank = |(place, constant): (&Range<usize>, &Vec<u8>)| {
                    (place.len().abs_diff(constant.len()), place.start, place.end)
                };
                let ranks: Vec<_> = places.iter().zip(pattern.constants()).map(rank).collect();
                let values =
                    places.windows(2).map(|pair| strand[pair[0].end..pair[1].start].to_vec());
                (errors, *reversed, ranks, values.collect())
            },
        )
    });
    matches.min().map(|(errors, reversed, _, values)| (errors, reversed, values))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn short_patterns_match_as_the_twin_does(
        pattern in "[AACT*]{0,8}", read in "[AACT]{0,12}", errors in 0..4_u8, both_strands: bool,
    ) {
        let (pattern, read) = (pattern.parse().unwrap(), read.as_bytes());
        let plain = twin(&pattern, read, errors, both_strands);
        prop_assert_eq!(find(&pattern, read, errors, both_strands), plain);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn constants_longer_than_a_word_match_as_the_twin_does(
        block in "[ACGT]{60,140}",
        flank in "[ACGT]{0,5}",
        edits in prop::collection::vec((0..55_usize, 0..2_usize, "[ACGT]?"), 0..5),
        anchored: bool,
    ) {
        let mut read = [&flank[..], &block, &flank].concat();
        for (at, taken, put) in edits {
            let at = at * read.len() / 56;
            read.replace_range(at..at + taken, &put);
        }
        let pattern = if anchored { format!("{block}*") } else { format!("*{block}*") }.parse().unwrap();
        prop_assert_eq!(find(&pattern, read.as_bytes(), 4, false), twin(&pattern, read.as_bytes(), 4, false));
    }
}

#[test]
fn a_wrong_first_base_is_a_substitution_and_no_part_of_the_insert() {
    let found = find(&"*GATTACA*".parse().unwrap(), b"CCGTATTACACC", 1, false);
    assert_eq!(found, Some((1, false, vec![b"CCG".to_vec(), b"CC".to_vec()])));
}

#[test]
fn an_exact_match_on_the_other_strand_beats_one_with_errors() {
    let found = find(&"*GATTACA*".parse().unwrap(), b"GATTCCAGGTGTAATCC", 1, true);
    assert_eq!(found, Some((0, true, vec![b"G".to_vec(), b"CCTGGAATC".to_vec()])));
}
