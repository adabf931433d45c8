//! `regpat.diff`

use pyo3::prelude::*;
use regpat::{DiffOptions, json};

use crate::convert::{reading, thread_count};
use crate::error::{guarded, raised};
use crate::job::Job;
use crate::page::Page;
use crate::source::{Source, inputs};

#[pyclass(frozen, module = "regpat._native")]
pub(crate) struct Diff(regpat::Diff);

#[pymethods]
impl Diff {
    #[new]
    fn new(
        py: Python,
        old: Vec<Source>,
        new: Source,
        input: Option<&str>,
        field: Option<String>,
        single_lines: bool,
        profiles: bool,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let job = Job::new();
        let (old, new) = (inputs(old, input, &job)?, inputs(vec![new], input, &job)?.remove(0));
        let (reading, threads) = (reading(field, single_lines)?, thread_count(threads)?);
        let options = DiffOptions { reading, profiles, threads, ..Default::default() };
        job.run(py, move || regpat::Diff::of(old, new, &options).map(Self).map_err(raised))
    }

    fn json(&self, py: Python) -> PyResult<String> {
        py.detach(|| guarded(|| Ok(json::diff(&self.0).to_string())))
    }

    fn markdown(&self, py: Python, all: bool) -> PyResult<String> {
        py.detach(|| guarded(|| Ok(self.0.markdown(all))))
    }

    fn page(&self, py: Python) -> PyResult<Page> {
        py.detach(|| guarded(|| Ok(Page(regpat::Page::of_diff(&self.0)))))
    }
}
