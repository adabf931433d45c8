//! From a config's text to a [`Sweep`]. Every mistake is found here, before any trial runs.

mod document;
mod fault;
mod grid;
mod published;
mod source;
mod target;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::settings::toml_key;
use crate::sweep::Cell;
use crate::{Layout, Registry, Settings, Sweep};
use document::Document;
pub use fault::ConfigError;
pub(crate) use fault::Fault;
pub(crate) use grid::Section;
pub(crate) use source::{Method, Source};
pub(crate) use target::Target;

/// The most cells in a grid.
const MAX_CELLS: usize = 10_000;
/// The most trials in a sweep, whose rows are all kept in memory.
const MAX_TRIALS: u64 = 10_000_000;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Top {
    title: Option<String>,
    description: Option<String>,
    #[serde(default = "one")]
    seed: u64,
    #[serde(default = "thousand")]
    trials: u64,
    #[serde(default, skip_serializing)]
    report: Layout,
    #[serde(default, rename = "target", skip_serializing)]
    _target: IgnoredAny,
    #[serde(default, rename = "source", skip_serializing)]
    _source: IgnoredAny,
    #[serde(default, rename = "learner", skip_serializing)]
    _learner: IgnoredAny,
    #[serde(default, rename = "published", skip_serializing)]
    _published: IgnoredAny,
}

fn one() -> u64 {
    1
}

fn thousand() -> u64 {
    1000
}

pub(crate) fn parse(
    name: &str,
    file: &str,
    text: &str,
    overrides: &[String],
    registry: &Registry,
) -> Result<Sweep, ConfigError> {
    let document = Document::new(file, text, overrides);
    (document.read(|root| build(name, &root, &document, registry)))
        .map_err(|fault| document.explain(&fault))
}

/// Refuses a file that is not UTF-8, at the first byte that is wrong.
pub(crate) fn decode(file: &str, bytes: Vec<u8>) -> Result<String, ConfigError> {
    String::from_utf8(bytes).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        let fault = Fault::new(at..at + 1, "this is not UTF-8 text; save the file as UTF-8");
        Document::new(file, &String::from_utf8_lossy(error.as_bytes()), &[]).explain(&fault)
    })
}

fn build(
    name: &str,
    root: &Section,
    document: &Document,
    registry: &Registry,
) -> Result<Sweep, Fault> {
    let top: Top = root.read()?;
    let targets = root.kinds("target", &target::KINDS)?;
    let sources = root.tables("source")?.unwrap_or_else(|| vec![root.empty()]);
    let learners = root.kinds("learner", &registry.names())?;

    let mut resolved = Settings::of(&top).expect("plain values").to_toml();
    let mut resolve = |table: &str, settings: &Settings| {
        resolved += &format!("\n[[{table}]]\n{}", settings.to_toml());
    };
    let targets = grid::expand_kinds(targets, MAX_CELLS, Target::read)?;
    targets.iter().for_each(|t| resolve(&format!("target.{}", t.value.kind), &t.value.resolved));
    let sources = sources.into_iter().map(|section| ("source", section)).collect();
    let sources = grid::expand_kinds(sources, MAX_CELLS / targets.len(), |_, s| source::read(s))?;
    sources.iter().for_each(|source| resolve("source", &source.value.settings));
    let room = MAX_CELLS / targets.len() / sources.len();
    let learners = grid::expand_kinds(learners, room, |name, s| registry.build(name, s))?;
    for learner in learners.iter().map(|choice| &choice.value) {
        resolve(&format!("learner.{}", toml_key(&learner.name)), &learner.settings);
    }

    let mut cells = Vec::new();
    for target in &targets {
        for source in &sources {
            let distribution = source.value.distribution(&target.value, &source.section)?;
            target.value.check(&distribution, &target.section)?;
            for (index, learner) in learners.iter().enumerate() {
                let cell =
                    Cell::new(&target.value, &source.value, &distribution, &learner.value, index);
                cell.check(&learner.value).map_err(|unfit| {
                    let cause = format!("for {}: {unfit}", target.value.describe());
                    learner.section.blame(unfit.parameter.unwrap_or_default(), cause)
                })?;
                cells.push(cell);
            }
        }
    }

    let most = MAX_TRIALS / cells.len() as u64;
    if !(1..=most).contains(&top.trials) {
        let cause =
            format!("trials must be from 1 to {most}: a sweep has at most {MAX_TRIALS} in all");
        return Err(root.blame("trials", cause));
    }
    let has_published = published::attach(root, document, &mut cells)?;
    check_layout(&top.report, root, &cells)?;
    Ok(Sweep {
        name: name.to_owned(),
        title: top.title.unwrap_or_else(|| name.to_owned()),
        description: top.description.unwrap_or_default(),
        seed: top.seed,
        trials: top.trials as u32,
        layout: top.report,
        learners: learners.into_iter().map(|learner| learner.value.learner).collect(),
        has_published,
        cells,
        resolved,
    })
}

fn check_layout(layout: &Layout, root: &Section, cells: &[Cell]) -> Result<(), Fault> {
    let Some(report) = root.tables("report")?.and_then(|mut tables| tables.pop()) else {
        return Ok(());
    };
    let threshold = layout.threshold.as_ref().map(|threshold| &threshold.axis);
    for (key, setting) in [("x", layout.x.as_ref()), ("threshold", threshold)] {
        if let Some(setting) = setting {
            check_setting(setting, cells).map_err(|cause| report.blame(key, cause))?;
        }
    }
    Ok(())
}

/// Some cell must have a setting of this name.
fn check_setting(name: &str, cells: &[Cell]) -> Result<(), String> {
    let names = || cells.iter().flat_map(|cell| cell.settings.0.keys().map(String::as_str));
    if names().any(|known| known == name) {
        return Ok(());
    }
    Err(fault::unknown("setting", name, names()))
}
