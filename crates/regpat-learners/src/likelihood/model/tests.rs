//! Each fast path against a plainly right twin.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use regpat_core::{Alphabet, Frequencies};
use regpat_sampling::{Lengths, Sampler, Stream};

use super::conditioned::Conditioned;
use super::gaps::Gaps;
use super::markov::Contexts;
use super::trellis::Trellis;
use super::{
    Background, Element, Hypothesis, Markov, Model, Sample, Scorer, Span, Spelling, VARIABLE,
};

pub(crate) const SYMBOLS: [Element; 3] = [0, 1, 2];

fn elements(symbols: Element) -> impl Strategy<Value = Vec<Element>> {
    let run = move || vec(prop_oneof![2 => 0..symbols, 1 => Just(VARIABLE)], 0..6);
    (run(), run()).prop_map(|(head, tail)| [head, tail].join(&VARIABLE))
}

fn hypotheses() -> impl Strategy<Value = Hypothesis> {
    elements(3).prop_map(Hypothesis::new)
}

/// A pattern, and examples made by putting random strings in place of its variables.
pub(crate) fn planted() -> impl Strategy<Value = (Hypothesis, Vec<Vec<u8>>)> {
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

pub(crate) fn sample_of(examples: &[Vec<u8>]) -> Sample {
    Sample::of(&examples.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// Every string of `length` symbols.
fn strings(length: usize) -> Vec<Vec<u8>> {
    let digits = |n: usize| (0..length as u32).map(|at| (n / 3usize.pow(at) % 3) as u8).collect();
    (0..3usize.pow(length as u32)).map(digits).collect()
}

/// A background with a memory of `order` symbols and two zones, fitted to made-up `counts`.
fn markov(sample: &Sample, order: usize, counts: &[u8]) -> Markov {
    let contexts = Contexts::new(sample, 3, order, 1, 2);
    let counts: Vec<f64> =
        counts.iter().cycle().take(contexts.cell_count()).map(|&n| n.into()).collect();
    let mut markov = Markov::fitted(sample, &SYMBOLS, contexts, &sample.occupied()).1;
    markov.fit(&counts);
    markov
}

fn probability(markov: &Markov, span: Span) -> f64 {
    (span.start..span.end).map(|place| markov.probability(place as usize)).product()
}

/// The gaps' lengths in every way to read `text` as `constants` with gaps between.
fn readings(text: &[u8], constants: &[Vec<u8>]) -> Vec<Vec<usize>> {
    let Some(rest) = text.strip_prefix(&constants[0][..]) else { return Vec::new() };
    if constants.len() == 1 {
        return if rest.is_empty() { vec![Vec::new()] } else { Vec::new() };
    }
    let after = |gap: usize| {
        readings(&rest[gap..], &constants[1..])
            .into_iter()
            .map(move |gaps| [vec![gap], gaps].concat())
    };
    (0..=rest.len()).flat_map(after).collect()
}

/// The weight of all ways to share out `slack` among gaps with these `weights`.
fn total(weights: &[&[f64]], slack: usize) -> f64 {
    let Some((first, others)) = weights.split_first() else { return f64::from(slack == 0) };
    (0..=slack).map(|gap| first[gap] * total(others, slack - gap)).sum()
}

/// Laws with many steps, from made-up counts.
fn rough(mut gaps: Gaps, counts: &[u8]) -> Gaps {
    let mut counts = counts.iter().cycle().map(|&count| f64::from(count));
    let seen: Vec<Vec<f64>> =
        gaps.laws.iter().map(|law| counts.by_ref().take(law.weights.len()).collect()).collect();
    gaps.refit(&seen, 0.0);
    gaps
}

#[test]
fn the_misfit_is_small_in_the_papers_model_and_large_outside_it() {
    let pattern = "*\\x00\\x01*\\x02*\\x01\\x01*".parse().unwrap();
    let (frequencies, mut stream) =
        (Alphabet::new([0, 1, 2]).unwrap().into(), Stream::seed_from_u64(1));
    let mut sampler =
        Sampler::new(&pattern, &frequencies, Lengths::uniform(8, 40).unwrap(), 100).unwrap();
    let mut misfit = |flank: &[u8]| {
        let examples: Vec<_> =
            (0..100).map(|_| [sampler.draw(&mut stream), flank].concat()).collect();
        let sample = sample_of(&examples);
        Scorer::new(&sample, Background::new(&SYMBOLS, |_| 1.0)).misfit(&Hypothesis::of(&pattern))
    };
    let mean = (0..200).map(|_| misfit(&[])).sum::<f64>() / 200.0;
    assert!((2.5..4.5).contains(&mean), "{mean}");
    assert!(misfit(&[0; 10]) > 30.0);
}

proptest! {
    #![proptest_config(seeded())]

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
    fn a_narrower_hypothesis_matches_less(narrow in hypotheses(), wide in hypotheses()) {
        let outside = narrow.pattern().witness_outside(&wide.pattern(), &Alphabet::all_bytes());
        prop_assert_eq!(narrow.narrows(&wide), outside.is_none());
    }

    #[test]
    fn a_room_spans_all_places_of_its_block((hypothesis, examples) in planted()) {
        let (sample, pattern, mut rooms) = (sample_of(&examples[..1]), hypothesis.pattern(), Vec::new());
        let span = sample.spans()[0];
        prop_assert!(sample.find_rooms(span, &hypothesis, &mut rooms));
        let (readings, mut terminals) = (readings(&examples[0], pattern.constants()), 0);
        for (index, (constant, &room)) in hypothesis.segments().zip(&rooms).enumerate() {
            let expected: BTreeSet<usize> = readings.iter().map(|gaps| terminals + gaps[..index].iter().sum::<usize>()).collect();
            let places = sample.scanner().occurrences(room, constant).map(|place| (place.start - span.start) as usize);
            prop_assert_eq!(places.collect::<BTreeSet<_>>(), expected);
            terminals += constant.len();
        }
    }

    #[test]
    fn planted_evidence_is_the_sum_over_all_readings((hypothesis, examples) in planted(), counts in vec(1u8..30, 11)) {
        let (sample, pattern) = (sample_of(&examples), hypothesis.pattern());
        let markov = Markov::without_context(&sample, &SYMBOLS);
        let trellis = Trellis::new(&sample, &markov, &hypothesis);
        let gaps = rough(trellis.flat_gaps(), &counts);
        let weights: Vec<&[f64]> = gaps.laws.iter().map(|law| &law.weights[..]).collect();
        let terminals: f64 = pattern.terminals().map(|symbol| markov.probabilities[usize::from(symbol)]).product();
        let ratio = |example: &Vec<u8>| {
            let weigh = |gaps: Vec<usize>| gaps.iter().zip(&weights).map(|(&gap, law)| law[gap]).product::<f64>();
            let ways: f64 = readings(example, pattern.constants()).into_iter().map(weigh).sum();
            ways / total(&weights, example.len() - pattern.terminal_count()) / terminals
        };
        prop_assume!(weights.len() <= 4);
        let expected: f64 = examples.iter().map(|example| ratio(example).ln()).sum();
        prop_assert!((trellis.pass(&gaps).evidence - expected).abs() < 1e-6);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..seeded() })]

    #[test]
    fn planted_strings_have_probability_one_in_all(hypothesis in hypotheses(), order in 0usize..3, counts in vec(1u8..30, 11)) {
        prop_assume!(hypothesis.pattern().terminal_count() <= 5);
        let mut sum = 0.0;
        for string in strings(6).into_iter().filter(|string| hypothesis.pattern().is_match(string)) {
            let sample = sample_of(&[string]);
            let markov = markov(&sample, order, &counts);
            let trellis = Trellis::new(&sample, &markov, &hypothesis);
            let evidence = trellis.pass(&rough(trellis.flat_gaps(), &counts)).evidence;
            sum += evidence.exp() * probability(&markov, sample.spans()[0]);
        }
        prop_assert!((sum - 1.0).abs() < 1e-9, "{sum}");
    }

    #[test]
    fn the_chance_of_a_match_is_the_sum_over_all_strings(hypothesis in hypotheses(), order in 0usize..3, counts in vec(1u8..30, 11)) {
        let sample = sample_of(&strings(6));
        let (markov, spans) = (markov(&sample, order, &counts), sample.matched_by(&hypothesis));
        prop_assume!(!spans.is_empty());
        let expected: f64 = spans.iter().map(|&span| probability(&markov, span)).sum();
        let model = Conditioned::new(Alphabet::new([0, 1, 2]).unwrap(), markov);
        let found = model.log_likelihood(&hypothesis, &spans[..1], &mut 0).unwrap();
        prop_assert!((found + expected.ln()).abs() < 1e-9);
    }
}
