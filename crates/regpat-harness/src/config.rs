//! From a config's text to a [`Sweep`]. Every mistake is found here, before any trial runs.

mod document;
mod fault;
mod grid;
mod published;
mod source;
mod target;

use serde::{Deserialize, Serialize};

use crate::settings::toml_key;
use crate::sweep::Cell;
use crate::{Layout, Registry, Settings, Sweep, Threshold};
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

const TOP_KEYS: [&str; 9] = [
    "title",
    "description",
    "seed",
    "trials",
    "report",
    "target",
    "source",
    "learner",
    "published",
];

/// The top-level values that hold no axes.
#[derive(Deserialize, Serialize)]
#[serde(default)]
struct Top {
    title: Option<String>,
    description: Option<String>,
    seed: u64,
    trials: u64,
    #[serde(skip_serializing)]
    report: Layout,
}

impl Default for Top {
    fn default() -> Self {
        Self { title: None, description: None, seed: 1, trials: 1000, report: Layout::default() }
    }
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
    root.allow_only("key", &TOP_KEYS)?;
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
    let unmatched_published = published::attach(root, document, &mut cells)?;
    check_layout(&top.report, root, &cells)?;
    Ok(Sweep {
        name: name.to_owned(),
        title: top.title.unwrap_or_else(|| name.to_owned()),
        description: top.description.unwrap_or_default(),
        seed: top.seed,
        trials: top.trials as u32,
        layout: top.report,
        learners: learners.into_iter().map(|learner| learner.value.learner).collect(),
        unmatched_published,
        cells,
        resolved,
    })
}

fn check_layout(layout: &Layout, root: &Section, cells: &[Cell]) -> Result<(), Fault> {
    let Some(report) = root.tables("report")?.and_then(|mut tables| tables.pop()) else {
        return Ok(());
    };
    if let Some(x) = &layout.x {
        check_setting(x, cells).map_err(|cause| report.blame("x", cause))?;
    }
    let Some(Threshold { axis, share }) = &layout.threshold else { return Ok(()) };
    check_setting(axis, cells).map_err(|cause| report.blame("threshold", cause))?;
    if !cells.iter().any(|cell| cell.settings.number(axis).is_some()) {
        return Err(report.blame("threshold", format!("the values of `{axis}` are not numbers")));
    }
    if !(0.0..=1.0).contains(share) {
        return Err(report.blame("threshold", "the share must be from 0 to 1"));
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
