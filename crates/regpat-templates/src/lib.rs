//! Templates of real text: one regular pattern for like lines, or a union of them for a log.
//!
//! | To | Use |
//! |---|---|
//! | find one template for lines of one kind | [`learn`], after [`is_text`] has said that they are its job |
//! | find the templates of lines in memory | [`mine`] |
//! | do so for a stream of whole records, on any number of threads, or starting from known templates | a [`Miner`] |
//! | do so for a log that comes in pieces which may end inside a stack trace | a [`Stretch`], which wraps a miner |
//! | join a stack trace to its message as one [`Entry`], or read only one field | a [`Reading`] |
//! | tell which records are new, and get their values | a [`TemplateSet`] and its [`Labeler`] |
//! | keep templates in a file that a person can edit | [`update_templates`] and [`TemplateSet::parse`] |
//!
//! Each way of mining ends in a [`Mined`], which holds a template set. Where each line is one value,
//! the templates are the strict [formats](regpat_lists) of that list.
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
mod pcre;
mod record;
mod set;
mod shape;
mod text;
mod threads;
mod tuning;
mod value;
mod vocabulary;

pub use file::syntax::TemplateSyntaxError;
pub use file::update::{NotATemplateFile, update_templates};
pub use file::{TemplateFileError, is_template_file};
pub use learn::{Generalization, GeneralizationOptions, learn};
pub use level::Level;
pub use mine::mined::Mined;
pub use mine::miner::{Miner, mine};
pub use mine::stored::StoredMinerError;
pub use mine::stretch::{Stretch, UnlikeMiners};
pub use outcome::RecordOutcome;
pub use outcome::counts::find_wording;
pub use pcre::to_pcre;
pub use record::entry::Entry;
pub use record::reading::Reading;
pub use regpat_core::{Template, TemplateId};
pub use set::labeler::{Labeler, Labelled};
pub use set::union::merge_templates;
pub use set::{TemplateSet, is_catch_all};
pub use text::is_text;
pub use value::number::Quantity;
pub use value::recognise::leading_time;
pub use value::secret::{SECRET_MASK, key_end, template_without_secrets, without_secrets};
pub use vocabulary::{is_null, month_named};
