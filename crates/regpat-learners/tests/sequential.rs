//! The sequential learner where it is most likely to err.

use rand::SeedableRng;
use regpat_core::{Alphabet, Examples, Frequencies, Pattern};
use regpat_learners::{Anchored, GaveUp, Learner, Sequential, Told};
use regpat_sampling::{
    Distribution, Lengths, Method, Model, Noise, Sampler, SkippingSource, Stream,
};

fn binary() -> Alphabet {
    Alphabet::of_size(2).unwrap()
}

/// The wrong answers in so many runs, none of which may give up.
fn errors(learner: &Sequential, target: &str, lengths: Lengths, runs: u64) -> u64 {
    let (text, target) = (target.to_owned(), target.parse::<Pattern>().unwrap());
    let told = Told::new(binary()).with_block_length(target.blocks()[0].len());
    let distribution = Distribution { lengths, ..Distribution::new(binary()) };
    let is_wrong = |&seed: &u64| {
        let stream = Stream::seed_from_u64(seed);
        let mut source = SkippingSource::new(&target, &distribution, stream).unwrap();
        learner.learn(&told, &mut source).hypothesis.expect(&text) != target
    };
    (0..runs).filter(is_wrong).count() as u64
}

/// Alternating letters have the nearest rivals, and blocks that overlap themselves mislead a vote
/// by symbols. Long examples make every bet nearly even, so that luck counts most.
#[test]
fn at_a_lax_delta_the_hardest_targets_stay_below_it() {
    let lax = Sequential { delta: 0.3.try_into().unwrap(), ..Sequential::default() };
    let cases = [
        ("*0*1*0*1*0*1*0*1*", 24),
        ("*0*0*0*0*0*0*0*1*", 24),
        ("*0*1*", 9),
        ("*00*00*00*11*", 20),
        ("*01*01*", 10),
        ("*001*000*", 16),
    ];
    for (target, long) in cases {
        for lengths in [Lengths::default(), Lengths::uniform(long, long).unwrap()] {
            let wrong = errors(&lax, target, lengths, 40);
            assert!(wrong < 12, "{target} under {lengths:?}: {wrong} of 40");
        }
    }
}

#[test]
fn it_learns_the_targets_that_mislead_the_heuristic() {
    for target in ["*00*00*00*00*00*11*", "*000*000*000*011*", "*111*110*111*110*"] {
        assert_eq!(errors(&Sequential::default(), target, Lengths::default(), 3), 0, "{target}");
    }
}

#[test]
fn without_a_proof_it_gives_up_or_answers_with_no_confidence() {
    let (learner, told) = (Sequential::default(), Told::new(binary()).with_block_length(1));
    let sample = [&b"0110"[..], b"1001", b"001"];
    let unproved = learner.learn(&told, &mut Examples::new(&sample));
    assert!(matches!(unproved.hypothesis, Err(GaveUp::Source(_))) && unproved.confidence.is_none());
    let answer = learner.answer(&told, &sample);
    assert!(answer.hypothesis.is_ok() && answer.confidence.is_none());
    assert!(learner.check(&Told::new(binary()), 4).unwrap_err().cause.contains("told c"));
}

#[test]
fn it_claims_nothing_of_examples_that_plainly_break_its_assumptions() {
    let (learner, told) = (Sequential::default(), Told::new(binary()).with_block_length(1));
    let cause = |weights: &[f64], distinct: usize| {
        let (target, mut stream) = ("*0*1*1*".parse().unwrap(), Stream::seed_from_u64(1));
        let symbols = Frequencies::new(binary(), weights).unwrap();
        let mut sampler =
            Sampler::new(&target, &symbols, Lengths::uniform(6, 14).unwrap(), 14).unwrap();
        let lines: Vec<_> = (0..distinct).map(|_| sampler.draw(&mut stream).to_vec()).collect();
        let lines: Vec<_> = lines.iter().cycle().take(20_000).collect();
        learner.learn(&told, &mut Examples::new(&lines)).hypothesis.err().map(|e| e.to_string())
    };
    assert_eq!(cause(&[1.0, 1.0], 20_000), None);
    assert!(cause(&[1.0, 1.0], 3).unwrap().contains("repeat"));
    assert!(cause(&[4.0, 1.0], 20_000).unwrap().contains("equally likely"));
}

