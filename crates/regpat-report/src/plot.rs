//! What is plotted against what. Drawing is in `svg`.

mod axis;
mod layout;
mod legend;
mod marker;
mod series;
mod svg;

use regpat_harness::{Calibration, CellResult, Claims, Measure, Results, Settings};

use crate::columns::{describe, is_informative};
use crate::comparisons::split_axes;
use crate::groups::group_by;
use crate::table::{Column, Table};
use crate::threshold::Thresholds;
use axis::Axis;
use layout::{choose_x, place};
use series::{Marks, Series};
use svg::Chart;

/// A bound this many times above all results would flatten them, so it is left to the table.
const DISTANT_BOUND: f64 = 1e4;
/// The share of a category's width over which its points are spread, so that none hides another.
const DODGE: f64 = 0.5;
/// Smaller chances of error are plotted as this, since no sweep has the trials to test them.
const LEAST_DOUBT: f64 = 1e-5;

/// One measure of a sweep, with 95% error bars and any published points.
#[derive(Clone, Debug)]
pub struct Plot {
    name: &'static str,
    chart: Chart,
}

/// How a quantity is scaled.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    Linear,
    /// Logarithmic if its values span decades.
    Open,
    /// Logarithmic in both axes, with a fitted exponent.
    Power,
}

type Marked<'r> = (&'r Settings, Marks);

impl Plot {
    /// A plot of the config's threshold, of each measure that says something, and of the
    /// learners' confidence.
    pub fn all(results: &Results) -> Vec<Self> {
        let measures = Measure::ALL.into_iter().filter(|&measure| is_informative(results, measure));
        let mut plots = Vec::from_iter(Self::of_threshold(results));
        plots.extend(measures.map(|measure| Self::of(results, measure)));
        plots.extend(Self::of_calibration(results));
        plots
    }

    /// The stem of its file: a column of `summary.csv`, `threshold` or `calibration`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// A standalone SVG document.
    pub fn svg(&self) -> String {
        self.chart.svg()
    }

    pub(crate) fn is_wide(&self) -> bool {
        self.chart.is_wide()
    }

    fn of(results: &Results, measure: Measure) -> Self {
        let (title, unit, scale) = match measure {
            Measure::Correct => ("targets learned, %", 100.0, Scale::Linear),
            Measure::Repetitions => ("restarts a trial", 1.0, Scale::Linear),
            Measure::WithoutPause => {
                ("positive examples (without pause)", 1.0, cost_scale(results))
            }
            Measure::WithPause => ("draws (with pause)", 1.0, cost_scale(results)),
            Measure::PercentUsed => ("positive examples used, %", 1.0, Scale::Open),
        };
        let is_near = |row: &CellResult| {
            row.upper_bound.is_some_and(|bound| bound < DISTANT_BOUND * row.summary.value(measure))
        };
        let with_bound = measure == Measure::WithPause && results.rows.iter().any(is_near);
        let marks = |row: &CellResult| {
            let per = |runs: u32| if measure.is_total() { unit / f64::from(runs) } else { 1.0 };
            let (summary, ours) = (&row.summary, per(row.summary.trials));
            let published = row.published.as_ref();
            Marks {
                value: Some(summary.value(measure) * ours),
                interval: summary.interval(measure).map(|(low, high)| (low * ours, high * ours)),
                published: published
                    .and_then(|p| Some(p.values.get(&measure)?.value * per(p.runs))),
                bound: row.upper_bound.filter(|_| with_bound),
                lower_bound: row.lower_bound.filter(|_| measure == Measure::WithoutPause),
            }
        };
        let rows: Vec<_> = results.rows.iter().map(|row| (&row.settings, marks(row))).collect();
        let curve = results.axes.iter().find(|axis| results.fixed_samples && *axis == "examples");
        let x = results.layout.x.as_ref().or(curve);
        Self { name: measure.name(), chart: chart(title, &rows, &results.axes, x, scale) }
    }

    fn of_threshold(results: &Results) -> Option<Self> {
        let Thresholds { heading, axes, groups } = Thresholds::of(results)?;
        let marks =
            |value, row: &CellResult| Marks { value, bound: row.upper_bound, ..Marks::default() };
        let rows: Vec<_> =
            groups.iter().map(|g| (&g.first.settings, marks(g.least, g.first))).collect();
        Some(Self {
            name: "threshold",
            chart: chart(&heading, &rows, &axes, None, cost_scale(results)),
        })
    }

