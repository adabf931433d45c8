//! A sweep's [`Results`] as tables, plots and a page.
//!
//! Everything here gives text, and touches no file. Whatever users wrote in their config stays text
//! in each format.
//!
//! ```
//! use regpat_harness::{Registry, Sweep};
//! use regpat_report::{Plot, Table, page};
//!
//! let config = "trials = 10\n[target.blocks]\nalphabet = 2\nterminals = [4, 8]\n[learner.hlrp]";
//! let sweep = Sweep::parse("small.toml", config, &[], &Registry::default())?;
//! let results = sweep.summarise(&sweep.run());
//!
//! assert!(Table::of(&results).markdown().starts_with("| terminals |"));
//! assert!(Plot::all(&results)[0].svg().starts_with("<svg"));
//! assert!(page(&[results]).contains("<h2>small</h2>"));
//! # Ok::<(), regpat_harness::Error>(())
//! ```

mod columns;
mod comparisons;
mod groups;
mod numbers;
mod page;
mod plot;
mod table;
mod threshold;

pub use columns::{describe, disagreement};
pub use page::page;
pub use plot::Plot;
pub use table::Table;

use regpat_harness::{Measure, Results};

/// The files that show a sweep, by name.
pub fn files(results: &Results) -> Vec<(String, String)> {
    let tables = [
        ("table", Some(Table::of(results))),
        ("threshold", Table::threshold(results)),
        ("pairs", Table::pairs(results)),
        ("cheapest", Table::cheapest(results)),
        ("exponents", Table::exponents(results)),
    ];
    let mut files = Vec::new();
    for (name, table) in tables {
        files.extend(table.as_ref().map(|table| (format!("{name}.md"), table.markdown())));
        files.extend(table.as_ref().map(|table| (format!("{name}.tex"), table.latex())));
    }
    files
        .extend(Plot::all(results).iter().map(|plot| (format!("{}.svg", plot.name()), plot.svg())));
    files
}

/// The names of the [`files`] that any results may need.
pub fn usual_files() -> Vec<String> {
    let plots = Measure::ALL.map(|measure| format!("{}.svg", measure.name()));
    ["table.md", "table.tex"].map(str::to_owned).into_iter().chain(plots).collect()
}
