//! Arrow's PyCapsule interface, by which data frame libraries hand each other their columns.
//!
//! Only `unsafe` code can take over what a capsule points to. Of the crates that do so for us,
//! `arrow-pyarrow` reads streams of tables but not of single columns, and `pyo3-arrow` needs most of
//! Arrow, which doubles the time that the wheel takes to build.
#![expect(unsafe_code, reason = "Arrow's C interface is made of raw pointers")]

use std::ffi::CStr;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream};
use arrow_array::{ArrayRef, RecordBatch, RecordBatchIterator, make_array};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::error::invalid;

const STREAM: &CStr = c"arrow_array_stream";

/// The arrays of an object that gives one, or a stream of them.
pub(crate) fn arrays_of(column: &Bound<PyAny>) -> PyResult<Vec<ArrayRef>> {
    if column.hasattr("__arrow_c_array__")? {
        let (schema, array): (Bound<PyCapsule>, Bound<PyCapsule>) =
            column.call_method0("__arrow_c_array__")?.extract()?;
        let schema = schema.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
        let array = array.pointer_checked(Some(c"arrow_array"))?.cast();
        // SAFETY: The capsules' names vouch for what they point to, and both outlive this call.
        let data = unsafe { from_ffi(FFI_ArrowArray::from_raw(array.as_ptr()), schema.as_ref()) };
        return Ok(vec![make_array(data.map_err(invalid)?)]);
    }
    let capsule = column.call_method0("__arrow_c_stream__")?.cast_into::<PyCapsule>()?;
    let stream = capsule.pointer_checked(Some(STREAM))?.cast();
    // SAFETY: As above. The stream is moved out, and the capsule keeps an empty one.
    let arrays = unsafe { ArrayStreamReader::from_raw(stream.as_ptr()) };
    arrays.and_then(Iterator::collect).map_err(invalid)
}

/// A stream of this one batch.
pub(crate) fn stream_of(py: Python<'_>, batch: RecordBatch) -> PyResult<Bound<'_, PyCapsule>> {
    let schema = batch.schema();
    let batches = RecordBatchIterator::new([Ok(batch)], schema);
    PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(batches)), STREAM)
}
