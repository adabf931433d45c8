//! The docs' generated files.
//!
//! A page asks for a plot by showing `plots/SWEEP.PLOT.svg`, and for a table by linking to
//! `results/SWEEP.TABLE.md`. The manual's own pages are only read.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use regpat_harness::{Folder, Registry, Results, Sweep};
use regpat_sweep::Terminal;

use crate::figures::{OUT, find};
use crate::workspace::in_workspace;

/// The folders of docs/ that hold generated files, with their files' ending.
const GENERATED: [(&str, &str); 2] = [("plots/", ".svg"), ("results/", ".md")];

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
        let mut wanted = BTreeSet::new();
        for page in pages {
            let text = fs::read_to_string(&page).with_context(|| page.display().to_string())?;
            wanted.extend(links(&text).map(|(folder, name)| (folder, name.to_owned())));
        }
        for (folder, name) in wanted {
            let folder = in_workspace("docs").join(folder);
            let (path, text) = (folder.join(&name), generate(&name)?);
            if fs::read_to_string(&path).is_ok_and(|old| old == text) {
                continue;
            }
            ensure!(!self.check, "{} is out of date; run `cargo xtask docs`", path.display());
            fs::create_dir_all(folder)?;
            fs::write(&path, text).with_context(|| path.display().to_string())?;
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

/// The generated files that a page links to, each with its folder.
fn links(page: &str) -> impl Iterator<Item = (&'static str, &str)> {
    let targets = page.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    targets.filter_map(|target| {
        GENERATED.into_iter().find_map(|(folder, ending)| {
            let (_, name) = target.rsplit_once(folder)?;
            name.ends_with(ending).then_some((folder, name))
        })
    })
}

/// Renders `SWEEP.FILE` from the stored results, which must be those of the shipped config as it
/// stands. A table gets a heading, and the command that made it.
fn generate(link: &str) -> Result<String> {
    let (name, file) = link.split_once('.').context("a generated file is named SWEEP.FILE")?;
    let folder = in_workspace(OUT).join(name);
    let sweep = Sweep::load(&find(name)?, &[], &Registry::default())?;
    let resolved = fs::read_to_string(folder.join(Folder::RESOLVED)).unwrap_or_default();
    ensure!(resolved.ends_with(sweep.resolved()), "run `cargo xtask figures {name}` first");
    let results = Results::load(&folder.join(Results::FILE))?;
    let content = regpat_report::files(&results).into_iter().find(|(name, _)| name == file);
    let (_, content) = content.with_context(|| format!("{name} has no {file}"))?;
    if !file.ends_with(".md") {
        return Ok(content);
    }
    let Results { title, description, seed, trials, .. } = results;
    Ok(format!(
        "# {title}\n\n{description}\n\n\
         Written by `cargo xtask figures {name}` and `cargo xtask docs`, from \
         [the config](../../configs/{name}.toml): seed {seed}, {trials} trials a row. \
         The guide explains [the columns](../sweeps.md#read-the-results).\n\n{content}"
    ))
}
