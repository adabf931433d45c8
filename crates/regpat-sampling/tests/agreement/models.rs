//! The sources beyond the paper, each against a twin that follows its definition word for word.

use rand::{RngExt, SeedableRng};
use regpat_core::{Ballot, Pattern, Source};
use regpat_sampling::{
    Distribution, Generator, Lengths, Markov, Method, Model, Noise, Presentation, Stepwise, Stream,
};

use crate::{ALPHA, Histogram, observe, p_value, paper, tallies};

const STICKY: [[f64; 3]; 3] = [[0.7, 0.2, 0.1], [0.3, 0.4, 0.3], [0.1, 0.1, 0.8]];

/// A source's parameters, as numbers that a test can bend.
#[derive(Clone, Copy, Debug)]
struct Case {
    target: &'static str,
    steps: Option<[[f64; 3]; 3]>,
    gaps: Option<(usize, usize)>,
    errors: f64,
    junk: f64,
}

const CLEAN: Case = Case { target: "*01*2*", steps: None, gaps: None, errors: 0.0, junk: 0.0 };
const PLANTED: Case = Case { gaps: Some((0, 2)), ..CLEAN };
const CHAINED: Case = Case { steps: Some(STICKY), ..CLEAN };
/// The lengths of the strings that are drawn where nothing is planted.
const LENGTHS: (usize, usize) = (0, 8);

impl Case {
    fn model(self) -> Model {
        let lengths = Lengths::uniform(LENGTHS.0, LENGTHS.1).unwrap();
        let mut model = Model::new(Distribution { lengths, ..paper(3) });
        let alphabet = model.distribution.frequencies.alphabet();
        model.markov = self.steps.map(|rows| Markov::new(alphabet, &rows.map(Vec::from)).unwrap());
        model.gaps = self.gaps.map(|(min, max)| Lengths::uniform(min, max).unwrap());
        model.noise =
            Noise::default().with_errors(self.errors).unwrap().with_junk(self.junk).unwrap();
        model
    }

    fn source(self, method: Method) -> Box<dyn Source> {
        self.model()
            .source(&self.target.parse().unwrap(), method, Stream::seed_from_u64(1))
            .unwrap()
    }

    fn twin(self) -> impl Source {
        let (target, mut stream) =
            (self.target.parse::<Pattern>().unwrap(), Stream::seed_from_u64(2));
        let steps = self.steps.unwrap_or([[1.0 / 3.0; 3]; 3]);
        let step = move |last: u8, stream: &mut Stream| {
            let ([a, b, _], u) = (steps[usize::from(last - b'0')], stream.random::<f64>());
            b'0' + u8::from(u >= a) + u8::from(u >= a + b)
        };
        let fill = move |word: &mut Vec<u8>, count, stream: &mut Stream| {
            for _ in 0..count {
                // Twenty steps from anywhere come within 0.001 of the stationary law.
                let start = |stream: &mut Stream| (0..20).fold(b'0', |last, _| step(last, stream));
                let last = word.last().copied().unwrap_or_else(|| start(stream));
                word.push(step(last, stream));
            }
        };
        Stepwise::new(move |word| {
            let stream = &mut stream;
            if let Some((min, max)) = self.gaps {
                for (index, constant) in target.constants().iter().enumerate() {
                    fill(word, if index > 0 { stream.random_range(min..=max) } else { 0 }, stream);
                    word.extend(constant);
                }
            } else {
                fill(word, stream.random_range(LENGTHS.0..=LENGTHS.1), stream);
            }
            let is_positive = target.is_match(word);
            if stream.random_bool(self.junk) {
                let length = std::mem::take(word).len();
                fill(word, length, stream);
            }
            for symbol in word {
                if stream.random_bool(self.errors) {
                    *symbol = b'0' + (*symbol - b'0' + stream.random_range(1..3)) % 3;
                }
            }
            is_positive
        })
    }
}

/// The least p-value over all aspects of what the two sources hand over.
fn likeness(a: &mut dyn Source, b: &mut dyn Source, max_len: usize) -> f64 {
    let (a, b) = (observe(a, max_len, 12), observe(b, max_len, 12));
    a.iter().zip(&b).map(|(a, b)| p_value(a, b)).fold(1.0, f64::min)
}

