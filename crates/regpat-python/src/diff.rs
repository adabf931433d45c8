//! `regpat.diff` and `regpat.why`

use std::path::PathBuf;

use pyo3::prelude::*;
use regpat::{DiffOptions, Input, PageSaving, Window, json};

use crate::convert::{reading, thread_count};
use crate::error::{guarded, raised};
use crate::job::Job;
use crate::page::Page;
use crate::source::{Source, files, inputs};

/// A diff, and the files that were read.
#[pyclass(frozen, module = "regpat._native")]
pub(crate) struct Diff(regpat::Diff, Vec<PathBuf>);

#[pymethods]
impl Diff {
    /// Without `old`, it compares `new` with itself at `split`, or else says why it failed.
    #[new]
    fn new(
        py: Python,
        old: Option<Vec<Source>>,
        new: Vec<Source>,
        input: Option<&str>,
        field: Option<String>,
        single_lines: bool,
        values: bool,
        html: Option<PathBuf>,
        threads: Option<i64>,
        since: Option<String>,
        until: Option<String>,
        split: Option<String>,
    ) -> PyResult<Self> {
        let job = Job::new();
        let old = old.map(|old| inputs(old, input, &job)).transpose()?;
        let mut new = inputs(new, input, &job)?;
        let files = [files(old.as_deref().unwrap_or_default()), files(&new)].concat();
        let read: Vec<_> = files.iter().map(Input::new).collect();
        let page = html.map(|path| PageSaving::to(path, &read)).transpose().map_err(raised)?;
        let profiles = values || page.is_some();
        let (reading, threads) = (reading(field, single_lines)?, thread_count(threads)?);
        let window = Window { since, until };
        let options = DiffOptions { reading, window, profiles, threads, ..Default::default() };
        job.run(py, move || {
            let diff = match (old, split) {
                (Some(old), _) => regpat::Diff::of(old, new.remove(0), &options),
                (None, Some(time)) => regpat::Diff::split(new, &time, &options),
                (None, None) => regpat::Diff::why(new, &options),
            };
            let diff = diff.map_err(raised)?;
            page.map(|page| page.write(regpat::Page::of_diff(&diff)))
                .transpose()
                .map_err(raised)?;
            Ok(Self(diff, files))
        })
    }

    fn json(&self, py: Python) -> PyResult<String> {
        py.detach(|| guarded(|| Ok(json::diff(&self.0).to_string())))
    }

    fn markdown(&self, py: Python, all: bool) -> PyResult<String> {
        py.detach(|| guarded(|| Ok(self.0.markdown(all))))
    }

    fn page(&self, py: Python) -> PyResult<Page> {
        py.detach(|| guarded(|| Ok(Page(regpat::Page::of_diff(&self.0), self.1.clone()))))
    }
}
