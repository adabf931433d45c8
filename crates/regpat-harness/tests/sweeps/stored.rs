//! Files that a release wrote must open in every later one. Add to `stored/`, and never edit it.

use std::path::Path;

use regpat_harness::{Measure, Registry, Results, Sweep};
use serde_json::{Value, json};

#[test]
fn format_1_opens_and_its_config_gives_its_results() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let results = Results::load(&stored.join("record-1.json")).unwrap();
    let row = &results.rows[0];
    assert_eq!(row.published.as_ref().unwrap().values[&Measure::PercentUsed].value, 4.4);

    let sweep = Sweep::load(&stored.join("resolved-1.toml"), &[], &Registry::default()).unwrap();
    let again = &sweep.summarise(&sweep.run()).rows[0];
    assert_eq!(again.summary.correct, row.summary.correct);
    assert_eq!(again.summary.with_pause.value, row.summary.with_pause.value);
}

#[test]
fn a_config_of_the_first_release_gives_the_targets_that_it_gave() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let sweep = Sweep::load(&stored.join("grid-1.toml"), &[], &Registry::default()).unwrap();
    let rows = std::fs::read_to_string(stored.join("grid-1.trials.csv")).unwrap();
    let targets: Vec<_> = rows.lines().skip(1).map(|row| row.split(',').nth(2).unwrap()).collect();
    let as_pattern = |text: &str| text.parse::<regpat_core::Pattern>().unwrap();
    let again: Vec<_> = sweep.run().iter().map(|trial| as_pattern(&trial.target)).collect();
    assert_eq!(again, targets.into_iter().map(as_pattern).collect::<Vec<_>>());
}

/// Whether `new` has all that `old` has.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn the_records_of_both_releases_open_whole() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    for name in ["record-1.json", "record-2.json"] {
        let opened = serde_json::to_value(Results::load(&stored.join(name)).unwrap()).unwrap();
        let written = serde_json::from_slice(&std::fs::read(stored.join(name)).unwrap()).unwrap();
        assert!(holds(&opened, &written), "{name}");
    }
}

/// Learners have gained parameters since. The samples are fixed, so their draws are the same.
#[test]
fn configs_of_the_second_release_give_the_cells_that_they_gave() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let old = Results::load(&stored.join("record-2.json")).unwrap();
    let [given, resolved] = ["grid-2.toml", "resolved-2.toml"]
        .map(|name| Sweep::load(&stored.join(name), &[], &Registry::default()).unwrap());
    assert_eq!(given.resolved(), resolved.resolved());
    let new = given.summarise(&given.run());
    assert_eq!((&new.layout, &new.axes, new.rows.len()), (&old.layout, &old.axes, old.rows.len()));
    for (new, old) in new.rows.iter().zip(&old.rows) {
        assert!(holds(&json!(new.settings), &json!(old.settings)), "{:?}", old.settings);
        assert_eq!(new.published, old.published);
        assert_eq!(new.summary.with_pause.value, old.summary.with_pause.value);
    }
}