/// Of 10 samples of 3,000 examples: the answers that are wrong, and those of them that are sure.
fn wrong_and_sure(target: &str, noise: Noise, told_c: usize) -> (usize, usize) {
    let (target, alphabet): (Pattern, _) = (target.parse().unwrap(), Alphabet::of_size(3).unwrap());
    let told = Told::new(alphabet.clone()).with_block_length(told_c);
    let mut model = Model::new(Distribution::new(alphabet));
    model.noise = noise;
    let answer = |seed| {
        let mut source =
            model.source(&target, Method::Skipping, Stream::seed_from_u64(seed)).unwrap();
        let next = |_| source.next_positive(200, u128::MAX).unwrap().to_vec();
        let sample: Vec<_> = (0..3000).map(next).collect();
        Sequential::default().answer(&told, &sample.iter().map(Vec::as_slice).collect::<Vec<_>>())
    };
    let wrong: Vec<_> =
        (0..10).map(answer).filter(|o| o.hypothesis != Ok(target.clone())).collect();
    (wrong.len(), wrong.iter().filter(|outcome| outcome.confidence.is_some()).count())
}

#[test]
fn junk_and_errors_make_it_wrong_but_not_sure() {
    let junk = |share| Noise::default().with_junk(share).unwrap();
    for noise in [junk(0.05), junk(0.25), junk(0.6), Noise::default().with_errors(0.02).unwrap()] {
        for (target, c) in [("*01*22*10*", 2), ("*0*2*1*1*0*", 1), ("*120*", 3)] {
            let (wrong, sure) = wrong_and_sure(target, noise, c);
            assert!(wrong > 0 && sure == 0, "{target}, {noise:?}: {wrong} wrong, {sure} sure");
        }
    }
}

#[test]
fn a_wrong_block_length_makes_it_wrong_but_not_sure() {
    for (target, c) in [("*01*", 1), ("*012*", 2), ("*012*21*", 3), ("*0*12*", 2), ("*0122*", 2)] {
        assert_eq!(wrong_and_sure(target, Noise::default(), c), (10, 0), "{target} with c = {c}");
    }
}

/// Without an audit, the bets against strays stand alone.
#[test]
fn on_a_source_with_junk_it_is_right_or_gives_up_soon() {
    let (target, alphabet): (Pattern, _) =
        ("*01*22*".parse().unwrap(), Alphabet::of_size(3).unwrap());
    let told = Told::new(alphabet.clone()).with_block_length(2);
    let mut model = Model::new(Distribution::new(alphabet));
    model.noise = Noise::default().with_junk(0.1).unwrap();
    for seed in 0..30 {
        let mut source =
            model.source(&target, Method::Skipping, Stream::seed_from_u64(seed)).unwrap();
        match Sequential::default().learn(&told, &mut *source).hypothesis {
            Ok(found) => assert_eq!(found, target),
            Err(cause) => assert!(cause.to_string().contains("junk"), "{cause}"),
        }
        assert!(source.counts().positives < 5000);
    }
}

/// Of the twelve strings of this length that match, eleven start with the first terminal.
#[test]
fn ends_that_are_shared_by_luck_come_with_no_confidence() {
    let target: Pattern = "*0*1*1*0*1*0*0*1*1*0*".parse().unwrap();
    let mut sampler =
        Sampler::new(&target, &binary().into(), Lengths::uniform(11, 11).unwrap(), 11).unwrap();
    let (told, mut stream) = (Told::new(binary()).with_block_length(1), Stream::seed_from_u64(1));
    let mut wrong = 0;
    for _ in 0..200 {
        let sample: Vec<_> = (0..40).map(|_| sampler.draw(&mut stream).to_vec()).collect();
        let outcome =
            Anchored::new(Sequential::default()).learn(&told, &mut Examples::new(&sample));
        if outcome.hypothesis.is_ok_and(|found| found != target) {
            assert_eq!(outcome.confidence, None);
            wrong += 1;
        }
    }
    assert!(wrong > 0);
}
