//! What a sweep can ask beyond the paper: curves, other sources, confidence and pairs.

use regpat_core::{Alphabet, Pattern, Source};
use regpat_harness::{Error, Folder, Journal, Miss, Registry, Sweep, Trial};
use regpat_learners::{Learner, Outcome, Told};
use regpat_sampling::{Simulation, Stepwise, Stream};
use serde::{Deserialize, Serialize};

/// Answers with its first examples, a `*` after each.
#[derive(Deserialize, Serialize)]
struct Echo {
    reads: usize,
}

impl Learner for Echo {
    fn learn(&self, _: &Told, source: &mut dyn Source) -> Outcome {
        let read = (0..self.reads)
            .map_while(|_| Some(source.next_positive(usize::MAX, 1 << 60).ok()?.to_vec()));
        Ok(Pattern::from_constants(read)).into()
    }
}

/// Says one thing, and panics if that is `!` and its own stream starts with a multiple of 8.
#[derive(Deserialize, Serialize)]
struct Says {
    what: String,
    confidence: Option<f64>,
}

impl Learner for Says {
    fn learn(&self, told: &Told, _: &mut dyn Source) -> Outcome {
        assert!(
            self.what != "!" || !rand::Rng::next_u64(&mut told.stream()).is_multiple_of(8),
            "bad luck"
        );
        Outcome { confidence: self.confidence, ..Ok(self.what.parse().unwrap()).into() }
    }
}

/// The target's terminals, so many times over.
#[derive(Deserialize, Serialize)]
struct Repeats {
    times: usize,
}

impl Simulation for Repeats {
    fn source(&self, target: &Pattern, _: &Alphabet, _: Stream) -> Box<dyn Source> {
        let example = target.constants().concat().repeat(self.times);
        Box::new(Stepwise::new(move |word| {
            word.extend(&example);
            true
        }))
    }

    fn check(&self, _: &Pattern, _: &Alphabet) -> Result<(), String> {
        if self.times > 0 { Ok(()) } else { Err("nothing would match".to_owned()) }
    }
}

fn parse(config: &str, overrides: &[String]) -> Result<Sweep, Error> {
    let mut registry = Registry::default();
    registry.add::<Echo>("echo").add::<Says>("says").add_source::<Repeats>("repeats");
    let target = "[target.fixed]\nalphabet = 3\npatterns = '*01*2*'";
    let sweep = Sweep::parse("test.toml", &format!("{config}\n{target}"), overrides, &registry)?;
    let again = Sweep::parse("test.toml", sweep.resolved(), &[], &registry)?;
    assert!(again.resolved() == sweep.resolved() && again.cells().eq(sweep.cells()));
    Ok(sweep)
}

fn answers(trials: &[Trial]) -> Vec<&str> {
    trials.iter().map(|trial| trial.hypothesis.as_deref().unwrap()).collect()
}

#[test]
fn every_learner_gets_the_same_sample_and_a_larger_one_starts_with_it() {
    let config = "trials = 1\nexamples = [2, 5]\n[learner.echo]\nreads = [2, 9]";
    let trials = parse(config, &[]).unwrap().run();
    let [a, b, c, all] = answers(&trials)[..] else { panic!("four cells") };
    assert!(a == b && b == c && all.starts_with(a) && all.matches('*').count() == 4);
    assert_eq!(trials.iter().map(|trial| trial.without_pause).collect::<Vec<_>>(), [2, 2, 5, 5]);
}

#[test]
fn examples_are_set_where_the_config_has_them_or_else_at_the_top() {
    let resolved =
        |config| parse(config, &["examples=7".to_owned()]).unwrap().resolved().to_owned();
    assert!(resolved("[learner.hlrp]").contains("examples = [7]"));
    assert!(!resolved("[learner.shortest]\nexamples = 3").contains("examples = [7]"));
}

#[test]
fn sources_of_every_kind_are_axes() {
    let config = "trials = 1\n[learner.echo]\nreads = 1\n\
                  [[source]]\n[source.repeats]\ntimes = [1, 2]\n\
                  [[source]]\ngaps = { uniform = { min = 0, max = 0 } }\nerrors = [0, 1]\njunk = 0\n\
                  background = { markov = [[1, 1, 1], [1, 1, 1], [1, 2, 3]] }";
    let trials = parse(config, &[]).unwrap().run();
    let [once, twice, planted, spoilt] = answers(&trials)[..] else { panic!("four cells") };
    assert_eq!([once, twice, planted], ["012", "012012", "012"]);
    assert!(spoilt.bytes().zip(planted.bytes()).all(|(a, b)| a != b));
    for (wrong, cause) in
        [("times = 0", "nothing would match"), ("times = 1\ntims = 2", "`times`?")]
    {
        let refusal =
            parse(&format!("[learner.hlrp]\n[source.repeats]\n{wrong}"), &[]).err().unwrap();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn wrong_answers_are_told_apart_and_claims_are_counted() {
    let config = "trials = 10\n[learner.says]\nwhat = ['*01*2*', '*0*2*', '*012*', '*10*']\nconfidence = [0.999, 0.6]";
    let sweep = parse(config, &[]).unwrap();
    let trials = sweep.run();
    let misses = [None, Some(Miss::TooWide), Some(Miss::TooNarrow), Some(Miss::Neither)];
    assert_eq!([0, 20, 40, 60].map(|index| trials[index].miss), misses);

    let results = sweep.summarise(&trials);
    let sure =
        |row: usize| results.rows[row].summary.calibration.sure().map(|s| (s.answers, s.wrong));
    assert_eq!([0, 2, 3].map(sure), [Some((10, 0)), Some((10, 10)), Some((0, 0))]);
    assert!((results.rows[3].summary.calibration.classes()[0].expected - 4.0).abs() < 1e-9);
    let pair = results.pairs.iter().find(|pair| pair.rows == [0, 2]).unwrap();
    assert_eq!((results.pairs.len(), pair.alone_correct), (28, [10, 0]));
    assert!((pair.p_value - 2.0 / 1024.0).abs() < 1e-12);
}

#[test]
fn a_pair_has_the_ratio_of_its_examples() {
    let sweep =
        parse("trials = 3\n[learner.echo]\nreads = [2, 6]\n[source.repeats]\ntimes = 1", &[])
            .unwrap();
    let ratio = sweep.summarise(&sweep.run()).pairs[0].examples.unwrap();
    assert!((ratio.value - 3.0).abs() < 1e-9 && ratio.interval.1 - ratio.interval.0 < 1e-9);
}

#[test]
fn a_panic_names_a_trial_that_panics_again() {
    let sweep = parse("trials = 200\n[learner.says]\nwhat = ['*', '!']", &[]).unwrap();
    let out = tempfile::tempdir().unwrap();
    let folder = Folder::open(out.path(), &sweep, None).unwrap();
    let error = Journal::open(&folder, &sweep, None).unwrap().run(|| ()).unwrap_err();
    let Error::Panic { id, .. } = error else { panic!("{error}") };
    assert!(
        error.to_string().contains("bad luck")
            && error.to_string().contains(&format!("trial {} of cell 2", id.trial))
    );
    let panics =
        |id| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| sweep.trial(id))).is_err();
    assert!(id.cell == 2 && panics(id));
    assert!(
        !sweep.trial_ids().filter(|id| id.cell == 2).all(panics),
        "each trial has its own stream"
    );
}

#[test]
#[should_panic(expected = "confidence must be from 0 to 1, not 99")]
fn a_confidence_in_percent_stops_the_run() {
    parse("trials = 1\n[learner.says]\nwhat = '*'\nconfidence = 99", &[]).unwrap().run();
}
