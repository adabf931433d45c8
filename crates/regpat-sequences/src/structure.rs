//! Templates as a read structure, in fgbio's notation.

use regpat_core::{Role, Template};

use crate::draw::draw;
use crate::segment::{Segment, joined, segments};
use crate::tuning::{MOST_SAMPLES, RIVAL};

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
    let mut common: Vec<_> = templates.iter().filter(|t| RIVAL * t.count >= most).collect();
    // Beside a template, junk is reads that failed.
    if common.iter().any(|template| template.pattern.terminal_count() > 0) {
        common.retain(|template| template.pattern.terminal_count() > 0);
    }
    let Some(first) = common.first() else { return Ok(("+T".into(), 0.0)) };
    let structure = of_template(first)?;
    let is_same = |template: &Template| of_template(template).is_ok_and(|own| own == structure);
    if let Some(other) = common.iter().find(|other| !is_same(other)) {
        return Err(StructureError::Mixed(draw(first, LONGEST_BLOCK), draw(other, LONGEST_BLOCK)));
    }
    let count = |template: &Template| template.count as f64;
    let held: f64 = templates.iter().filter(|template| is_same(template)).map(count).sum();
    Ok((structure, held / templates.iter().map(count).sum::<f64>().max(1.0)))
}

fn of_template(template: &Template) -> Result<String, StructureError> {
    if template.reads.as_ref().is_some_and(|reads| reads.both_strands) {
        return Err(StructureError::BothStrands);
    }
    let mut segments = joined(&segments(template));
    // What follows an insert of many lengths has no place of its own, which matters only for a UMI.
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
        let role = segment.role.ok_or_else(|| StructureError::UnknownRole(segment.range()))?;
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
            None => Err(StructureError::Staggered(role, segment.range())),
        }
    };
    segments.iter().enumerate().map(text).collect()
}
