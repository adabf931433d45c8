//! A row for each record, as `match` and `mine --per-line` print them.

use anstyle::AnsiColor;
use anyhow::Result;

use crate::cli::rows::{Cell, Rows, Style};
use crate::cli::terminal::{Output, if_coloured};
use crate::{Column, Input, Row, Scanner};

/// What stands in the place of a template for a line that has none. JSON has `null`.
const NEW: &[u8] = b"(new)";
const NO_FIELD: &[u8] = b"(no field)";

/// The columns of a listing, and the style that it is printed in. JSON always has everything.
pub(crate) struct Listing {
    style: Style,
    columns: Vec<Column>,
    value_count: usize,
    output: Output,
    /// How a terminal shows the constants in a line.
    highlight: Option<anstyle::Style>,
}

impl Listing {
    /// Prints the header, if the style has one. In CSV, the values fill columns of these `names`.
    pub(crate) fn start(style: Style, columns: Vec<Column>, names: Vec<String>) -> Result<Self> {
        let header = columns.iter().flat_map(|column| match column {
            Column::Values => names.clone(),
            column => vec![column.name().to_owned()],
        });
        Rows::print_header(style, &header.collect::<Vec<_>>())?;
        let has_lines = !style.csv && columns.contains(&Column::Text);
        let highlight = Some(if_coloured(AnsiColor::Red.on_default().bold()))
            .filter(|highlight| !highlight.is_plain() && has_lines);
        let output = if has_lines { Output::Coloured } else { Output::Plain };
        Ok(Self { style, columns, value_count: names.len(), output, highlight })
    }

    /// Prints the rows of `input`, and counts the records found.
    pub(crate) fn print(&self, scanner: &Scanner, input: &Input) -> Result<u64> {
        scanner.render(input, |rows| self.render(rows), |rows| rows.print_as(self.output))
    }

    fn render(&self, rows: &[Row]) -> Result<Rows> {
        let mut rendered = Rows::new(self.style);
        for row in rows {
            match &mut rendered {
                Rows::Json(out) => {
                    serde_json::to_writer(&mut *out, row)?;
                    out.push(b'\n');
                }
                // A frame has no values, and a table of them wants one row a record.
                _ if row.continues && self.columns.last() == Some(&Column::Values) => {}
                _ => self.push(row, &mut rendered)?,
            }
        }
        Ok(rendered)
    }

    fn push(&self, row: &Row, rendered: &mut Rows) -> Result<()> {
        let (record, values) = (&row.record, self.values(row));
        let highlighted = self.highlight.and_then(|style| highlighted(row, style));
        let cell = |column: &Column| match (column, row.label) {
            (Column::File, _) => Cell::Text(row.input.name()),
            (Column::Line, _) => Cell::Number(record.line),
            (Column::Header, _) => record.header().map_or(Cell::Empty, Cell::Text),
            (Column::Text, _) if self.style.csv => Cell::Text(record.text),
            // Outside CSV a record is printed whole, as FASTQ's four lines are.
            (Column::Text, _) => Cell::Last(highlighted.as_deref().unwrap_or(record.written())),
            (Column::Values, _) => Cell::List(&values),
            (Column::Id, Some(label)) => Cell::Id(label.id()),
            (Column::Template, Some(label)) if self.columns.len() == 1 => Cell::Last(label.text()),
            (Column::Template, Some(label)) => Cell::Text(label.text()),
            (Column::Template, None) if row.lacks_field => Cell::Text(NO_FIELD),
            (Column::Template, None) if row.is_new() => Cell::Text(NEW),
            _ => Cell::Empty,
        };
        rendered.push(self.columns.iter().map(|column| (column.name(), cell(column))))
    }

    fn values<'a>(&self, row: &Row<'a>) -> Vec<Cell<'a>> {
        if self.columns.last() != Some(&Column::Values) {
            return Vec::new();
        }
        let cell = if self.value_count == 1 { Cell::Last } else { Cell::Value };
        let mut cells: Vec<_> = row.values().into_iter().map(cell).collect();
        if self.style.csv {
            cells.resize(self.value_count, Cell::Empty);
        }
        cells
    }
}

/// A plain line that matches, with its constants in `style`.
fn highlighted(row: &Row, style: anstyle::Style) -> Option<Vec<u8>> {
    let text = row.record.text;
    row.label.filter(|_| row.record.header().is_none() && !row.continues && row.text == text)?;
    let (on, off) = (format!("{style}"), format!("{style:#}"));
    let (mut line, mut at) = (Vec::new(), 0);
    for value in row.spans().iter().cloned().chain(Some(text.len()..text.len())) {
        if at < value.start {
            line.extend([on.as_bytes(), &text[at..value.start], off.as_bytes()].concat());
        }
        at = value.end;
        line.extend(&text[value]);
    }
    Some(line)
}
