//! The likelihood learner on samples that do not come from the paper's model.

use std::ops::RangeInclusive;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use regpat_core::{Alphabet, Examples, Pattern};
use regpat_learners::{Fit, FitOptions, Learner, Likelihood, Told, Verdict};
use regpat_sampling::Stream;

type Lines = Vec<Vec<u8>>;

const DNA: &[u8] = b"ACGT";
const AMINO_ACIDS: &[u8] = b"ACDEFGHIKLMNPQRSTVWY";

/// Makes strings of symbols, each of which repeats the one before it with some chance.
struct Maker {
    stream: Stream,
    symbols: &'static [u8],
    stickiness: f64,
}

/// The law of a gap's length.
#[derive(Clone)]
enum Gap {
    Mean(f64),
    Within(RangeInclusive<usize>),
    Either(usize, usize),
}
use Gap::{Either, Mean, Within};

impl Maker {
    fn new(seed: u64) -> Self {
        Self { stream: Stream::seed_from_u64(seed), symbols: DNA, stickiness: 0.0 }
    }

    fn over(&mut self, symbols: &'static [u8]) -> &mut Self {
        self.symbols = symbols;
        self
    }

    fn sticky(&mut self, stickiness: f64) -> &mut Self {
        self.stickiness = stickiness;
        self
    }

    fn random(&mut self, length: usize) -> Vec<u8> {
        (0..length).map(|_| *self.symbols.choose(&mut self.stream).unwrap()).collect()
    }

    fn gap(&mut self, law: &Gap) -> Vec<u8> {
        let length = match law {
            Mean(mean) => (0..).find(|_| self.stream.random_bool(1.0 / (1.0 + mean))).unwrap(),
            Within(lengths) => self.stream.random_range(lengths.clone()),
            &Either(a, b) => *[a, b].choose(&mut self.stream).unwrap(),
        };
        let mut gap = self.random(length);
        for at in 1..length {
            gap[at] = gap[at - usize::from(self.stream.random_bool(self.stickiness))];
        }
        gap
    }

    /// `count` lines of `target`, whose variables take the `laws` in turn.
    fn plant(&mut self, target: Pattern, laws: &[Gap], count: usize) -> (Pattern, Lines) {
        let mut line = || {
            let pieces = target.constants()[1..].iter().zip(laws.iter().cycle());
            let pieces = pieces.flat_map(|(constant, law)| [self.gap(law), constant.clone()]);
            [target.prefix().to_vec()].into_iter().chain(pieces).flatten().collect()
        };
        let lines = (0..count).map(|_| line()).collect();
        (target, lines)
    }

    /// Eight terminals in blocks of up to three.
    fn short_blocks(&mut self, law: Gap, count: usize) -> (Pattern, Lines) {
        let mut terminals = self.random(8);
        let target = Pattern::from_blocks(std::iter::from_fn(|| {
            let at = terminals.len().saturating_sub(self.stream.random_range(1..=3));
            (!terminals.is_empty()).then(|| terminals.split_off(at))
        }));
        self.plant(target, &[law], count)
    }

    fn boxes(&mut self, length: usize, spacer: Gap, count: usize) -> (Pattern, Lines) {
        let target = Pattern::from_blocks([self.random(length), self.random(length)]);
        self.plant(target, &[Within(0..=25), spacer, Within(3..=25)], count)
    }

    /// Two primers of 20 symbols, with 24 between.
    fn amplicon(&mut self, count: usize) -> (Pattern, Lines) {
        let target = Pattern::from_constants([self.random(20), self.random(20)]);
        self.plant(target, &[Within(24..=24)], count)
    }

    /// Nothing planted. `strong` gives the share of G and C by a line's length and the place in it.
    fn drifting(&mut self, strong: fn(f64, f64) -> f64) -> (Pattern, Lines) {
        let mut line = || {
            let length = self.stream.random_range(18..=50);
            let base = |at| {
                let is_strong = self.stream.random_bool(strong(length.into(), at));
                *if is_strong { b"GC" } else { b"AT" }.choose(&mut self.stream).unwrap()
            };
            (0..length).map(f64::from).map(base).collect()
        };
        (any(), (0..2000).map(|_| line()).collect())
    }

    fn misread(&mut self, lines: &mut Lines, rate: f64) {
        for symbol in lines.iter_mut().flatten() {
            if self.stream.random_bool(rate) {
                *symbol = self.random(1)[0];
            }
        }
    }
}

fn any() -> Pattern {
    "*".parse().unwrap()
}

fn fit<T: AsRef<[u8]>>(lines: &[T]) -> Fit {
    Likelihood::default().fit(lines).unwrap()
}

