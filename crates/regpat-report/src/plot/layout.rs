//! Which settings go along the x axis, and where each row stands on it.

use regpat_harness::Settings;

use super::axis::Axis;
use crate::columns::{describe, setting};
use crate::groups::group_by;

/// More lines than this cannot be told apart.
const MAX_SERIES: usize = 8;

/// The settings along the x axis; the others tell the lines apart.
///
/// One number is best, and of those one of the target's with many values. Failing that, the targets
/// are set side by side; then the sources and parameters, so that each learner has a line for each
/// target; then all but the learner; and last the rows.
pub(super) fn choose_x(
    rows: &[&Settings],
    axes: &[String],
    wanted: Option<&String>,
) -> Vec<String> {
    if let Some(wanted) = wanted {
        return vec![wanted.clone()];
    }
    let distinct = |axes: &[String]| group_by(rows.iter(), |row| describe(row, axes)).len();
    let few_lines = |along: &Vec<String>| {
        let across: Vec<_> = axes.iter().filter(|axis| !along.contains(axis)).cloned().collect();
        !along.is_empty() && distinct(&across) <= MAX_SERIES
    };
    let of_target = |axis: &&String| Settings::TARGET.contains(&axis.as_str());
    let numbers = axes.iter().filter(|axis| rows.iter().all(|row| row.number(axis).is_some()));
    let best = numbers.max_by_key(|axis| (of_target(axis), distinct(&[axis.to_string()])));
    let choices = [
        best.into_iter().cloned().collect(),
        axes.iter().filter(of_target).cloned().collect(),
        axes.iter().filter(|axis| !of_target(axis) && *axis != "learner").cloned().collect(),
        axes.iter().filter(|axis| *axis != "learner").cloned().collect(),
    ];
    choices.into_iter().find(few_lines).unwrap_or_else(|| axes.to_vec())
}

/// The x axis, and each row's place on it.
pub(super) fn place(
    rows: &[&Settings],
    along: &[String],
    wants_logarithm: bool,
) -> (Axis, Vec<f64>) {
    // Which kind of target it is shows in whether it has a block length.
    let shown: Vec<_> = along.iter().filter(|axis| along.len() == 1 || *axis != "target").collect();
    let title = shown.iter().map(|axis| axis.replace('_', " ")).collect::<Vec<_>>().join(" / ");
    if let [axis] = along
        && let Some(places) = rows.iter().map(|row| row.number(axis)).collect::<Option<Vec<_>>>()
    {
        return (Axis::of_setting(title, &places, wants_logarithm), places);
    }
    let part = |row: &Settings, axis: &str| {
        Some(setting(row, axis)).filter(|text| !text.is_empty()).unwrap_or("–".into())
    };
    // Where rows lack several settings, naming those that they have is shorter than a row of dashes.
    let lacking =
        |row: &&Settings| shown.iter().filter(|axis| setting(row, axis).is_empty()).count();
    let is_sparse = rows.iter().all(|row| lacking(row) >= 2);
    let title = if is_sparse { String::new() } else { title };
    let mut labels: Vec<String> = Vec::new();
    let mut place = |row: &&Settings| {
        let parts = shown.iter().map(|axis| part(row, axis)).collect::<Vec<_>>();
        let label = if is_sparse { describe(row, along) } else { parts.join(" / ") };
        labels.iter().position(|known| *known == label).unwrap_or_else(|| {
            labels.push(label);
            labels.len() - 1
        }) as f64
    };
    let places = rows.iter().map(&mut place).collect();
    (Axis::of_categories(title, labels), places)
}
