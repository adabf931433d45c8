//! Each fast path against a plainly right twin.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regpat_core::{Alphabet, Frequencies};

use super::chance::Chance;
use super::constants::long_constants;
use super::edits::{neighbours, wider};
use super::frame::Frame;
use super::sample::{Sample, Span};
use super::score::Scorer;
use super::shape::{GAP, Shape, Token};

const SYMBOLS: [Token; 3] = [0, 1, 2];

fn tokens(symbols: Token) -> impl Strategy<Value = Vec<Token>> {
    let run = move || vec(prop_oneof![2 => 0..symbols, 1 => Just(GAP)], 0..6);
    (run(), run()).prop_map(|(head, tail)| [head, tail].join(&GAP))
}

fn shapes() -> impl Strategy<Value = Shape> {
    tokens(3).prop_map(|tokens| Shape::new(tokens, false))
}

/// A pattern, and examples made by putting random strings in place of its variables.
fn planted() -> impl Strategy<Value = (Shape, Vec<Vec<u8>>)> {
    (shapes(), vec(vec(vec(0u8..3, 0..8), 12), 1..4)).prop_map(|(shape, values)| {
        let spell = |values: Vec<Vec<u8>>| {
            let pieces = shape.tokens().iter().zip(values);
            pieces
                .flat_map(|(&token, value)| if token == GAP { value } else { vec![token as u8] })
                .collect()
        };
        let examples = values.into_iter().map(spell).collect();
        (shape, examples)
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
        let tokens: Vec<Token> = block.iter().map(|&symbol| symbol.into()).collect();
        for &span in sample.spans() {
            let windows = || sample.text(span).windows(block.len());
            let after = windows().position(|window| window == block).map(|at| span.len() - at - block.len());
            prop_assert_eq!(sample.scanner().after(span, &tokens).map(Span::len), after);
            prop_assert_eq!(sample.scanner().before(span, &tokens).map(Span::len), windows().rposition(|window| window == block));
        }
    }

    #[test]
    fn misses_agree_with_the_matcher(shape in shapes(), examples in vec(vec(0u8..3, 0..40), 0..70)) {
        let sample = sample_of(&examples);
        let missed: BTreeSet<&[u8]> = sample.misses(&shape).map(|span| sample.text(span)).collect();
        let expected = examples.iter().map(Vec::as_slice).filter(|example| !shape.pattern().is_match(example));
        prop_assert_eq!(missed, expected.collect());
    }

    #[test]
    fn splitting_keeps_the_language_over_two_symbols(tokens in tokens(2)) {
        let [split, whole] = [true, false].map(|binary| Shape::new(tokens.clone(), binary).pattern());
        prop_assert!(split.same_language(&whole, &Alphabet::new([0, 1]).unwrap()));
    }

    #[test]
    fn evidence_agrees_with_the_automaton(shapes in vec(shapes(), 1..6), weights in vec(1u8..4, 3), lengths in vec(60usize..120, 1..5)) {
        let weights: Vec<f64> = weights.into_iter().map(f64::from).collect();
        let frequencies = Frequencies::new(Alphabet::new([0, 1, 2]).unwrap(), &weights).unwrap();
        let sample = sample_of(&lengths.iter().map(|&length| vec![0; length]).collect::<Vec<_>>());
        // One scorer for all, to test its caches too.
        let mut scorer = Scorer::new(&sample, Chance::new(&SYMBOLS, |symbol| weights[usize::from(symbol)]));
        for shape in shapes {
            let shares: Vec<f64> = shape.pattern().shares(&frequencies).take(120).collect();
            let expected: f64 = lengths.iter().map(|&length| -shares[length].ln()).sum();
            prop_assert!((scorer.evidence(&shape) - expected).abs() < 1e-5, "{shape:?}");
        }
    }

    #[test]
    fn a_wait_has_the_moments_of_its_law(block in vec(0..2 as Token, 1..5)) {
        let wait = Chance::new(&SYMBOLS[..2], |symbol| 2.0 + f64::from(symbol)).wait(&block);
        let mut law = vec![0.0; 4000];
        law[block.len()] = wait.log_probability.exp();
        wait.convolve(&mut law);
        let moment = |power| law.iter().enumerate().map(|(n, p)| (n as f64).powi(power) * p).sum::<f64>();
        prop_assert!((moment(1) - wait.mean).abs() < 1e-6);
        prop_assert!((moment(2) - wait.mean.powi(2) - wait.variance()).abs() < 1e-3);
    }

    #[test]
    fn neighbours_are_the_edits_that_match((shape, examples) in planted()) {
        let matches = |shape: &Shape| examples.iter().all(|example| shape.pattern().is_match(example));
        let found = neighbours(&sample_of(&examples), &Chance::new(&SYMBOLS, |_| 1.0), &shape);
        prop_assert!(found.iter().all(matches));
        prop_assert!(wider(&shape, false).all(|wider| found.contains(&wider)));
        let tokens = shape.tokens();
        for (at, a) in (0..=tokens.len()).flat_map(|at| SYMBOLS.map(|a| (at, a))) {
            let edits: [(usize, &[Token]); 5] = [(0, &[a]), (0, &[GAP, a]), (0, &[a, GAP]), (0, &[GAP, a, GAP]), (1, &[a])];
            for (removed, new) in edits.into_iter().filter(|(removed, _)| at + removed <= tokens.len()) {
                let edited = [&tokens[..at], new, &tokens[at + removed..]].concat();
                if edited.contains(&GAP) {
                    let edited = Shape::new(edited, false);
                    prop_assert!(edited == shape || found.contains(&edited) == matches(&edited), "{edited:?}");
                }
            }
        }
    }

    #[test]
    fn a_frame_and_its_window_make_the_pattern((shape, examples) in planted(), ends in [0usize..6, 0usize..6]) {
        let blocks: Vec<_> = shape.blocks().collect();
        let window = ends[0].min(ends[1]).min(blocks.len())..ends[0].max(ends[1]).min(blocks.len());
        let sample = sample_of(&examples);
        let frame = Frame::around(&sample, &shape, window.clone());
        let middle = Shape::new([&[GAP], &blocks[window].join(&GAP)[..], &[GAP]].concat(), false);
        prop_assert!(frame.middles.iter().all(|text| middle.pattern().is_match(text)));
        prop_assert_eq!(frame.fill(middle.tokens()), shape);
    }

    #[test]
    fn a_long_constant_is_found_whole(constant in vec(3u8..9, 32..200), heads in vec(0usize..40, 2)) {
        let example = |symbol: u8| [vec![symbol; heads[usize::from(symbol)] + 1], constant.clone(), vec![symbol]].concat();
        let found = long_constants(&sample_of(&[example(0), example(1)]), false);
        prop_assert_eq!(found.pattern(), regpat_core::Pattern::from_blocks([constant]));
    }
}
