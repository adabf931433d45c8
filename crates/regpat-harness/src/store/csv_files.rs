//! `summary.csv`, `trials.csv`, `pairs.csv` and `times.csv`.

use std::borrow::Cow;
use std::io::{self, Write};

use regpat_core::{disarmed, disarmed_text};

use crate::columns::{COUNTS, LATER, MEANS, MORE, SETTINGS};
use crate::{Measure, Results, Trial};

pub(crate) const TIMES_HEADER: &str = "cell,trial,seconds";

/// A pattern is disarmed by an escape, so that it still parses to itself.
fn disarmed_pattern(pattern: &str) -> String {
    match disarmed_text(pattern.as_bytes().into()) {
        Cow::Borrowed(_) => pattern.to_owned(),
        Cow::Owned(_) => format!(r"\x{:02X}{}", pattern.as_bytes()[0], &pattern[1..]),
    }
}

pub(crate) fn write_summary(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let axes: Vec<&str> =
        results.axes.iter().map(String::as_str).filter(|axis| !SETTINGS.contains(axis)).collect();
    let mut csv = csv::Writer::from_writer(out);
    let mut header: Vec<String> = (SETTINGS.iter().chain(&COUNTS).copied())
        .chain(["repetitions"])
        .chain(MEANS.map(Measure::name))
        .chain(axes.iter().copied())
        .chain(MORE)
        .map(str::to_owned)
        .collect();
    for measure in Measure::ALL {
        header.extend(["low", "high"].map(|end| format!("{}_{end}", measure.name())));
    }
    header.extend(MEANS.map(|measure| format!("{}_sd", measure.name())));
    header.extend(LATER.map(str::to_owned));
    csv.write_record(header.iter().map(|name| disarmed(name.as_bytes().into())))?;

    for (row, cell) in results.rows.iter().zip(1..) {
        let (summary, settings) = (&row.summary, &row.settings);
        let setting = |name: &&str| match *name {
            "pattern" => disarmed_pattern(&settings.text(name)),
            _ => settings.text(name),
        };
        let optional = |value: Option<f64>| value.map(number).unwrap_or_default();
        let mut record: Vec<String> = SETTINGS.iter().map(setting).collect();
        record.extend([summary.trials, summary.correct, summary.gave_up].map(|n| n.to_string()));
        record.push(summary.value(Measure::Repetitions).to_string());
        record.extend(MEANS.map(|measure| number(summary.value(measure))));
        record.extend(axes.iter().map(setting));
        record.extend([summary.wrong_terminals, summary.wrong_variables].map(|n| n.to_string()));
        record.extend([optional(row.upper_bound), u32::to_string(&cell)]);
        for measure in Measure::ALL {
            let (low, high) = summary.interval(measure).unzip();
            record.extend([low, high].map(optional));
        }
        record.extend(MEANS.map(|measure| optional(summary.mean(measure).map(|mean| mean.sd))));
        let misses =
            summary.misses.map(|m| [m.too_wide, m.too_narrow, m.neither].map(|n| n.to_string()));
        let sure = summary.calibration.sure().map(|s| [s.answers, s.wrong].map(|n| n.to_string()));
        record.extend(misses.unwrap_or_default().into_iter().chain(sure.unwrap_or_default()));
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
