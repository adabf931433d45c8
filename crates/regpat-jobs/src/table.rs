//! A scanner's rows as typed columns, for data frames.

mod cells;
mod column;
mod typed;

use regpat_io::Input;

pub use self::cells::{Cells, Texts};
pub use self::column::Column;
pub use self::typed::ValueType;
use crate::prose::{quoted, start_of};
use crate::scan::{Row, Scanner};

/// The rows that a [`Scanner`] gives, column by column.
///
/// ```
/// use regpat_io::Input;
/// use regpat_jobs::{Cells, Column, MatchOptions, Scanner, Table, ValueType};
///
/// let scanner = Scanner::of_pattern("job * took * s".parse()?, &MatchOptions::default());
/// let log = Input::of_lines("log", std::sync::Arc::new(vec!["job 4 took 0.5 s", "bell"]));
/// let columns = [Column::Typed(0, ValueType::Integer), Column::Typed(1, ValueType::Number)];
/// let table = Table::of(&scanner, &[log], &columns)?;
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

/// Why there is no [`Table`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// An input cannot be read.
    #[error(transparent)]
    Input(#[from] regpat_io::Error),
    /// A value would be lost or changed in the type of its column.
    #[error("{input}: line {line}: {} does not fit the type of its column", quoted(value))]
    Unfit {
        /// The input's name.
        input: String,
        /// The line's number.
        line: u64,
        /// The start of the value.
        value: Vec<u8>,
        /// Its variable.
        variable: usize,
    },
}

impl Table {
    /// Scans `inputs`, one after the other.
    ///
    /// # Errors
    ///
    /// If an input cannot be read, or a value does not fit its column's type.
    pub fn of(scanner: &Scanner, inputs: &[Input], columns: &[Column]) -> Result<Self, TableError> {
        let part = |file: usize, rows: &[Row]| {
            let columns = columns.iter().map(|column| column.cells(file, rows));
            let lines = rows.iter().map(|row| row.record.line).collect();
            Ok::<_, TableError>(Self { lines, columns: columns.collect::<Result<_, _>>()? })
        };
        let mut table = part(0, &[])?;
        for (file, input) in inputs.iter().enumerate() {
            let append = |next: Self| {
                table.lines.extend(next.lines);
                table.columns.iter_mut().zip(next.columns).for_each(|(all, more)| all.append(more));
                Ok(())
            };
            scanner.render(input, |rows| part(file, rows), append)?;
        }
        let labels = scanner.labels();
        let finish = |column| match column {
            (Cells::Names { places, .. }, &column) => Cells::named(places, |key| match column {
                Column::File => inputs[key].name().into(),
                Column::Id => labels[key].id().into(),
                Column::Drawing => labels[key].template().drawing().into(),
                _ => labels[key].text().into(),
            }),
            (cells, _) => cells,
        };
        Ok(Self { columns: table.columns.into_iter().zip(columns).map(finish).collect(), ..table })
    }
}

impl Column {
    fn cells(self, file: usize, all: &[Row]) -> Result<Cells, TableError> {
        let rows = all.iter();
        let placements = || rows.clone().map(|row| row.placement);
        Ok(match self {
            Self::File => Cells::unnamed(rows.map(|_| Some(file))),
            Self::Line => {
                Cells::Integers(rows.map(|row| row.record.line.try_into().ok()).collect())
            }
            Self::Header => Cells::Texts(rows.map(|row| row.record.header()).collect()),
            Self::Text => Cells::Texts(rows.map(|row| Some(row.record.text)).collect()),
            Self::Id | Self::Template | Self::Drawing => Cells::unnamed(rows.map(Row::template)),
            Self::New => Cells::Flags(rows.map(|row| Some(row.is_new())).collect()),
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
            Self::Typed(at, ValueType::Integer) => {
                Cells::Integers(parsed(all, at, typed::integer)?)
            }
            Self::Typed(at, ValueType::Number) => Cells::Reals(parsed(all, at, typed::real)?),
            Self::Typed(at, ValueType::Time) => Cells::Times(parsed(all, at, typed::time)?),
            Self::Value(variable) | Self::Typed(variable, ValueType::Text) => {
                Cells::Texts(rows.map(|row| has_values(row).then(|| row.value(variable))).collect())
            }
        })
    }
}

fn has_values(row: &Row) -> bool {
    row.label.is_some() && !row.continues
}

fn parsed<T>(
    rows: &[Row],
    variable: usize,
    parse: fn(&str) -> Option<T>,
) -> Result<Vec<Option<T>>, TableError> {
    let cell = |row: &Row| {
        typed::cell(row.value(variable), parse).ok_or_else(|| TableError::Unfit {
            input: row.input.to_string(),
            line: row.record.line,
            value: start_of(row.value(variable)),
            variable,
        })
    };
    rows.iter().map(cell).collect()
}
