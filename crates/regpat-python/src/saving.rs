//! A place for templates, chosen before they are mined.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use regpat::Input;

use crate::error::{guarded, invalid, raised};
use crate::templates::Templates;

#[pyclass(frozen, module = "regpat._native")]
pub(crate) struct Saving(Mutex<Option<regpat::Saving>>);

#[pymethods]
impl Saving {
    /// Raises what saving there would, after reading these files.
    #[new]
    pub(crate) fn new(path: PathBuf, files: Vec<PathBuf>) -> PyResult<Self> {
        let inputs: Vec<_> = files.into_iter().map(Input::new).collect();
        guarded(|| Ok(Self(Some(regpat::Saving::to(path, &inputs).map_err(raised)?).into())))
    }

    pub(crate) fn write(&self, py: Python, templates: &Templates) -> PyResult<()> {
        let saving = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        let saving = saving.ok_or_else(|| invalid("they are saved already"))?;
        let write = || saving.reading(templates.reading.clone()).write(&templates.all);
        py.detach(|| guarded(|| write().map_err(raised)))
    }
}
