//! The names of the columns of `summary.csv`.

use crate::Measure;

pub(crate) const SETTINGS: [&str; 4] = ["learner", "alphabet", "block_length", "terminals"];
pub(crate) const COUNTS: [&str; 3] = ["trials", "correct", "gave_up"];
pub(crate) const MEANS: [Measure; 3] =
    [Measure::WithoutPause, Measure::WithPause, Measure::PercentUsed];
pub(crate) const MORE: [&str; 4] = ["wrong_terminals", "wrong_variables", "upper_bound", "cell"];

/// After all the columns of 0.1.0, whose places stay.
pub(crate) const LATER: [&str; 6] =
    ["too_wide", "too_narrow", "neither", "sure", "sure_wrong", "lower_bound"];

/// Whether `summary.csv` has a column of this name that a learner's parameter must not take.
pub(crate) fn is_column(name: &str) -> bool {
    let measures = Measure::ALL.map(Measure::name);
    let of_measure = measures.iter().any(|measure| name.starts_with(measure));
    of_measure || COUNTS.contains(&name) || MORE.contains(&name) || LATER.contains(&name)
}