#[test]
fn each_agrees_with_its_twin_and_not_with_a_bent_one() {
    let bent = [[0.62, 0.28, 0.1], STICKY[1], STICKY[2]];
    let all = Case { steps: Some(STICKY), errors: 0.05, junk: 0.2, ..PLANTED };
    let ends = Case { target: "2*0*11", ..CHAINED };
    for (case, bias) in [
        (PLANTED, Case { gaps: Some((1, 2)), ..PLANTED }),
        (CHAINED, Case { steps: Some(bent), ..CHAINED }),
        (ends, Case { steps: Some(bent), ..ends }),
        (Case { errors: 0.05, ..CLEAN }, Case { errors: 0.08, ..CLEAN }),
        (Case { junk: 0.1, ..CLEAN }, Case { junk: 0.17, ..CLEAN }),
        (all, Case { junk: 0.3, ..all }),
    ] {
        for method in [Method::Skipping, Method::Plain] {
            assert!(likeness(&mut *case.source(method), &mut case.twin(), 5) > ALPHA, "{case:?}");
        }
        assert!(
            likeness(&mut *case.source(Method::Skipping), &mut bias.twin(), 5) < ALPHA,
            "{bias:?}"
        );
    }
}

/// These lengths pass the end of the table, which short ones do not reach.
#[test]
fn a_markov_source_skips_as_the_plain_one_draws() {
    for (target, lengths, presentation) in [
        ("*01*2*", Lengths::geometric(30.0).unwrap(), Presentation::Informant),
        ("1*2", Lengths::geometric(60.0).unwrap(), Presentation::Text),
        ("*22*", Lengths::geometric(4.0).unwrap(), Presentation::PauseFree),
        ("22", Lengths::geometric(2.0).unwrap(), Presentation::Text),
    ] {
        let mut model = CHAINED.model();
        model.distribution = Distribution { lengths, presentation, ..paper(3) };
        let source = |method, seed| {
            model.source(&target.parse().unwrap(), method, Stream::seed_from_u64(seed)).unwrap()
        };
        let (mut a, mut b) = (source(Method::Skipping, 1), source(Method::Plain, 2));
        assert!(likeness(&mut *a, &mut *b, 150) > ALPHA, "{target}");
    }
}

#[test]
fn tallies_and_generated_examples_agree_with_the_twin_too() {
    for case in [Case { errors: 0.1, ..CHAINED }, Case { junk: 0.3, ..PLANTED }] {
        let ballot = Ballot::new(paper(3).frequencies.alphabet().clone(), 1).unwrap();
        let ours = tallies(&mut *case.source(Method::Skipping), ballot.clone(), &["0"]);
        let theirs = tallies(&mut case.twin(), ballot, &["0"]);
        assert!(ours.iter().zip(&theirs).all(|(a, b)| p_value(a, b) > ALPHA), "{case:?}");

        let mut generator =
            Generator::new(&case.model(), &case.target.parse().unwrap(), 99).unwrap();
        let (mut twin, mut stream) = (case.twin(), Stream::seed_from_u64(3));
        let (mut a, mut b) = (Histogram::new(), Histogram::new());
        for _ in 0..20_000 {
            *a.entry(generator.draw(&mut stream).to_vec()).or_default() += 1;
            *b.entry(twin.next_positive(99, u128::MAX).unwrap().to_vec()).or_default() += 1;
        }
        assert!(p_value(&a, &b) > ALPHA, "{case:?}");
    }
}

#[test]
fn impossible_models_are_refused() {
    let alphabet = paper(2).frequencies.alphabet().clone();
    let refusal = |rows: &[Vec<f64>]| Markov::new(&alphabet, rows).unwrap_err().to_string();
    assert!(refusal(&[vec![0.5, 0.5]]).contains("2 rows of 2"));
    assert!(refusal(&[vec![1.0, 0.0], vec![0.5, 0.5]]).contains("positive share"));
    assert!(refusal(&[vec![1.0, 1e-9], vec![0.5, 0.5]]).contains("at least 0.0001"));
    assert!(
        Noise::default().with_errors(1.5).is_err() && Noise::default().with_junk(f64::NAN).is_err()
    );
    let check =
        |case: Case| case.model().check(&case.target.parse().unwrap()).unwrap_err().to_string();
    assert!(check(Case { gaps: Some((1 << 25, 1 << 26)), ..CLEAN }).contains("share of gaps"));
    assert!(check(Case { target: "*7*", ..PLANTED }).contains("not in the alphabet"));
    assert!(check(Case { target: "*012012012*", ..CHAINED }).contains("no string"));
}
