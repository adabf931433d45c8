//! A scanner's rows as typed columns, for data frames.

mod cells;
mod numbers;

use regpat_core::{Slot, SlotKind};
use regpat_io::{Error, Input};

pub use self::cells::{Cells, Texts};
use crate::scan::{Row, Scanner};

/// The rows that a [`Scanner`] gives, column by column.
///
/// ```
/// use regpat::{Cells, Column, Input, MatchOptions, Scanner, Table};
///
/// let scanner = Scanner::of_pattern("job * took * s".parse()?, &MatchOptions::default());
/// let log = Input::of_lines("log", std::sync::Arc::new(vec!["job 4 took 0.5 s", "bell"]));
/// let table = Table::of(&scanner, &[log], &[Column::Number(0), Column::Number(1)])?;
/// assert_eq!(table.lines, [1]);
/// assert_eq!(table.columns, [Cells::Integers(vec![Some(4)]), Cells::Reals(vec![Some(0.5)])]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The number of each row's line, in its input.
    pub lines: Vec<u64>,
    /// The columns that were asked for.
    pub columns: Vec<Cells>,
}

/// What a column of a [`Table`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The input's name.
    File,
    /// The line's number.
    Line,
    /// A sequence's header.
    Header,
    /// The line or the sequence.
    Text,
    /// The template's id.
    Id,
    /// The template.
    Template,
    /// Whether the line continues the record above.
    Continues,
    /// The values of all variables.
    Values,
    /// The errors with which it fits.
    Errors,
    /// Whether it is the other strand that fits.
    Reversed,
    /// The value of this variable.
    Value(usize),
    /// The same, but as integers or else reals, if all are such or stand for a missing one.
    Number(usize),
}

impl Table {
    /// Scans `inputs`, one after the other.
    ///
    /// # Errors
    ///
    /// Those of reading.
    pub fn of(scanner: &Scanner, inputs: &[Input], columns: &[Column]) -> Result<Self, Error> {
        let part = |file: usize, rows: &[Row]| Self {
            lines: rows.iter().map(|row| row.record.line).collect(),
            columns: columns.iter().map(|column| column.cells(file, rows)).collect(),
        };
        let mut table = part(0, &[]);
        for (file, input) in inputs.iter().enumerate() {
            let append = |next: Self| {
                table.lines.extend(next.lines);
                table.columns.iter_mut().zip(next.columns).for_each(|(all, more)| all.append(more));
                Ok::<_, Error>(())
            };
            scanner.render(input, |rows| Ok(part(file, rows)), append)?;
        }
        let labels = scanner.labels();
        let finish = |column| match column {
            (Cells::Texts(texts), &Column::Number(_)) => numbers::typed(texts),
            (Cells::Names { places, .. }, column) => Cells::named(places, |key| match column {
                Column::File => inputs[key].name(),
                Column::Id => labels[key].id().as_bytes(),
                _ => labels[key].text(),
            }),
            (cells, _) => cells,
        };
        Ok(Self { columns: table.columns.into_iter().zip(columns).map(finish).collect(), ..table })
    }
}

impl Column {
    /// The column that suits `slot`, which is that of this variable: numbers, if it may hold them.
    pub fn of_slot(variable: usize, slot: &Slot) -> Self {
        match slot.kind {
            SlotKind::Number | SlotKind::Value | SlotKind::Any => Self::Number(variable),
            _ => Self::Value(variable),
        }
    }

    fn cells(self, file: usize, rows: &[Row]) -> Cells {
        let rows = rows.iter();
        let has_values = |row: &Row| row.label.is_some() && !row.continues;
        let placements = || rows.clone().map(|row| row.placement);
        match self {
            Self::File => Cells::unnamed(rows.map(|_| Some(file))),
            Self::Line => {
                Cells::Integers(rows.map(|row| row.record.line.try_into().ok()).collect())
            }
            Self::Header => Cells::Texts(rows.map(|row| row.record.header()).collect()),
            Self::Text => Cells::Texts(rows.map(|row| Some(row.record.text)).collect()),
            Self::Id | Self::Template => Cells::unnamed(rows.map(Row::template)),
            Self::Continues => Cells::Flags(rows.map(|row| Some(row.continues)).collect()),
            Self::Values => {
                let (mut items, mut counts) = (Texts::default(), Vec::with_capacity(rows.len()));
                for row in rows {
                    let spans = row.spans();
                    spans.iter().for_each(|span| items.push(Some(&row.text[span.clone()])));
                    counts.push(has_values(row).then_some(spans.len()));
                }
                Cells::Lists { items, counts }
            }
            Self::Errors => Cells::Integers(placements().map(|p| Some(p?.errors as i64)).collect()),
            Self::Reversed => Cells::Flags(placements().map(|p| Some(p?.reversed)).collect()),
            Self::Value(variable) | Self::Number(variable) => {
                Cells::Texts(rows.map(|row| has_values(row).then(|| row.value(variable))).collect())
            }
        }
    }
}
