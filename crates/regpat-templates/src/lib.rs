//! Templates of real text: one regular pattern for like lines, or a union of them for a log.
//!
//! - [`learn`] gives one template for lines of one kind; [`is_text`] says whether lines are its job.
//! - [`mine`] gives the templates of mixed lines, each with a slot for each variable. A [`Miner`] does so
//!   for a stream, on any number of threads or machines, and can start from known templates. A
//!   [`Stretch`] does so for a log that is cut anywhere.
//! - Where each line is one value, both give the strict [formats](regpat_lists) of that list.
//! - A [`Reading`] joins a stack trace to its message, as one [`Entry`], or picks one field.
//! - A [`TemplateSet`] says which lines are new, and its [`Labeler`] gives templates and values.
//!   [`update_templates`] and [`TemplateSet::parse`] keep one in a file for a person to edit.
//!
//! Nothing needs settings, and no result depends on the order of the records.
//!
//! ```
//! let log = ["job 4 started", "job 17 started", "job 4 failed after 0.5 s"];
//! let mined = regpat_templates::mine(log);
//! let found: Vec<_> = mined.templates().iter().map(|t| (t.pattern.to_string(), t.count)).collect();
//! assert_eq!(found, [("job * started".into(), 2), ("job * failed after * s".into(), 1)]);
//! ```
//!
//! # Method
//!
//! | Folder | Step |
//! |---|---|
//! | `record` | Lines lose their envelopes and terminal codes, and become records |
//! | `value`, `vocabulary` | What each kind of value looks like, and what the known words mean |
//! | `lex` | Finds a record's values, and cuts the rest into tokens |
//! | `shape` | What is left without the values is a *shape*. Each shape is read once |
//! | `outcome` | What a record tells of a failure is kept beside its shape |
//! | `merge` | Shapes with the same words share a template, and one score decides where differing words are values too |
//! | `mine` | Shapes are counted in bounded memory, and each variable gets the narrowest slot that takes them |
//! | `set` | A shape fits a template or is new. Mining counts in the same way |
//! | `file` | Templates as text that a person can edit |

mod automaton;
mod file;
mod learn;
mod level;
mod lex;
mod merge;
mod mine;
mod outcome;
mod parts;
mod pcre;
mod record;
mod set;
mod shape;
mod text;
mod tuning;
mod value;
mod vocabulary;

pub use file::syntax::TemplateSyntaxError;
pub use file::update::{NotATemplateFile, update_templates};
pub use file::{TemplateFileError, is_template_file, parse_templates, write_templates};
pub use learn::{Generalization, LearnOptions, learn};
pub use level::Level;
pub use mine::mined::Mined;
pub use mine::miner::{Miner, mine};
pub use mine::stored::StoredMinerError;
pub use mine::stretch::{Stretch, UnlikeMiners};
pub use outcome::Outcome;
pub use outcome::counts::find_wording;
pub use pcre::to_pcre;
pub use record::entry::Entry;
pub use record::reading::Reading;
pub use regpat_core::{Template, TemplateId};
pub use set::labeler::{Labeler, Labelled};
pub use set::{TemplateSet, is_catch_all};
pub use text::is_text;
pub use value::number::Quantity;
pub use value::recognise::leading_time;
pub use value::secret::{template_without_secrets, without_secrets};
pub use vocabulary::{is_null, month_named};
