//! Templates of real text: one regular pattern for like lines, or a union of them for a log.
//!
//! - [`learn`] gives one template for lines of one kind; [`is_text`] says whether lines are its job.
//! - [`mine`] gives the templates of mixed lines; a [`Miner`] does so for a stream, on any number of
//!   threads.
//! - A [`TemplateSet`] labels new lines; [`write_templates`] and [`parse_templates`] keep one in a
//!   file for a person to edit.
//!
//! Nothing needs settings, and no result depends on the order of the lines.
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
//! A prior masks what looks like a value, which leaves a line's *shape*. Shapes with the same words
//! share a template. One score then decides where differing words are values too.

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
pub use mine::mined::Mined;
pub use mine::miner::{Miner, mine};
pub use mine::stored::StoredMinerError;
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
