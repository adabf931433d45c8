//! One suite for all learners.

use rand::SeedableRng;
use regpat_core::{Alphabet, Comparison, Examples, Pattern};
use regpat_learners::{
    Anchored, Descriptive, FixedSample, Hlrp, Learner, Likelihood, Lrp, Sequential, Shortest, Told,
};
use regpat_sampling::{Distribution, Lengths, Sampler, SkippingSource, Stream, Targets};

fn learners() -> Vec<(&'static str, Box<dyn Learner>)> {
    let examples = 5000.try_into().unwrap();
    vec![
        ("hlrp", Box::new(Hlrp { max_draws: u64::MAX.try_into().unwrap(), ..Hlrp::default() })),
        ("likelihood", Box::new(Likelihood::default())),
        ("lrp", Box::new(Lrp::default())),
        ("sequential", Box::new(Sequential::default())),
        ("shortest", Box::new(Shortest { examples, max_length: 20, ..Shortest::default() })),
        (
            "descriptive",
            Box::new(Descriptive { examples, max_length: 20, ..Descriptive::default() }),
        ),
    ]
}

/// How many of 20 random targets `learner` learns.
fn successes(
    learner: &dyn Learner,
    size: usize,
    c: usize,
    m: usize,
    ends: (usize, usize),
) -> usize {
    let alphabet = Alphabet::of_size(size).unwrap();
    let targets =
        Targets::blocks(alphabet.clone(), c, m).unwrap().with_ends(ends.0, ends.1).unwrap();
    let told = Told::new(alphabet.clone()).with_block_length(c);
    let learns = |&seed: &u64| {
        let mut stream = Stream::seed_from_u64(seed);
        let target = targets.draw(&mut stream);
        let distribution = Distribution::new(alphabet.clone());
        let mut source = SkippingSource::new(&target, &distribution, stream).unwrap();
        let mut twin = source.clone();
        let outcome = learner.learn(&told, &mut source);
        assert_eq!(outcome, learner.learn(&told, &mut twin), "a learner is deterministic");
        outcome.hypothesis.is_ok_and(|found| found.same_language(&target, &alphabet))
    };
    (0..20).filter(learns).count()
}

#[test]
fn each_learns_small_targets() {
    for (name, learner) in learners() {
        for (size, c, m) in [(2, 1, 0), (2, 1, 4), (3, 2, 2), (6, 1, 2)] {
            assert!(successes(&*learner, size, c, m, (0, 0)) >= 19, "{name} on {size}/{c}/{m}");
        }
    }
}

#[test]
fn each_learns_constant_ends() {
    for (name, learner) in learners() {
        let wrapped = Anchored::new(&*learner);
        let learner: &dyn Learner = if learner.assumes_open_ends() { &wrapped } else { &*learner };
        for (m, ends) in [(2, (3, 2)), (1, (0, 4)), (0, (1, 1))] {
            assert!(successes(learner, 3, 2, m, ends) >= 19, "{name} with ends {ends:?}");
        }
    }
}

#[test]
fn each_gives_up_on_no_examples_and_survives_foreign_symbols() {
    let told = Told::new(Alphabet::of_size(2).unwrap()).with_block_length(1);
    for (name, learner) in learners() {
        for learner in [&*learner, &Anchored::new(&*learner)] {
            let outcome = learner.learn(&told, &mut Examples::<&str>::new(&[]));
            assert!(outcome.hypothesis.is_err(), "{name}");
            let sample = ["0x1", "", "\0\0", "é"];
            if let Ok(found) = learner.learn(&told, &mut Examples::new(&sample)).hypothesis {
                assert!(sample.iter().all(|line| found.is_match(line.as_bytes())), "{name}");
            }
        }
    }
}

