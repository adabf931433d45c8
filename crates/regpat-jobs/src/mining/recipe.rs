//! What other tools need to be told of a library's reads.

use regpat_core::Template;
use regpat_sequences::{StructureError, Trimming, read_structure};

/// Why templates give no read structure, or no options for cutadapt.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecipeError {
    /// The templates are of text.
    #[error("this format is for sequencing reads, and these are text")]
    Text,
    /// The reads of this mate, or of the only file, have no read structure.
    #[error(
        "there is no read structure{}: {cause}",
        .mate.map(|mate| format!(" for mate {mate}")).unwrap_or_default()
    )]
    Structure {
        /// The mate's number, from 1.
        mate: Option<usize>,
        /// Why not.
        cause: StructureError,
    },
    /// No template has an insert with something beside it that cutadapt could find.
    #[error(
        "there is no adapter to give cutadapt: the reads are all insert, have none, or do not show where it ends"
    )]
    NothingToTrim,
    /// A plain pattern has no constant that cutadapt could take for an adapter.
    #[error("there is no adapter to give cutadapt: that takes a pattern of bases")]
    NoBases,
    /// The format was asked of a plain pattern, such as `learn` finds.
    #[error(
        "a pattern does not say which part of a read is its insert: mine the reads for this format"
    )]
    NoRoles,
    /// There are so many mates.
    #[error("cutadapt takes one file or two mates, and these are {0}: leave out the index reads")]
    TooManyMates(usize),
}

/// The read structure of each mate, between spaces, such as `16C12M +T`; and the least share of a
/// mate's reads that have it. `templates` are those of a [`Mining`](crate::Mining).
///
/// # Errors
///
/// If fgbio's notation cannot say how the reads are built, or their roles are not known.
pub fn read_structures(templates: &[Template]) -> Result<(String, f64), RecipeError> {
    let (mut structures, mut least) = (Vec::new(), 1.0_f64);
    for own in by_mate(templates)? {
        let mate = own[0].mate();
        let (structure, share) =
            read_structure(own).map_err(|cause| RecipeError::Structure { mate, cause })?;
        structures.push(structure);
        least = least.min(share);
    }
    Ok((structures.join(" "), least))
}

/// The options with which cutadapt trims the reads of a [`Mining`](crate::Mining)'s `templates` to
/// their inserts.
///
/// # Errors
///
/// If there is nothing that is safe to trim, or there are more than two mates.
pub fn trimming(templates: &[Template]) -> Result<Trimming, RecipeError> {
    match by_mate(templates).map_or(0, Iterator::count) {
        mates @ 3.. => Err(RecipeError::TooManyMates(mates)),
        _ => Trimming::of(templates).ok_or(RecipeError::NothingToTrim),
    }
}

fn by_mate(templates: &[Template]) -> Result<impl Iterator<Item = &[Template]>, RecipeError> {
    let are_reads = templates.iter().all(|template| template.reads.is_some());
    are_reads.then(|| templates.chunk_by(|a, b| a.mate() == b.mate())).ok_or(RecipeError::Text)
}
