//! The sequential learner where it is most likely to err.

use rand::SeedableRng;
use regpat_core::{Alphabet, Examples, Frequencies, Pattern, Source};
use regpat_learners::{GaveUp, Learner, Outcome, Sequential, Told};
use regpat_sampling::{Distribution, Lengths, Markov, Method, Model, Noise, Stream};

fn model(symbols: usize) -> Model {
    Model::new(Distribution::new(Alphabet::of_size(symbols).unwrap()))
}

fn told(model: &Model) -> Told {
    Told::new(model.distribution.frequencies.alphabet().clone())
}

fn source(model: &Model, target: &str, seed: u64) -> Box<dyn Source> {
    model.source(&target.parse().unwrap(), Method::Skipping, Stream::seed_from_u64(seed)).unwrap()
}

fn sample(model: &Model, target: &str, seed: u64, count: usize) -> Vec<Vec<u8>> {
    let mut source = source(model, target, seed);
    (0..count).map(|_| source.next_positive(200, u128::MAX).unwrap().to_vec()).collect()
}

fn answer(model: &Model, sample: &[Vec<u8>]) -> Outcome {
    Sequential::default().answer(&told(model), &Vec::from_iter(sample.iter().map(Vec::as_slice)))
}

fn is_right(outcome: &Outcome, target: &str, model: &Model) -> bool {
    let (target, alphabet) = (target.parse().unwrap(), told(model).alphabet);
    outcome.hypothesis.as_ref().is_ok_and(|found| found.same_language(&target, &alphabet))
}

/// Alternating letters have the nearest rivals, and blocks that overlap themselves mislead a vote
/// by symbols. Long examples make every bet nearly even, so that luck counts most.
#[test]
fn at_a_lax_delta_the_hardest_targets_stay_below_it() {
    let lax = Sequential { delta: 0.3.try_into().unwrap(), ..Sequential::default() };
    let cases =
        [("*0*1*0*1*0*1*0*1*", 24), ("*0*0*0*0*0*0*0*1*", 24), ("*0*1*", 6), ("*001*000*", 16)];
    for (target, long) in cases {
        for lengths in [Lengths::default(), Lengths::uniform(long, long).unwrap()] {
            let mut model = model(2);
            model.distribution.lengths = lengths;
            let learn = |seed| lax.learn(&told(&model), &mut *source(&model, target, seed));
            let wrong = (0..30).filter(|&seed| !is_right(&learn(seed), target, &model)).count();
            assert!(wrong < 9, "{target} under {lengths:?}: {wrong} of 30");
        }
    }
}

#[test]
fn it_proves_hard_targets_of_any_form_from_few_examples() {
    let binary = ["*000001*000001*", "*100000*100000*", "*0*00000000*1*", "01*1*0", "*", "*0*"];
    let cases = binary
        .map(|target| (2, target))
        .into_iter()
        .chain([(4, "*0*1*23*0*2*1*3*0*"), (3, "2*01*22*")]);
    for (symbols, target) in cases {
        let model = model(symbols);
        // A block length that is wrong does no harm.
        let told = told(&model).with_block_length(1);
        for seed in 0..3 {
            let mut source = source(&model, target, seed);
            let outcome = Sequential::default().learn(&told, &mut *source);
            assert!(is_right(&outcome, target, &model), "{target}: {outcome:?}");
            assert_eq!(outcome.confidence, Some(0.999));
            assert!(source.counts().positives < 2000, "{target}");
        }
    }
}

#[test]
fn unequal_frequencies_must_be_told() {
    let (mut model, target) = (model(3), "*01*2*20*");
    let skewed = Frequencies::new(told(&model).alphabet, &[6.0, 3.0, 1.0]).unwrap();
    model.distribution.frequencies = skewed.clone();
    let learn = |told| Sequential::default().learn(&told, &mut *source(&model, target, 1));
    assert!(is_right(&learn(told(&model).with_frequencies(skewed)), target, &model));
    assert!(learn(told(&model)).hypothesis.unwrap_err().to_string().contains("as frequent"));
}

#[test]
fn without_a_proof_it_names_a_rival_or_answers_with_no_confidence() {
    let (model, target) = (model(2), "*0*1*1*0*");
    let sample = sample(&model, target, 1, 200);
    let strict = Sequential { delta: 1e-60.try_into().unwrap(), ..Sequential::default() };
    let unproved = strict.learn(&told(&model), &mut Examples::new(&sample)).hypothesis;
    let Err(GaveUp::Unproved { rival, .. }) = unproved else { panic!("{unproved:?}") };
    assert!(sample.iter().all(|example| rival.is_match(example)));
    let answer = answer(&model, &sample[..5]);
    assert!(answer.hypothesis.is_ok() && answer.confidence.is_none());
}

#[test]
fn one_long_constant_end_is_proved_and_two_are_not_blamed_on_the_sample() {
    let (model, end) = (model(3), "012110220102210012021101");
    let learn = |target: &str| {
        let sample = sample(&model, target, 1, 150);
        Sequential::default().learn(&told(&model), &mut Examples::new(&sample))
    };
    assert_eq!(learn(&format!("{end}*")).confidence, Some(0.999));
    let cause = learn(&format!("{end}*{end}")).hypothesis.unwrap_err();
    assert!(cause.to_string().contains("too many rivals"), "{cause}");
}

