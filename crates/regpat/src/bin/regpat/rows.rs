//! Results as rows: tab-separated, CSV, or JSON with one object a line.

use std::borrow::Cow;

use anyhow::Result;
use clap::Args;
use regpat_core::disarmed;
use serde::{Serialize, Serializer};

use crate::terminal::print;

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
    print(serde_json::to_string_pretty(value)? + "\n")
}

/// A row as a JSON object.
pub(crate) struct Object<'a>(pub(crate) Vec<(&'a str, Cell<'a>)>);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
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
    /// A list in JSON, and otherwise a column each.
    List(&'a [Cell<'a>]),
}

/// A string if `text` is UTF-8, and otherwise `{"hex": "…"}`.
fn exact<S: Serializer>(text: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    if let Ok(text) = str::from_utf8(text) {
        return serializer.serialize_str(text);
    }
    let hex: String = text.iter().map(|byte| format!("{byte:02x}")).collect();
    serializer.collect_map([("hex", hex)])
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
        let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
        if style.csv { print(names.join(",") + "\n") } else { Ok(()) }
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
            Self::Csv(out) => out.write_record(spread(row).map(|cell| disarmed(cell.text())))?,
            Self::Tabs(out) => {
                for (index, cell) in spread(row).enumerate() {
                    out.extend((index > 0).then_some(b'\t'));
                    match cell {
                        Cell::Last(text) => out.extend(text),
                        cell => push_without_tabs(&cell.text(), out),
                    }
                }
                out.push(b'\n');
            }
        }
        Ok(())
    }

    pub(crate) fn print(self) -> Result<()> {
        match self {
            Self::Tabs(out) | Self::Json(out) => print(out),
            Self::Csv(out) => print(out.into_inner().map_err(csv::IntoInnerError::into_error)?),
        }
    }
}

impl<'a> Cell<'a> {
    fn text(self) -> Cow<'a, [u8]> {
        match self {
            Self::Text(text) | Self::Last(text) => text.into(),
            Self::Number(number) => number.to_string().into_bytes().into(),
            Self::Real(real) => format!("{real:?}").into_bytes().into(),
            Self::Empty | Self::List(_) => Cow::default(),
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

/// A tab inside a cell would shift the columns, so it is written as `\t`.
fn push_without_tabs(mut text: &[u8], out: &mut Vec<u8>) {
    while let Some(tab) = memchr::memchr(b'\t', text) {
        out.extend(&text[..tab]);
        out.extend(br"\t");
        text = &text[tab + 1..];
    }
    out.extend(text);
}
