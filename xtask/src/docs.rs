//! The docs' generated parts.
//!
//! A page asks for a table with a pair of lines `<!-- generated: SWEEP/FILE -->` and `<!-- end -->`,
//! and for a plot by showing `plots/SWEEP.PLOT.svg`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use regpat_harness::{Folder, Registry, Results, Sweep};
use regpat_sweep::Terminal;

use crate::figures::{OUT, find};
use crate::workspace::in_workspace;

const START: &str = "<!-- generated: ";
const END: &str = "<!-- end -->";

#[derive(clap::Args)]
pub(crate) struct Docs {
    /// Only these pages, such as docs/experiments.md, so that only their sweeps need have been run
    pages: Vec<PathBuf>,
    /// Change nothing, and fail if something is out of date
    #[arg(long)]
    check: bool,
}

impl Docs {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let pages = if self.pages.is_empty() { all_pages()? } else { self.pages };
        let mut wanted = BTreeMap::new();
        for page in pages {
            let text = fs::read_to_string(&page)?;
            wanted.extend(plots(&text)?);
            wanted.insert(page, with_tables(&text)?);
        }
        wanted.retain(|path, text| fs::read_to_string(path).ok().as_ref() != Some(text));
        for (path, text) in &wanted {
            ensure!(!self.check, "{} is out of date; run `cargo xtask docs`", path.display());
            fs::create_dir_all(in_workspace("docs/plots"))?;
            fs::write(path, text).with_context(|| path.display().to_string())?;
            Terminal::note(format_args!("wrote {}", path.display()));
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn all_pages() -> Result<Vec<PathBuf>> {
    let mut pages = vec![in_workspace("README.md")];
    for entry in in_workspace("docs").read_dir()? {
        pages
            .extend(Some(entry?.path()).filter(|path| path.extension().is_some_and(|e| e == "md")));
    }
    Ok(pages)
}

fn with_tables(page: &str) -> Result<String> {
    let mut parts = page.split(START);
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (source, rest) = part.split_once(" -->").context("a marker is not closed")?;
        let (sweep, file) = source.split_once('/').context("a marker needs SWEEP/FILE")?;
        let (_, after) = rest.split_once(END).with_context(|| format!("{source} has no {END}"))?;
        text += &format!("{START}{source} -->\n\n{}\n{END}{after}", generate(sweep, file)?);
    }
    Ok(text)
}

fn plots(page: &str) -> Result<Vec<(PathBuf, String)>> {
    let names = page.split("plots/").skip(1).filter_map(|rest| rest.split_once(')'));
    let plot = |(name, _): (&str, &str)| {
        let (sweep, file) = name.split_once('.').context("a plot is named SWEEP.PLOT.svg")?;
        Ok((in_workspace("docs/plots").join(name), generate(sweep, file)?))
    };
    names.filter(|(name, _)| name.ends_with(".svg")).map(plot).collect()
}

/// Renders a file from the stored results, which must be those of the shipped config as it stands.
fn generate(name: &str, file: &str) -> Result<String> {
    let folder = in_workspace(OUT).join(name);
    let sweep = Sweep::load(&find(name)?, &[], &Registry::default())?;
    let resolved = fs::read_to_string(folder.join(Folder::RESOLVED)).unwrap_or_default();
    ensure!(resolved.ends_with(sweep.resolved()), "run `cargo xtask figures {name}` first");
    let files = regpat_report::files(&Results::load(&folder.join(Results::FILE))?);
    let content = files.into_iter().find(|(name, _)| name == file).and_then(|(_, content)| content);
    content.with_context(|| format!("{name} has no {file}"))
}
