//! The vector search, the search over lines and the other notations against plain twins.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use regpat_core::Pattern;

/// The values by leftmost matching, with a search that tries every place.
fn plain_values<'t>(pattern: &Pattern, text: &'t [u8]) -> Option<Vec<&'t [u8]>> {
    let rest = text.strip_prefix(pattern.prefix())?;
    if pattern.variable_count() == 0 {
        return rest.is_empty().then(Vec::new);
    }
    let mut rest = rest.strip_suffix(pattern.suffix())?;
    let mut values = Vec::new();
    for block in pattern.blocks() {
        let start = rest.windows(block.len()).position(|window| window == block)?;
        values.push(&rest[..start]);
        rest = &rest[start + block.len()..];
    }
    values.push(rest);
    Some(values)
}

/// Constants, and a text that holds most of them among other symbols.
fn planted(
    symbols: &'static [u8],
    longest: usize,
    gap: usize,
) -> impl Strategy<Value = (Pattern, Vec<u8>)> {
    let word = |longest| prop_oneof![Just(vec![]), vec(select(symbols), 0..=longest)];
    vec((word(longest), prop::bool::weighted(0.9), word(gap)), 1..6).prop_map(|mut parts| {
        parts.last_mut().unwrap().2.clear();
        let text = parts.iter().flat_map(|(constant, kept, value)| {
            [&constant[usize::from(!kept).min(constant.len())..], value].concat()
        });
        (Pattern::from_constants(parts.iter().map(|part| &part.0[..])), text.collect())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default()
    })]

    #[test]
    fn values_agree_with_a_plain_search((pattern, text) in prop_oneof![
        planted(b"01", 9, 40),
        planted(b"ACGT", 5, 150),
        planted(b"abcdefghijklmnop", 3, 900),
        // Nearly all one symbol, so that the probes mislead and the fallback takes over.
        planted(b"aaaaaaaaaaaaaaab", 70, 300),
    ]) {
        let matcher = pattern.matcher();
        let values = plain_values(&pattern, &text);
        prop_assert_eq!(matcher.is_match(&text), values.is_some());
        prop_assert_eq!(matcher.values(&text), values);
    }

    #[test]
    fn lines_agree_with_testing_each(
        pattern in vec(select(&b"aaabbb*****\r\n"[..]), 0..6),
        text in vec(select(&b"aaabbb\r\n\n"[..]), 0..120),
    ) {
        let matcher = Pattern::parse(&pattern).unwrap().matcher();
        let each = text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        let expected: Vec<_> = each.filter(|line| matcher.is_match(line)).collect();
        let found: Vec<_> = matcher.lines(&text).map(|line| &text[line]).collect();
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn the_regex_matches_the_same_strings((pattern, text) in planted(br"\.[]()*+?{}|^$-1a ", 4, 20)) {
        let regex = regex::bytes::Regex::new(str::from_utf8(&pattern.to_regex()).unwrap()).unwrap();
        prop_assert_eq!(regex.is_match(&text), pattern.is_match(&text));
    }
}

/// Comparing the block at every place would take 10¹³ steps, and this test would never end.
#[test]
fn a_block_that_nearly_matches_everywhere_takes_linear_time() {
    let mut block = vec![b'a'; 2_000_000];
    block[1_999_990] = b'b';
    let matcher = Pattern::from_blocks([&block[..]]).matcher();
    let mut text = vec![b'a'; 10_000_000];
    assert!(!matcher.is_match(&text));
    text.extend(block);
    assert_eq!(matcher.values(&text).unwrap()[0].len(), 10_000_000);
}

#[test]
fn a_block_of_many_lines_takes_linear_time() {
    let matcher = Pattern::from_blocks(["a\n".repeat(1_000_000)]).matcher();
    assert_eq!(matcher.lines("a\n".repeat(10_000_000).as_bytes()).count(), 0);
}

#[test]
fn other_notations() {
    for (pattern, paper, log, regex) in [
        ("*01*10*", "x0 01 x1 10 x2", "<*>01<*>10<*>", "^.*01.*10.*$"),
        (r"a\**\t", r"a\* x0 \t", "a*<*>\t", "^a\\*.*\t$"),
        ("*", "x0", "<*>", "^.*$"),
        ("", "", "", "^$"),
    ] {
        let pattern: Pattern = pattern.parse().unwrap();
        assert_eq!(pattern.to_paper(), paper);
        assert_eq!(pattern.to_log(), log.as_bytes());
        assert_eq!(pattern.to_regex(), regex.as_bytes());
    }
}
