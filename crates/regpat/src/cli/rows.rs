//! Results as rows: tab-separated, CSV, or JSON with one object a line.

use std::borrow::Cow;

use anyhow::Result;
use clap::Args;
use regpat_page::{disarmed, disarmed_text};
use serde::{Serialize, Serializer};

use crate::cli::terminal::{Output, print};
use crate::json::Text;

/// The arguments that ask for output for programs.
#[derive(Args, Clone, Copy)]
#[group(id = "style", multiple = false)]
pub(crate) struct Style {
    /// Print JSON, with everything and exact values
    #[arg(long)]
    pub(crate) json: bool,
    /// Print CSV for a spreadsheet, with formulas disarmed
    #[arg(long)]
    pub(crate) csv: bool,
}

impl Style {
    pub(crate) fn is_plain(self) -> bool {
        !self.json && !self.csv
    }
}

/// Prints a whole result as JSON.
pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    Output::Json.print(serde_json::to_string_pretty(value)? + "\n")
}

/// One value of a row.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(crate) enum Cell<'a> {
    Empty,
    Number(u64),
    Real(f64),
    #[serde(serialize_with = "exact")]
    Text(&'a [u8]),
    /// Text that ends its row, and so may keep its tabs.
    #[serde(serialize_with = "exact")]
    Last(&'a [u8]),
    /// One of several values, which a program must be able to read back exactly.
    #[serde(serialize_with = "exact")]
    Value(&'a [u8]),
    /// Text that a spreadsheet must never take for a number.
    Id(&'a str),
    /// A list in JSON, and otherwise a column each.
    List(&'a [Cell<'a>]),
}

fn exact<S: Serializer>(text: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    Text(text).serialize(serializer)
}

/// Rows gathered in memory, to be printed together.
pub(crate) enum Rows {
    Tabs(Vec<u8>),
    Json(Vec<u8>),
    Csv(Box<csv::Writer<Vec<u8>>>),
}

impl Rows {
    pub(crate) fn new(style: Style) -> Self {
        match style {
            Style { json: true, .. } => Self::Json(Vec::new()),
            Style { csv: true, .. } => Self::Csv(Box::new(
                csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()),
            )),
            _ => Self::Tabs(Vec::new()),
        }
    }

    /// Only CSV has a header.
    pub(crate) fn print_header(style: Style, names: &[impl AsRef<str>]) -> Result<()> {
        if !style.csv {
            return Ok(());
        }
        // A slot's name comes from the user's text.
        let mut header = Self::new(style);
        header.push(names.iter().map(|name| ("", Cell::Id(name.as_ref()))))?;
        header.print()
    }

    /// Prints a result that is one row.
    pub(crate) fn print_one(style: Style, row: &[(&str, Cell)]) -> Result<()> {
        Self::print_header(style, &row.iter().map(|(name, _)| name).collect::<Vec<_>>())?;
        let mut rows = Self::new(style);
        rows.push(row.iter().copied())?;
        rows.print()
    }

    pub(crate) fn push<'a>(
        &mut self,
        row: impl IntoIterator<Item = (&'a str, Cell<'a>)>,
    ) -> Result<()> {
        match self {
            Self::Json(out) => {
                serde_json::Serializer::new(&mut *out).collect_map(row)?;
                out.push(b'\n');
            }
            Self::Csv(out) => out.write_record(spread(row).map(Cell::for_spreadsheet))?,
            Self::Tabs(out) => {
                for (index, cell) in spread(row).enumerate() {
                    out.extend((index > 0).then_some(b'\t'));
                    match cell {
                        Cell::Last(text) => out.extend(text),
                        Cell::Value(text) => push_escaped(text, true, out),
                        cell => push_escaped(&cell.text(), false, out),
                    }
                }
                out.push(b'\n');
            }
        }
        Ok(())
    }

    pub(crate) fn print(self) -> Result<()> {
        self.print_as(Output::Plain)
    }

    /// `tabs` says what tab-separated rows may hold.
    pub(crate) fn print_as(self, tabs: Output) -> Result<()> {
        match self {
            Self::Tabs(out) => tabs.print(out),
            Self::Json(out) => Output::Json.print(out),
            Self::Csv(out) => print(out.into_inner().map_err(csv::IntoInnerError::into_error)?),
        }
    }
}

impl<'a> Cell<'a> {
    fn text(self) -> Cow<'a, [u8]> {
        match self {
            Self::Text(text) | Self::Last(text) | Self::Value(text) => text.into(),
            Self::Id(id) => id.as_bytes().into(),
            Self::Number(number) => number.to_string().into_bytes().into(),
            Self::Real(real) => format!("{real:?}").into_bytes().into(),
            Self::Empty | Self::List(_) => Cow::default(),
        }
    }

    fn for_spreadsheet(self) -> Cow<'a, [u8]> {
        match self {
            Self::Number(_) | Self::Real(_) => self.text(),
            Self::Id(_) => disarmed_text(self.text()),
            _ => disarmed(self.text()),
        }
    }
}

/// The cells of a row, with a column for each item of a list.
fn spread<'a>(
    row: impl IntoIterator<Item = (&'a str, Cell<'a>)>,
) -> impl Iterator<Item = Cell<'a>> {
    row.into_iter().flat_map(|(_, cell)| match cell {
        Cell::List(cells) => None.into_iter().chain(cells.iter().copied()),
        cell => Some(cell).into_iter().chain([].iter().copied()),
    })
}

/// A tab inside a cell would shift the columns, so it is written as `\t`. To be told from those two
/// characters, an exact text has its backslashes doubled.
fn push_escaped(mut text: &[u8], is_exact: bool, out: &mut Vec<u8>) {
    while let Some(at) = memchr::memchr2(b'\t', if is_exact { b'\\' } else { b'\t' }, text) {
        out.extend(&text[..at]);
        out.extend(text[at].escape_ascii());
        text = &text[at + 1..];
    }
    out.extend(text);
}
