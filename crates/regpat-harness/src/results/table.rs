//! The results as plain rows: what `summary.csv` holds.

use serde_json::{Map, Value, json};

use super::{CellResult, Results};
use crate::Measure;
use crate::columns::{COUNTS, LATER, MEANS, MORE, SETTINGS};

impl Results {
    /// A row for each cell, with the columns of `summary.csv` in their order. An empty one is null.
    pub fn table(&self) -> Vec<Map<String, Value>> {
        self.rows.iter().zip(1..).map(|(row, cell)| self.columns_of(row, cell)).collect()
    }

    fn columns_of(&self, row: &CellResult, cell: u32) -> Map<String, Value> {
        let (summary, mut all) = (&row.summary, Map::new());
        let mut add = |names: &[&str], values: &[Value]| {
            all.extend(names.iter().map(|&name| name.to_owned()).zip(values.iter().cloned()));
        };
        let setting = |name: &str| json!(row.settings.get(name));
        add(&SETTINGS, &SETTINGS.map(setting));
        add(&COUNTS, &[summary.trials, summary.correct, summary.gave_up].map(Value::from));
        add(&["repetitions"], &[json!(summary.value(Measure::Repetitions) as u64)]);
        add(&MEANS.map(Measure::name), &MEANS.map(|measure| json!(summary.value(measure))));
        self.axes.iter().for_each(|axis| add(&[axis], &[setting(axis)]));
        let (terminals, variables) = (summary.wrong_terminals, summary.wrong_variables);
        add(&MORE, &[json!(terminals), json!(variables), json!(row.upper_bound), json!(cell)]);
        for measure in Measure::ALL {
            let (name, (low, high)) = (measure.name(), summary.interval(measure).unzip());
            add(&[&format!("{name}_low"), &format!("{name}_high")], &[json!(low), json!(high)]);
        }
        for measure in MEANS {
            let sd = summary.mean(measure).map(|mean| mean.sd);
            add(&[&format!("{}_sd", measure.name())], &[json!(sd)]);
        }
        let misses = summary.misses.map(|m| [m.too_wide, m.too_narrow, m.neither].map(Value::from));
        let sure = summary.calibration.sure().map(|s| [s.answers, s.wrong].map(Value::from));
        let later =
            [&misses.unwrap_or_default()[..], &sure.unwrap_or_default(), &[json!(row.lower_bound)]];
        add(&LATER, &later.concat());
        all
    }
}
