//! Learners of regular patterns from positive examples.
//!
//! | Learner | Choose it to | It must be told |
//! |---|---|---|
//! | [`Likelihood`] | learn any regular pattern from the fewest examples, or from a fixed sample | Σ, or nothing |
//! | [`Sequential`] | have a proof: it is sure and wrong with probability at most δ, from about 1.5 times as many | Σ |
//! | [`Hlrp`] | repeat the paper's experiments | Σ; over two symbols also c |
//! | [`Lrp`] | run the paper's proved algorithm, on very many examples | Σ, c and pol |
//! | [`Shortest`], [`Descriptive`] | compare with the baselines that the paper discusses | Σ |
//!
//! [`FixedSample`] is the likelihood learner as the command runs it on a file.
//! [`Certificate`] is the sequential learner's test, which proves a guess from any learner.
//! [`Anchored`] extends a learner to patterns with a constant prefix and suffix, and [`bounds`] has
//! the paper's sample sizes. Every learner runs on any [`Source`](regpat_core::Source).
//!
//! ```
//! use regpat_core::{Alphabet, Examples};
//! use regpat_learners::{Descriptive, Learner, Told};
//!
//! let mut source = Examples::new(&["20121", "011", "01021", "22011"]);
//! let outcome = Descriptive::default().learn(&Told::new(Alphabet::of_size(3)?), &mut source);
//! assert_eq!(outcome.hypothesis?.to_string(), "*01*1*");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod anchored;
pub mod bounds;
mod certificate;
mod descriptive;
mod fixed_sample;
mod hlrp;
mod learner;
mod likelihood;
mod lrp;
mod parameters;
mod sequential;
mod shortest;
mod store;
mod variables;

pub use anchored::Anchored;
pub use certificate::{Certificate, Proof};
pub use descriptive::Descriptive;
pub use fixed_sample::FixedSample;
pub use hlrp::{Hlrp, HlrpReading};
pub use learner::{Demand, GaveUp, Learner, Outcome, Told, Unfit};
pub use likelihood::{Candidate, Fit, FitError, FitOptions, Likelihood, Verdict};
pub use lrp::{Lrp, Size};
pub use parameters::{AtLeast, Probability, RangeError};
pub use sequential::Sequential;
pub use shortest::Shortest;
