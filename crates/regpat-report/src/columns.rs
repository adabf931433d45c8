//! What a table's columns are, and how rows and values are named.

use regpat_harness::{
    Bound, CellResult, Check, Claims, Compared, Measure, Misses, Results, Settings,
};

use crate::numbers::{SCIENTIFIC_FROM, exact, grouped, readable};
use crate::table::{Column, Entry, Style, Table};

/// The unit of the bounds in the paper's Figure 1.
const TRILLION: f64 = 1e12;

impl Table {
    /// One row a cell, with the paper's columns, 95% intervals, and any published values.
    pub fn of(results: &Results) -> Self {
        Self::checked(results, &Check::of([results]))
    }

    pub(crate) fn checked(results: &Results, check: &Check) -> Self {
        let rows = &results.rows;
        let mut columns = setting_columns(&rows.iter().collect::<Vec<_>>(), &results.axes);
        if rows.iter().any(|row| row.summary.trials != results.trials) {
            let done = rows.iter().map(|row| grouped(row.summary.trials.into(), 0));
            columns.push(Column::values("trials", done));
        }
        for measure in Measure::ALL {
            let theirs: Vec<_> = rows.iter().map(|row| published(row, measure)).collect();
            let is_published = theirs.iter().any(Option::is_some);
            let is_idle = measure == Measure::Repetitions || results.fixed_samples;
            if is_idle && !is_published && !is_informative(results, measure) {
                continue;
            }
            let mut ours: Vec<_> = rows.iter().map(|row| estimate(row, measure)).collect();
            let here = |c: &&Compared| c.sweep == results.name && c.measure == measure;
            check.disagreements().filter(here).for_each(|c| ours[c.row].disagrees = true);
            columns.push(Column::values(&heading(measure), ours));
            if is_published {
                columns.push(published_column(theirs));
            }
            if measure == Measure::Correct {
                columns.extend(failure_columns(rows));
            }
            if measure == Measure::WithoutPause && rows.iter().any(|row| row.lower_bound.is_some())
            {
                let bounds =
                    rows.iter().map(|row| row.lower_bound.map(readable).unwrap_or_default());
                columns.push(Column::values("lower bound", bounds));
            }
        }
        columns.extend(bound_columns(results));
        Self { columns }
    }
}

/// Whether `measure` says anything that the settings do not.
pub(crate) fn is_informative(results: &Results, measure: Measure) -> bool {
    results.shows(measure) && (measure.is_total() || !results.fixed_samples)
}

/// How the trials that are not correct ended, as far as there are any of each kind.
fn failure_columns(rows: &[CellResult]) -> Vec<Column> {
    let count = |count: u32| grouped(count.into(), 0);
    let mut columns = Vec::new();
    if rows.iter().any(|row| row.summary.gave_up > 0) {
        let cells = rows.iter().map(|row| count(row.summary.gave_up));
        columns.push(Column::values("gave up", cells));
    }
    let misses = rows.iter().map(|row| row.summary.misses.unwrap_or_default());
    if misses.clone().any(|misses| misses != Misses::default()) {
        let cells = misses.map(|m| [m.too_wide, m.too_narrow, m.neither].map(count).join(" / "));
        columns.push(Column::values("too wide / narrow / neither", cells));
    }
    let sure = rows.iter().map(|row| row.summary.calibration.sure());
    if sure.clone().any(|sure| sure.is_some()) {
        let text = |sure: Claims| format!("{} of {}", count(sure.wrong), count(sure.answers));
        let cells = sure.map(|sure| sure.map(text).unwrap_or_default());
        columns.push(Column::values("sure but wrong", cells));
    }
    columns
}

pub(crate) fn heading(measure: Measure) -> String {
    measure.name().replace("percent_", "% ").replace('_', " ")
}

/// A column for each axis, or the learner's name alone if there is none.
pub(crate) fn setting_columns(rows: &[&CellResult], axes: &[String]) -> Vec<Column> {
    let fallback = ["learner".to_owned()];
    let column = |axis: &String| {
        let is_number = rows.iter().any(|row| row.settings.number(axis).is_some());
        let style = if is_number { Style::NumericLabel } else { Style::Label };
        Column::new(
            &axis.replace('_', " "),
            style,
            rows.iter().map(|row| setting(&row.settings, axis)),
        )
    };
    if axes.is_empty() { &fallback } else { axes }.iter().map(column).collect()
}