/// A clean source, and the least share of its samples that must give the target.
type Case = (&'static str, f64, fn(&mut Maker) -> (Pattern, Lines));

const CASES: [Case; 16] = [
    ("Short blocks, gaps of mean 5", 0.95, |m| m.short_blocks(Mean(5.0), 200)),
    ("The same, on a background with memory", 0.85, |m| m.sticky(0.4).short_blocks(Mean(5.0), 200)),
    ("Short blocks, gaps of mean 18", 0.0, |m| m.short_blocks(Mean(18.0), 200)),
    ("Short blocks, gaps of 4 to 9", 0.0, |m| m.short_blocks(Within(4..=9), 200)),
    ("Short blocks, gaps of 12 to 18", 0.0, |m| m.short_blocks(Within(12..=18), 600)),
    ("Short binary blocks, gaps of mean 3", 0.9, |m| m.over(b"01").short_blocks(Mean(3.0), 300)),
    ("Short binary blocks, gaps of 2 to 6", 0.0, |m| {
        m.over(b"01").short_blocks(Within(2..=6), 300)
    }),
    ("Two boxes of 6, 15 to 19 apart", 0.95, |m| m.boxes(6, Within(15..=19), 100)),
    ("The same, 30 examples", 0.95, |m| m.boxes(6, Within(15..=19), 30)),
    ("Two boxes of 7, 12 or 23 apart", 0.95, |m| m.boxes(7, Either(12, 23), 100)),
    ("Two binary boxes of 10, 6 to 8 apart", 0.95, |m| m.over(b"01").boxes(10, Within(6..=8), 200)),
    ("Two boxes of 3 amino acids, 70 to 80 apart", 0.95, |m| {
        m.over(AMINO_ACIDS).boxes(3, Within(70..=80), 100)
    }),
    ("Two primers at the ends", 0.95, |m| m.amplicon(500)),
    ("Nothing, on a background with memory", 0.95, |m| {
        m.sticky(0.6).plant(any(), &[Within(50..=90)], 500)
    }),
    ("Nothing, drifting with the length", 0.95, |m| m.drifting(|length, _| length / 70.0)),
    ("Nothing, drifting along each line", 0.95, |m| {
        m.drifting(|length, at| 0.25 + 0.5 * at / length)
    }),
];

/// Whether the answer is the target, whether it is decided, and whether it is false.
fn trial(make: fn(&mut Maker) -> (Pattern, Lines), seed: u64) -> [bool; 3] {
    let mut maker = Maker::new(seed);
    let (target, lines) = make(&mut maker);
    let (fit, alphabet) = (fit(&lines), Alphabet::new(maker.symbols).unwrap());
    let is_right = fit.pattern.same_language(&target, &alphabet);
    let is_decided = fit.verdict == Verdict::Decided;
    let is_false = target.witness_outside(&fit.pattern, &alphabet).is_some()
        || is_decided && !is_right
        || fit.strays.is_some()
        || fit.verdict == Verdict::NearCopies;
    [is_right, is_decided, is_false]
}

#[test]
fn no_clean_source_gives_a_false_answer() {
    for (name, least, make) in CASES {
        let [is_right, _, is_false] = trial(make, 1);
        assert!(!is_false && (is_right || least == 0.0), "{name}");
    }
}

#[test]
#[ignore = "measures the table in docs/likelihood.md"]
fn at_most_one_answer_in_200_is_false() {
    let mut all_false = 0;
    for (name, least, make) in CASES {
        let trials: Vec<_> = (1000..1100).map(|seed| trial(make, seed)).collect();
        let [right, decided, wrong] = [0, 1, 2].map(|at| trials.iter().filter(|t| t[at]).count());
        println!("| {name} | {right} | {decided} | {wrong} |");
        assert!(right as f64 >= 100.0 * least, "{name}");
        all_false += wrong;
    }
    assert!(200 * all_false <= 100 * CASES.len());
}

#[test]
fn a_letter_that_a_spacer_always_has_is_neither_printed_nor_ruled_out() {
    let mut maker = Maker::new(1);
    let (target, lines) = maker.boxes(6, Within(22..=24), 100);
    let few = fit(&lines);
    assert_eq!((few.pattern, few.verdict), (target, Verdict::TooFew));
    let (target, lines) = maker.boxes(6, Within(80..=82), 100);
    let long = fit(&lines);
    assert_eq!((long.pattern, long.verdict), (target, Verdict::TooLong));
}

#[test]
fn a_linker_between_barcodes_of_fixed_lengths_stays_whole() {
    for (seed, count) in [(1, 50), (2, 200), (3, 1000)] {
        let mut maker = Maker::new(seed);
        let linker = Pattern::from_blocks([maker.random(20)]);
        let (target, lines) = maker.plant(linker, &[Within(10..=10), Within(12..=12)], count);
        assert_eq!(fit(&lines).pattern, target);
    }
}

#[test]
fn one_wrong_base_is_named_and_leaves_no_shreds() {
    let (target, mut lines) = Maker::new(1).amplicon(2000);
    lines[7][14] = b'N';
    let found = fit(&lines);
    let expected = Pattern::from_constants([&target.prefix()[..14], target.suffix()]);
    assert_eq!(
        (found.pattern, found.verdict, found.confidence),
        (expected, Verdict::Inexact, None)
    );
    let strays = found.strays.unwrap();
    assert_eq!((strays.lines, &strays.pattern), (vec![7], &target));

    let options = FitOptions { tolerate: strays.share, ..Default::default() };
    let tolerant = Likelihood::default().fit_with(&lines, &options).unwrap();
    assert_eq!((tolerant.pattern, tolerant.missed), (target, vec![7]));
}

#[test]
fn reads_with_errors_are_inexact_and_no_copies() {
    for (count, rate) in [(40, 0.01), (300, 0.002), (1000, 0.01), (1000, 0.08)] {
        let mut maker = Maker::new(count as u64);
        let (target, mut lines) = maker.amplicon(count);
        maker.misread(&mut lines, rate);
        let fit = fit(&lines);
        assert_eq!((fit.verdict, fit.near_copies), (Verdict::Inexact, 0), "{count} at {rate}");
        assert!(
            fit.missed.is_empty()
                && target.witness_outside(&fit.pattern, &Alphabet::all_bytes()).is_none()
        );
        let constants = fit.pattern.constants();
        assert!(constants.iter().all(|run| run.is_empty() || run.len() > 10), "{}", fit.pattern);
    }
}

#[test]
fn short_blocks_with_errors_are_not_decided() {
    for seed in 0..4 {
        let mut maker = Maker::new(seed);
        let (target, mut lines) = maker.short_blocks(Mean(4.0), 300);
        maker.misread(&mut lines, 0.02);
        let fit = fit(&lines);
        assert_eq!(fit.verdict, Verdict::Inexact, "{target}");
        assert_eq!(target.witness_outside(&fit.pattern, &Alphabet::all_bytes()), None);
    }
}

#[test]
fn a_mixture_is_inexact() {
    let mut maker = Maker::new(1);
    let union: Lines = (0..3).flat_map(|_| maker.boxes(7, Within(0..=9), 300).1).collect();
    let mut with_junk = maker.amplicon(200).1;
    with_junk.extend(maker.plant(any(), &[Within(64..=64)], 800).1);
    for lines in [union, with_junk] {
        let fit = fit(&lines);
        assert_eq!((fit.pattern, fit.verdict, fit.strays), (any(), Verdict::Inexact, None));
    }
}

#[test]
fn a_symbol_that_is_only_common_at_its_place_is_no_terminal() {
    let mut maker = Maker::new(1);
    let (target, mut lines) = maker.plant("GT*AG".parse().unwrap(), &[Within(60..=120)], 500);
    for line in &mut lines {
        for (at, symbol) in [(2, b'A'), (4, b'G'), (9, b'C')] {
            if maker.stream.random_bool(0.5) {
                line[at] = symbol;
            }
        }
    }
    assert_eq!(fit(&lines).pattern, target);
}

#[test]
fn the_order_of_the_lines_does_not_matter() {
    let mut maker = Maker::new(1);
    let (_, mut lines) = maker.boxes(4, Within(20..=20), 1500);
    let first = fit(&lines);
    lines.shuffle(&mut maker.stream);
    assert_eq!(fit(&lines), first);
}

#[test]
fn samples_without_evidence_give_a_variable() {
    let mut maker = Maker::new(1);
    let read = maker.random(100);
    let unknown: Lines = (30..130).map(|length| vec![b'N'; length]).collect();
    for lines in [vec![read.clone()], vec![read; 100], unknown] {
        let fit = fit(&lines);
        assert_eq!((fit.pattern, fit.verdict), (any(), Verdict::TooFew));
    }
    let fit = fit(&[maker.random(1_000_001)]);
    assert_eq!((fit.pattern, fit.verdict, fit.confidence), (any(), Verdict::TooLong, None));
}

#[test]
fn a_line_too_long_to_weigh_still_has_to_match() {
    let (target, mut lines) = Maker::new(1).amplicon(100);
    lines.push([target.prefix(), &vec![b'N'; 1_000_000]].concat());
    let fit = fit(&lines);
    assert_eq!(fit.pattern, Pattern::from_constants([target.prefix(), b""]));
    assert_eq!((fit.verdict, fit.strays.unwrap().lines), (Verdict::Inexact, vec![100]));
}

#[test]
fn a_planted_source_gives_no_chance_letters() {
    let told = Told::new(Alphabet::new(DNA).unwrap());
    for seed in 0..4 {
        let (target, lines) = Maker::new(seed).boxes(5, Within(15..=17), 5000);
        let outcome = Likelihood::default().learn(&told, &mut Examples::new(&lines));
        assert_eq!(outcome.hypothesis, Ok(target));
    }
}
