//! Matching, the automaton, shares and comparisons against their definitions.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regpat_core::{Alphabet, Automaton, Comparison, Frequencies, Pattern};

/// Tries every value of every variable, shortest first.
fn substitute<'t>(constants: &[Vec<u8>], text: &'t [u8]) -> Option<Vec<&'t [u8]>> {
    let rest = text.strip_prefix(&constants[0][..])?;
    if constants.len() == 1 {
        return rest.is_empty().then(Vec::new);
    }
    (0..=rest.len()).find_map(|cut| {
        Some([vec![&rest[..cut]], substitute(&constants[1..], &rest[cut..])?].concat())
    })
}

fn matches(pattern: &Pattern, text: &[u8]) -> bool {
    substitute(pattern.constants(), text).is_some()
}

/// All strings of at most `max_len` symbols, shortest first.
fn strings(alphabet: &Alphabet, max_len: usize) -> Vec<Vec<u8>> {
    let mut all = vec![vec![]];
    for index in 0.. {
        if all[index].len() == max_len {
            break;
        }
        let longer: Vec<_> =
            alphabet.symbols().iter().map(|&s| [&all[index][..], &[s]].concat()).collect();
        all.extend(longer);
    }
    all
}

/// Patterns over `012`, which the alphabet under test may not cover.
fn pattern(max_len: usize) -> impl Strategy<Value = Pattern> {
    vec(proptest::sample::select(&b"0001112***"[..]), 0..=max_len)
        .prop_map(|text| Pattern::parse(&text).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn matcher_and_automaton_agree_with_substitution(pattern in pattern(8), size in 2..=3usize) {
        let alphabet = Alphabet::of_size(size).unwrap();
        let (matcher, automaton) = (pattern.matcher(), Automaton::new(&pattern, &alphabet));
        for text in strings(&alphabet, 13 - 2 * size) {
            let values = substitute(pattern.constants(), &text);
            let step = |state, &symbol| automaton.next(state, alphabet.rank(symbol).unwrap());
            let end = text.iter().fold(Automaton::START, step);
            prop_assert_eq!(end == automaton.accepting(), values.is_some());
            prop_assert_eq!(matcher.is_match(&text), values.is_some());
            prop_assert_eq!(matcher.values(&text), values);
        }
    }

    #[test]
    fn shares_agree_with_counting(pattern in pattern(7)) {
        let alphabet = Alphabet::of_size(3).unwrap();
        let frequencies = Frequencies::new(alphabet.clone(), &[6.0, 3.0, 1.0]).unwrap();
        let mut counted = [0.0; 7];
        for text in strings(&alphabet, 6).iter().filter(|text| matches(&pattern, text)) {
            counted[text.len()] += frequencies.of_word(text);
        }
        for (share, counted) in pattern.shares(&frequencies).zip(counted) {
            prop_assert!((share - counted).abs() < 1e-12);
        }
    }

    #[test]
    fn any_pattern_parses_back(constants in vec(prop_oneof![
        vec(any::<u8>(), 0..6),
        r"[*\\\t\r\nxé\u{85}\u{feff}订 0]{0,6}".prop_map(String::into_bytes),
    ], 0..5)) {
        let pattern = Pattern::from_constants(constants);
        let text = pattern.to_string();
        prop_assert!(!text.chars().any(char::is_control));
        prop_assert_eq!(text.parse(), Ok(pattern));
    }
}

#[test]
fn every_small_pair_compares_as_its_strings_do() {
    let texts = strings(&Alphabet::new(*b"01*").unwrap(), 5);
    let mut patterns: Vec<_> = texts.iter().map(|text| Pattern::parse(text).unwrap()).collect();
    patterns.sort();
    patterns.dedup();
    patterns.push("*2*".parse().unwrap());
    for (size, max_len) in [(2, 9), (3, 6)] {
        let alphabet = Alphabet::of_size(size).unwrap();
        let all = strings(&alphabet, max_len);
        let language = |p| all.iter().map(|text| matches(p, text)).collect::<Vec<_>>();
        let languages: Vec<_> = patterns.iter().map(|p| (p, language(p))).collect();
        for (a, in_a) in &languages {
            for (b, in_b) in &languages {
                let shortest = (0..all.len()).find(|&i| in_a[i] && !in_b[i]).map(|i| all[i].len());
                let witness = a.witness_outside(b, &alphabet);
                assert_eq!(witness.as_ref().map(Vec::len), shortest, "{a} outside {b}");
                assert!(witness.is_none_or(|w| matches(a, &w) && !matches(b, &w)));
                assert_eq!(a.same_language(b, &alphabet), in_a == in_b, "{a} and {b}");
            }
        }
    }
}

#[test]
fn comparisons_name_the_direction() {
    let compare = |a: &str, b: &str| {
        a.parse::<Pattern>().unwrap().compare(&b.parse().unwrap(), &Alphabet::all_bytes())
    };
    assert_eq!(compare("a**", "a*"), Comparison::Equal);
    assert_eq!(compare("*ab*", "*a*b*"), Comparison::Narrower { only_other: b"a0b".to_vec() });
    assert_eq!(compare("*", ""), Comparison::Wider { only_self: b"0".to_vec() });
    let (only_self, only_other) = (b"a".to_vec(), b"b".to_vec());
    assert_eq!(compare("a*", "*b"), Comparison::Incomparable { only_self, only_other });
}

#[test]
fn unknown_escapes_are_located() {
    for (text, offset, escape) in [(r"ab\d", 2, r"\d"), (r"*\", 1, r"\"), (r"\x+1z", 0, r"\x+1")] {
        let error = text.parse::<Pattern>().unwrap_err();
        assert_eq!((error.offset, &error.escape[..]), (offset, escape));
    }
}
