//! Files that a release wrote must open in every later one. Add to `stored/`, and never edit it.

use std::path::Path;

use regpat_harness::{Measure, Registry, Results, Sweep};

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