#[test]
fn no_step_specialises_a_descriptive_pattern() {
    let alphabet = Alphabet::of_size(3).unwrap();
    for seed in 0..200 {
        let mut stream = Stream::seed_from_u64(seed);
        let target = Targets::mixed(alphabet.clone(), 4).unwrap().draw(&mut stream);
        let lengths = Lengths::uniform(4, 25).unwrap();
        let mut sampler = Sampler::new(&target, &alphabet.clone().into(), lengths, 25).unwrap();
        let sample: Vec<_> = (0..4).map(|_| sampler.draw(&mut stream).to_vec()).collect();
        let keeps_all =
            |text: &str| sample.iter().all(|word| text.parse::<Pattern>().unwrap().is_match(word));
        let told = Told::new(alphabet.clone());
        let found = Descriptive::default().learn(&told, &mut Examples::new(&sample));
        let found = found.hypothesis.unwrap().to_string();
        assert!(keeps_all(&found));
        for (at, _) in found.match_indices('*') {
            let inner = (at > 0 && at + 1 < found.len()).then_some("");
            for step in ["*0*", "*1*", "*2*"].into_iter().chain(inner) {
                assert!(!keeps_all(&[&found[..at], step, &found[at + 1..]].concat()), "{found}");
            }
        }
    }
}

/// Every way to put variables between the same terminals is tried. A narrower pattern with other
/// terminals would have to hold these and more.
#[test]
fn over_two_symbols_no_pattern_is_narrower_than_the_descriptive_one() {
    let (alphabet, mut stream) = (Alphabet::of_size(2).unwrap(), Stream::seed_from_u64(1));
    let lengths = Lengths::uniform(5, 13).unwrap();
    let mut sampler =
        Sampler::new(&"*".parse().unwrap(), &alphabet.clone().into(), lengths, 13).unwrap();
    let random =
        (0..1500).map(|n| (0..2 + n % 3).map(|_| sampler.draw(&mut stream).to_vec()).collect());
    let known = ["00101", "011010", "101011"].map(|word| word.as_bytes().to_vec()).to_vec();
    for sample in [known].into_iter().chain(random) {
        let outcome =
            Descriptive::default().learn(&Told::new(alphabet.clone()), &mut Examples::new(&sample));
        let found = outcome.hypothesis.unwrap();
        let terminals: Vec<u8> = found.terminals().collect();
        for variables in 0..1 << terminals.len().saturating_sub(1) {
            let mut place = 0;
            let other = Pattern::from_blocks(terminals.chunk_by(|_, _| {
                place += 1;
                variables >> (place - 1) & 1 == 0
            }));
            let is_narrower =
                || matches!(other.compare(&found, &alphabet), Comparison::Narrower { .. });
            let keeps_all = sample.iter().all(|word| other.is_match(word));
            assert!(!(keeps_all && is_narrower()), "{other} is narrower than {found}");
        }
    }
}

#[test]
fn each_answers_after_a_sample_of_any_size() {
    let alphabet = Alphabet::of_size(3).unwrap();
    let target: Pattern = "*01*22*".parse().unwrap();
    let mut sampler =
        Sampler::new(&target, &alphabet.clone().into(), Lengths::default(), 99).unwrap();
    let (told, mut stream) = (Told::new(alphabet).with_block_length(2), Stream::seed_from_u64(1));
    let sample: Vec<_> = (0..20_000).map(|_| sampler.draw(&mut stream).to_vec()).collect();
    let sample: Vec<_> = sample.iter().map(Vec::as_slice).collect();
    let fixed: Box<dyn Learner> = Box::new(FixedSample::default());
    for (name, learner) in learners().into_iter().chain([("fit", fixed)]) {
        for learner in [&*learner, &Anchored::new(&*learner)] {
            let answer = |count: usize| learner.answer(&told, &sample[..count]).hypothesis;
            assert!(
                answer(0).is_err() && [1, 2, 30].map(answer).iter().all(Result::is_ok),
                "{name}"
            );
            assert_eq!(answer(sample.len()), Ok(target.clone()), "{name}");
        }
    }
}
