//! What is plotted against what. Drawing is in `svg`.

mod axis;
mod svg;

use regpat_harness::{Measure, Results, Row, Settings};

use crate::columns::{describe, setting};
use crate::groups::group_by;
use crate::threshold::Thresholds;
use axis::Axis;

/// More lines than this cannot be told apart.
const MAX_SERIES: usize = 8;
/// A bound this many times above all results would flatten them, so it is left to the table.
const DISTANT_BOUND: f64 = 1e4;
const THRESHOLD: &str = "threshold";

/// One measure of a sweep, with 95% error bars and any published points.
#[derive(Clone, Debug)]
pub struct Plot {
    name: &'static str,
    title: String,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
}

#[derive(Clone, Debug)]
struct Series {
    name: String,
    points: Vec<(f64, Marks)>,
}

/// What one row puts on a plot.
#[derive(Clone, Copy, Debug, Default)]
struct Marks {
    value: Option<f64>,
    interval: Option<(f64, f64)>,
    published: Option<f64>,
    bound: Option<f64>,
}

type Marked<'r> = (&'r Settings, Marks);

impl Plot {
    /// A plot of each measure that is not zero throughout, and of the config's threshold.
    pub fn all(results: &Results) -> Vec<Self> {
        let measures = Measure::ALL.into_iter().filter(|&measure| results.shows(measure));
        let mut plots = Vec::from_iter(Self::of_threshold(results));
        plots.extend(measures.map(|measure| Self::of(results, measure)));
        plots
    }

    /// The stem of its file: a column of `summary.csv`, or `threshold`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        Measure::ALL.map(Measure::name).into_iter().chain([THRESHOLD])
    }

    fn of(results: &Results, measure: Measure) -> Self {
        let (title, scale) = match measure {
            Measure::Correct => ("Targets learned, %", 100.0),
            Measure::Repetitions => ("Restarts a trial", 1.0),
            Measure::WithoutPause => ("Positive examples a trial (without pause)", 1.0),
            Measure::WithPause => ("Draws a trial (with pause)", 1.0),
            Measure::PercentUsed => ("Positive examples used, %", 1.0),
        };
        let is_near = |row: &Row| {
            row.upper_bound.is_some_and(|bound| bound < DISTANT_BOUND * row.summary.value(measure))
        };
        let with_bound = measure == Measure::WithPause && results.rows.iter().any(is_near);
        let marks = |row: &Row| {
            let per = |runs: u32| if measure.is_total() { scale / f64::from(runs) } else { 1.0 };
            let (summary, ours) = (&row.summary, per(row.summary.trials));
            let published = row.published.as_ref();
            Marks {
                value: Some(summary.value(measure) * ours),
                interval: summary.interval(measure).map(|(low, high)| (low * ours, high * ours)),
                published: published
                    .and_then(|p| Some(p.values.get(&measure)?.value * per(p.runs))),
                bound: row.upper_bound.filter(|_| with_bound),
            }
        };
        let rows: Vec<_> = results.rows.iter().map(|row| (&row.settings, marks(row))).collect();
        let x = results.layout.x.as_ref();
        Self::new(measure.name(), title.to_owned(), &rows, &results.axes, x, !measure.is_total())
    }

    fn of_threshold(results: &Results) -> Option<Self> {
        let Thresholds { heading, axes, groups } = Thresholds::of(results)?;
        let marks = |value, row: &Row| Marks { value, bound: row.upper_bound, ..Marks::default() };
        let rows: Vec<_> =
            groups.iter().map(|g| (&g.first.settings, marks(g.least, g.first))).collect();
        Some(Self::new(THRESHOLD, heading.replacen('l', "L", 1), &rows, &axes, None, true))
    }

    fn new(
        name: &'static str,
        title: String,
        rows: &[Marked],
        axes: &[String],
        wanted_x: Option<&String>,
        may_be_logarithmic: bool,
    ) -> Self {
        let settings: Vec<&Settings> = rows.iter().map(|row| row.0).collect();
        let along = choose_x(&settings, axes, wanted_x);
        let (x, places) = place(&settings, &along);
        let across: Vec<String> =
            axes.iter().filter(|axis| !along.contains(axis)).cloned().collect();
        let groups = group_by(rows.iter().zip(places), |(row, _)| describe(row.0, &across));
        // Within a category the series stand side by side, so that none hides another.
        let count = groups.len() as f64;
        let spread = if x.is_categorical { 0.66 / count } else { 0.0 };
        let series = |(group, index): (Vec<(&Marked, f64)>, u32)| {
            let shift = spread * (f64::from(index) - (count - 1.0) / 2.0);
            let mut points: Vec<_> = group.iter().map(|(row, x)| (x + shift, row.1)).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            Series { name: describe(group[0].0.0, &across), points }
        };
        let centres = rows.iter().flat_map(|(_, m)| [m.value, m.published, m.bound]).flatten();
        let ends = rows.iter().filter_map(|(_, marks)| marks.interval).flat_map(<[f64; 2]>::from);
        let y = Axis::of_values(centres.collect(), ends.collect(), may_be_logarithmic);
        Self { name, title, x, y, series: groups.into_iter().zip(0..).map(series).collect() }
    }
}

/// The settings along the x axis; the others tell the lines apart.
///
/// One number is best, and of those one of the target's with many values. Failing that, the targets
/// are set side by side, and failing that, the rows.
fn choose_x(rows: &[&Settings], axes: &[String], wanted: Option<&String>) -> Vec<String> {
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
    let choices =
        [best.into_iter().cloned().collect(), axes.iter().filter(of_target).cloned().collect()];
    choices.into_iter().find(few_lines).unwrap_or_else(|| axes.to_vec())
}

/// The x axis, and each row's place on it.
fn place(rows: &[&Settings], along: &[String]) -> (Axis, Vec<f64>) {
    // Which kind of target it is shows in whether it has a block length.
    let shown: Vec<_> = along.iter().filter(|axis| along.len() == 1 || *axis != "target").collect();
    let title = shown.iter().map(|axis| axis.replace('_', " ")).collect::<Vec<_>>().join(" / ");
    if let [axis] = along
        && let Some(places) = rows.iter().map(|row| row.number(axis)).collect::<Option<Vec<_>>>()
    {
        return (Axis::of_setting(title, &places), places);
    }
    let part = |row: &Settings, axis: &str| {
        Some(setting(row, axis)).filter(|text| !text.is_empty()).unwrap_or("–".into())
    };
    let mut labels: Vec<String> = Vec::new();
    let mut place = |row: &&Settings| {
        let label = shown.iter().map(|axis| part(row, axis)).collect::<Vec<_>>().join(" / ");
        labels.iter().position(|known| *known == label).unwrap_or_else(|| {
            labels.push(label);
            labels.len() - 1
        }) as f64
    };
    let places = rows.iter().map(&mut place).collect();
    (Axis::of_categories(title, labels), places)
}
