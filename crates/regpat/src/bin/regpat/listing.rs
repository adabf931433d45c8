//! A row for each input line, as `match` and `mine --per-line` print them.

use anstyle::AnsiColor;
use anyhow::Result;
use regpat::{Matcher, Pattern, TemplateId};

use crate::input::{Kind, Line, Source};
use crate::notation::Format;
use crate::rows::{Cell, Rows, Style};
use crate::terminal::if_coloured;

/// What stands in the place of a template for a line that has none. JSON has `null`.
const NEW: &[u8] = b"(new)";

/// The columns of a listing, and the style that it is printed in.
pub(crate) struct Listing {
    style: Style,
    columns: Vec<Column>,
    /// How a terminal shows the constants in a line.
    highlight: Option<anstyle::Style>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Column {
    File,
    Line,
    /// A sequence's header.
    Header,
    Id,
    Template,
    /// What patterns see.
    Text,
    /// The line, or the whole record.
    Written,
    /// The variables' values, which in CSV fill this many columns.
    Values(usize),
}

/// A pattern, prepared for printing beside its lines.
pub(crate) struct Label {
    pub(crate) id: String,
    pub(crate) text: Vec<u8>,
    pub(crate) pattern: Pattern,
    pub(crate) matcher: Matcher,
}

impl Listing {
    /// Prints the header, if the style has one.
    pub(crate) fn start(style: Style, columns: Vec<Column>) -> Result<Self> {
        let names = columns.iter().flat_map(|&column| match column {
            Column::Values(count) => (0..count).map(|variable| format!("x{variable}")).collect(),
            column => vec![column.name().to_owned()],
        });
        Rows::print_header(style, &names.collect::<Vec<_>>())?;
        let highlight = Some(if_coloured(AnsiColor::Red.on_default().bold()))
            .filter(|highlight| !highlight.is_plain() && columns.contains(&Column::Written));
        Ok(Self { style, columns, highlight })
    }

    pub(crate) fn push(
        &self,
        rows: &mut Rows,
        source: &Source,
        line: Line,
        label: Option<&Label>,
    ) -> Result<()> {
        let values = self.values(line, label);
        let highlighted = self.highlight.zip(label).and_then(|(how, label)| label.mark(line, how));
        let cell = |column| match (column, label) {
            (Column::File, _) => Cell::Text(source.path.as_os_str().as_encoded_bytes()),
            (Column::Line, _) => Cell::Number(line.number),
            (Column::Header, _) => line.header().map_or(Cell::Empty, Cell::Text),
            (Column::Text, _) => Cell::Text(line.text),
            (Column::Written, _) => Cell::Last(highlighted.as_deref().unwrap_or(line.written())),
            (Column::Values(_), _) => Cell::List(&values),
            (Column::Id, Some(label)) => Cell::Text(label.id.as_bytes()),
            (Column::Template, Some(label)) if self.columns.len() == 1 => Cell::Last(&label.text),
            (Column::Template, Some(label)) => Cell::Text(&label.text),
            (Column::Template, None) if !self.style.json && !line.is_blank() => Cell::Text(NEW),
            (Column::Id | Column::Template, None) => Cell::Empty,
        };
        rows.push(self.columns.iter().map(|&column| (column.name(), cell(column))))
    }

    fn values<'b>(&self, line: Line<'b>, label: Option<&Label>) -> Vec<Cell<'b>> {
        let Some(&Column::Values(width)) = self.columns.last() else { return Vec::new() };
        let values = label.and_then(|label| label.matcher.values(line.text)).unwrap_or_default();
        let cell = if width == 1 { Cell::Last } else { Cell::Text };
        let mut cells: Vec<_> = values.into_iter().map(cell).collect();
        if self.style.csv {
            cells.resize(width, Cell::Empty);
        }
        cells
    }
}

impl Column {
    /// Everything that is known of a line, for JSON.
    pub(crate) fn all(sources: &[Source], labelled: bool) -> Vec<Self> {
        let mut columns = vec![Self::File, Self::Line];
        columns.extend(Self::header(sources));
        columns.extend([Self::Id, Self::Template].into_iter().filter(|_| labelled));
        columns.extend([Self::Text, Self::Values(0)]);
        columns
    }

    /// [`Column::Header`], if any source holds sequences.
    pub(crate) fn header(sources: &[Source]) -> Option<Self> {
        sources.iter().any(|source| source.kind != Kind::Lines).then_some(Self::Header)
    }

    fn name(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Line => "line",
            Self::Header => "header",
            Self::Id => "id",
            Self::Template => "template",
            Self::Text | Self::Written => "text",
            Self::Values(_) => "values",
        }
    }
}

impl Label {
    pub(crate) fn new(pattern: &Pattern, format: Format) -> Self {
        let (id, text) = (TemplateId::of(pattern).to_string(), format.of(pattern));
        Self { id, text, pattern: pattern.clone(), matcher: pattern.matcher() }
    }

    /// A plain line, with its constants in `style`.
    fn mark(&self, line: Line, style: anstyle::Style) -> Option<Vec<u8>> {
        let values = self.matcher.values(line.text).filter(|_| line.record.is_none())?;
        let (on, off) = (format!("{style}"), format!("{style:#}"));
        let marked = |constant: &Vec<u8>| match constant.len() {
            0 => Vec::new(),
            _ => [on.as_bytes(), constant, off.as_bytes()].concat(),
        };
        let parts =
            self.pattern.constants().iter().map(marked).zip(values.into_iter().chain([&[][..]]));
        Some(parts.flat_map(|(constant, value)| [&constant, value].concat()).collect())
    }
}
