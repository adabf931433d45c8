//! What `regpat mine` prints for runs of symbols.

use anyhow::Result;

use crate::cli::terminal;
use crate::sequences::{draw, draw_roles};
use crate::{Role, Template};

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

/// What the stretches of `template` are for, unless its reads are all insert.
pub(super) fn roles(template: &Template) -> Option<String> {
    draw_roles(template).filter(|_| {
        template.slots.len() > 1
            || template.pattern.terminal_count() > 0
            || template.parts().any(|part| part.role != Some(Role::Insert))
    })
}

/// Prints one line of options for cutadapt, and says what they do.
pub(super) fn print_trimming(templates: &[Template]) -> Result<()> {
    let trimming = crate::trimming(templates)?;
    terminal::print(trimming.options + "\n")?;
    let has_tags = templates.iter().any(|template| {
        let has = |role: Role| template.parts().any(|part| part.role == Some(role));
        let is_gene = template.reads.as_ref().is_some_and(|reads| !reads.gene.is_empty());
        (has(Role::Barcode) || has(Role::Umi)) && (has(Role::Insert) || is_gene)
    });
    terminal::note(format_args!(
        "these options keep about {:.0}% of the bases{}",
        100.0 * trimming.kept,
        if has_tags {
            "; barcodes and UMIs beside the insert go too, so extract them first"
        } else {
            ""
        }
    ));
    Ok(())
}

/// Prints one line with the read structure of each mate, and says so if many reads lack theirs.
pub(super) fn print_structures(templates: &[Template]) -> Result<()> {
    const NEARLY_ALL: f64 = 0.95;
    let (structures, share) = crate::read_structures(templates)?;
    terminal::print(structures + "\n")?;
    if share < NEARLY_ALL {
        terminal::note(format_args!(
            "only {:.0}% of the reads are seen to be built so",
            100.0 * share
        ));
    }
    Ok(())
}

/// Says so if there is only the row `*`.
pub(super) fn note_if_bare(templates: &[Template]) {
    /// Below this, even a primer in every read may not show.
    const FEW: u64 = 10;
    match templates {
        [only] if only.pattern.terminal_count() == 0 && only.count < FEW => {
            let reads = regpat_jobs::prose::counted(only.count, "sequence");
            terminal::note(format_args!(
                "no structure can be told from {reads}: it shows in what many share"
            ));
        }
        [only] if only.pattern.terminal_count() == 0 && roles(only).is_none() => {
            terminal::note(
                "the sequences share no block beyond chance and repeats, or only one in under 2.5% of them; \
                 `regpat learn` finds a pattern that all match by chance",
            );
        }
        _ => {}
    }
}
