//! Templates as a read structure, in fgbio's notation.

use regpat_core::{Part, Role, Template};

use crate::draw::{draw, range};
use crate::segment::{Segment, joined, segments};
use crate::tuning::{BARCODE, MOST_SAMPLES, SMALL_RATIO};

/// Why reads have no read structure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StructureError {
    /// A slot of these lengths has no role.
    #[error(
        "the role of a slot of {0} bases cannot be told: that takes DNA or RNA, and a few hundred reads"
    )]
    UnknownRole(String),
    /// A stretch of this role and these lengths shifts what follows it.
    #[error("the {0} has {1} bases, and the notation needs one length for all but the last part")]
    Staggered(Role, String),
    /// Reads may be the reverse complement.
    #[error("the reads are of both strands, and the notation has one order for all")]
    BothStrands,
    /// Two common templates, as they are drawn, have different structures.
    #[error("the reads are built in more than one way: {0}, and {1}")]
    Mixed(String, String),
}

/// The structure of the reads of one file, such as `16C12M+T`, given their counted `templates`; and
/// the share of the reads that have it.
///
/// B is a sample's barcode, C a cell's, M a UMI, S is skipped and T is the insert. `+` is all that is
/// left. An adapter that reads run into counts as insert, since the notation has no word for it.
///
/// # Errors
///
/// If the notation cannot say how the reads are built, or their roles are not known.
pub fn read_structure(templates: &[Template]) -> Result<(String, f64), StructureError> {
    const LONGEST_BLOCK: usize = 21;
    let most = templates.iter().map(|template| template.count).max().unwrap_or(0);
    let common = templates.iter().filter(|template| SMALL_RATIO * template.count >= most);
    let (junk, built): (Vec<_>, Vec<_>) = common.partition(|t| t.pattern.terminal_count() == 0);
    // Junk is taken for failed reads, unless it is most of the reads and the others have no tags to
    // lose. An oligo at the start of some reads must not be skipped in all.
    let all: u64 = templates.iter().map(|template| template.count).sum();
    let is_tag = |part: Part| matches!(part.role, Some(Role::Barcode | Role::Umi));
    let has_tags = built.iter().any(|template| template.parts().any(is_tag));
    let is_mostly_junk = junk.iter().any(|junk| 2 * junk.count > all);
    let common = if built.is_empty() || (is_mostly_junk && !has_tags) { junk } else { built };
    let Some(first) = common.first() else { return Ok(("+T".into(), 0.0)) };
    let structure = of_template(first)?;
    let is_same = |template: &Template| of_template(template).is_ok_and(|own| own == structure);
    if let Some(other) = common.iter().find(|other| !is_same(other)) {
        return Err(StructureError::Mixed(draw(first, LONGEST_BLOCK), draw(other, LONGEST_BLOCK)));
    }
    let held: u64 = templates.iter().filter(|template| is_same(template)).map(|t| t.count).sum();
    Ok((structure, held as f64 / all.max(1) as f64))
}

fn of_template(template: &Template) -> Result<String, StructureError> {
    if template.reads.as_ref().is_some_and(|reads| reads.both_strands) {
        return Err(StructureError::BothStrands);
    }
    // In an index read, each of a few sample barcodes is a template of its own.
    if template.slots.is_empty() && template.pattern.terminal_count() <= BARCODE {
        return Ok(format!("{}B", template.pattern.terminal_count()));
    }
    let mut segments = joined(&segments(template));
    // What follows an insert of varying length has no fixed position. It becomes a part of `+T`,
    // unless that would lose a UMI or a barcode.
    let open = segments.iter().position(|own| own.is_insert() && own.length().is_none());
    let is_cut = template.reads.as_ref().is_some_and(|reads| reads.cut_short);
    let is_needed =
        |own: &Segment| own.role == Some(Role::Umi) || (own.barcodes.is_some() && !is_cut);
    if let Some(open) = open.filter(|&open| !segments[open..].iter().any(is_needed)) {
        segments.truncate(open + 1);
    }
    let barcodes = segments.iter().filter_map(|segment| segment.barcodes);
    let are_cells = barcodes.fold(1, u64::saturating_mul) > MOST_SAMPLES;
    let text = |(index, segment): (usize, &Segment)| {
        let role =
            segment.role.ok_or_else(|| StructureError::UnknownRole(range(segment.lengths)))?;
        let letter = match role {
            Role::Barcode if are_cells => 'C',
            Role::Barcode => 'B',
            Role::Umi => 'M',
            Role::Spacer => 'S',
            Role::Insert => 'T',
        };
        let is_last = index + 1 == segments.len();
        let is_open = is_last && matches!(role, Role::Insert | Role::Spacer);
        match segment.length().filter(|_| !(is_open && (is_cut || role == Role::Insert))) {
            Some(length) => Ok(format!("{length}{letter}")),
            None if is_last => Ok(format!("+{letter}")),
            None => Err(StructureError::Staggered(role, range(segment.lengths))),
        }
    };
    segments.iter().enumerate().map(text).collect()
}
