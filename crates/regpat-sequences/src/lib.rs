//! Templates of noisy runs of symbols: how sequencing reads, proteins or bits are built.
//!
//! - [`mine`] gives the templates of some reads. For a stream, on any number of threads, fill a
//!   [`Sample`], [`fit`](Sample::fit) it, and take a [`Census`] in a second pass.
//! - A [`ReadLabeler`] gives a read its template and its slots' values, allowing for errors as the
//!   mining did.
//! - A [`TolerantMatcher`] matches a plain pattern with up to so many errors.
//! - [`Overlaps`] finds a rare adapter in pairs of mates.
//! - [`draw()`] and [`draw_roles`] write a template for a person, [`read_structure`] for fgbio, and
//!   [`Trimming`] for cutadapt.
//!
//! Nothing needs settings, no adapter is built in, and no result depends on the order of the reads.
//!
//! ```
//! let mut rng = fastrand::Rng::with_seed(1);
//! let mut bases = |n| (0..n).map(|_| ["A", "C", "G", "T"][rng.usize(..4)]).collect::<String>();
//! let reads: Vec<_> = (0..200).map(|_| bases(8) + "GATTACAGGCT" + &bases(20)).collect();
//!
//! let templates = regpat_sequences::mine(&reads);
//! assert_eq!(regpat_sequences::draw(&templates[0], 40), "{8} GATTACAGGCT {20}");
//! assert_eq!(templates[0].count, 200);
//! ```
//!
//! # Method
//!
//! A *layout* is a row of constant *blocks*, such as primers, with a *gap* around each. A *terminal*
//! is one symbol of a block. *Junk* is the reads that have no layout.
//!
//! | Module | Step |
//! |---|---|
//! | `model` | The reads are a mixture of layouts and junk. Gaps and junk come from a Markov chain. |
//! | `align` | Scores a read against a layout, summed over all alignments, on either strand |
//! | `search` | Edits the layouts, and keeps an edit if it shortens the description of the reads |
//! | `roles` | Tells barcodes, UMIs and the insert apart, by how often their values recur |
//! | `tuning` | Has the chosen numbers, with their reasons |

mod align;
mod census;
mod cutadapt;
mod draw;
mod fit;
mod label;
mod majority;
mod model;
mod overlap;
mod roles;
mod sample;
mod search;
mod segment;
mod strand;
mod structure;
mod tuning;
mod view;

pub use align::{Found, TolerantMatcher, TolerantOptions};
pub use census::Census;
pub use cutadapt::{Trimming, cutadapt_options};
pub use draw::{draw, draw_roles};
pub use label::{ReadLabel, ReadLabeler};
pub use overlap::Overlaps;
use regpat_core::Template;
pub use sample::Sample;
pub use strand::reverse_complement;
pub use structure::{StructureError, read_structure};

/// The templates of `reads`, the commonest first. Reads that fit none have the template `*`.
pub fn mine(reads: &[impl AsRef<[u8]>]) -> Vec<Template> {
    let mut sample = Sample::default();
    reads.iter().for_each(|read| sample.add(read.as_ref()));
    let mut census = Census::new(sample.fit());
    reads.iter().for_each(|read| census.add(read.as_ref()));
    census.templates().into_iter().filter(|template| template.count > 0).collect()
}
