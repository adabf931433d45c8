//! Templates of noisy runs of symbols: how sequencing reads, proteins or bits are built.
//!
//! - [`mine`] gives the templates of some reads. For a stream, on any number of threads, fill a
//!   [`Sample`], [`fit`](Sample::fit) it, and take a [`Census`] in a second pass.
//! - A [`ReadLabeler`] gives a read its template and its slots' values, with the mining's tolerance.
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
//! The *model* is a mixture. Each component is a row of blocks between gaps, with a rate of errors;
//! a read may end early or be the other strand; gaps and junk come from a Markov chain. The *search*
//! keeps an edit of the mixture only if it shortens the description of the reads. To *align* is to sum
//! over all ways in which a component can lie in a read. The *roles* of slots come last, from how
//! often their values recur.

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
