//! The table of templates, fitted to the terminal.

use std::fmt::Write as _;

use anyhow::Result;
use regpat_jobs::prose::{counted, printable, share, shortened};

use super::{reads, values};
use crate::cli::terminal::{self, columns, fitted, width};
use crate::{Format, Profile, Template};

const ID_WIDTH: usize = 12;
/// Examples are aligned after templates up to this wide.
const TEMPLATE_WIDTH: usize = 60;
/// Longer examples are cut short.
const EXAMPLE_WIDTH: usize = 200;
/// In less room, no example is shown.
const MIN_EXAMPLE_WIDTH: usize = 24;
/// However narrow the terminal, a template gets this much room.
const MIN_TEMPLATE_WIDTH: usize = 20;

/// A row for each of `templates`, with its share of `total` records, and under it what its slots
/// held if there are `profiles`. Reads have a rate of errors, and remarks in place of an example.
/// The odd formats of a list have a heading.
pub(super) fn table(
    templates: &[Template],
    profiles: &[Profile],
    total: u64,
    format: Format,
) -> Result<String> {
    let are_reads = templates.iter().any(|template| template.reads.is_some());
    let are_mates = templates.iter().any(|template| template.mate().is_some());
    let digits =
        templates.iter().map(|t| t.count.to_string().len()).fold("count".len(), usize::max);
    let numbers = |mate: &str, count: &str, share: &str, errors: &str| {
        let mate = if are_mates { format!("  {mate:>4}") } else { String::new() };
        let errors = if are_reads { format!("{errors:>6}  ") } else { String::new() };
        format!("{mate}  {count:>digits$}  {share:>6}  {errors}")
    };
    let indent = ID_WIDTH + numbers("", "", "", "").len();
    let room = width().map(|width| width.saturating_sub(indent).max(MIN_TEMPLATE_WIDTH));
    let texts: Vec<_> = templates.iter().map(|template| shown(template, format, room)).collect();
    let widest = texts.iter().map(|text| columns(text)).max().unwrap_or_default();
    let column = if are_reads { 0 } else { widest.clamp("template".len(), TEMPLATE_WIDTH) };
    // A regular expression or a drawing that was cut short would mislead, so the terminal wraps it.
    let may_cut = !are_reads && !format.is_regex();
    let end = |text: &str, example: &str| {
        let text = fitted(text, room.filter(|_| may_cut));
        let used = columns(&text).max(column) + 2;
        match room.filter(|_| !are_reads).map(|room| room.saturating_sub(used)) {
            Some(..MIN_EXAMPLE_WIDTH) => (text, String::new()),
            _ if example.is_empty() => (text, String::new()),
            left => (text.clone() + &" ".repeat(used - columns(&text)), fitted(example, left)),
        }
    };

    let bold = terminal::if_coloured(anstyle::Style::new().bold());
    let dim = terminal::if_coloured(anstyle::Style::new().dimmed());
    let (text, example) = end("template", if are_reads { "" } else { "example" });
    let heads = numbers("mate", "count", "share", "errors");
    let mut table = format!("{bold}{:ID_WIDTH$}{heads}{text}{example}{bold:#}\n", "id");
    let is_list = templates.iter().any(Template::is_format);
    let first_odd = templates.iter().position(|template| is_list && template.is_odd(total));
    for (at, (template, text)) in templates.iter().zip(texts).enumerate() {
        if first_odd == Some(at) {
            let cells: u64 = total - templates[..at].iter().map(|usual| usual.count).sum::<u64>();
            writeln!(
                table,
                "{bold}odd: {} ({}){bold:#}",
                counted(cells, "cell"),
                share(cells, total)
            )?;
        }
        let Template { id, count, example, .. } = template;
        let (mate, share) = (template.mate().unwrap_or(0), share(*count, total));
        let numbers =
            numbers(&mate.to_string(), &count.to_string(), &share, &reads::errors(template));
        let example =
            if are_reads { reads::remarks(template) } else { shortened(example, EXAMPLE_WIDTH) };
        let (text, example) = end(&text, &example);
        writeln!(table, "{dim}{id}{dim:#}{numbers}{text}{dim}{example}{dim:#}")?;
        if let Some(roles) = reads::roles(template) {
            writeln!(table, "{:indent$}{dim}{roles}{dim:#}", "")?;
        }
        for line in
            profiles.get(at).into_iter().flat_map(|profile| values::lines(template, profile))
        {
            writeln!(
                table,
                "{:ID_WIDTH$}  {}",
                "",
                fitted(&line, room.map(|room| room + indent - ID_WIDTH - 2))
            )?;
        }
    }
    Ok(table)
}

/// The template as a terminal can show it. A regular expression stays one that matches its lines.
fn shown(template: &Template, format: Format, room: Option<usize>) -> String {
    const UNPRINTABLE: &str = "[^ -~]";
    if format == Format::Pattern
        && template.reads.is_some()
        && (template.pattern.terminal_count() > 0 || template.slots.len() > 1)
    {
        return reads::drawing(template, room);
    } else if format == Format::Pattern && template.is_format() {
        return printable(template.drawing().as_bytes());
    } else if format != Format::Regex {
        return printable(&format.of_template(template));
    }
    // grep knows no escapes, so a class stands for each byte that a terminal cannot show.
    let mut printed = template.clone();
    let stand_in = |constant: &Vec<u8>| -> Vec<u8> {
        constant.iter().map(|&byte| if byte == 0 { 1 } else { byte }).collect()
    };
    printed.pattern =
        crate::Pattern::from_constants(template.pattern.constants().iter().map(stand_in));
    let mut text = String::new();
    for chunk in format.of_template(&printed).utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_control() { text += &UNPRINTABLE.repeat(c.len_utf8()) } else { text.push(c) }
        }
        text += &UNPRINTABLE.repeat(chunk.invalid().len());
    }
    text
}
