//! Finds the layouts that describe some reads most briefly.
//!
//! The search is one loop: it proposes an [`edit`] of the [`description`], and keeps it if the
//! description gets shorter. Much that would shorten it was not built into the reads, such as a
//! repeat of the genome or one value of a barcode. The filter in [`biology`] keeps that out.
//!
//! A new block starts as a [`seed`], a k-mer in more reads than chance allows. Each edited layout is
//! made the [`consensus`] of its reads, by turns of aligning them (a [`fit`]) and calling the columns
//! of their [`pileup`], which a [`walk`] extends into the gaps.

mod biology;
mod consensus;
mod context;
mod description;
mod edit;
mod fit;
mod pileup;
mod seed;
mod walk;

use regpat_core::Template;

use crate::model::Background;
use crate::search::context::Context;
use crate::search::description::Description;
use crate::search::edit::Editor;

/// The templates of `reads`, which are distinct, in upper case, and in a random order. They are what known
/// templates left of a sample of `all` reads, and each new template must hold a share of that sample.
pub(crate) fn search(reads: &[&[u8]], all: usize, background: &Background) -> Vec<Template> {
    let context = &Context::new(background.clone(), all);
    let (mut best, mut editor) = (Description::of_junk(reads, context), Editor::default());
    while let Some(edit) = editor.next(&best) {
        if let Some(edited) = editor.apply(edit, &best).filter(|new| new.is_shorter_than(&best)) {
            best = biology::without_repeats(edit::with_strands_joined(edited));
        }
    }
    biology::without_abundant_inserts(best).templates()
}
