//! The likelihood learner on sources.

use rand::SeedableRng;
use regpat_core::{Alphabet, Examples, Frequencies, Pattern, Source, Stop};
use regpat_learners::{GaveUp, Learner, Likelihood, Told};
use regpat_sampling::{Distribution, Lengths, SkippingSource, Stream, Targets};

fn alphabet(size: usize) -> Alphabet {
    Alphabet::of_size(size).unwrap()
}

fn blocks(size: usize, length: usize, count: usize) -> Targets {
    Targets::blocks(alphabet(size), length, count).unwrap()
}

fn paper(size: usize) -> Distribution {
    Distribution::new(alphabet(size))
}

/// The hypothesis, and the positive examples read.
fn run(
    learner: &Likelihood,
    target: &Pattern,
    distribution: &Distribution,
    stream: Stream,
) -> (Result<Pattern, GaveUp>, u128) {
    let mut source = SkippingSource::new(target, distribution, stream).unwrap();
    let outcome =
        learner.learn(&Told::new(distribution.frequencies.alphabet().clone()), &mut source);
    (outcome.hypothesis, source.counts().positives)
}

/// How many of `trials` random targets are learned, and the mean of the positive examples read.
fn measure(
    learner: &Likelihood,
    targets: &Targets,
    distribution: &Distribution,
    trials: u64,
) -> (u64, u128) {
    let (mut correct, mut read) = (0, 0);
    for seed in 0..trials {
        let mut stream = Stream::seed_from_u64(seed);
        let target = targets.draw(&mut stream);
        let (found, positives) = run(learner, &target, distribution, stream);
        correct +=
            u64::from(found.is_ok_and(|found| {
                found.same_language(&target, distribution.frequencies.alphabet())
            }));
        read += positives;
    }
    (correct, read / u128::from(trials))
}

#[test]
fn learns_every_kind_of_target_from_few_examples() {
    let skewed = Distribution::new(Frequencies::new(alphabet(3), &[0.6, 0.3, 0.1]).unwrap());
    let geometric = Distribution { lengths: Lengths::geometric(10.0).unwrap(), ..paper(3) };
    let cases = [
        ("no terminals", blocks(3, 1, 0), paper(3), 100),
        ("single symbols", blocks(2, 1, 30), paper(2), 900),
        ("binary blocks", blocks(2, 3, 4), paper(2), 400),
        ("long blocks", blocks(4, 3, 3), paper(4), 400),
        ("mixed blocks", Targets::mixed(alphabet(3), 10).unwrap(), paper(3), 400),
        ("62 symbols", blocks(62, 1, 3), paper(62), 400),
        ("anchors", blocks(3, 2, 3).with_ends(3, 1).unwrap(), paper(3), 400),
        ("binary anchors", blocks(2, 2, 3).with_ends(2, 2).unwrap(), paper(2), 400),
        ("unequal frequencies", blocks(3, 2, 3), skewed, 2000),
        ("geometric lengths", blocks(3, 2, 6), geometric, 200),
    ];
    for (name, targets, distribution, most) in cases {
        let (correct, read) = measure(&Likelihood::default(), &targets, &distribution, 4);
        assert_eq!(correct, 4, "{name}");
        assert!(read < most, "{name} took {read} examples");
    }
}

#[test]
fn learns_patterns_that_single_edits_do_not_reach() {
    for (text, size) in
        [("*011*010*001*011*", 2), ("*010*100*100*010*", 2), ("012", 3), ("012*", 3)]
    {
        let target: Pattern = text.parse().unwrap();
        for seed in 0..5 {
            let (found, _) =
                run(&Likelihood::default(), &target, &paper(size), Stream::seed_from_u64(seed));
            assert!(found.unwrap().same_language(&target, &alphabet(size)), "{text}");
        }
    }
}

#[test]
fn a_larger_delta_reads_less_and_errs_at_most_that_often() {
    let targets = Targets::mixed(alphabet(3), 5).unwrap();
    let [loose, strict] = [0.1, 1e-4].map(|delta| {
        let learner = Likelihood { delta: delta.try_into().unwrap(), ..Likelihood::default() };
        measure(&learner, &targets, &paper(3), 100)
    });
    assert!(loose.0 >= 90 && strict.0 == 100, "{loose:?}, {strict:?}");
    assert!(loose.1 < strict.1);
}

#[test]
fn is_deterministic() {
    let target = "*01*2*210*".parse().unwrap();
    let again = || run(&Likelihood::default(), &target, &paper(3), Stream::seed_from_u64(1));
    assert_eq!(again(), again());
}

#[test]
fn gives_up_on_examples_without_evidence() {
    let long = Distribution { lengths: Lengths::uniform(300, 400).unwrap(), ..paper(3) };
    let learner = Likelihood { max_examples: 500, ..Likelihood::default() };
    let (found, _) = run(&learner, &"*01*2*".parse().unwrap(), &long, Stream::seed_from_u64(1));
    assert_eq!(found, Err(GaveUp::Limit("the examples allowed ran out")));
}

#[test]
fn gives_up_at_each_limit() {
    let target = "*01*2*210*".parse().unwrap();
    let outcome = |learner| run(&learner, &target, &paper(3), Stream::seed_from_u64(1)).0;
    assert_eq!(
        outcome(Likelihood { max_work: 1000, ..Likelihood::default() }),
        Err(GaveUp::Limit("the work allowed ran out"))
    );
    assert_eq!(
        outcome(Likelihood { longest_example: 3, ..Likelihood::default() }),
        Err(GaveUp::Limit("the examples allowed ran out"))
    );
    let outcome =
        Likelihood::default().learn(&Told::new(alphabet(2)), &mut Examples::new(&["01", "011"]));
    assert_eq!(outcome.hypothesis, Err(GaveUp::Source(Stop::Exhausted)));
}

/// Nine draws in ten are the empty string, so 32 in a row are no rare thing.
#[test]
fn many_equal_examples_do_not_prove_a_constant() {
    let alphabet = Alphabet::of_size(2).unwrap();
    let distribution = Distribution {
        lengths: regpat_sampling::Lengths::polynomial(regpat_core::Pol::new(1, 10).unwrap()),
        ..Distribution::new(alphabet.clone())
    };
    for (target, seeds) in [("*", 0..200), ("01", 0..1)] {
        let target: Pattern = target.parse().unwrap();
        for stream in seeds.map(Stream::seed_from_u64) {
            let mut source = SkippingSource::new(&target, &distribution, stream).unwrap();
            let outcome = Likelihood::default().learn(&Told::new(alphabet.clone()), &mut source);
            assert_eq!(outcome.hypothesis, Ok(target.clone()));
            assert!(outcome.confidence > Some(0.9999));
        }
    }
}
