//! One offline HTML page of templates, or of a diff.

mod findings;
mod list;
mod row;

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use maud::{Markup, PreEscaped, html};
use regpat_core::Template;
use regpat_diff::Diff;
use regpat_io::Input;
use regpat_jobs::prose::{counted, printable, some_of};
use regpat_jobs::{Destination, Error, Period, Profile, SaveError};

use self::row::Entry;

/// Ends each page, and so tells it from a file that must not be replaced.
const SIGNATURE: &str = "<!-- a page of regpat's templates -->\n";
/// The most inputs that a title names.
const MAX_NAMED: usize = 3;

/// A page that shows templates: what `--html` writes. It is one file of at most a few megabytes, and
/// loads nothing.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
pub struct Page(String);

impl Page {
    /// The page of `templates`, which were mined from `inputs` and have these `profiles`.
    ///
    /// Without profiles it shows no values and no times.
    pub fn of_templates(templates: &[Template], profiles: &[Profile], inputs: &[Input]) -> Self {
        let entry = |(at, template): (usize, _)| Entry::new(template, profiles.get(at), None);
        let total: u64 = templates.iter().map(|template| template.count).sum();
        let names = some_of(inputs.iter().map(|input| file_name(&input.to_string())), MAX_NAMED);
        let title = if names.is_empty() { "Templates".into() } else { names };
        let body = html! {
            p.lead { (counted(templates.len(), "template")) " in " (counted(total, "record")) ". " (period(profiles)) }
            p.soft { (legend(templates)) }
            (list::list(templates.iter().enumerate().map(entry).collect()))
        };
        Self::new(&title, body)
    }

    /// The page of `diff`: its findings, and then all its templates.
    pub fn of_diff(diff: &Diff) -> Self {
        let profiles = diff.profiles.as_deref().unwrap_or_default();
        let entry = |(at, template)| {
            Entry::new(template, profiles.get(at), Some([diff.new_count(at), diff.old_count(at)]))
        };
        let body = html! {
            p.lead { (diff.verdict()) ": " (diff.sides(|name| printable(name.as_bytes()))) ". " (period(profiles)) }
            (findings::list(diff))
            @if !diff.old.is_empty() { section.compared {
                h2 { "All templates" }
                p.soft { (legend(&diff.templates)) " Times and values are those of the new log." }
                (list::list(diff.templates.iter().enumerate().map(entry).collect()))
            }}
        };
        let what = if diff.old.is_empty() { "failed" } else { "changed" };
        Self::new(&format!("What {what} in {}", file_name(&diff.new.name)), body)
    }

    /// Its text.
    pub fn html(&self) -> &str {
        &self.0
    }

    /// An element that shows it inside another page, such as a notebook. Neither can touch the other.
    pub fn embedded(&self) -> String {
        let style = "width: 100%; height: 32rem; border: 0; resize: vertical";
        html! { div { iframe title="regpat" sandbox="allow-scripts" style=(style) srcdoc=(self.0) {} } }
            .into_string()
    }

    fn new(title: &str, body: Markup) -> Self {
        let body = html! { (body) script { (PreEscaped(include_str!("page/page.js"))) } };
        let page =
            regpat_page::page(&printable(title.as_bytes()), include_str!("page/page.css"), body);
        Self(page + "\n" + SIGNATURE)
    }
}

/// A place where a [`Page`] can be saved. It replaces only an empty file or another such page.
#[derive(Debug)]
pub struct PageSaving(Destination);

impl PageSaving {
    /// Checks the place before `inputs` are read, which may take long.
    ///
    /// # Errors
    ///
    /// If saving there would fail, or would destroy anything.
    pub fn to(path: impl Into<PathBuf>, inputs: &[Input]) -> Result<Self, Error> {
        Destination::new(path.into(), inputs, check).map(Self)
    }

    /// Saves `page`.
    ///
    /// # Errors
    ///
    /// If it cannot be written. A file is then as it was.
    pub fn write(&self, page: Page) -> Result<(), Error> {
        self.0.write(|old| check(old).map(|()| page.0.into()))
    }
}

fn check(old: Option<&Path>) -> Result<(), SaveError> {
    let Some(mut file) = old.map(File::open).transpose()? else { return Ok(()) };
    let (start, mut end) =
        (file.metadata()?.len().saturating_sub(2 * SIGNATURE.len() as u64), Vec::new());
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut end)?;
    let is_ours = end.is_empty() || end.trim_ascii_end().ends_with(SIGNATURE.trim_end().as_bytes());
    if is_ours { Ok(()) } else { Err(SaveError::Foreign("page of templates")) }
}

fn file_name(path: &str) -> String {
    path.rsplit(std::path::is_separator).next().unwrap_or(path).into()
}

/// Says what period the log covers, if it has times.
fn period(profiles: &[Profile]) -> Markup {
    let period = profiles.iter().filter_map(|profile| profile.period).reduce(Period::and);
    html! {
        @if let Some(period) = period { "From " (period) "." }
        @if period.is_some_and(|period| period.first.is_filled_in) {
            span.soft { " The log leaves out the year or the date, so that comes from when its file was written." }
        }
    }
}

fn legend(templates: &[Template]) -> Markup {
    html! {
        @if templates.iter().any(|template| template.reads.is_some()) {
            "A box is a constant block, and a line is a gap with its usual lengths."
            @if templates.iter().all(|template| template.pattern.terminal_count() == 0) {
                b { " No block was found:" } " the reads share none beyond chance and repeats."
            }
        } @else {
            "A " var { "slot" } " shows its name, or the kind of its values."
        }
        " Open a row for its values and examples."
    }
}
