//! The table of templates, fitted to the terminal.

use std::fmt::Write as _;
use std::io;

use anyhow::Result;
use regpat::{Format, Template};
use terminal_size::{Width, terminal_size_of};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::terminal::{self, printable, shortened};

/// Examples are aligned after templates up to this wide.
const TEMPLATE_WIDTH: usize = 60;
/// Longer examples are cut short.
const EXAMPLE_WIDTH: usize = 200;
/// In less room, no example is shown.
const MIN_EXAMPLE_WIDTH: usize = 24;
/// However narrow the terminal, a template gets this much room.
const MIN_TEMPLATE_WIDTH: usize = 20;

/// A row for each of `templates`, with its share of `total` records.
pub(super) fn table(templates: &[Template], total: u64, format: Format) -> Result<String> {
    let texts: Vec<_> = templates.iter().map(|template| shown(template, format)).collect();
    let digits = templates.first().map_or(0, |t| t.count.to_string().len()).max("count".len());
    let start =
        |id: &str, count: &str, share: &str| format!("{id:12}  {count:>digits$}  {share:>6}  ");
    let room =
        width().map(|width| width.saturating_sub(start("", "", "").len()).max(MIN_TEMPLATE_WIDTH));
    let widest = texts.iter().map(|text| text.width()).max().unwrap_or_default();
    let column = widest.clamp("template".len(), TEMPLATE_WIDTH);
    // A regular expression that was cut short would be wrong, so the terminal wraps it.
    let may_cut = !matches!(format, Format::Regex | Format::Pcre);
    let end = |text: &str, example: &str| {
        let text = fitted(text, room.filter(|_| may_cut));
        let used = text.width().max(column) + 2;
        match room.map(|room| room.saturating_sub(used)) {
            Some(..MIN_EXAMPLE_WIDTH) => (text, String::new()),
            _ if example.is_empty() => (text, String::new()),
            left => (text.clone() + &" ".repeat(used - text.width()), fitted(example, left)),
        }
    };

    let bold = terminal::if_coloured(anstyle::Style::new().bold());
    let dim = terminal::if_coloured(anstyle::Style::new().dimmed());
    let (text, example) = end("template", "example");
    let mut table = format!("{bold}{}{text}{example}{bold:#}\n", start("id", "count", "share"));
    for (Template { id, count, example, .. }, text) in templates.iter().zip(texts) {
        let start = start(&id.to_string(), &count.to_string(), &share(*count, total));
        let (id, numbers) = start.split_at(12);
        let (text, example) = end(&text, &shortened(example, EXAMPLE_WIDTH));
        writeln!(table, "{dim}{id}{dim:#}{numbers}{text}{dim}{example}{dim:#}")?;
    }
    Ok(table)
}

/// The width of the terminal that the table goes to, if it goes to one.
fn width() -> Option<usize> {
    let (Width(width), _) = terminal_size_of(io::stdout())?;
    Some(width.into())
}

/// The template as a terminal can show it. A regular expression stays one that matches its lines.
fn shown(template: &Template, format: Format) -> String {
    const UNPRINTABLE: &str = "[^ -~]";
    if format != Format::Regex {
        return printable(&format.of_template(template));
    }
    // grep knows no escapes, so a class stands for each byte that a terminal cannot show.
    let mut printed = template.clone();
    let stand_in = |constant: &Vec<u8>| -> Vec<u8> {
        constant.iter().map(|&byte| if byte == 0 { 1 } else { byte }).collect()
    };
    printed.pattern =
        regpat::Pattern::from_constants(template.pattern.constants().iter().map(stand_in));
    let mut text = String::new();
    for chunk in format.of_template(&printed).utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_control() { text += &UNPRINTABLE.repeat(c.len_utf8()) } else { text.push(c) }
        }
        text += &UNPRINTABLE.repeat(chunk.invalid().len());
    }
    text
}

/// `text`, cut short if it takes more than `room` columns.
fn fitted(text: &str, room: Option<usize>) -> String {
    let Some(mut room) = room.filter(|&room| text.width() > room) else { return text.into() };
    let fits = |c: &char| {
        room = room.saturating_sub(c.width().unwrap_or(0));
        room > 0
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Rounding never makes some records look like none, or like all.
fn share(count: u64, total: u64) -> String {
    match 100.0 * count as f64 / total.max(1) as f64 {
        ..0.1 if count > 0 => "<0.1%".into(),
        99.9.. if count < total => ">99.9%".into(),
        percent => format!("{percent:.1}%"),
    }
}
