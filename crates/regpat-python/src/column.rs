//! A column of lines, in the memory of the data frame that has it.

use std::sync::Arc;

use arrow_array::builder::LargeBinaryBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryViewArray};
use arrow_schema::DataType;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyIterator;
use pyo3_arrow::input::AnyArray;
use regpat::io::LineList;

use crate::convert::bytes_of;
use crate::error::{guarded, invalid};

#[pyclass(frozen, module = "regpat._native")]
pub(crate) struct Column(pub(crate) Arc<Chunks>);

/// Views of the texts, which stay where they are. Each chunk comes with the index of its first.
#[derive(Default)]
pub(crate) struct Chunks {
    chunks: Vec<(usize, BinaryViewArray)>,
    count: usize,
}

#[pymethods]
impl Column {
    /// Takes an array or a stream of arrays, through Arrow's PyCapsule interface.
    #[new]
    fn new(py: Python, column: AnyArray) -> PyResult<Self> {
        let (arrays, field) = column.into_chunked_array()?.into_inner();
        if !is_text(field.data_type()) {
            let found = field.data_type();
            return Err(PyTypeError::new_err(format!("expected one column of text, not {found}")));
        }
        py.detach(|| guarded(|| Self::of(&arrays)))
    }

    #[staticmethod]
    fn collect(items: Bound<PyIterator>) -> PyResult<Self> {
        let (py, mut array) = (items.py(), LargeBinaryBuilder::new());
        for item in items {
            let item = item?;
            array.append_option((!item.is_none()).then(|| bytes_of(&item)).transpose()?);
            py.check_signals()?;
        }
        py.detach(|| guarded(|| Self::of(&[Arc::new(array.finish())])))
    }
}

impl Column {
    fn of(arrays: &[ArrayRef]) -> PyResult<Self> {
        let mut all = Chunks::default();
        for array in arrays {
            all.chunks.push((all.count, views(array).map_err(invalid)?));
            all.count += array.len();
        }
        Ok(Self(all.into()))
    }
}

fn is_text(kind: &DataType) -> bool {
    match kind {
        DataType::Dictionary(_, values) => is_text(values),
        _ => kind.is_string() || kind.is_binary() || kind.is_null(),
    }
}

fn views(array: &dyn Array) -> Result<BinaryViewArray, arrow_schema::ArrowError> {
    let array = match array.data_type() {
        DataType::Dictionary(..) => {
            let array = array.as_any_dictionary();
            arrow_select::take::take(&views(array.values())?, array.keys(), None)?
        }
        kind if kind.is_string() => {
            let strings = arrow_cast::cast(array, &DataType::Utf8View)?;
            return Ok(strings.as_string_view().clone().to_binary_view());
        }
        _ => arrow_cast::cast(array, &DataType::BinaryView)?,
    };
    Ok(array.as_binary_view().clone())
}

impl LineList for Chunks {
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn item(&self, index: usize) -> Option<&[u8]> {
        let chunk = self.chunks.partition_point(|&(first, _)| first <= index) - 1;
        let (first, array) = &self.chunks[chunk];
        array.is_valid(index - first).then(|| array.value(index - first))
    }
}
