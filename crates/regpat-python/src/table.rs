//! The library's tables as Arrow's, and as Python's lists.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int32Type, Int64Type};
use arrow_array::{
    Array, ArrayIterator, ArrayRef, BooleanArray, DictionaryArray, Float64Array, Int32Array,
    Int64Array, LargeBinaryArray, LargeListArray, LargeStringArray, StructArray, UInt64Array,
};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyList};
use pyo3_arrow::ffi::to_stream_pycapsule;
use regpat::{Cells, Texts};

#[pyclass(frozen, module = "regpat._native")]
pub(crate) struct Table(StructArray);

#[pymethods]
impl Table {
    fn names(&self) -> Vec<&str> {
        self.0.column_names()
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    /// The cells of a column, in the first `count` rows.
    fn column<'py>(
        &self,
        py: Python<'py>,
        at: usize,
        count: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        list(py, &self.0.column(at).slice(0, count.min(self.0.len())))
    }

    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyCapsule>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let field = Field::new("", self.0.data_type().clone(), false);
        let arrays = ArrayIterator::new([Ok(Arc::new(self.0.clone()) as ArrayRef)], field.into());
        Ok(to_stream_pycapsule(py, Box::new(arrays), requested_schema)?)
    }
}

impl Table {
    /// With `places`, it has the table's rows at those, and an empty one for each `None`.
    pub(crate) fn new(
        names: Vec<String>,
        table: regpat::Table,
        places: Option<Vec<Option<usize>>>,
    ) -> Result<Self, ArrowError> {
        let (mut count, mut arrays) = (table.lines.len(), Vec::new());
        arrays.extend(table.columns.into_iter().map(array));
        if let Some(places) = places.filter(|all| !all.iter().copied().eq((0..count).map(Some))) {
            let places: UInt64Array = places.into_iter().map(|at| Some(at? as u64)).collect();
            (count, arrays) =
                (places.len(), arrow_select::take::take_arrays(&arrays, &places, None)?);
        }
        let field =
            |(name, array): (_, &ArrayRef)| Field::new(name, array.data_type().clone(), true);
        let fields = names.into_iter().zip(&arrays).map(field).collect();
        StructArray::try_new_with_length(fields, arrays, None, count).map(Self)
    }
}

fn array(cells: Cells) -> ArrayRef {
    match cells {
        Cells::Flags(flags) => Arc::new(BooleanArray::from(flags)),
        Cells::Integers(integers) => Arc::new(Int64Array::from(integers)),
        Cells::Reals(reals) => Arc::new(Float64Array::from(reals)),
        Cells::Texts(texts) => text_array(texts),
        Cells::Names { names, places } => {
            let keys: Int32Array = places.into_iter().map(|key| Some(key? as i32)).collect();
            let names = names.iter().map(|name| Some(&name[..])).collect();
            Arc::new(DictionaryArray::new(keys, text_array(names)))
        }
        Cells::Lists { items, counts } => {
            let items = text_array(items);
            let field = Field::new_list_field(items.data_type().clone(), true);
            let offsets = OffsetBuffer::from_lengths(counts.iter().map(|count| count.unwrap_or(0)));
            let valid = counts.iter().map(Option::is_some).collect();
            Arc::new(LargeListArray::new(field.into(), offsets, items, Some(valid)))
        }
    }
}

/// Strings, or bytes if any is not UTF-8.
fn text_array(Texts { bytes, lengths, missing, .. }: Texts) -> ArrayRef {
    let mut valid = BooleanBufferBuilder::new(lengths.len());
    valid.append_n(lengths.len(), true);
    missing.into_iter().for_each(|at| valid.set_bit(at, false));
    let offsets = OffsetBuffer::from_lengths(lengths.into_iter().map(|length| length as usize));
    let array = LargeBinaryArray::new(offsets, bytes.into(), Some(NullBuffer::new(valid.finish())));
    match LargeStringArray::try_from_binary(array.clone()) {
        Ok(strings) => Arc::new(strings),
        Err(_) => Arc::new(array),
    }
}

/// The cells of an array that [`array`] made.
fn list<'py>(py: Python<'py>, array: &dyn Array) -> PyResult<Bound<'py, PyList>> {
    let or_none =
        |cell: Option<PyResult<Bound<'py, PyAny>>>| cell.transpose()?.into_bound_py_any(py);
    let collect = |cells: &mut dyn Iterator<Item = _>| {
        PyList::new(py, cells.map(or_none).collect::<PyResult<Vec<_>>>()?)
    };
    py.check_signals()?;
    match array.data_type() {
        DataType::Boolean => PyList::new(py, array.as_boolean()),
        DataType::Int64 => PyList::new(py, array.as_primitive::<Int64Type>()),
        DataType::Float64 => PyList::new(py, array.as_primitive::<Float64Type>()),
        DataType::LargeUtf8 => PyList::new(py, array.as_string::<i64>()),
        DataType::LargeBinary => PyList::new(py, array.as_binary::<i64>()),
        DataType::Dictionary(..) => {
            let array = array.as_dictionary::<Int32Type>();
            let names = list(py, array.values())?;
            collect(&mut array.keys_iter().map(|key| key.map(|key| names.get_item(key))))
        }
        _ => {
            let cell = |items: ArrayRef| list(py, &items).map(Bound::into_any);
            collect(&mut array.as_list::<i64>().iter().map(|items| items.map(cell)))
        }
    }
}
