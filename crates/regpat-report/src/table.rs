use comfy_table::{CellAlignment, ContentLineStyle, TableStyle};
use maud::{Markup, html};

use crate::numbers::SUPERSCRIPTS;

/// A table of results, ready to be written as Markdown, LaTeX or plain text.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) columns: Vec<Column>,
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    heading: String,
    style: Style,
    cells: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// Text, which is set flush left.
    Label,
    NumericLabel,
    Value,
    /// Belongs to the column before it.
    Published,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) text: String,
    pub(crate) interval: Option<String>,
    pub(crate) disagrees: bool,
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        Self { text, interval: None, disagrees: false }
    }
}

impl Column {
    pub(crate) fn new(
        heading: &str,
        style: Style,
        cells: impl IntoIterator<Item = impl Into<Entry>>,
    ) -> Self {
        Self { heading: heading.into(), style, cells: cells.into_iter().map(Into::into).collect() }
    }

    pub(crate) fn values(heading: &str, cells: impl IntoIterator<Item = impl Into<Entry>>) -> Self {
        Self::new(heading, Style::Value, cells)
    }

    pub(crate) fn labels(heading: &str, cells: impl IntoIterator<Item = String>) -> Self {
        Self::new(heading, Style::Label, cells)
    }

    pub(crate) fn push(&mut self, text: String) {
        self.cells.push(text.into());
    }
}

impl Table {
    /// A GitHub-flavoured Markdown table.
    pub fn markdown(&self) -> String {
        let table = self.laid_out(markdown_text, true, '|');
        let rule = |(width, column): (u16, &Column)| match column.style {
            Style::Label => "-".repeat(width.max(1).into()),
            _ => format!("{:->1$}", ":", usize::from(width)),
        };
        // The library's own rule does not say how a column is aligned.
        let rules = table.column_max_content_widths().into_iter().zip(&self.columns).map(rule);
        let mut lines: Vec<_> = table.lines().map(|line| format!("|{line}|\n")).collect();
        lines.insert(1, format!("| {} |\n", rules.collect::<Vec<_>>().join(" | ")));
        lines.concat()
    }

    /// A bare `tabular`, which needs the `booktabs` package and no other.
    pub fn latex(&self) -> String {
        let align = |column: &Column| if column.style == Style::Label { 'l' } else { 'r' };
        let table = self.laid_out(latex_text, true, '&');
        let mut lines = table.lines().map(|line| format!("{}\\\\\n", &line[1..]));
        format!(
            "\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
            self.columns.iter().map(align).collect::<String>(),
            lines.next().unwrap_or_default(),
            lines.collect::<String>(),
        )
    }

    /// Aligned columns for a terminal, without the intervals.
    pub fn plain(&self) -> String {
        let mut table = self.laid_out(|text| printable(text).collect(), false, ' ');
        table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 1)));
        table.trim_fmt() + "\n"
    }

    /// A published value shares its heading with ours, to keep the table narrow.
    pub(crate) fn html(&self) -> Markup {
        let groups: Vec<_> =
            self.columns.chunk_by(|_, next| next.style == Style::Published).collect();
        html! {
            table {
                thead { tr { @for group in &groups {
                    th.text[group[0].style == Style::Label] colspan=(group.len()) { (group[0].heading) }
                }}}
                tbody { @for row in 0..self.height() { tr { @for column in &self.columns {
                    @let cell = &column.cells[row];
                    td.text[column.style == Style::Label].published[column.style == Style::Published].off[cell.disagrees] {
                        (cell.text)
                        @if let Some(interval) = &cell.interval { small { (interval) } }
                    }
                }}}}
            }
        }
    }

    fn height(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    /// The headings and then each row, escaped and aligned, with `separator` between the columns.
    fn laid_out(
        &self,
        escape: fn(&str) -> String,
        intervals: bool,
        separator: char,
    ) -> comfy_table::Table {
        let text = |cell: &Entry| match &cell.interval {
            Some(interval) if intervals => escape(&format!("{} {interval}", cell.text)),
            _ => escape(&cell.text),
        };
        let mut table = comfy_table::Table::new();
        let line = ContentLineStyle::none().junction(separator);
        table.load_style(TableStyle::new().header_lines(line).content_lines(line));
        table.set_header(self.columns.iter().map(|column| escape(&column.heading)));
        for row in 0..self.height() {
            table.add_row(self.columns.iter().map(|column| text(&column.cells[row])));
        }
        for (laid, column) in table.column_iter_mut().zip(&self.columns) {
            if column.style != Style::Label {
                laid.set_cell_alignment(CellAlignment::Right);
            }
        }
        table
    }
}

/// Control characters would end a row, steer a terminal, or break XML.
pub(crate) fn printable(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|c| if c.is_control() || c > '\u{fffd}' && c < '\u{10000}' { ' ' } else { c })
}

fn markdown_text(text: &str) -> String {
    let escaped = |c| r"\`*_[]<>|&~$!#".contains(c).then_some('\\').into_iter().chain([c]);
    printable(text).flat_map(escaped).collect()
}

fn latex_text(text: &str) -> String {
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        // At the start of a row, `\\` would take the first two as its own. The rest form ligatures.
        '*' | '[' | '-' | '`' | '\'' => format!("{{{c}}}"),
        '±' => r"$\pm$".into(),
        '×' => r"$\times$".into(),
        '÷' => r"$\div$".into(),
        '–' => "--".into(),
        _ if c.is_ascii() => c.into(),
        _ => match SUPERSCRIPTS.iter().position(|&digit| digit == c) {
            Some(digit) => format!(r"\textsuperscript{{{digit}}}"),
            // pdfLaTeX stops at characters that it has no font for.
            None => format!("U+{:04X}", u32::from(c)),
        },
    };
    printable(text).map(escape).collect()
}
