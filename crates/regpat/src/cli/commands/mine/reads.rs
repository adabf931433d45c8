//! What `regpat mine` prints for runs of symbols.

use anyhow::{Context, Result};

use crate::Template;
use crate::cli::terminal;
use crate::sequences::{cutadapt_options, draw};

/// The room for a drawing that goes to no terminal.
const WIDTH: usize = 120;
/// The most symbols that are shown of a block, from the roomiest drawing to the tightest.
const BLOCK_LENGTHS: [usize; 3] = [usize::MAX, 41, 21];

/// The share of its terminals that the reads of `template` have wrong.
pub(super) fn errors(template: &Template) -> String {
    let rate = template.reads.as_ref().and_then(|reads| reads.error_rate);
    rate.map(|rate| format!("{:.1}%", 100.0 * rate.get())).unwrap_or_default()
}

/// Such as `(both strands)`, or nothing.
pub(super) fn remarks(template: &Template) -> String {
    let remarks = template.reads.iter().flat_map(|reads| {
        [(reads.both_strands, "both strands"), (reads.cut_short, "may be cut short")]
    });
    let remarks: Vec<_> = remarks.filter_map(|(holds, remark)| holds.then_some(remark)).collect();
    if remarks.is_empty() { String::new() } else { format!("({})", remarks.join("; ")) }
}

/// The drawing of `template`, with long blocks shortened until it fits in `room`, if it can.
pub(super) fn drawing(template: &Template, room: Option<usize>) -> String {
    let [drawings @ .., shortest] = BLOCK_LENGTHS.map(|longest| draw(template, longest));
    let fits = |drawing: &String| drawing.chars().count() <= room.unwrap_or(WIDTH);
    drawings.into_iter().find(fits).unwrap_or(shortest)
}

/// One line of options for cutadapt.
pub(super) fn adapters(templates: &[Template]) -> Result<String> {
    let options = cutadapt_options(templates);
    Ok(options
        .context("there is no adapter to give cutadapt: that takes bases beside an insert")?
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
            terminal::note(
                "the sequences share no block beyond chance and repeats, or only one in under 2.5% of them",
            );
        }
        _ => {}
    }
}
