//! Templates of real text: one regular pattern for like lines, or a union of them for a log.
//!
//! - [`learn`] gives one template for lines of one kind; [`is_text`] says whether lines are its job.
//!   [`describe`] says what its variables hold.
//! - [`mine`] gives the templates of mixed lines, each with a slot for each variable. A [`Miner`] does so
//!   for a stream, on any number of threads or machines, and can start from known templates. A
//!   [`Stretch`] does so for a log that is cut anywhere.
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
//! | `record` | Lines become records |
//! | `lex` | Recognisers find a record's values, and say what kind each is |
//! | `shape` | What is left is its *shape*. Shapes are counted, in bounded memory |
//! | `merge` | Shapes with the same words share a template, and one score decides where differing words are values too |
//! | `mine` | Each variable gets the narrowest slot that its shapes fit |
//! | `set` | A shape fits a template or is new. Mining counts in the same way |

mod learn;
mod lex;
mod merge;
mod mine;
mod record;
mod set;
mod shape;
mod text;
mod tuning;

pub use learn::describe::{Description, describe};
pub use learn::{Generalization, LearnOptions, learn};
pub use lex::level::Level;
pub use lex::lexicon::has_alarm;
pub use lex::tone::Tone;
pub use mine::mined::Mined;
pub use mine::miner::{Miner, mine};
pub use mine::stored::StoredMinerError;
pub use mine::stretch::{Stretch, UnlikeMiners};
pub use record::reading::Reading;
pub use record::split::Entry;
pub use regpat_core::{Template, TemplateId};
pub use set::file::{TemplateFileError, is_template_file, parse_templates, write_templates};
pub use set::labeler::{Labeler, Labelled};
pub use set::pcre::to_pcre;
pub use set::ranked::{TemplateSet, is_catch_all};
pub use set::syntax::TemplateSyntaxError;
pub use set::update::{NotATemplateFile, update_templates};
pub use text::is_text;
