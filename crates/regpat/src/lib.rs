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
//! [`patterns`] has the types of every part of a template, and [`io`] those of input.
//!
//! The default feature `cli` builds the `regpat` command. A program can do without it:
//! `regpat = { version = "0.3", default-features = false }`.

#[cfg(feature = "cli")]
pub mod cli;
pub mod json;
mod page;

pub use page::{Page, PageSaving};
pub use regpat_core::{
    Alphabet, Comparison, Matcher, Outcomes, ParseError, Part, Pattern, Reads, Role, Slot,
    SlotKind, Strays, Template, TemplateId,
};
pub use regpat_diff::{Change, Diff, DiffOptions, Finding, NewValue, Quote, Side};
pub use regpat_io::{Input, Kind, Record};
pub use regpat_jobs::{
    Alert, Bar, Cells, Column, CompareError, Corpus, Error, Evidence, Example, Format, Inclusion,
    Label, LearnError, LearnOptions, Learned, Logs, MatchOptions, MateError, Method, MineOptions,
    Mining, Period, Place, Placement, Profile, Quantiles, RecipeError, Relation, Row, SampleError,
    SampleOptions, Sampling, SaveError, Saving, Scanner, Table, TableError, Texts, Time, TimeError,
    ValueType, Values, Window, WithoutField, follow, learn, learn_with, prose, read_structures,
    read_templates, reading_with, trimming,
};
pub use regpat_templates::{Level, Mined, Miner, Reading, TemplateSet, mine};
pub use {
    regpat_core as patterns, regpat_io as io, regpat_learners as learners,
    regpat_sampling as sampling, regpat_sequences as sequences, regpat_templates as templates,
};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
