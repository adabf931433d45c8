//! Tables that set learners beside each other, and our values beside what the check would accept.

use regpat_harness::{CellResult, Check, Compared, Measure, Pair, Results};

use crate::columns::{describe, estimate, heading, published, setting, setting_columns};
use crate::groups::group_by;
use crate::numbers::{grouped, readable};
use crate::table::{Column, Entry, Style, Table};

impl Table {
    /// The short table that the config asks for, if any: its threshold, or the cheapest settings.
    pub fn digest(results: &Results) -> Option<Self> {
        Self::threshold(results).or_else(|| Self::cheapest(results))
    }

    /// Learners that met the same targets, two by two; `None` if there is only one.
    pub fn pairs(results: &Results) -> Option<Self> {
        let pairs = Some(&results.pairs).filter(|pairs| !pairs.is_empty())?;
        let (own, shared) = split_axes(results);
        let row = |pair: &Pair, side: usize| &results.rows[pair.rows[side]];
        let mut columns =
            shared_columns(&pairs.iter().map(|p| row(p, 0)).collect::<Vec<_>>(), &shared);
        for (side, name) in ["A", "B"].into_iter().enumerate() {
            let names = pairs.iter().map(|pair| describe(&row(pair, side).settings, &own));
            columns.push(Column::labels(name, names));
        }
        for (side, name) in ["only A correct", "only B correct"].into_iter().enumerate() {
            let counts = pairs.iter().map(|pair| grouped(pair.alone_correct[side].into(), 0));
            columns.push(Column::values(name, counts));
        }
        let p_value = |pair: &Pair| match pair.p_value {
            ..1e-3 => "< 0.001".to_owned(),
            p_value => grouped(p_value, 3),
        };
        columns.push(Column::values("p", pairs.iter().map(p_value)));
        let ratio = |pair: &Pair| Entry {
            text: pair.examples.map(|ratio| readable(ratio.value)).unwrap_or_default(),
            interval: (pair.examples.map(|ratio| ratio.interval))
                .map(|(low, high)| format!("({}–{})", readable(low), readable(high))),
            disagrees: false,
        };
        if !results.fixed_samples {
            columns.push(Column::values("examples, B ÷ A", pairs.iter().map(ratio)));
        }
        Some(Self { columns })
    }

    /// The table that a config's `report.cheapest` asks for: each learner's fewest examples among
    /// the settings that get the share correct. The last row has the geometric means, over the rows
    /// in which every learner has such settings.
    pub fn cheapest(results: &Results) -> Option<Self> {
        let (share, (own, shared)) = (results.layout.cheapest?, split_axes(results));
        let runs: Vec<&[CellResult]> = results.rows.chunks(results.learners.max(1)).collect();
        let learners = group_by(runs.first()?.iter().map(learner), String::clone);
        let examples = |row: &CellResult| row.summary.without_pause.value;
        let best = |run: &[CellResult], name: &String| {
            let rows = run.iter().filter(|row| learner(row) == *name && row.succeeds(share));
            rows.min_by(|a, b| examples(a).total_cmp(&examples(b))).cloned()
        };
        let is_whole =
            |run: &&&[CellResult]| learners.iter().all(|name| best(run, &name[0]).is_some());
        let whole: Vec<_> = runs.iter().filter(is_whole).collect();

        let mut columns =
            setting_columns(&runs.iter().map(|run| &run[0]).collect::<Vec<_>>(), &shared);
        let mut labels = [format!("mean of {}", whole.len())].into_iter();
        columns.iter_mut().for_each(|column| column.push(labels.next().unwrap_or_default()));
        let parameters: Vec<String> = own.into_iter().filter(|axis| axis != "learner").collect();
        for name in learners.iter().map(|names| &names[0]) {
            let chosen: Vec<_> = runs.iter().map(|run| best(run, name)).collect();
            let logarithms = whole.iter().filter_map(|run| Some(examples(&best(run, name)?).ln()));
            let mean = (logarithms.sum::<f64>() / whole.len() as f64).exp();
            let counts = chosen.iter().map(|row| row.as_ref().map(examples));
            let counts = counts.chain([Some(mean).filter(|mean| mean.is_finite())]);
            columns.push(Column::values(name, counts.map(|n| n.map_or("none".into(), readable))));
            let settings = chosen
                .iter()
                .map(|row| row.as_ref().map(|row| describe(&row.settings, &parameters)));
            let settings: Vec<_> = settings.chain([None]).map(Option::unwrap_or_default).collect();
            if settings.iter().any(|text| !text.is_empty()) {
                columns.push(Column::labels("with", settings));
            }
        }
        Some(Self { columns })
    }

    /// Each value of `results` that `check` compared, with the published values that it would have
    /// accepted; `None` if there are none.
    pub fn tolerances(results: &Results, check: &Check) -> Option<Self> {
        let compared: Vec<_> =
            check.comparisons.iter().filter(|c| c.sweep == results.name).collect();
        let rows: Vec<_> = compared.iter().map(|c| &results.rows[c.row]).collect();
        let mut columns = setting_columns(&rows, &results.axes);
        let mut add = |name, style, text: &dyn Fn(&CellResult, &Compared) -> String| {
            let cells = rows.iter().zip(&compared).map(|(row, compared)| text(row, compared));
            columns.push(Column::new(name, style, cells));
        };
        add("value", Style::Label, &|_, c| heading(c.measure));
        add("ours", Style::Value, &|row, c| estimate(row, c.measure).text);
        add("published", Style::Value, &|row, c| published(row, c.measure).unwrap_or_default());
        add("would pass", Style::Value, &|_, c| {
            let show = |x| if Measure::is_total(c.measure) { grouped(x, 0) } else { readable(x) };
            <[f64; 2]>::from(check.tolerance(c)).map(show).join("–")
        });
        let verdict = |c: &Compared| match check.has_power(c) {
            _ if check.disagreements().any(|other| other == c) => "differs",
            true => "agrees",
            false => "cannot tell",
        };
        add("verdict", Style::Label, &|_, c| verdict(c).to_owned());
        (!rows.is_empty()).then_some(Self { columns })
    }
}

/// The axes along which the learners differ, and the others.
pub(crate) fn split_axes(results: &Results) -> (Vec<String>, Vec<String>) {
    let run = results.rows.chunks(results.learners.max(1)).next().unwrap_or_default();
    let differs = |axis: &String| {
        run.iter().any(|row| setting(&row.settings, axis) != setting(&run[0].settings, axis))
    };
    results.axes.iter().cloned().partition(differs)
}

fn shared_columns(rows: &[&CellResult], axes: &[String]) -> Vec<Column> {
    if axes.is_empty() { Vec::new() } else { setting_columns(rows, axes) }
}

fn learner(row: &CellResult) -> String {
    row.settings.text("learner")
}
