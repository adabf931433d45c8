//! Templates of noisy runs of symbols: how sequencing reads, proteins or bits are built.
//!
//! - [`mine`] gives the templates of some reads. For a stream, on any number of threads, fill a
//!   [`Sample`], [`fit`](Sample::fit) it, and take a [`Census`] in a second pass.
//! - A [`Labeler`] gives a read its template and its slots' values, with the mining's tolerance.
//! - A [`TolerantMatcher`] matches a plain pattern with up to so many errors.
//! - [`draw()`] writes a template for a person, and [`cutadapt_options`] for a trimmer.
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
//! keeps a symbol, a block or a component only if it shortens the description of the reads. To
//! *align* is to sum over all ways in which a component can lie in a read.

mod align;
mod census;
mod cutadapt;
mod draw;
mod fit;
mod label;
mod majority;
mod model;
mod sample;
mod search;
mod strand;
mod tuning;
mod view;

pub use align::{Found, TolerantMatcher, TolerantOptions};
pub use census::Census;
pub use cutadapt::cutadapt_options;
pub use draw::draw;
pub use label::{Label, Labeler};
use regpat_core::Template;
pub use sample::Sample;
pub use strand::reverse_complement;

/// The templates of `reads`, the commonest first. Reads that fit none have the template `*`.
pub fn mine(reads: &[impl AsRef<[u8]>]) -> Vec<Template> {
    let mut sample = Sample::default();
    reads.iter().for_each(|read| sample.add(read.as_ref()));
    let mut census = Census::new(sample.fit());
    reads.iter().for_each(|read| census.add(read.as_ref()));
    census.templates().into_iter().filter(|template| template.count > 0).collect()
}
