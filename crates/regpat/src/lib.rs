//! Learns regular patterns, constants between wildcards, from examples alone.
//!
//! [`learn`] gives one pattern for strings of one kind, and [`mine`] the templates of mixed lines.
//!
//! ```
//! let learned = regpat::learn(&["scan_0012.tiff", "scan_0140.tiff", "scan_0907.tiff"])?;
//! assert_eq!(learned.pattern.to_string(), "scan_*.tiff");
//! assert_eq!(learned.pattern.matcher().values(b"scan_77.tiff"), Some(vec![&b"77"[..]]));
//!
//! let mined = regpat::mine(["job 4 started", "job 4 failed", "job 17 started"]);
//! let commonest = &mined.templates()[0];
//! assert_eq!((commonest.pattern.to_string(), commonest.count), ("job * started".into(), 2));
//! # Ok::<(), regpat::LearnError>(())
//! ```
//!
//! [`learners`] and [`templates`] have the learners themselves, with all their settings.
//!
//! The default feature `cli` builds the `regpat` command. A program can do without it:
//! `regpat = { version = "0.1", default-features = false }`.

mod learn;
mod paper;

pub use learn::{Evidence, LearnError, LearnOptions, Learned, Method, Strays, learn, learn_with};
pub use regpat_core::{Alphabet, Comparison, Matcher, ParseError, Pattern};
pub use regpat_templates::{Mined, Miner, Template, TemplateId, TemplateSet, mine};
pub use {regpat_learners as learners, regpat_templates as templates};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
