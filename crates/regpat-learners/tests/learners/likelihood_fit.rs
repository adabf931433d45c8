//! The likelihood learner on fixed samples.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use regpat_core::{Alphabet, Frequencies, Pattern, Pol};
use regpat_learners::{Fit, FitError, FitOptions, Likelihood, Verdict};
use regpat_sampling::{Lengths, Sampler, Stream};

type Lines = Vec<Vec<u8>>;

fn equal(symbols: &str) -> Frequencies {
    Alphabet::new(symbols).unwrap().into()
}

fn dna() -> Frequencies {
    equal("ACGT")
}

fn rich_in_gc() -> Frequencies {
    Frequencies::new(dna().alphabet().clone(), &[0.15, 0.35, 0.35, 0.15]).unwrap()
}

fn paper() -> Lengths {
    Lengths::polynomial(Pol::default())
}

fn exactly(length: usize) -> Lengths {
    Lengths::uniform(length, length).unwrap()
}

fn parse(text: &str) -> Pattern {
    text.parse().unwrap()
}

/// Eight terminals, in blocks of up to `longest`.
fn target(symbols: &Frequencies, longest: usize, stream: &mut Stream) -> Pattern {
    let mut terminals: Vec<u8> =
        (0..8).map(|_| *symbols.alphabet().symbols().choose(stream).unwrap()).collect();
    Pattern::from_blocks(std::iter::from_fn(|| {
        let at = terminals.len().saturating_sub(stream.random_range(1..=longest));
        (!terminals.is_empty()).then(|| terminals.split_off(at))
    }))
}

fn draw(
    target: &Pattern,
    symbols: &Frequencies,
    lengths: Lengths,
    count: usize,
    stream: &mut Stream,
) -> Lines {
    let mut sampler = Sampler::new(target, symbols, lengths, 10_000).unwrap();
    (0..count).map(|_| sampler.draw(stream).to_vec()).collect()
}

fn reads(count: usize, stream: &mut Stream) -> Lines {
    draw(&parse("*"), &dna(), exactly(100), count, stream)
}

/// 100 copies of each line, with a share of their symbols drawn anew.
fn copies(lines: &Lines, errors: f64, stream: &mut Stream) -> Lines {
    let mut copy = |&symbol: &u8| {
        if stream.random_bool(errors) { *b"ACGT".choose(stream).unwrap() } else { symbol }
    };
    lines
        .iter()
        .cycle()
        .take(100 * lines.len())
        .map(|line| line.iter().map(&mut copy).collect())
        .collect()
}

fn masked(mut lines: Lines, stream: &mut Stream) -> Lines {
    for line in &mut lines {
        let start = stream.random_range(0..70);
        line[start..start + 30].make_ascii_lowercase();
    }
    lines
}

fn fit<T: AsRef<[u8]>>(lines: &[T]) -> Fit {
    Likelihood::default().fit(lines).unwrap()
}

fn recovers(symbols: Frequencies, longest: usize, lengths: Lengths, stream: &mut Stream) -> bool {
    let target = target(&symbols, longest, stream);
    let fit = fit(&draw(&target, &symbols, lengths, 2000, stream));
    fit.pattern.same_language(&target, symbols.alphabet())
}

fn finds_nothing(lines: &Lines, verdict: Verdict) -> bool {
    let fit = fit(lines);
    (fit.pattern, fit.verdict, fit.strays) == (parse("*"), verdict, None)
}

