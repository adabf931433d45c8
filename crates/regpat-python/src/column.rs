//! A column of lines, in the memory of the data frame that has it.

use std::sync::Arc;

use arrow_array::builder::LargeBinaryBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryViewArray, StringViewArray};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyIterator;
use regpat::io::LineList;

use crate::capsule;
use crate::convert::cell;
use crate::error::guarded;

#[pyclass(frozen, module = "regpat._native")]
pub(crate) struct Column(pub(crate) Arc<Chunks>);

#[derive(Default)]
pub(crate) struct Chunks {
    chunks: Vec<Chunk>,
    count: usize,
}

struct Chunk {
    /// The index of its first item in the column.
    first: usize,
    /// Views of the texts, which stay where they are.
    texts: BinaryViewArray,
    /// In a column of categories, the place of each item's text.
    keys: Option<Vec<usize>>,
    missing: Option<NullBuffer>,
}

#[pymethods]
impl Column {
    /// Takes an array or a stream of arrays, through Arrow's PyCapsule interface.
    #[new]
    fn new(py: Python, column: &Bound<PyAny>) -> PyResult<Self> {
        let arrays = capsule::arrays_of(column)?;
        py.detach(|| guarded(|| Self::of(&arrays)))
    }

    #[staticmethod]
    fn collect(items: Bound<PyIterator>) -> PyResult<Self> {
        let (py, mut array) = (items.py(), LargeBinaryBuilder::new());
        for item in items {
            array.append_option(cell(&item?)?);
            py.check_signals()?;
        }
        py.detach(|| guarded(|| Self::of(&[Arc::new(array.finish())])))
    }
}

impl Column {
    fn of(arrays: &[ArrayRef]) -> PyResult<Self> {
        let mut all = Chunks::default();
        for array in arrays {
            let categories = array.as_any_dictionary_opt().filter(|all| !all.values().is_empty());
            all.chunks.push(Chunk {
                first: all.count,
                texts: views(categories.map_or(array, |all| all.values()))?,
                keys: categories.map(|all| all.normalized_keys()),
                missing: array.logical_nulls(),
            });
            all.count += array.len();
        }
        Ok(Self(all.into()))
    }
}

fn views(array: &dyn Array) -> PyResult<BinaryViewArray> {
    Ok(match array.data_type() {
        DataType::Utf8 => StringViewArray::from(array.as_string::<i32>()).to_binary_view(),
        DataType::LargeUtf8 => StringViewArray::from(array.as_string::<i64>()).to_binary_view(),
        DataType::Utf8View => array.as_string_view().clone().to_binary_view(),
        DataType::Binary => array.as_binary::<i32>().into(),
        DataType::LargeBinary => array.as_binary::<i64>().into(),
        DataType::BinaryView => array.as_binary_view().clone(),
        // A batch in which every cell is missing may have been given any type.
        _ if array.logical_null_count() == array.len() => BinaryViewArray::new_null(array.len()),
        DataType::Struct(_) => {
            let whole = r#"expected one column of text, such as frame["name"], not a whole table"#;
            return Err(PyTypeError::new_err(whole));
        }
        found => {
            return Err(PyTypeError::new_err(format!("expected one column of text, not {found}")));
        }
    })
}

impl LineList for Chunks {
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn item(&self, index: usize) -> Option<&[u8]> {
        let chunk = &self.chunks[self.chunks.partition_point(|chunk| chunk.first <= index) - 1];
        let at = index - chunk.first;
        let is_there = chunk.missing.as_ref().is_none_or(|missing| missing.is_valid(at));
        is_there.then(|| chunk.texts.value(chunk.keys.as_ref().map_or(at, |keys| keys[at])))
    }
}
