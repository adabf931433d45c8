//! The library's tables as Arrow's, and as Python's lists.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, DictionaryArray, Float64Array, Int32Array, Int64Array,
    LargeBinaryArray, LargeListArray, LargeStringArray, RecordBatch, RecordBatchOptions,
    TimestampMicrosecondArray,
};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer, OffsetBuffer};
use arrow_schema::{Field, Schema};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyList, PyString};
use regpat::{Cells, Texts};
use serde::{Deserialize, Serialize};

use crate::capsule;
use crate::convert::{cell, str_of};
use crate::error::{guarded, invalid};

/// The first byte of a pickled table.
const VERSION: u8 = 1;

#[pyclass(frozen, module = "regpat._native")]
#[derive(Serialize, Deserialize)]
pub(crate) struct Table {
    #[pyo3(get)]
    pub(crate) names: Vec<String>,
    pub(crate) columns: Vec<Cells>,
    pub(crate) rows: usize,
    /// Whether it has a row for each item of a list or a column.
    #[pyo3(get)]
    pub(crate) is_by_item: bool,
}

#[pymethods]
impl Table {
    /// Takes what `__getnewargs__` gives.
    #[new]
    fn new(stored: &[u8]) -> PyResult<Self> {
        let body = stored.strip_prefix(&[VERSION]);
        body.and_then(|body| postcard::from_bytes(body).ok())
            .ok_or_else(|| invalid("the stored table is damaged, or a later regpat wrote it"))
    }

    /// A table of these columns, each with its name and the name of its type.
    #[staticmethod]
    fn of(given: Vec<(String, String, Bound<PyList>)>) -> PyResult<Self> {
        let cells = |(_, kind, cells): &(_, String, Bound<PyList>)| {
            Ok(match &kind[..] {
                "flag" => Cells::Flags(cells.extract()?),
                "integer" => Cells::Integers(cells.extract()?),
                "number" => Cells::Reals(cells.extract()?),
                _ => {
                    let cells = Vec::from_iter(cells);
                    let texts: Vec<_> = cells.iter().map(cell).collect::<PyResult<_>>()?;
                    Cells::Texts(texts.iter().map(Option::as_deref).collect())
                }
            })
        };
        Ok(Self {
            columns: given.iter().map(cells).collect::<PyResult<_>>()?,
            rows: given.first().map_or(0, |(.., cells)| cells.len()),
            names: given.into_iter().map(|(name, ..)| name).collect(),
            is_by_item: false,
        })
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>,)> {
        Ok((postcard::to_extend(self, vec![VERSION]).map_err(invalid)?,))
    }

    fn __len__(&self) -> usize {
        self.rows
    }

    /// The name of each column's type, as the keyword `types` has it.
    fn types(&self) -> Vec<&str> {
        let name = |cells: &Cells| match cells {
            Cells::Flags(_) => "flag",
            Cells::Integers(_) => "integer",
            Cells::Reals(_) => "number",
            Cells::Times(_) => "time",
            Cells::Texts(_) => "text",
            Cells::Names { .. } => "category",
            Cells::Lists { .. } => "list",
        };
        self.columns.iter().map(name).collect()
    }

    /// The cells of a column, in the first `count` rows. Times are in microseconds.
    fn column<'py>(
        &self,
        py: Python<'py>,
        at: usize,
        count: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        py.check_signals()?;
        let count = count.min(self.rows);
        guarded(|| match &self.columns[at] {
            Cells::Flags(all) => PyList::new(py, &all[..count]),
            Cells::Integers(all) | Cells::Times(all) => PyList::new(py, &all[..count]),
            Cells::Reals(all) => PyList::new(py, &all[..count]),
            Cells::Texts(all) => PyList::new(py, strs(py, all.iter().take(count))?),
            Cells::Names { names, places } => {
                let names = strs(py, names.iter().map(|name| Some(&name[..])))?;
                PyList::new(py, places[..count].iter().map(|&at| names[at? as usize].as_ref()))
            }
            Cells::Lists { items, counts } => {
                let mut items = items.iter();
                let lists = counts[..count]
                    .iter()
                    .map(|count| count.map(|n| strs(py, items.by_ref().take(n))).transpose());
                PyList::new(py, lists.collect::<PyResult<Vec<_>>>()?)
            }
        })
    }

    /// The interface leaves it to a producer whether to heed the schema that is asked for.
    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        #[expect(unused_variables)] requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let batch = || {
            let arrays: Vec<_> = self.columns.iter().cloned().map(array).collect();
            let field =
                |(name, array): (_, &ArrayRef)| Field::new(name, array.data_type().clone(), true);
            let schema = Schema::new(self.names.iter().zip(&arrays).map(field).collect::<Vec<_>>());
            let rows = RecordBatchOptions::new().with_row_count(Some(self.rows));
            RecordBatch::try_new_with_options(schema.into(), arrays, &rows).map_err(invalid)
        };
        capsule::stream_of(py, py.detach(|| guarded(batch))?)
    }
}

fn strs<'py, 't>(
    py: Python<'py>,
    texts: impl Iterator<Item = Option<&'t [u8]>>,
) -> PyResult<Vec<Option<Bound<'py, PyString>>>> {
    texts.map(|text| text.map(|text| str_of(py, text)).transpose()).collect()
}

fn array(cells: Cells) -> ArrayRef {
    match cells {
        Cells::Flags(flags) => Arc::new(BooleanArray::from(flags)),
        Cells::Integers(integers) => Arc::new(Int64Array::from(integers)),
        Cells::Reals(reals) => Arc::new(Float64Array::from(reals)),
        Cells::Times(times) => Arc::new(TimestampMicrosecondArray::from(times)),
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

/// Arrow's strings are UTF-8, and one cell must not change a column's type. So other bytes are escaped.
fn text_array(Texts { bytes, lengths, missing, .. }: Texts) -> ArrayRef {
    let mut valid = BooleanBufferBuilder::new(lengths.len());
    valid.append_n(lengths.len(), true);
    missing.into_iter().for_each(|at| valid.set_bit(at, false));
    let offsets = OffsetBuffer::from_lengths(lengths.into_iter().map(|length| length as usize));
    let array = LargeBinaryArray::new(offsets, bytes.into(), Some(NullBuffer::new(valid.finish())));
    let strings = LargeStringArray::try_from_binary(array.clone());
    Arc::new(strings.unwrap_or_else(|_| array.iter().map(|text| text.map(escaped)).collect()))
}

fn escaped(text: &[u8]) -> String {
    let chunks = text.utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}