/// A kind of sample, and one trial on it.
type Case = (&'static str, fn(&mut Stream) -> bool);

const CASES: [Case; 12] = [
    ("binary", |stream| recovers(equal("01"), 3, paper(), stream)),
    ("DNA, 70% G and C", |stream| recovers(rich_in_gc(), 3, paper(), stream)),
    ("amino acids", |stream| recovers(equal("ACDEFGHIKLMNPQRSTVWY"), 2, paper(), stream)),
    ("reads of 50", |stream| recovers(dna(), 3, exactly(50), stream)),
    ("nothing planted", |stream| {
        finds_nothing(&draw(&parse("*"), &rich_in_gc(), paper(), 2000, stream), Verdict::Decided)
    }),
    ("nothing planted, reads of 100", |stream| {
        finds_nothing(&reads(2000, stream), Verdict::TooLong)
    }),
    ("nothing planted, copies", |stream| {
        finds_nothing(&copies(&reads(20, stream), 0.0, stream), Verdict::TooLong)
    }),
    ("nothing planted, near-copies", |stream| {
        finds_nothing(&copies(&reads(20, stream), 0.01, stream), Verdict::NearCopies)
    }),
    ("nothing planted, masking", |stream| {
        finds_nothing(&masked(reads(2000, stream), stream), Verdict::TooLong)
    }),
    ("too few lines, no chance symbols", |stream| {
        let (target, count) = (target(&dna(), 3, stream), stream.random_range(2..100));
        let found = fit(&draw(&target, &dna(), paper(), count, stream)).pattern;
        target.witness_outside(&found, dna().alphabet()).is_none()
    }),
    ("a title", |stream| {
        let target = target(&dna(), 3, stream);
        let mut lines = draw(&target, &dna(), paper(), 2000, stream);
        lines.insert(0, b"run 7, lane 2".to_vec());
        fit(&lines).strays.is_some_and(|strays| strays.lines == [0] && strays.pattern == target)
    }),
    ("4% cut in half, and tolerated", |stream| {
        let target = target(&dna(), 3, stream);
        let mut lines = draw(&target, &dna(), paper(), 2000, stream);
        lines[..80].iter_mut().for_each(|line| line.truncate(line.len() / 2));
        let fit = Likelihood::default()
            .fit_with(&lines, &FitOptions { tolerate: 0.05, ..Default::default() })
            .unwrap();
        fit.pattern == target && fit.missed.iter().all(|&index| index < 80)
    }),
];

#[test]
fn every_kind_of_sample_comes_out_right() {
    for (name, trial) in CASES {
        assert!(trial(&mut Stream::seed_from_u64(1)), "{name}");
    }
}

#[test]
#[ignore = "measures the table in docs/likelihood.md"]
fn every_kind_of_sample_comes_out_right_99_times_in_100() {
    let counts = CASES.map(|(name, trial)| {
        let right = (1000..1100).filter(|&seed| trial(&mut Stream::seed_from_u64(seed))).count();
        println!("{name}: {right} of 100");
        right
    });
    assert!(counts.iter().all(|&right| right >= 99));
}

#[test]
fn reports_frequencies_confidence_and_rivals() {
    let target = parse("*AT*A*TTA*");
    let lines = draw(&target, &rich_in_gc(), exactly(40), 1000, &mut Stream::seed_from_u64(1));
    let fit = fit(&lines);
    assert_eq!((&fit.pattern, fit.verdict), (&target, Verdict::Decided));
    assert!(fit.confidence.unwrap() > 0.9999);
    // The raw counts would give A and T 0.19 each.
    for (&(_, found), truth) in fit.frequencies.iter().zip(rich_in_gc().probabilities()) {
        assert!((found - truth).abs() < 0.01, "{:?}", fit.frequencies);
    }
    assert_eq!(fit.rivals.len(), 3);
    assert!(fit.rivals.is_sorted_by(|a, b| a.probability >= b.probability));
}

#[test]
fn says_when_the_lines_are_too_few() {
    let lines = draw(&parse("*AC*G*TT*A*"), &dna(), paper(), 15, &mut Stream::seed_from_u64(1));
    assert_eq!(fit(&lines).verdict, Verdict::TooFew);
    let once = fit(&["hello"; 100]);
    assert_eq!((once.pattern, once.verdict, once.distinct), (parse("*"), Verdict::TooFew, 1));
}

#[test]
fn copies_of_one_line_are_no_pattern() {
    let mut stream = Stream::seed_from_u64(1);
    let fit = fit(&copies(&reads(1, &mut stream), 0.01, &mut stream)[..20]);
    assert_eq!((fit.pattern, fit.verdict, fit.confidence), (parse("*"), Verdict::NearCopies, None));
}

#[test]
fn a_shared_template_is_not_copying() {
    let lines: Vec<_> = (0..200)
        .map(|n| format!("/api/v1/users/{}/orders/{}", n * 7919 % 10_007, n * 31 % 997))
        .collect();
    let fit = fit(&lines);
    assert_eq!((fit.pattern, fit.verdict), (parse("/api/v1/users/*/orders/*"), Verdict::Decided));
}

#[test]
fn a_masked_pattern_is_reported_but_not_answered() {
    let (target, mut stream) = (parse("*ACG*TTA*GG*"), Stream::seed_from_u64(1));
    let fit = fit(&masked(draw(&target, &dna(), exactly(100), 300, &mut stream), &mut stream));
    assert_eq!((fit.pattern, fit.unmasked), (parse("*"), Some(target)));
}

#[test]
fn lines_too_many_to_weigh_still_have_to_match() {
    let mut lines =
        draw(&parse("*AC*GT*"), &dna(), exactly(20), 20_000, &mut Stream::seed_from_u64(1));
    lines.push(b"AC".repeat(20));
    let fit = fit(&lines);
    assert_eq!((fit.pattern, fit.strays.unwrap().lines), (parse("*AC*"), vec![20_000]));
}

#[test]
fn negatives_choose_among_patterns_or_are_named() {
    let fit = |negatives: &[&[u8]]| {
        let options = FitOptions { negatives, ..Default::default() };
        Likelihood::default().fit_with(&["xaby", "zzab", "abq"], &options).unwrap()
    };
    let avoided = fit(&[b"ba", b"axb"]);
    assert_eq!((avoided.pattern, avoided.matched_negatives), (parse("*ab*"), vec![]));
    assert!(fit(&[b"ba", b"zzab"]).matched_negatives.contains(&1));
}

#[test]
fn refuses_what_it_cannot_fit() {
    let learner = Likelihood::default();
    assert_eq!(learner.fit::<&str>(&[]), Err(FitError::NoExamples));
    assert_eq!(
        learner.fit_with(&["a"], &FitOptions { tolerate: 1.0, ..Default::default() }),
        Err(FitError::Tolerate(regpat_core::ToleranceError(1.0)))
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_it_returns_matches(
        lines in vec(prop_oneof![9 => "a{0,2}[ab]{0,9}bc?", 1 => "(?s).{0,3}"], 1..30),
        negatives in vec("[abc]{0,5}", 0..3),
        tolerate in prop_oneof![Just(0.0), 0.0..1.0],
    ) {
        let negatives: Vec<&[u8]> = negatives.iter().map(|line| line.as_bytes()).collect();
        let fit = Likelihood::default().fit_with(&lines, &FitOptions { tolerate, negatives: &negatives, ..Default::default() }).unwrap();
        prop_assert!(fit.missed.len() as f64 <= tolerate * lines.len() as f64 + 1e-6);
        prop_assert!(fit.confidence.is_none_or(|confidence| (0.0..=1.0).contains(&confidence)));
        for (index, line) in lines.iter().enumerate().filter(|(index, _)| !fit.missed.contains(index)) {
            prop_assert!(fit.pattern.is_match(line.as_bytes()), "line {index}");
            prop_assert!(fit.rivals.iter().all(|rival| rival.pattern.is_match(line.as_bytes())));
        }
    }
}
