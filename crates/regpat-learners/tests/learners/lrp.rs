//! LRP on each kind of source, and at each kind of size.

use rand::SeedableRng;
use regpat_core::{Alphabet, Examples, Pattern, Pol, Source};
use regpat_learners::{GaveUp, Learner, Lrp, Size, Told, bounds};
use regpat_sampling::{
    Distribution, Lengths, PlainSource, Presentation, Sampler, SkippingSource, Stream, Targets,
};

fn binary() -> Alphabet {
    Alphabet::of_size(2).unwrap()
}

fn told() -> Told {
    Told::new(binary()).with_block_length(1)
}

fn with_draws(draws: f64) -> Lrp {
    Lrp { size: Size::Draws(draws.try_into().unwrap()), ..Lrp::default() }
}

#[test]
fn it_learns_from_the_plain_source_under_every_presentation() {
    let proven = Lrp { size: Size::Theorem3, ..Lrp::default() };
    for presentation in [Presentation::Text, Presentation::PauseFree, Presentation::Informant] {
        let distribution = Distribution { presentation, ..Distribution::new(binary()) };
        for (seed, target) in (0..).zip(["*0*", "*1*", "*1*0*", "*1*1*"]) {
            let target: Pattern = target.parse().unwrap();
            let stream = Stream::seed_from_u64(seed);
            let mut source = PlainSource::new(&target, &distribution, stream).unwrap();
            assert_eq!(proven.learn(&told(), &mut source).hypothesis, Ok(target));
        }
    }
}

/// The two rates differ by 4.5 standard errors once in 150,000 times.
#[test]
fn both_sources_give_one_success_rate_where_half_of_the_runs_fail() {
    const RUNS: u64 = 3000;
    let (lrp, distribution) = (with_draws(1200.0), Distribution::new(binary()));
    let rate = |source: &dyn Fn(&Pattern, Stream) -> Box<dyn Source>| {
        let learns = |&seed: &u64| {
            let mut stream = Stream::seed_from_u64(seed);
            let target = Targets::blocks(binary(), 1, 3).unwrap().draw(&mut stream);
            lrp.learn(&told(), &mut *source(&target, stream)).hypothesis == Ok(target)
        };
        (0..RUNS).filter(learns).count() as f64 / RUNS as f64
    };
    let plain = rate(&|t, s| Box::new(PlainSource::new(t, &distribution, s).unwrap()));
    let skipping = rate(&|t, s| Box::new(SkippingSource::new(t, &distribution, s).unwrap()));
    println!("plain {plain}, skipping {skipping}");
    assert!((0.35..0.65).contains(&plain), "{plain}");
    assert!((plain - skipping).abs() < 4.5 * (0.5 / RUNS as f64).sqrt(), "{plain} and {skipping}");
}

#[test]
fn it_reads_what_theorem_1_asks_for_and_one_batch_more() {
    let alphabet = Alphabet::of_size(3).unwrap();
    let pol = Pol::new(5, 3).unwrap();
    let lengths = Lengths::polynomial(pol);
    let distribution = Distribution { lengths, ..Distribution::new(alphabet.clone()) };
    let target: Pattern = "*00*12*21*".parse().unwrap();
    let mut source = SkippingSource::new(&target, &distribution, Stream::seed_from_u64(1)).unwrap();
    let (lrp, told) = (Lrp::default(), Told { pol, ..Told::new(alphabet).with_block_length(2) });
    assert_eq!(lrp.learn(&told, &mut source).hypothesis, Ok(target));
    let size = bounds::theorem1(&told.alphabet, 2, pol, 4, lrp.delta);
    assert!((source.draws() as f64 / size - 1.25).abs() < 1e-9);
}

#[test]
fn it_never_draws_more_than_a_given_size() {
    let (target, distribution) = ("*0*1*1*".parse().unwrap(), Distribution::new(binary()));
    for seed in 0..500 {
        let stream = Stream::seed_from_u64(seed);
        let mut source = SkippingSource::new(&target, &distribution, stream).unwrap();
        with_draws(30.0).learn(&told(), &mut source);
        assert!(source.draws() <= 30, "seed {seed}");
    }
}

#[test]
fn it_learns_from_a_stored_sample() {
    let target: Pattern = "*1*0*0*".parse().unwrap();
    let mut sampler = Sampler::new(&target, &binary().into(), Lengths::default(), 100).unwrap();
    let mut stream = Stream::seed_from_u64(1);
    let sample: Vec<_> = (0..5000).map(|_| sampler.draw(&mut stream).to_vec()).collect();
    let learn = |lrp: Lrp| lrp.learn(&told(), &mut Examples::new(&sample)).hypothesis;
    assert_eq!(learn(with_draws(5000.0)), Ok(target));
    assert!(matches!(learn(Lrp::default()), Err(GaveUp::Source(_))));
}

#[test]
fn tasks_outside_the_theorems_are_refused() {
    let cause = |lrp: Lrp, told: Told, terminals| lrp.check(&told, terminals).unwrap_err().cause;
    let theorem3 = Lrp { size: Size::Theorem3, ..Lrp::default() };
    assert!(cause(Lrp::default(), Told::new(binary()), 4).contains("told c"));
    assert!(cause(theorem3, told().with_block_length(2), 4).contains("Theorem 3"));
    assert!(cause(Lrp::default(), told(), 1000).contains("can be counted"));
    assert!(cause(with_draws(1e39), told(), 1).contains("can be counted"));
    assert_eq!(Lrp::default().check(&told().with_block_length(3), 300), Ok(()));
}

#[test]
fn it_never_draws_more_than_its_bound_and_at_least_half_of_it() {
    for (size, c, m) in [(2, 1, 1), (2, 1, 10), (2, 1, 75), (2, 1, 100), (4, 3, 4), (5, 1, 50)] {
        let (alphabet, lrp) = (Alphabet::of_size(size).unwrap(), Lrp::default());
        let bound = bounds::lrp_draws(&alphabet, c, Pol::default(), m, lrp.delta);
        let targets = Targets::blocks(alphabet.clone(), c, m).unwrap();
        let target = targets.hardest(&alphabet.clone().into());
        let draws = |seed| {
            let (law, stream) = (Distribution::new(alphabet.clone()), Stream::seed_from_u64(seed));
            let mut source = SkippingSource::new(&target, &law, stream).unwrap();
            lrp.learn(&Told::new(alphabet.clone()).with_block_length(c), &mut source);
            source.draws() as f64
        };
        let most = (0..5).map(draws).fold(0.0, f64::max);
        assert!((0.5 * bound..=bound).contains(&most), "{size}/{c}/{m}: {most:e} of {bound:e}");
    }
}