/// A setting as it is shown, which for a large number is not as it is typed.
pub(crate) fn setting(settings: &Settings, name: &str) -> String {
    settings.number(name).filter(|&x| x >= 1000.0).map_or_else(|| settings.text(name), exact)
}

/// Names a cell by its values on these axes, as in `alphabet 2, terminals 10`.
pub fn describe(settings: &Settings, axes: &[String]) -> String {
    // A keyword speaks for itself. `uniform min=1 max=9` could be the lengths or the gaps.
    let is_vague = |text: &str| ["true", "false"].contains(&text) || text.contains('=');
    let name = |axis: &String| match setting(settings, axis) {
        text if text.is_empty() => None,
        text if settings.number(axis).is_some() || is_vague(&text) => {
            Some(format!("{} {text}", axis.replace('_', " ")))
        }
        text => Some(text),
    };
    axes.iter().filter_map(name).collect::<Vec<_>>().join(", ")
}

/// A sentence on a comparison that was made on `results`.
pub fn disagreement(results: &Results, comparison: &Compared) -> String {
    let (row, measure) = (&results.rows[comparison.row], comparison.measure);
    format!(
        "{} ({}): {} is {}, published {} (p = {:.0e})",
        results.name,
        describe(&row.settings, &results.axes),
        heading(measure),
        estimate(row, measure).text,
        published(row, measure).unwrap_or_default(),
        comparison.p_value,
    )
}

pub(crate) fn estimate(row: &CellResult, measure: Measure) -> Entry {
    let value = row.summary.value(measure);
    let show = |x| match measure {
        Measure::Correct | Measure::Repetitions => grouped(x, 0),
        Measure::PercentUsed if x >= 1.0 => grouped(x, 2),
        _ => readable(x),
    };
    let text = show(value);
    let decimals = text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let interval = row.summary.interval(measure).map(|(low, high)| match measure {
        Measure::Correct => format!("({}–{})", show(low), show(high)),
        _ if value >= SCIENTIFIC_FROM => format!("± {:.0}%", 100.0 * (high - value) / value),
        _ => format!("± {}", grouped(high - value, decimals)),
    });
    let shows = |interval: &String| interval.contains(|c| ('1'..='9').contains(&c));
    Entry { text, interval: interval.filter(shows), disagrees: false }
}

pub(crate) fn published(row: &CellResult, measure: Measure) -> Option<String> {
    let published = row.published.as_ref()?;
    let rounded = published.values.get(&measure)?;
    let text = match measure {
        Measure::PercentUsed => grouped(rounded.value, -rounded.step.log10().round() as usize),
        _ if measure.is_total() => grouped(rounded.value, 0),
        _ => readable(rounded.value),
    };
    let same_scale = !measure.is_total() || published.runs == row.summary.trials;
    Some(if same_scale { text } else { format!("{text} in {}", grouped(published.runs.into(), 0)) })
}

fn published_column(values: Vec<Option<String>>) -> Column {
    Column::new("published", Style::Published, values.into_iter().map(Option::unwrap_or_default))
}

fn bound_columns(results: &Results) -> Vec<Column> {
    let ours: Vec<_> = results.rows.iter().map(|row| row.upper_bound).collect();
    let theirs: Vec<_> =
        results.rows.iter().map(|row| row.published.as_ref()?.upper_bound).collect();
    let in_trillions = results.layout.bound == Some(Bound::Theorem3)
        && ours.iter().flatten().all(|bound| (TRILLION..1e24).contains(bound));
    let show = |bounds: &[Option<f64>]| {
        let show =
            |bound| if in_trillions { grouped(bound / TRILLION, 0) } else { readable(bound) };
        bounds.iter().map(|bound| bound.map(show)).collect::<Vec<_>>()
    };
    let mut columns = Vec::new();
    if ours.iter().any(Option::is_some) {
        let heading = if in_trillions { "upper bound (×10¹²)" } else { "upper bound" };
        let cells = show(&ours).into_iter().map(Option::unwrap_or_default);
        columns.push(Column::values(heading, cells));
        columns.extend(theirs.iter().any(Option::is_some).then(|| published_column(show(&theirs))));
    }
    columns
}
