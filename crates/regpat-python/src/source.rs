//! Files, columns and iterators as the library's inputs.

use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyIterator;
use regpat::io::bare_line;
use regpat::{Input, Kind};

use crate::column::Column;
use crate::convert::{cell, choice};
use crate::job::{Caller, Job};

/// The bytes of lines that are taken from an iterator at once. Mining them takes about 5 ms, as does
/// getting the GIL back from a busy thread, so smaller batches would mostly wait.
pub(crate) const BATCH: usize = 1 << 20;

/// What `_sources.py` makes of an argument. Lines that are no path come with a name, and with
/// whether they are those of an open file.
#[derive(FromPyObject)]
pub(crate) enum Source {
    Column(String, Py<Column>, bool),
    Items(String, Py<PyIterator>, bool),
    File(PathBuf),
}

/// The inputs for `job`. `kind` is the command's `--input`.
pub(crate) fn inputs(sources: Vec<Source>, kind: Option<&str>, job: &Job) -> PyResult<Vec<Input>> {
    let kind: Option<Kind> = kind.map(|name| choice("input", name)).transpose()?;
    // A cell may well start with `>` or `@`, so only a file is ever taken for FASTA or FASTQ.
    let kind_if = |is_file: bool| kind.or((!is_file).then_some(Kind::Lines));
    let input = |source| match source {
        Source::Column(name, column, is_file) => {
            Input::of_lines(name, Py::get(&column).0.clone()).with_kind(kind_if(is_file))
        }
        Source::Items(name, items, is_file) => {
            let (items, batch) = (Some(Arc::new(items)), Cursor::default());
            let stream = Stream { items, batch, caller: job.caller.clone() };
            Input::stream(name, stream).with_kind(kind_if(is_file))
        }
        Source::File(path) => Input::new(path).with_kind(kind),
    };
    Ok(sources.into_iter().map(|source| input(source).with_stop(job.stop.clone())).collect())
}

/// The paths of those `inputs` that are files.
pub(crate) fn files(inputs: &[Input]) -> Vec<PathBuf> {
    inputs.iter().filter_map(Input::file).map(Into::into).collect()
}

/// Writes the next lines to `text`, until it has a batch. Says whether there may be more.
pub(crate) fn fill(text: &mut Vec<u8>, items: &Bound<PyIterator>) -> PyResult<bool> {
    for item in items {
        text.extend_from_slice(bare_line(&cell(&item?)?.unwrap_or_default()));
        text.push(b'\n');
        if text.len() >= BATCH {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The text of an iterator, for a job's threads.
struct Stream {
    /// None once it has ended.
    items: Option<Arc<Py<PyIterator>>>,
    batch: Cursor<Vec<u8>>,
    caller: Caller,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.batch.position() == self.batch.get_ref().len() as u64
            && let Some(items) = self.items.take()
        {
            let mut text = std::mem::take(&mut self.batch).into_inner();
            text.clear();
            let next = self.caller.ask(move |py| {
                let goes_on = fill(&mut text, items.bind(py))?;
                Ok((goes_on.then_some(items), Cursor::new(text)))
            });
            (self.items, self.batch) =
                next.ok_or_else(|| io::Error::other("the call has ended"))?;
        }
        self.batch.read(buffer)
    }
}
