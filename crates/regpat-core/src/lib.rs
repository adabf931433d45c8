//! Regular patterns: constant strings between variables, such as `*01*10*` or `user * logged in`.
//!
//! - A [`Pattern`] parses, prints, and [compares](Pattern::compare) its language with another's.
//! - A [`Matcher`] tests strings in linear time and gives the variables' values.
//! - A [`Template`] is a pattern with a [`Slot`] for each variable: what the examples put there.
//!   In the format of a list, each slot has a strict [`Form`].
//! - An [`Automaton`] is a pattern's language as a table, for exact calculations.
//! - A [`Source`] hands examples to a learner and counts them.
//!
//! Symbols are bytes.
//!
//! ```
//! use regpat_core::{Alphabet, Comparison, Pattern};
//!
//! let login: Pattern = "user * logged in".parse()?;
//! assert_eq!(login.matcher().values(b"user ann logged in"), Some(vec![&b"ann"[..]]));
//!
//! // Over two symbols, different patterns can have one language.
//! let (joined, split): (Pattern, Pattern) = ("*01*".parse()?, "*0*1*".parse()?);
//! assert_eq!(joined.compare(&split, &Alphabet::of_size(2)?), Comparison::Equal);
//! assert_eq!(
//!     joined.compare(&split, &Alphabet::of_size(3)?),
//!     Comparison::Narrower { only_other: b"021".to_vec() },
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alphabet;
mod automaton;
mod ballot;
mod colour;
mod compare;
mod form;
mod format;
mod frequencies;
mod lengths;
mod line_kind;
mod lines;
mod matcher;
mod needle;
mod pattern;
mod pol;
mod reads;
mod role;
mod slot;
mod source;
mod strays;
mod syntax;
mod template;

pub use alphabet::{Alphabet, AlphabetError};
pub use automaton::{Automaton, State};
pub use ballot::{Ballot, BallotError, Tally, Vote};
pub use colour::without_colour;
pub use compare::Comparison;
pub use form::{Class, Form, FormError, ODD_SHARE, Run, Symbol};
pub use frequencies::{Frequencies, FrequenciesError};
pub use lengths::{LengthCounts, UsualLengths};
pub use line_kind::LineKind;
pub use lines::{is_blank, lines, without_line_end};
pub use matcher::Matcher;
pub use pattern::Pattern;
pub use pol::{Pol, PolError};
pub use reads::{Gap, Rate, Reads, ReadsError};
pub use role::{Part, Role};
pub use slot::{Slot, SlotKind};
pub use source::{Counts, Examples, Source, Stop};
pub use strays::{Strays, Tolerance, ToleranceError};
pub use syntax::ParseError;
pub use template::{Outcomes, Template, TemplateId, TemplateIdError};

/// The last field of a struct of options, which callers leave to `..Default::default()`.
///
/// So the struct can gain options. `#[non_exhaustive]` would forbid that syntax too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NonExhaustive;
