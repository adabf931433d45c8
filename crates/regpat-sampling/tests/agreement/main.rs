//! The skipping source against the plain one, in two-sample chi-square tests.
//!
//! Each test raises a false alarm once in a million times, and must notice a planted bias.

mod models;

use std::collections::BTreeMap;

use rand::SeedableRng;
use regpat_core::{Alphabet, Ballot, Frequencies, Pattern, Pol, Source, Stop};
use regpat_sampling::{
    Distribution, Lengths, PlainSource, Presentation, Sampler, SkippingSource, Stream, Targets,
};
use statrs::distribution::{ChiSquared, ContinuousCDF};

const ALPHA: f64 = 1e-6;
const CALLS: usize = 20_000;

type Histogram = BTreeMap<Vec<u8>, u128>;

/// The chance of two histograms this different, if they have one law. Rare classes are pooled.
fn p_value(a: &Histogram, b: &Histogram) -> f64 {
    let mut classes: BTreeMap<Option<&[u8]>, [f64; 2]> = BTreeMap::new();
    for (side, (own, other)) in [(a, b), (b, a)].into_iter().enumerate() {
        for (key, &count) in own {
            let common = count + other.get(key).unwrap_or(&0) >= 20;
            classes.entry(common.then_some(key)).or_default()[side] += count as f64;
        }
    }
    classes.retain(|_, [x, y]| *x + *y > 0.0);
    let ratio = (b.values().sum::<u128>() as f64 / a.values().sum::<u128>() as f64).sqrt();
    let statistic = classes.values().map(|[x, y]| (x * ratio - y / ratio).powi(2) / (x + y)).sum();
    ChiSquared::new((classes.len() as f64 - 1.0).max(1.0)).unwrap().sf(statistic)
}

/// What calls of `next_positive` show, with alternating length limits.
fn observe(source: &mut dyn Source, max_len: usize, max_draws: u128) -> [Histogram; 5] {
    let mut seen: [Histogram; 5] = Default::default();
    let bucket = |n: u128| vec![((n as f64 + 1.0).ln() * 3.0) as u8];
    for call in 0..CALLS {
        let before = source.counts();
        let word = source.next_positive(max_len + call % 2, max_draws).map(<[u8]>::to_vec);
        let after = source.counts();
        assert_eq!(after.used - before.used, u128::from(word.is_ok()));
        assert!(word.is_ok() || after.draws - before.draws == max_draws);
        let positives = after.positives - before.positives;
        let pauses = after.draws - before.draws - positives;
        let text = word.clone().unwrap_or(b"#".to_vec());
        let length = text.len().to_le_bytes().to_vec();
        let keys = [length, text, bucket(pauses), bucket(positives), vec![word.is_ok().into()]];
        seen.iter_mut().zip(keys).for_each(|(seen, key)| *seen.entry(key).or_default() += 1);
    }
    seen
}

const ASPECTS: [&str; 5] = ["lengths", "strings", "pauses", "positives", "cut-offs"];

fn paper(size: usize) -> Distribution {
    Distribution::new(Alphabet::of_size(size).unwrap())
}

fn skewed(weights: &[f64]) -> Distribution {
    Distribution::new(Frequencies::new(Alphabet::of_size(weights.len()).unwrap(), weights).unwrap())
}

fn cubic(presentation: Presentation) -> Distribution {
    let lengths = Lengths::polynomial(Pol::new(2, 3).unwrap());
    Distribution { lengths, presentation, ..paper(2) }
}

/// Targets and distributions that between them reach every way of sampling.
fn cases() -> Vec<(&'static str, Distribution)> {
    vec![
        ("*0*1*1*", paper(2)),
        ("*2*0*", paper(3)),
        ("*", paper(2)),
        ("*00*10*", paper(2)),
        ("*01*2*", skewed(&[6.0, 3.0, 1.0])),
        ("1*0*01", paper(2)),
        ("01", paper(2)),
        ("*1*", cubic(Presentation::Text)),
        ("*1*", cubic(Presentation::Informant)),
        ("*10*", cubic(Presentation::PauseFree)),
        ("*010*", Distribution { lengths: Lengths::geometric(6.0).unwrap(), ..paper(2) }),
        ("*0*11", Distribution { lengths: Lengths::uniform(4, 150).unwrap(), ..paper(2) }),
    ]
}

fn plain(target: &str, distribution: &Distribution) -> PlainSource {
    PlainSource::new(&target.parse().unwrap(), distribution, Stream::seed_from_u64(1)).unwrap()
}

fn skipping(target: &str, distribution: &Distribution) -> SkippingSource {
    SkippingSource::new(&target.parse().unwrap(), distribution, Stream::seed_from_u64(2)).unwrap()
}

#[test]
fn examples_agree() {
    for (target, distribution) in cases() {
        for (max_len, max_draws) in [(6, 30), (90, 12)] {
            let a = observe(&mut plain(target, &distribution), max_len, max_draws);
            let b = observe(&mut skipping(target, &distribution), max_len, max_draws);
            for ((a, b), aspect) in a.iter().zip(&b).zip(ASPECTS) {
                assert!(p_value(a, b) > ALPHA, "{aspect} of {target} under {distribution:?}");
            }
        }
    }
}

