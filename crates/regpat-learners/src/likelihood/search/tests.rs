//! Each fast path against a plainly right twin.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regpat_core::{Alphabet, Frequencies};

use super::constants::long_constants;
use super::edits::{neighbours, wider};
use super::frame::Frame;
use crate::likelihood::model::{
    Background, Element, Hypothesis, Sample, Scorer, Span, Spelling, VARIABLE,
};

const SYMBOLS: [Element; 3] = [0, 1, 2];

fn elements(symbols: Element) -> impl Strategy<Value = Vec<Element>> {
    let run = move || vec(prop_oneof![2 => 0..symbols, 1 => Just(VARIABLE)], 0..6);
    (run(), run()).prop_map(|(head, tail)| [head, tail].join(&VARIABLE))
}

fn hypotheses() -> impl Strategy<Value = Hypothesis> {
    elements(3).prop_map(Hypothesis::new)
}

/// A pattern, and examples made by putting random strings in place of its variables.
fn planted() -> impl Strategy<Value = (Hypothesis, Vec<Vec<u8>>)> {
    (hypotheses(), vec(vec(vec(0u8..3, 0..8), 12), 1..4)).prop_map(|(hypothesis, values)| {
        let spell = |values: Vec<Vec<u8>>| {
            let pieces = hypothesis.elements().iter().zip(values);
            pieces
                .flat_map(
                    |(&element, value)| {
                        if element == VARIABLE { value } else { vec![element as u8] }
                    },
                )
                .collect()
        };
        let examples = values.into_iter().map(spell).collect();
        (hypothesis, examples)
    })
}

fn sample_of(examples: &[Vec<u8>]) -> Sample {
    Sample::of(&examples.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn scans_find_the_first_and_last_occurrence(examples in vec(vec(0u8..2, 0..70), 1..4), block in vec(0u8..2, 1..8)) {
        let sample = sample_of(&examples);
        let elements: Vec<Element> = block.iter().map(|&symbol| symbol.into()).collect();
        for &span in sample.spans() {
            let windows = || sample.text(span).windows(block.len());
            let after = windows().position(|window| window == block).map(|at| span.len() - at - block.len());
            prop_assert_eq!(sample.scanner().after(span, &elements).map(Span::len), after);
            prop_assert_eq!(sample.scanner().before(span, &elements).map(Span::len), windows().rposition(|window| window == block));
        }
    }

    #[test]
    fn misses_agree_with_the_matcher(hypothesis in hypotheses(), examples in vec(vec(0u8..3, 0..40), 0..70)) {
        let sample = sample_of(&examples);
        let missed: BTreeSet<&[u8]> = sample.misses(&hypothesis).map(|span| sample.text(span)).collect();
        let expected = examples.iter().map(Vec::as_slice).filter(|example| !hypothesis.pattern().is_match(example));
        prop_assert_eq!(missed, expected.collect());
    }

    #[test]
    fn splitting_keeps_the_language_over_two_symbols(elements in elements(2)) {
        let [split, whole] = [2, 3].map(|size| Spelling::over(&SYMBOLS[..size]).canonical(Hypothesis::new(elements.clone())).pattern());
        prop_assert!(split.same_language(&whole, &Alphabet::new([0, 1]).unwrap()));
    }

    #[test]
    fn evidence_agrees_with_the_automaton(hypotheses in vec(hypotheses(), 1..6), weights in vec(1u8..4, 3), lengths in vec(60usize..120, 1..5)) {
        let weights: Vec<f64> = weights.into_iter().map(f64::from).collect();
        let frequencies = Frequencies::new(Alphabet::new([0, 1, 2]).unwrap(), &weights).unwrap();
        let sample = sample_of(&lengths.iter().map(|&length| vec![0; length]).collect::<Vec<_>>());
        // One scorer for all, to test its caches too.
        let mut scorer = Scorer::new(&sample, Background::new(&SYMBOLS, |symbol| weights[usize::from(symbol)]));
        for hypothesis in hypotheses {
            let shares: Vec<f64> = hypothesis.pattern().shares(&frequencies).take(120).collect();
            let expected: f64 = lengths.iter().map(|&length| -shares[length].ln()).sum();
            prop_assert!((scorer.evidence(&hypothesis) - expected).abs() < 1e-5, "{hypothesis:?}");
        }
    }

    #[test]
    fn a_wait_has_the_moments_of_its_law(block in vec(0..2 as Element, 1..5)) {
        let wait = Background::new(&SYMBOLS[..2], |symbol| 2.0 + f64::from(symbol)).wait(&block);
        let mut law = vec![0.0; 4000];
        law[block.len()] = wait.log_probability.exp();
        wait.convolve(&mut law);
        let moment = |power| law.iter().enumerate().map(|(n, p)| (n as f64).powi(power) * p).sum::<f64>();
        prop_assert!((moment(1) - wait.mean).abs() < 1e-6);
        prop_assert!((moment(2) - wait.mean.powi(2) - wait.variance()).abs() < 1e-3);
    }

    #[test]
    fn neighbours_are_the_edits_that_match((hypothesis, examples) in planted()) {
        let matches = |hypothesis: &Hypothesis| examples.iter().all(|example| hypothesis.pattern().is_match(example));
        let found = neighbours(&sample_of(&examples), &Background::new(&SYMBOLS, |_| 1.0), &hypothesis);
        prop_assert!(found.iter().all(matches));
        prop_assert!(wider(&hypothesis, Spelling::over(&SYMBOLS)).all(|wider| found.contains(&wider)));
        let elements = hypothesis.elements();
        for (at, a) in (0..=elements.len()).flat_map(|at| SYMBOLS.map(|a| (at, a))) {
            let edits: [(usize, &[Element]); 5] = [(0, &[a]), (0, &[VARIABLE, a]), (0, &[a, VARIABLE]), (0, &[VARIABLE, a, VARIABLE]), (1, &[a])];
            for (removed, new) in edits.into_iter().filter(|(removed, _)| at + removed <= elements.len()) {
                let edited = [&elements[..at], new, &elements[at + removed..]].concat();
                if edited.contains(&VARIABLE) {
                    let edited = Hypothesis::new(edited);
                    prop_assert!(edited == hypothesis || found.contains(&edited) == matches(&edited), "{edited:?}");
                }
            }
        }
    }

    #[test]
    fn a_frame_and_its_window_make_the_pattern((hypothesis, examples) in planted(), ends in [0usize..6, 0usize..6]) {
        let blocks: Vec<_> = hypothesis.blocks().collect();
        let window = ends[0].min(ends[1]).min(blocks.len())..ends[0].max(ends[1]).min(blocks.len());
        let sample = sample_of(&examples);
        let frame = Frame::around(&sample, &hypothesis, window.clone());
        let middle = Hypothesis::new([&[VARIABLE], &blocks[window].join(&VARIABLE)[..], &[VARIABLE]].concat());
        prop_assert!(frame.middles.iter().all(|text| middle.pattern().is_match(text)));
        prop_assert_eq!(frame.fill(middle.elements()), hypothesis);
    }

    #[test]
    fn a_long_constant_is_found_whole(constant in vec(3u8..9, 32..200), heads in vec(0usize..40, 2)) {
        let example = |symbol: u8| [vec![symbol; heads[usize::from(symbol)] + 1], constant.clone(), vec![symbol]].concat();
        let found = long_constants(&sample_of(&[example(0), example(1)]), Spelling::over(&SYMBOLS));
        prop_assert_eq!(found.pattern(), regpat_core::Pattern::from_blocks([constant]));
    }
}