    /// How often each learner is wrong, against how often it claims to be, over all its rows. A class
    /// with no wrong answer has a bar and no point.
    fn of_calibration(results: &Results) -> Option<Self> {
        let (own, _) = split_axes(results);
        let claiming = results.rows.iter().filter(|row| row.summary.calibration.sure().is_some());
        let point = |claims: &Claims| {
            let share = |count: f64| (count / f64::from(claims.answers)).max(LEAST_DOUBT);
            let (low, high) = claims.interval();
            let value = (claims.wrong > 0).then(|| share(claims.wrong.into()));
            let interval = Some((low.max(LEAST_DOUBT), high.max(LEAST_DOUBT)));
            (share(claims.expected), Marks { value, interval, ..Marks::default() })
        };
        let series = |rows: Vec<&CellResult>| {
            let classes = rows.iter().flat_map(|row| row.summary.calibration.classes());
            let points =
                Calibration::from_iter(classes.copied()).classes().iter().map(point).collect();
            Series { name: describe(&rows[0].settings, &own), points, fit: None }
        };
        let learners = group_by(claiming, |row| describe(&row.settings, &own));
        let axis = |title: &str| Axis::logarithmic(LEAST_DOUBT, 1.0).titled(title);
        let chart = Chart {
            x: axis("claimed chance of a wrong answer"),
            y: axis("share of wrong answers"),
            series: learners.into_iter().map(series).collect(),
            has_diagonal: true,
        };
        (!chart.series.is_empty()).then_some(Self { name: "calibration", chart })
    }
}

impl Table {
    /// The powers that a config's `report.exponent` asks for, each with its standard error; `None`
    /// if no line has the points for one.
    pub fn exponents(results: &Results) -> Option<Self> {
        let plots = results.layout.exponent.then(|| Plot::all(results))?;
        let fits = plots.iter().flat_map(|Plot { chart, .. }| {
            chart.series.iter().filter_map(move |series| Some((chart, &series.name, series.fit?)))
        });
        let fits: Vec<_> = fits.collect();
        let mut columns = vec![
            Column::labels("of", fits.iter().map(|(chart, ..)| chart.y.title.clone())),
            Column::labels("by", fits.iter().map(|(chart, ..)| chart.x.title.clone())),
        ];
        if fits.iter().any(|(_, line, _)| !line.is_empty()) {
            columns.push(Column::labels("for", fits.iter().map(|&(_, line, _)| line.clone())));
        }
        columns.push(Column::values("exponent", fits.iter().map(|(.., fit)| fit.to_string())));
        (!fits.is_empty()).then_some(Self { columns })
    }
}

fn cost_scale(results: &Results) -> Scale {
    if results.layout.exponent { Scale::Power } else { Scale::Open }
}

fn chart(
    title: &str,
    rows: &[Marked],
    axes: &[String],
    wanted_x: Option<&String>,
    scale: Scale,
) -> Chart {
    let settings: Vec<&Settings> = rows.iter().map(|row| row.0).collect();
    let along = choose_x(&settings, axes, wanted_x);
    let (x, places) = place(&settings, &along, scale == Scale::Power);
    let is_fitted = scale == Scale::Power && !x.is_categorical;
    let across: Vec<String> = axes.iter().filter(|axis| !along.contains(axis)).cloned().collect();
    let groups = group_by(rows.iter().zip(places), |(row, _)| describe(row.0, &across));
    let count = groups.len() as f64;
    let spread = if x.is_categorical { DODGE / count } else { 0.0 };
    let series = |(group, index): (Vec<(&Marked, f64)>, u32)| {
        let shift = spread * (f64::from(index) - (count - 1.0) / 2.0);
        let mut points: Vec<_> = group.iter().map(|(row, x)| (x + shift, row.1)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut series = Series { name: describe(group[0].0.0, &across), points, fit: None };
        if is_fitted {
            series.fit_power_law();
        }
        series
    };
    let centres: Vec<_> = rows
        .iter()
        .flat_map(|(_, m)| [m.value, m.published, m.bound, m.lower_bound])
        .flatten()
        .collect();
    let ends: Vec<_> =
        rows.iter().filter_map(|(_, marks)| marks.interval).flat_map(<[f64; 2]>::from).collect();
    let y = match scale {
        Scale::Linear => Axis::of_counts(&centres, &ends),
        _ => Axis::of_amounts(&centres, &ends, is_fitted),
    };
    let series = groups.into_iter().zip(0..).map(series).collect();
    Chart { x, y: y.titled(title), series, has_diagonal: false }
}
