//! Errors and panics as Python's exceptions.

use std::fmt::Display;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::{PyIsADirectoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use regpat::SaveError;
use regpat::io::Cause;

pyo3::create_exception!(
    regpat,
    Error,
    PyValueError,
    "The input or an option is wrong. The message is the command's."
);

pub(crate) fn invalid(error: impl Display) -> PyErr {
    Error::new_err(error.to_string())
}

/// An `OSError` if the system refused, and otherwise an [`Error`].
pub(crate) fn raised(error: impl Into<regpat::Error>) -> PyErr {
    use regpat::Error::{Input, Save};
    let error = error.into();
    match &error {
        Input(regpat::io::Error { cause: Cause::Io(cause) | Cause::NoCopy(_, cause), .. })
        | Save { cause: SaveError::Io(cause), .. } => of_system(cause, &error),
        Input(regpat::io::Error { cause: Cause::Folder, .. })
        | Save { cause: SaveError::Folder, .. } => PyIsADirectoryError::new_err(error.to_string()),
        // The library's message ends where the option that mends it is to be named.
        Input(regpat::io::Error { cause: Cause::Ambiguous, .. }) => {
            invalid(format_args!(r#"{error} with input="fasta" or input="lines""#))
        }
        Input(regpat::io::Error { cause: Cause::NoFastaHeader | Cause::NoFastqHeader, .. }) => {
            invalid(format_args!(r#"{error} with input="lines""#))
        }
        _ => invalid(error),
    }
}

/// The kind of `OSError` that suits `cause`. If the system did not cause it, as with a broken archive,
/// it is an [`Error`].
pub(crate) fn of_system(cause: &io::Error, error: impl Display) -> PyErr {
    let is_refusal =
        matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied);
    match is_refusal || cause.raw_os_error().is_some() {
        true => io::Error::new(cause.kind(), error.to_string()).into(),
        false => invalid(error),
    }
}

/// Does `work`, and makes a `RuntimeError` of a panic. `except Exception` would not catch pyo3's own.
pub(crate) fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let message = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(PyRuntimeError::new_err(format!("this is a bug in regpat: {message}")))
    })
}
