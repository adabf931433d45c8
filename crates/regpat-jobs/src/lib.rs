//! The jobs that regpat does on files. The crate `regpat` exports them under the same names.
//!
//! ```
//! use regpat_io::Input;
//! use regpat_jobs::Mining;
//!
//! let log = Input::stream("log", &b"job 4 started\njob 17 started\n"[..]);
//! let mining = Mining::of(&[log], &Default::default())?;
//! assert_eq!(mining.templates()[0].pattern.to_string(), "job * started");
//! # Ok::<(), regpat_jobs::Error>(())
//! ```
//!
//! | Job | Start with |
//! |---|---|
//! | One pattern for like lines | [`learn()`], or a [`Corpus`] for files |
//! | The templates of a log, of reads or of a list | [`Mining`], or [`follow()`] for a live stream |
//! | What their slots held, and when | [`Profile`] |
//! | Each record's template and values | [`Scanner`], or a [`Table`] for typed columns |
//! | Files of templates | [`Saving`] and [`read_templates`] |
//! | The records between two times | [`Window`] |
//! | Random strings of a pattern, and comparing two | [`Sampling`] and [`Relation`] |

mod compare;
mod error;
mod files;
mod follow;
mod format;
mod learn;
mod mining;
mod profile;
pub mod prose;
mod sample;
mod scan;
mod table;
mod time;

pub use compare::{CompareError, Inclusion, Relation};
pub use error::{Error, SaveError};
pub use files::destination::Destination;
pub use files::logs::Logs;
pub use files::records;
pub use files::template_file::{Saving, read_templates, reading_with};
pub use follow::{Alert, follow};
pub use format::Format;
pub use learn::{
    Corpus, Evidence, LearnError, LearnOptions, Learned, Method, Place, learn, learn_with,
};
pub use mining::recipe::{RecipeError, read_structures, trimming};
pub use mining::{MateError, MineOptions, Mining, WithoutField, mine_reads, mine_text};
pub use profile::{Bar, Example, Profile, Quantiles, Values};
pub use sample::{SampleError, SampleOptions, Sampling};
pub use scan::{Label, MatchOptions, Placement, Row, Scanner, Text};
pub use table::{Cells, Column, Table, TableError, Texts, ValueType};
pub use time::window::{TimeError, Window};
pub use time::{Period, Time};
