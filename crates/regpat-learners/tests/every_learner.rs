//! One suite for all learners.

use rand::SeedableRng;
use regpat_core::{Alphabet, Examples, Pattern};
use regpat_learners::{Anchored, Descriptive, Hlrp, Learner, Likelihood, Lrp, Shortest, Told};
use regpat_sampling::{Distribution, Lengths, Sampler, SkippingSource, Stream, Targets};

fn learners() -> Vec<(&'static str, Box<dyn Learner>)> {
    let examples = 5000.try_into().unwrap();
    vec![
        ("hlrp", Box::new(Hlrp { max_draws: u64::MAX.try_into().unwrap(), ..Hlrp::default() })),
        ("likelihood", Box::new(Likelihood::default())),
        ("lrp", Box::new(Lrp::default())),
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
