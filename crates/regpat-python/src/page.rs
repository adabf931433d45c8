//! The page of templates or of a diff.

use std::path::PathBuf;

use pyo3::prelude::*;
use regpat::{Input, PageSaving};

use crate::error::{invalid, raised};

/// A page, and the files that it was made from. It is saved as privately as they are.
#[pyclass(frozen, module = "regpat._native")]
pub(crate) struct Page(pub(crate) regpat::Page, pub(crate) Vec<PathBuf>);

#[pymethods]
impl Page {
    /// Takes what `__getnewargs__` gives.
    #[new]
    fn new(html: String, files: Vec<PathBuf>) -> PyResult<Self> {
        Ok(Self(serde_json::from_value(html.into()).map_err(invalid)?, files))
    }

    fn __getnewargs__(&self) -> (&str, Vec<PathBuf>) {
        (self.0.html(), self.1.clone())
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let inputs: Vec<_> = self.1.iter().map(Input::new).collect();
        py.detach(|| PageSaving::to(path, &inputs)?.write(self.0.clone())).map_err(raised)
    }

    fn embedded(&self) -> String {
        self.0.embedded()
    }
}
