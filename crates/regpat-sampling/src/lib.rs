//! Random regular patterns, and simulated sources of their examples.
//!
//! A draw takes a length from a law of [`Lengths`], then that many random symbols. It is a positive
//! example if the target matches it, and a pause otherwise. A [`Distribution`] holds those choices.
//!
//! - [`Targets`] draws the patterns of the paper's Settings 1 and 2.
//! - [`PlainSource`] makes every draw. It is the definition.
//! - [`SkippingSource`] has the same law, but its time does not depend on the draws it skips.
//! - [`Sampler`] gives positive examples alone, without counting.
//! - A [`Model`] goes beyond the paper, with planted gaps, a [`Markov`] background and [`Noise`]. It
//!   gives a source, or a [`Generator`] of examples alone.
//! - [`Stepwise`] makes a source from a closure, and [`Simulation`] offers one to sweeps.
//!
//! ```
//! use rand::SeedableRng;
//! use regpat_core::{Alphabet, Source};
//! use regpat_sampling::{Distribution, SkippingSource, Stream, Targets};
//!
//! let alphabet = Alphabet::of_size(3)?;
//! let mut stream = Stream::seed_from_u64(1);
//! let target = Targets::blocks(alphabet.clone(), 2, 10)?.draw(&mut stream);
//! let mut source = SkippingSource::new(&target, &Distribution::new(alphabet), stream)?;
//!
//! // The shortest example comes once in 10¹² draws, and takes no longer than any other.
//! assert!(source.next_positive(20, u128::MAX)?.iter().copied().eq(target.terminals()));
//! assert!(source.counts().draws > 1_000_000_000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod background;
mod cdf;
mod chain;
mod distribution;
mod error;
mod generator;
mod lengths;
mod markov;
mod model;
mod noise;
mod plain;
mod planted;
mod sampler;
mod skipping;
mod stepwise;
mod strings;
mod symbols;
mod targets;
mod variates;
mod votes;

pub use distribution::{Distribution, Presentation};
pub use error::Error;
pub use generator::Generator;
pub use lengths::Lengths;
pub use markov::Markov;
pub use model::{Method, Model, Simulation};
pub use noise::Noise;
pub use plain::PlainSource;
pub use sampler::Sampler;
pub use skipping::SkippingSource;
pub use stepwise::Stepwise;
pub use targets::Targets;

/// The random number generator of all sampling. Its output for a seed is fixed.
pub type Stream = rand_pcg::Pcg64Dxsm;

/// The longest example that is ever written out. Sources skip longer ones, whatever they are asked.
pub const MAX_EXAMPLE_LENGTH: usize = 1 << 26;