#[test]
fn it_gives_up_at_each_limit_and_names_it() {
    let (model, usual) = (model(3), Sequential::default());
    let limited = [
        (Sequential { max_work: 1000, ..usual }, "work"),
        (Sequential { max_examples: 40, ..usual }, "max_examples"),
        (Sequential { max_symbols: 1000, ..usual }, "max_symbols"),
        (Sequential { max_draws: 1000, ..usual }, "draws"),
    ];
    for (learner, limit) in limited {
        let outcome = learner.learn(&told(&model), &mut *source(&model, "*01*22*1*0*", 1));
        assert!(outcome.hypothesis.unwrap_err().to_string().contains(limit), "{limit}");
    }
}

/// With lengths of 1 alone, `0`, `0*`, `*0` and `*0*` give the same examples.
#[test]
fn a_constant_is_answered_but_not_proved() {
    let mut model = model(2);
    model.distribution.lengths = Lengths::uniform(1, 1).unwrap();
    let outcome = Sequential::default().learn(&told(&model), &mut *source(&model, "*0*", 1));
    assert_eq!((outcome.hypothesis, outcome.confidence), (Ok("0".parse().unwrap()), None));
}

#[test]
fn an_answer_that_its_sample_refutes_has_no_confidence() {
    let (model, target) = (model(3), "*01*22*");
    let mut sample = sample(&model, target, 1, 1000);
    assert_eq!(answer(&model, &sample).confidence, Some(0.999));
    // One that the audit reads, and one that is too long to be read at all.
    for stray in [vec![b'0'; 9], vec![b'0'; 30_000]] {
        sample.push(stray);
        assert_eq!(answer(&model, &sample).confidence, None);
        sample.pop();
    }
}

/// A fixed sample cannot grow until a chance sign against the assumptions has faded.
#[test]
fn a_clean_sample_of_ample_size_is_proved() {
    let model = model(3);
    for seed in 0..100 {
        assert_eq!(answer(&model, &sample(&model, "*01*22*", seed, 600)).confidence, Some(0.999));
    }
}

#[test]
fn copies_prove_nothing() {
    let (model, target) = (model(4), "*01*2*3*");
    let lines: Vec<_> = sample(&model, target, 1, 60).into_iter().cycle().take(5000).collect();
    let outcome = Sequential::default().learn(&told(&model), &mut Examples::new(&lines));
    assert!(outcome.hypothesis.unwrap_err().to_string().contains("repeat"));
}

#[test]
fn near_copies_prove_nothing() {
    let (mut model, target) = (model(4), "*01*2*3*");
    model.distribution.lengths = Lengths::uniform(6, 120).unwrap();
    let originals = sample(&model, target, 1, 1000);
    let copy = |line: &Vec<u8>| [line.clone(), [line, &b"0"[..]].concat()];
    assert_eq!(answer(&model, &originals).confidence, Some(0.999));
    assert_eq!(answer(&model, &Vec::from_iter(originals.iter().flat_map(copy))).confidence, None);
}

/// Between the terminals of a long run, every example has the same other symbol.
#[test]
fn a_long_run_of_one_terminal_does_not_pass_for_copying() {
    let (model, target) = (model(2), format!("*1*1{}*1*", "*0".repeat(24)));
    for seed in 0..3 {
        let outcome =
            Sequential::default().learn(&told(&model), &mut *source(&model, &target, seed));
        assert!(is_right(&outcome, &target, &model), "{outcome:?}");
    }
}

#[test]
fn on_other_sources_it_may_be_wrong_but_is_not_sure() {
    let with = |change: &dyn Fn(&mut Model)| {
        let mut model = model(3);
        change(&mut model);
        model
    };
    let junk = |share| with(&|model| model.noise = Noise::default().with_junk(share).unwrap());
    let sticky = [[0.7, 0.15, 0.15], [0.15, 0.7, 0.15], [0.15, 0.15, 0.7]].map(Vec::from);
    let models = [
        junk(0.05),
        junk(0.25),
        junk(0.6),
        with(&|model| model.noise = Noise::default().with_errors(0.02).unwrap()),
        with(&|model| model.gaps = Some(Lengths::uniform(1, 8).unwrap())),
        with(&|model| model.markov = Some(Markov::new(&told(model).alphabet, &sticky).unwrap())),
    ];
    let learner = Sequential { max_examples: 3000, ..Sequential::default() };
    let mut wrong = 0;
    for model in &models {
        for (target, seed) in ["*01*22*10*", "*0*2*1*1*0*", "*120*"].iter().cycle().zip(0..12) {
            let on_source = learner.learn(&told(model), &mut *source(model, target, seed));
            for outcome in [on_source, answer(model, &sample(model, target, seed, 1500))] {
                let is_right = is_right(&outcome, target, model);
                assert!(
                    is_right || outcome.confidence.is_none(),
                    "{target}, {model:?}: {outcome:?}"
                );
                wrong += usize::from(!is_right);
            }
        }
    }
    assert!(wrong > 72, "{wrong} of 144");
}

/// Of the twelve strings of 11 symbols that match, eleven start with the first terminal.
#[test]
fn ends_that_many_examples_share_by_luck_are_not_proved() {
    let (mut model, target) = (model(2), "*0*1*1*0*1*0*0*1*1*0*");
    model.distribution.lengths = Lengths::uniform(11, 13).unwrap();
    for seed in 0..20 {
        let outcome =
            Sequential::default().learn(&told(&model), &mut *source(&model, target, seed));
        assert!(!outcome.hypothesis.as_ref().is_ok_and(Pattern::is_anchored), "{outcome:?}");
    }
}
