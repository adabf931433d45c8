//! From a config's text to a [`Sweep`]. Every mistake is found here, before any trial runs.

mod published;

use std::fs::File;
use std::io::Read;
use std::num::NonZeroU32;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};

use crate::document::{Document, Fault, MAX_CELLS, Section, expand_kinds, unknown};
use crate::grid::source::{self, SourceChoice};
use crate::grid::target::{self, Target};
use crate::grid::{Cell, setting_names};
use crate::settings::toml_key;
use crate::{ConfigError, Error, Layout, Registry, Settings, Sweep, Threshold};

/// The largest config, in bytes: room for the resolved form of the largest grid.
const MAX_CONFIG: u64 = 4 << 20;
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

/// The size of a fixed sample, at the top level. Some learners have a key of this name too.
const EXAMPLES: &str = "examples";

/// A key of the targets that is a setting only if the report names it, since the terminals say the same.
pub(crate) const BLOCKS: &str = "blocks";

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

impl Sweep {
    /// Reads the config at `path`, with `overrides` of the form `KEY=VALUE`.
    pub fn load(path: &Path, overrides: &[String], registry: &Registry) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::io(path))?;
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        let mut bytes = Vec::new();
        text.take(MAX_CONFIG + 1).read_to_end(&mut bytes).map_err(Error::io(path))?;
        if bytes.len() as u64 > MAX_CONFIG {
            return Err(Error::stored(path, "a config may have at most 4 MiB"));
        }
        let file = path.display().to_string();
        Self::parse(&file, &decode(&file, bytes)?, overrides, registry)
    }

    /// Reads a config's text. The stem of `file` names the sweep, and errors cite it.
    pub fn parse(
        file: &str,
        text: &str,
        overrides: &[String],
        registry: &Registry,
    ) -> Result<Self, Error> {
        let document = Document::new(file, text, overrides);
        let sweep =
            document.read((&TOP_KEYS, &[EXAMPLES]), |root| build(file, &root, &document, registry));
        Ok(sweep.map_err(|fault| document.explain(&with_hint(fault, &document)))?)
    }
}

/// In TOML, a key that is written after a table's header belongs to that table.
fn with_hint(fault: Fault, document: &Document) -> Fault {
    let key = document.text(fault.span.clone()).to_lowercase();
    let is_top_value = ["title", "description", "seed", "trials", EXAMPLES].contains(&key.as_str());
    match is_top_value && fault.cause.starts_with("unknown key") {
        true => {
            Fault::new(fault.span, format!("`{key}` goes at the top, before the first [table]"))
        }
        false => fault,
    }
}

/// The stem of `file`, fit to name a folder: not hidden, not `..`, and without the dots and spaces
/// at its end that Windows would drop.
fn name_of(file: &str) -> String {
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    match stem.trim_start_matches('.').trim_end_matches(['.', ' ']) {
        "" => "sweep".to_owned(),
        name => name.to_owned(),
    }
}

/// Refuses a file that is not UTF-8, at the first byte that is wrong.
fn decode(file: &str, bytes: Vec<u8>) -> Result<String, ConfigError> {
    String::from_utf8(bytes).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        let fault = Fault::new(at..at + 1, "this is not UTF-8 text; save the file as UTF-8");
        Document::new(file, &String::from_utf8_lossy(error.as_bytes()), &[]).explain(&fault)
    })
}

fn build(
    file: &str,
    root: &Section,
    document: &Document,
    registry: &Registry,
) -> Result<Sweep, Fault> {
    root.allow_only("key", &[&TOP_KEYS[..], &[EXAMPLES]].concat())?;
    let mut top: Top = root.read()?;
    let targets = root.kinds("target", &target::KINDS)?;
    let sources = source::tables(root, registry)?;
    let learners = root.kinds("learner", &registry.names())?;
    let sizes: Vec<u32> = root.values(EXAMPLES)?.into_iter().map(NonZeroU32::get).collect();
    if sizes.len() > MAX_CELLS {
        return Err(root.blame(EXAMPLES, format!("a grid has at most {MAX_CELLS} cells")));
    }
    let samples =
        if sizes.is_empty() { vec![None] } else { sizes.iter().copied().map(Some).collect() };

    let room = MAX_CELLS / samples.len();
    let targets = expand_kinds(targets, room, Target::read)?;
    let room = room / targets.len();
    let sources = expand_kinds(sources, room, |kind, s| SourceChoice::read(kind, s, registry))?;
    let learners = expand_kinds(learners, room / sources.len(), |name, s| registry.build(name, s))?;

    for (index, source) in sources.iter().enumerate() {
        let is_named = source.value.settings.0.len() == 1;
        if is_named && sources[..index].iter().any(|s| s.value.settings == source.value.settings) {
            return Err(source.section.blame("name", "two sources have this name"));
        }
    }

    let mut resolved = Settings::of(&top).expect("plain values").to_toml();
    resolved.extend((!sizes.is_empty()).then(|| format!("{EXAMPLES} = {sizes:?}\n")));
    let table = |parent, kind, settings: &Settings| {
        format!("\n[[{parent}.{}]]\n{}", toml_key(kind), settings.to_toml())
    };
    resolved.extend(targets.iter().map(|t| table("target", t.value.kind, &t.value.resolved)));
    resolved.extend(sources.iter().map(|source| format!("\n{}", source.value.resolved)));
    resolved.extend(learners.iter().map(|l| table("learner", &l.value.name, &l.value.settings)));

    let mut cells = Vec::new();
    for (target, source) in targets.iter().flat_map(|t| sources.iter().map(move |s| (t, s))) {
        let supply = source.value.supply(&target.value.alphabet, &source.section)?;
        target.value.check(&supply, &target.section)?;
        for &examples in &samples {
            for (index, learner) in learners.iter().enumerate() {
                let source = (&supply, &source.value.settings);
                let cell = Cell::new(&target.value, source, examples, (index, &learner.value));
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
    name_settings(&mut top.report, &mut cells);
    check_layout(&top.report, root, &cells)?;
    Ok(Sweep {
        name: name_of(file),
        file: file.to_owned(),
        title: top.title.unwrap_or_else(|| name_of(file)),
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

/// Lets the report name an axis by the key that the config gives it under.
fn name_settings(layout: &mut Layout, cells: &mut [Cell]) {
    let threshold = layout.threshold.as_mut().map(|threshold| &mut threshold.axis);
    for name in layout.x.iter_mut().chain(threshold) {
        match name.as_str() {
            BLOCKS => {
                for cell in cells.iter_mut() {
                    cell.settings
                        .0
                        .extend(cell.target.block_count().map(|n| (BLOCKS.into(), n.into())));
                }
            }
            "patterns" => *name = "pattern".to_owned(),
            // A law is one setting, whichever of its keys varies.
            dotted if check_setting(dotted, cells).is_err() => {
                name.truncate(dotted.find('.').unwrap_or(dotted.len()))
            }
            _ => {}
        }
    }
}

fn check_layout(layout: &Layout, root: &Section, cells: &[Cell]) -> Result<(), Fault> {
    let Some(report) = root.tables("report")?.and_then(|mut tables| tables.pop()) else {
        return Ok(());
    };
    if let Some(x) = &layout.x {
        check_setting(x, cells).map_err(|cause| report.blame("x", cause))?;
    }
    if layout.cheapest.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
        return Err(report.blame("cheapest", "the share must be from 0 to 1"));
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
    if setting_names(cells).any(|known| known == name) {
        return Ok(());
    }
    Err(unknown("setting", name, setting_names(cells)))
}
