//! `regpat.Miner`

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use regpat::Input;
use regpat::io::{LineList, bare_line};
use regpat::templates::Stretch;

use crate::convert::{cell, reading};
use crate::error::{guarded, invalid, raised};
use crate::job::Job;
use crate::source::{BATCH, Source, fill};
use crate::templates::Templates;

const ONLY_TEXT: &str = "a Miner takes text; for sequences, call regpat.mine";

/// The base of `regpat.Miner`, so that `add` costs no call of a Python function.
#[pyclass(frozen, subclass, module = "regpat._native")]
pub(crate) struct Miner(Mutex<Stretch>);

#[pymethods]
impl Miner {
    #[new]
    #[pyo3(signature = (*_args, **_kwargs))]
    fn new(_args: &Bound<PyAny>, _kwargs: Option<&Bound<PyAny>>) -> Self {
        Self(Stretch::new(regpat::Miner::new()).into())
    }

    fn _start(
        &self,
        py: Python,
        known: Option<&Templates>,
        field: Option<String>,
        single_lines: bool,
    ) -> PyResult<()> {
        let known = known.map(|known| known.all.clone()).unwrap_or_default();
        if known.iter().any(|template| template.reads.is_some()) {
            return Err(invalid(ONLY_TEXT));
        }
        let miner = regpat::Miner::new().reading(reading(field, single_lines)?);
        self.replace(py, || Ok(Stretch::new(miner.starting_from(known))))
    }

    /// Add the next line, or several that are joined by line ends.
    fn add(&self, py: Python, line: &Bound<PyAny>) -> PyResult<()> {
        // One line is not worth giving up the GIL for.
        let line = cell(line)?.unwrap_or_default();
        let mut stretch = self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        guarded(|| {
            stretch.add_line(bare_line(&line));
            Ok(())
        })
    }

    /// After an exception, the miner has the items that came before it, but no part of a file.
    fn _add_source(&self, py: Python, source: Source) -> PyResult<()> {
        let mut text = Vec::new();
        match source {
            Source::Items(_, items, _) => loop {
                text.clear();
                let goes_on = fill(&mut text, items.bind(py));
                self.add_text(py, &text)?;
                if !goes_on? {
                    break;
                }
            },
            Source::Column(_, column, _) => {
                let (column, mut next) = (&column.get().0, 0);
                while next < column.count() {
                    text.clear();
                    next = column.write_from(next, &mut text, BATCH);
                    self.add_text(py, &text)?;
                }
            }
            Source::File(path) => {
                let (job, mut next) = (Job::new(), py.detach(|| self.stretch().fresh()));
                let input = Input::new(path).with_stop(job.stop.clone());
                let next = job.run(py, move || {
                    let reader = input.open().map_err(raised)?;
                    if reader.kind().is_sequences() {
                        return Err(invalid(format_args!("{input}: {ONLY_TEXT}")));
                    }
                    for block in reader {
                        next.add(block.map_err(raised)?.text());
                    }
                    Ok(next)
                })?;
                self.append(py, next)?;
            }
        }
        Ok(())
    }

    fn _merge(&self, py: Python, next: &Self) -> PyResult<()> {
        self.append(py, py.detach(|| next.stretch().clone()))
    }

    fn _templates(&self, py: Python) -> PyResult<Templates> {
        let stretch = py.detach(|| self.stretch().clone());
        Job::new().run(py, move || {
            let (reading, mined) = (stretch.reading().clone(), stretch.finish());
            let (without_field, given_up) = (mined.without_field(), mined.given_up());
            let all = mined.templates().to_vec();
            Ok(Templates { all, reading, without_field, given_up, ..Default::default() })
        })
    }

    fn __getstate__(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| guarded(|| Ok(self.stretch().to_bytes())))
    }

    fn __setstate__(&self, py: Python, state: &[u8]) -> PyResult<()> {
        self.replace(py, || Stretch::from_bytes(state).map_err(invalid))
    }
}

impl Miner {
    fn replace(&self, py: Python, new: impl FnOnce() -> PyResult<Stretch> + Send) -> PyResult<()> {
        py.detach(|| guarded(new).map(|new| *self.stretch() = new))
    }

    fn add_text(&self, py: Python, text: &[u8]) -> PyResult<()> {
        let add = || {
            self.stretch().add(text);
            Ok(())
        };
        py.detach(|| guarded(add))?;
        py.check_signals()
    }

    fn append(&self, py: Python, next: Stretch) -> PyResult<()> {
        py.detach(|| guarded(|| self.stretch().append(next).map_err(invalid)))
    }

    /// Only for a thread that does not hold the GIL.
    fn stretch(&self) -> MutexGuard<'_, Stretch> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
