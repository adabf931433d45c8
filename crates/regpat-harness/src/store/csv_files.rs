//! `summary.csv`, `trials.csv`, `pairs.csv` and `times.csv`.

use std::borrow::Cow;
use std::io::{self, Write};

use regpat_page::{disarmed, disarmed_text};
use serde_json::Value;

use crate::{CellResult, Results, Trial};

pub(crate) const TIMES: &str = "times.csv";
pub(crate) const TIMES_HEADER: &str = "cell,trial,seconds";

/// A pattern is disarmed by an escape, so that it still parses to itself.
fn disarmed_pattern(pattern: &str) -> String {
    match disarmed_text(pattern.as_bytes().into()) {
        Cow::Borrowed(_) => pattern.to_owned(),
        Cow::Owned(_) => format!(r"\x{:02X}{}", pattern.as_bytes()[0], &pattern[1..]),
    }
}

pub(crate) fn write_summary(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let (mut csv, table) = (csv::Writer::from_writer(out), results.table());
    let names = || table.first().into_iter().flat_map(|row| row.keys());
    csv.write_record(names().map(|name| disarmed(name.as_bytes().into())))?;
    for (columns, CellResult { settings, .. }) in table.iter().zip(&results.rows) {
        let cell = |(name, value): (&String, &Value)| match value.as_f64() {
            _ if name == "pattern" => disarmed_pattern(&settings.text(name)),
            Some(figure) if settings.get(name).is_none() => number(figure),
            _ => settings.text(name),
        };
        let record: Vec<_> = columns.iter().map(cell).collect();
        csv.write_record(record.iter().map(|cell| disarmed(cell.as_bytes().into())))?;
    }
    csv.flush()
}

/// Twelve significant digits, which hides the rounding in sums.
fn number(value: f64) -> String {
    let scientific = format!("{value:.11e}");
    match scientific.parse::<f64>() {
        Ok(rounded) if rounded.abs() < 1e15 => rounded.to_string(),
        _ => scientific,
    }
}

pub(crate) fn write_trials(trials: &[Trial], out: &mut dyn Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let counts = ["repetitions", "without_pause", "with_pause", "used"];
    csv.write_record(["cell", "trial", "target", "hypothesis"].iter().chain(&counts).chain(&[
        "verdict",
        "miss",
        "confidence",
    ]))?;
    for trial in trials {
        csv.serialize((
            trial.id.cell,
            trial.id.trial,
            disarmed_pattern(&trial.target),
            trial.hypothesis.as_deref().map(disarmed_pattern),
            trial.repetitions,
            trial.without_pause,
            trial.with_pause,
            trial.used,
            trial.verdict.to_string(),
            trial.miss.map(|miss| miss.to_string()),
            trial.confidence.map(number),
        ))?;
    }
    csv.flush()
}

pub(crate) fn write_pairs(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let sides = ["cell", "learner", "alone_correct"]
        .map(|name| ["a", "b"].map(|side| format!("{name}_{side}")));
    let figures = ["p_value", "examples_ratio", "examples_ratio_low", "examples_ratio_high"];
    csv.write_record(sides.iter().flatten().map(String::as_str).chain(figures))?;
    for pair in &results.pairs {
        let mut record = pair.rows.map(|row| (row + 1).to_string()).to_vec();
        record.extend(pair.rows.map(|row| results.rows[row].settings.text("learner")));
        record.extend(pair.alone_correct.map(|count| count.to_string()));
        record.push(format!("{:.3e}", pair.p_value));
        let ratio = pair.examples.map(|r| [r.value, r.interval.0, r.interval.1].map(number));
        record.extend(ratio.unwrap_or_default());
        csv.write_record(record.iter().map(|cell| disarmed(cell.as_bytes().into())))?;
    }
    csv.flush()
}

pub(crate) fn write_times(trials: &[Trial], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{TIMES_HEADER}")?;
    trials.iter().try_for_each(|Trial { id, time, .. }| {
        writeln!(out, "{},{},{:.6}", id.cell, id.trial, time.0)
    })
}
