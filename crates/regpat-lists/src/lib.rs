//! The formats of a list: lines that are one value each, such as ids, dates or codes.
//!
//! A format is a template whose slots have a strict [`Form`](regpat_core::Form). A [`CellCensus`] counts
//! the cells in bounded memory, and gives a few formats for nearly all of them. Typos get small
//! formats of their own, and do not widen the large ones.
//!
//! ```
//! let mut census = regpat_lists::CellCensus::new(|_| false);
//! for cell in (100..200).map(|n| format!("PO-{n}")).chain(["PO-1O7".into()]) {
//!     census.add(cell.as_bytes());
//! }
//! let formats = census.formats().unwrap();
//! let found: Vec<_> = formats.iter().map(|format| (format.drawing(), format.count)).collect();
//! assert_eq!(found, [("PO-[0-9]{3}".into(), 100), ("PO-[0-9]O[0-9]".into(), 1)]);
//! ```
//!
//! A *cell* is one line of the list. A *mark* is an ASCII byte that is neither a letter nor a digit. A
//! format is *odd* if it has under 2% of the cells, and *usual* otherwise.
//!
//! | Module | Step |
//! |---|---|
//! | `prose` | Tells a value from a line of a log or a sentence |
//! | `census`, `row`, `position` | Counts the different cells, or if they are too many, those that look alike |
//! | `group` | Chooses the cells that share a format, and sets the odd ones apart |
//! | `fit` | Cuts a group's cells at the marks and the runs that they share |
//! | `run` | Describes each part as a constant, a few words, or a class of symbols with lengths |

mod census;
mod fit;
mod group;
mod part;
mod position;
mod prose;
mod row;
mod run;
mod tuning;

pub use census::{CellCensus, IsCalendar, StoredCensus};
pub use prose::is_prose;
