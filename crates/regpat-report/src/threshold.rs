//! The least value of one setting at which a learner succeeds.

use regpat_harness::{CellResult, Results};

use crate::columns::{setting, setting_columns};
use crate::groups::group_by;
use crate::numbers::readable;
use crate::table::{Column, Table};

pub(crate) struct Thresholds<'r> {
    pub(crate) heading: String,
    /// The axes that remain.
    pub(crate) axes: Vec<String>,
    pub(crate) groups: Vec<Group<'r>>,
}

/// Rows that differ only in the threshold's axis.
pub(crate) struct Group<'r> {
    pub(crate) first: &'r CellResult,
    /// The least value from which on every row succeeds.
    pub(crate) least: Option<f64>,
}

impl<'r> Thresholds<'r> {
    pub(crate) fn of(results: &'r Results) -> Option<Self> {
        let threshold = results.layout.threshold.as_ref()?;
        let (axis, share) = (&threshold.axis, threshold.share);
        let axes: Vec<String> =
            results.axes.iter().filter(|other| *other != axis).cloned().collect();
        let key = |row: &CellResult| {
            axes.iter().map(|axis| setting(&row.settings, axis)).collect::<Vec<_>>()
        };
        let measured =
            results.rows.iter().filter_map(|row| Some((row, row.settings.number(axis)?)));
        let group = |mut rows: Vec<(&'r CellResult, f64)>| {
            rows.sort_by(|a, b| b.1.total_cmp(&a.1));
            let succeeds = |(row, _): &&(&CellResult, f64)| row.succeeds(share);
            Group {
                first: rows[0].0,
                least: rows.iter().take_while(succeeds).last().map(|row| row.1),
            }
        };
        let groups = group_by(measured, |(row, _)| key(row)).into_iter().map(group).collect();
        let heading =
            format!("least {} for {}% correct", axis.replace('_', " "), readable(share * 100.0));
        Some(Self { heading, axes, groups })
    }
}

impl Table {
    /// The table that a config's `report.threshold` asks for.
    pub fn threshold(results: &Results) -> Option<Self> {
        let Thresholds { heading, axes, groups } = Thresholds::of(results)?;
        let column = |heading: &str, value: fn(&Group) -> Option<f64>| {
            let cells = groups.iter().map(|group| value(group).map_or("none".to_owned(), readable));
            Column::values(heading, cells)
        };
        let mut columns =
            setting_columns(&groups.iter().map(|g| g.first).collect::<Vec<_>>(), &axes);
        columns.push(column(&heading, |group| group.least));
        if results.layout.bound.is_some() {
            columns.push(column("upper bound", |group| group.first.upper_bound));
            columns.push(column("ratio", |group| Some(group.first.upper_bound? / group.least?)));
        }
        Some(Self { columns })
    }
}