#[test]
fn a_bias_in_examples_is_noticed_in_every_aspect() {
    let a = observe(&mut plain("*00*0*", &paper(2)), 6, 30);
    let b = observe(&mut skipping("*00*0*", &skewed(&[0.62, 0.38])), 6, 30);
    for ((a, b), aspect) in a.iter().zip(&b).zip(ASPECTS) {
        assert!(p_value(a, b) < ALPHA, "{aspect}");
    }
}

/// Strings too long to repeat are compared by what stands at each place and the next.
#[test]
fn long_examples_agree_place_by_place() {
    for size in [2, 3] {
        let alphabet = Alphabet::of_size(size).unwrap();
        let stream = &mut Stream::seed_from_u64(3);
        let target = Targets::blocks(alphabet, 1, 72 / size).unwrap().draw(stream).to_string();
        let law = Distribution { lengths: Lengths::uniform(70, 70).unwrap(), ..paper(size) };
        let pairs = |source: &mut dyn Source| {
            let mut seen = vec![Histogram::new(); 69];
            for _ in 0..CALLS {
                let word = source.next_positive(70, u128::MAX).unwrap();
                for (seen, pair) in seen.iter_mut().zip(word.windows(2)) {
                    *seen.entry(pair.to_vec()).or_default() += 1;
                }
            }
            seen
        };
        let (a, b) = (pairs(&mut plain(&target, &law)), pairs(&mut skipping(&target, &law)));
        assert!(a.iter().zip(&b).all(|(a, b)| p_value(a, b) > ALPHA / 69.0), "{target}");
    }
}

/// The votes, ends, abstentions and pauses of one batch, after each prefix of `blocks`.
fn tallies(source: &mut dyn Source, mut ballot: Ballot, blocks: &[&str]) -> Vec<Histogram> {
    const DRAWS: u128 = 150_000;
    let mut seen = Vec::new();
    for block in blocks.iter().chain([&""]) {
        let before = source.counts().positives;
        let tally = source.tally(&ballot, DRAWS).unwrap();
        let positives = source.counts().positives - before;
        let abstained = positives - tally.ends - tally.votes.iter().sum::<u128>();
        let counts = tally.votes.into_iter().chain([tally.ends, abstained, DRAWS - positives]);
        seen.push((0..).map(|class| vec![class]).zip(counts).collect());
        ballot.push(block.as_bytes().to_vec());
    }
    seen
}

#[test]
fn tallies_agree_after_right_and_wrong_prefixes() {
    for (target, distribution) in cases() {
        let ballot = |c| Ballot::new(distribution.frequencies.alphabet().clone(), c).unwrap();
        let (mut a, mut b) = (plain(target, &distribution), skipping(target, &distribution));
        for (ballot, blocks) in [
            (ballot(1), &["0", "1", "1"][..]),
            (ballot(2), &["11", "00"]),
            (ballot(1).between(b"1", b"01"), &["0"]),
        ] {
            let (a, b) = (tallies(&mut a, ballot.clone(), blocks), tallies(&mut b, ballot, blocks));
            for (a, b) in a.iter().zip(&b) {
                assert!(p_value(a, b) > ALPHA, "{target} after {blocks:?}: {a:?} and {b:?}");
            }
        }
    }
}

#[test]
fn a_bias_in_tallies_is_noticed_at_every_step() {
    let ballot = Ballot::new(Alphabet::of_size(2).unwrap(), 1).unwrap();
    let a = tallies(&mut plain("*0*1*", &paper(2)), ballot.clone(), &["1", "1"]);
    let b = tallies(&mut skipping("*0*1*", &skewed(&[0.56, 0.44])), ballot, &["1", "1"]);
    assert!(a.iter().zip(&b).all(|(a, b)| p_value(a, b) < ALPHA));
}

#[test]
fn setting_2_ends_blocks_by_halves() {
    let targets = Targets::mixed(Alphabet::of_size(3).unwrap(), 9).unwrap();
    let mut stream = Stream::seed_from_u64(4);
    let mut seen = Histogram::new();
    for target in (0..CALLS).map(|_| targets.draw(&mut stream)) {
        assert_eq!((target.terminal_count(), target.is_anchored()), (9, false));
        *seen.entry(vec![target.blocks()[0].len() as u8]).or_default() += 1;
    }
    let law =
        [(1, 4), (2, 2), (3, 1), (4, 1)].map(|(length, eighths)| (vec![length], eighths << 40));
    assert!(p_value(&seen, &law.into()) > ALPHA);
}

#[test]
fn impossible_requests_are_refused() {
    let sampler = |pattern: &str, max_len| {
        let pattern: Pattern = pattern.parse().unwrap();
        Sampler::new(&pattern, &paper(62).frequencies, Lengths::default(), max_len)
            .map(drop)
            .map_err(|error| error.to_string())
    };
    assert_eq!(sampler("*abcdefgh*", 1000), Ok(()));
    assert!(sampler("*abcdefgh*", 7).unwrap_err().contains("no string"));
    assert!(sampler("abc*", 2).unwrap_err().contains("no string"));
    assert!(sampler("*abcdefgh*", usize::MAX).unwrap_err().contains("the limit is 200000"));
    let mut ballot = Ballot::new(Alphabet::of_size(2).unwrap(), 4).unwrap();
    ballot.push(b"0000".to_vec());
    assert_eq!(skipping("*1111*", &skewed(&[0.01, 0.99])).tally(&ballot, 30), Err(Stop::TooRare));
    assert!(sampler("*a-b*", 10).unwrap_err().contains("`-` is not in the alphabet"));
}
