//! Texts and options.
//!
//! Bytes that are not UTF-8 stand in a `str` as lone surrogates, as in Python's file names.

use std::borrow::Cow;
use std::num::NonZeroUsize;

use clap::ValueEnum;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use regpat::prose::{listed, quoted};
use regpat::{Alphabet, Reading};

use crate::error::invalid;

/// The bytes of a `str` or of `bytes`.
#[inline]
pub(crate) fn bytes_of<'a>(text: &'a Bound<PyAny>) -> PyResult<Cow<'a, [u8]>> {
    if let Ok(text) = text.cast::<PyString>() {
        let encoded = |errors| text.call_method1("encode", ("utf-8", errors))?.extract();
        // Half of a pair of surrogates, as is left of an emoji that was cut, stands for no byte.
        let escaped = |_| encoded("surrogateescape").or_else(|_: PyErr| encoded("surrogatepass"));
        text.to_str().map(|text| text.as_bytes().into()).or_else(|e| escaped(e).map(Cow::Owned))
    } else {
        text.extract().map_err(|_| match text.get_type().name() {
            Ok(name) => PyTypeError::new_err(format!(
                "expected str or bytes, not {name}: convert it to text"
            )),
            Err(error) => error,
        })
    }
}

/// The bytes of an item of a list or a column. None if it is missing, as `None`, NaN and pandas' `NA` are.
#[inline]
pub(crate) fn cell<'a>(item: &'a Bound<PyAny>) -> PyResult<Option<Cow<'a, [u8]>>> {
    let is_missing = || {
        item.is_none()
            || item.get_type().name().is_ok_and(|name| name == "NAType" || name == "NaTType")
            || item.extract().is_ok_and(f64::is_nan)
    };
    bytes_of(item).map(Some).or_else(|error| if is_missing() { Ok(None) } else { Err(error) })
}

pub(crate) fn str_of<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyString>> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(PyString::new(py, text)),
        Err(_) => {
            let bytes = PyBytes::new(py, bytes);
            PyString::from_encoded_object(&bytes, Some(c"utf-8"), Some(c"surrogateescape"))
        }
    }
}

/// `values`, as `str` if the `line` that they are cut from is one, and otherwise as `bytes`.
pub(crate) fn like<'py>(line: &Bound<'py, PyAny>, values: &[&[u8]]) -> PyResult<Vec<Py<PyAny>>> {
    let value = |value: &&[u8]| match line.is_instance_of::<PyString>() {
        true => Ok(str_of(line.py(), value)?.into_any().unbind()),
        false => Ok(PyBytes::new(line.py(), value).into_any().unbind()),
    };
    values.iter().map(value).collect()
}

/// The value of this name, among those that the command takes for `option`.
pub(crate) fn choice<T: ValueEnum>(option: &str, name: &str) -> PyResult<T> {
    T::from_str(name, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<_> = values.map(|value| quoted(value.get_name())).collect();
        invalid(format_args!("there is no {option} {}, only {}", quoted(name), listed(&names)))
    })
}

/// A number that must be from 1 to `most`, if it is given.
pub(crate) fn up_to(most: usize, option: &str, n: Option<i64>) -> PyResult<Option<NonZeroUsize>> {
    let checked = |n: i64| {
        let fitting = usize::try_from(n).ok().filter(|&n| n <= most).and_then(NonZeroUsize::new);
        fitting.ok_or_else(|| invalid(format_args!("{option} must be from 1 to {most}, not {n}")))
    };
    n.map(checked).transpose()
}

pub(crate) fn thread_count(threads: Option<i64>) -> PyResult<Option<NonZeroUsize>> {
    up_to(1024, "threads", threads)
}

pub(crate) fn reading(field: Option<String>, single_lines: bool) -> PyResult<Reading> {
    match field.as_deref() {
        Some("") => Err(invalid("the field needs a name")),
        _ => Ok(Reading { field, single_lines, ..Default::default() }),
    }
}

pub(crate) fn alphabet(symbols: Option<Bound<PyAny>>) -> PyResult<Option<Alphabet>> {
    let alphabet = |symbols: Bound<PyAny>| {
        let bytes = bytes_of(&symbols)?;
        match symbols.is_instance_of::<PyString>() && !bytes.is_ascii() {
            true => Err(invalid("a symbol is one byte: give an alphabet beyond ASCII as bytes")),
            false => Alphabet::new(bytes).map_err(invalid),
        }
    };
    symbols.map(alphabet).transpose()
}
