//! What `regpat mine` prints for runs of symbols.

use std::fmt::Write as _;

use anyhow::{Context, Result};
use regpat::sequences::{cutadapt_options, draw};
use regpat::{Format, Template};

use crate::terminal::{self, printable};

/// A drawing wider than this has its long blocks shortened, to the first of these lengths that fits.
const WIDTH: usize = 120;
const BLOCK_LENGTHS: [usize; 3] = [usize::MAX, 41, 21];

/// Each template's share of `total` reads, its rate of errors and its drawing.
pub(super) fn table(templates: &[Template], total: u64, format: Format) -> Result<String> {
    let digits = templates.first().map_or(0, |t| t.count.to_string().len()).max("count".len());
    let bold = terminal::if_coloured(anstyle::Style::new().bold());
    let dim = terminal::if_coloured(anstyle::Style::new().dimmed());
    let mut table =
        format!("{bold}{:12}  {:>digits$}   share  errors  template{bold:#}\n", "id", "count");
    for template @ Template { id, count, reads, .. } in templates {
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        let share = percent(*count as f64 / total as f64);
        let errors = reads.as_ref().and_then(|reads| reads.error_rate);
        let errors = errors.map(|rate| percent(rate.get())).unwrap_or_default();
        let text = text(template, format);
        write!(table, "{dim}{id}{dim:#}  {count:digits$}  {share:>6}  {errors:>6}  {text}")?;
        let remarks = reads.iter().flat_map(|reads| {
            [(reads.both_strands, "both strands"), (reads.cut_short, "may be cut short")]
        });
        let remarks: Vec<_> =
            remarks.filter_map(|(holds, remark)| holds.then_some(remark)).collect();
        if !remarks.is_empty() {
            write!(table, "  {dim}({}){dim:#}", remarks.join("; "))?;
        }
        table.push('\n');
    }
    Ok(table)
}

fn text(template: &Template, format: Format) -> String {
    if format != Format::Pattern || template.pattern.terminal_count() == 0 {
        return printable(&format.of_template(template));
    }
    let [mut drawings @ .., shortest] = BLOCK_LENGTHS.map(|longest| draw(template, longest));
    drawings
        .iter_mut()
        .find(|drawing| drawing.chars().count() <= WIDTH)
        .map_or(shortest, std::mem::take)
}

/// One line of options for cutadapt.
pub(super) fn adapters(templates: &[Template]) -> Result<String> {
    let options = cutadapt_options(templates);
    Ok(options
        .context("there is no adapter to give cutadapt: that takes templates with bases in them")?
        + "\n")
}

/// Says so if there is only the row `*`.
pub(super) fn note_if_bare(templates: &[Template]) {
    /// Below this, even a primer in every read may not show.
    const FEW: u64 = 10;
    match templates {
        [only] if only.pattern.terminal_count() == 0 && only.count < FEW => {
            let reads = terminal::counted(only.count, "sequence");
            terminal::note(format_args!(
                "no structure can be told from {reads}: it shows in what many share"
            ));
        }
        [only] if only.pattern.terminal_count() == 0 => {
            terminal::note("the sequences share no block beyond chance and repeats");
        }
        _ => {}
    }
}
