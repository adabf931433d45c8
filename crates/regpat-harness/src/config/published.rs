//! The `[[published]]` tables.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde_json::Value;

use crate::document::{self, Document, Fault, Section, unknown};
use crate::grid::{Cell, setting_names};
use crate::{Measure, Published, Rounded};

/// The paper's runs a row.
const RUNS: u32 = 1000;
const KEYS: [&str; 4] = ["runs", "least_sd", "restart", "upper_bound"];

/// Gives each published row to the cells that it describes. Counts the rows that describe none.
pub(super) fn attach(
    root: &Section,
    document: &Document,
    cells: &mut [Cell],
) -> Result<usize, Fault> {
    let mut unmatched = 0;
    for mut row in root.tables("published")?.unwrap_or_default() {
        let header = row.empty();
        let published = take_values(&mut row, document)?;
        let mut selectors = Vec::new();
        for (key, span, node) in row.entries() {
            if !setting_names(cells).any(|known| known == key) {
                let known = setting_names(cells).chain(KEYS).chain(Measure::ALL.map(Measure::name));
                return Err(Fault::new(span, unknown("key", key, known)));
            }
            selectors.push((key, document::read::<Value>(node.clone())?));
        }
        let describes = |cell: &&mut Cell| {
            let holds = |(key, wanted): &(&str, Value)| {
                cell.settings.get(key).is_some_and(|v| same(v, wanted))
            };
            selectors.iter().all(holds)
        };
        let described: Vec<_> = cells.iter_mut().filter(describes).collect();
        unmatched += usize::from(described.is_empty());
        for cell in described {
            if cell.published.replace(published.clone()).is_some() {
                return Err(header.blame("", "an earlier published row describes the same cell"));
            }
        }
    }
    Ok(unmatched)
}

/// Takes the published values out of `row`, which leaves the settings that say where they belong.
fn take_values(row: &mut Section, document: &Document) -> Result<Published, Fault> {
    let whole = row.clone();
    let runs = row.take::<NonZeroU32>("runs")?.map_or(RUNS, NonZeroU32::get);
    let least_sd: BTreeMap<Measure, f64> = row.take("least_sd")?.unwrap_or_default();
    let restart: BTreeMap<Measure, f64> = row.take("restart")?.unwrap_or_default();
    let upper_bound: Option<f64> = row.take("upper_bound")?;
    let in_range = |value: &f64| (0.0..=1e300).contains(value);
    for (key, sound) in [
        ("least_sd", least_sd.values().all(in_range)),
        ("restart", restart.values().all(in_range)),
        ("upper_bound", upper_bound.iter().all(in_range)),
    ] {
        if !sound {
            return Err(whole.blame(key, "expected numbers from 0 to 1e300"));
        }
    }
    let mut values = BTreeMap::new();
    for (key, _, node) in whole.entries() {
        let Some(measure) = Measure::ALL.into_iter().find(|m| m.name() == key) else { continue };
        let value: f64 = row.take(key)?.unwrap_or_default();
        let most = measure.most(runs);
        if !(0.0..=most).contains(&value) || (measure.is_total() && value.fract() != 0.0) {
            let kind = if measure.is_total() { "a whole number" } else { "a number" };
            return Err(whole.blame(key, format!("expected {kind} from 0 to {most}")));
        }
        values.insert(measure, Rounded { value, step: last_digit(document.text(node.span())) });
    }
    let is_cost = |measure: &Measure| matches!(measure, Measure::WithoutPause | Measure::WithPause);
    if !restart.keys().all(|measure| is_cost(measure) && values.contains_key(&Measure::Repetitions))
    {
        let cause = "this takes `without_pause` and `with_pause`, in a row that has `repetitions`";
        return Err(whole.blame("restart", cause));
    }
    Ok(Published { runs, values, least_sd, restart, upper_bound })
}

/// The worth of a number's last written digit: 0.01 for `4.60`, 10⁵ for `1.9e6`.
fn last_digit(literal: &str) -> f64 {
    let literal = literal.replace('_', "").to_lowercase();
    let (digits, exponent) = literal.split_once('e').unwrap_or((&literal, "0"));
    let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    10_f64.powf((exponent.parse().unwrap_or(0.0) - decimals as f64).clamp(-20.0, 40.0))
}

/// Equality in which 2 is 2.0, and a keyword's case does not count.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::String(a), Value::String(b)) => a == b || *a == b.to_lowercase(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}
