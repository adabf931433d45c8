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
//! Whatever the `regpat` command does with files, a program can do with [`Input`]s:
//!
//! | Command | Library |
//! |---|---|
//! | `regpat learn` | [`Corpus`] |
//! | `regpat mine` | [`Mining`] |
//! | `regpat mine --save` | [`Saving`] |
//! | `regpat match`, `regpat mine --per-line` | [`Scanner`] |
//! | `regpat match --templates` | [`read_templates`] |
//! | `regpat mine --values` | [`Profile`] |
//! | `regpat mine --format read-structure`, `cutadapt` | [`read_structures`], [`trimming`] |
//! | `regpat mine --follow` | [`follow`] |
//! | `regpat diff` | [`Diff`] |
//! | `regpat why` | [`Diff::why`] |
//! | `regpat diff --split` | [`Diff::split`] |
//! | `regpat sample` | [`Sampling`] |
//! | `regpat compare` | [`Relation`] |
//! | `--since`, `--until` | [`Window`] |
//! | `--csv` | [`Table`], with typed columns |
//! | `--html` | [`Page`] |
//! | `--json` | [`json`] |
//!
//! [`learners`], [`templates`] and [`sequences`] have the learners themselves, with all their settings.
//!
//! The default feature `cli` builds the `regpat` command. A program can do without it:
//! `regpat = { version = "0.2", default-features = false }`.

#[cfg(feature = "cli")]
pub mod cli;
mod compare;
mod corpus;
mod destination;
mod diff;
mod error;
mod follow;
mod format;
pub mod json;
mod learn;
mod logs;
mod mining;
mod page;
mod profile;
pub mod prose;
mod recipe;
mod records;
mod sample;
mod scan;
mod table;
mod template_file;
mod threads;
mod time;

pub use compare::{CompareError, Relation};
pub use corpus::{Corpus, Place};
pub use diff::{Change, Diff, DiffOptions, Finding, NewValue, Quote, Side};
pub use error::{Error, SaveError};
pub use follow::{Alert, follow};
pub use format::Format;
pub use learn::{Evidence, LearnError, LearnOptions, Learned, Method, learn, learn_with};
pub use logs::Logs;
pub use mining::{MateError, MineOptions, Mining, WithoutField};
pub use page::{Page, PageSaving};
pub use profile::{Bar, Example, Profile, Quantiles, Values};
pub use recipe::{RecipeError, read_structures, trimming};
pub use regpat_core::{
    Alphabet, Comparison, Matcher, ParseError, Part, Pattern, Role, Slot, SlotKind, Strays,
    Template, TemplateId,
};
pub use regpat_io::{Input, Kind, Record};
pub use regpat_templates::{Level, Mined, Miner, Reading, TemplateSet, mine};
pub use sample::{SampleError, SampleOptions, Sampling};
pub use scan::{Label, MatchOptions, Placement, Row, Scanner};
pub use table::{Cells, Column, Table, TableError, Texts, ValueType};
pub use template_file::{Saving, read_templates, reading_with};
pub use time::window::{TimeError, Window};
pub use time::{Period, Time};
pub use {
    regpat_io as io, regpat_learners as learners, regpat_sampling as sampling,
    regpat_sequences as sequences, regpat_templates as templates,
};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
