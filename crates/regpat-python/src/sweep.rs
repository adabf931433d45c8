//! `regpat.sweep`, with learners that are written in Python.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyString;
use regpat::learners::{GaveUp, Learner, Outcome, Told};
use regpat_core::Source;
use regpat_harness::{Registry, Sweep, Trial, TrialId};
use scoped_tls_hkt::scoped_thread_local;
use serde_json::{Value, json};

use crate::convert::{str_of, thread_count};
use crate::error::{guarded, invalid, of_system};
use crate::job::Job;
use crate::pattern::Pattern;

// Python can hold no borrowed value, so a trial lends its source through the thread.
scoped_thread_local!(static mut SOURCE: for<'a> &'a mut (dyn Source + 'a));

const NAME: &str = "<config>";

/// A config's file, its text in TOML, or its tables in JSON.
#[derive(FromPyObject)]
pub(crate) enum Config {
    Toml {
        #[pyo3(item)]
        toml: String,
    },
    Json {
        #[pyo3(item)]
        json: String,
    },
    File(PathBuf),
}

/// As JSON: the axes, the rows of `summary.csv`, and if they are wanted those of the trials.
#[pyfunction]
pub(crate) fn sweep(
    py: Python,
    config: Config,
    overrides: Vec<String>,
    learners: BTreeMap<String, Py<PyAny>>,
    per_trial: bool,
    threads: Option<i64>,
) -> PyResult<String> {
    let (mut registry, failure) = (Registry::default(), Failure::default());
    let names: Vec<_> = learners.keys().map(|name| name.to_lowercase()).collect();
    for (name, function) in learners {
        let (function, failure) = (Arc::new(function), failure.clone());
        registry.add_with(&name, move |parameters: BTreeMap<String, Value>| InPython {
            function: function.clone(),
            parameters: json!(parameters).to_string(),
            failure: failure.clone(),
        });
    }
    let threads = thread_count(threads)?.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(invalid)?;
    guarded(|| {
        let sweep = config.load(&overrides, &registry)?;
        let is_absent = |name: &&String| sweep.cells().all(|cell| cell.text("learner") != **name);
        let table = |name: &String| format!("\n[[learner.{}]]", toml::Value::from(&**name));
        let more: String = names.iter().filter(is_absent).map(table).collect();
        let resolved = sweep.resolved().to_owned() + &more;
        let load = move || Sweep::parse(NAME, &resolved, &[], &registry).map_err(invalid);
        let sweep = if more.is_empty() { sweep } else { load()? };
        sweep.check_cost(None, pool.current_num_threads()).map_err(invalid)?;

        // Python's learners run first and on this thread, where a mistake shows soon and a debugger works.
        let cells: Vec<_> =
            sweep.cells().map(|cell| names.contains(&cell.text("learner"))).collect();
        let is_python = move |id: &TrialId| cells[id.cell as usize - 1];
        let mut trials: Vec<Trial> = Vec::new();
        for id in sweep.trial_ids().filter(&is_python) {
            trials.extend(sweep.trial(id).map(|replay| replay.row));
            failure.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)?;
        }
        // A sweep cannot move to another thread, but its config can.
        let job = Job::new();
        let stop = job.stop.clone();
        trials.extend(job.run(py, move || {
            let sweep = load()?;
            let ids = sweep.trial_ids().filter(|id| !is_python(id));
            let ids = ids.take_while(|_| !stop.load(Ordering::Relaxed));
            pool.install(|| sweep.run_some(ids)).map_err(invalid)
        })?);
        trials.sort_unstable_by_key(|trial| trial.id);
        let results = sweep.summarise(&trials);
        trials.retain(|_| per_trial);
        serde_json::to_string(&(&results.axes, results.table(), trials)).map_err(invalid)
    })
}

/// The next example for the learner that is running. None if the draws or the examples ran out.
#[pyfunction]
pub(crate) fn draw_example(
    py: Python<'_>,
    max_length: usize,
    max_draws: u128,
) -> PyResult<Option<Bound<'_, PyString>>> {
    if !SOURCE.is_set() {
        return Err(invalid("examples can be drawn only during a learner's call, on its thread"));
    }
    let draw =
        |source: &mut dyn Source| Some(source.next_positive(max_length, max_draws).ok()?.to_vec());
    guarded(|| SOURCE.with(draw).map(|example| str_of(py, &example)).transpose())
}

impl Config {
    fn load(&self, overrides: &[String], registry: &Registry) -> PyResult<Sweep> {
        let sweep = match self {
            Self::File(path) => Sweep::load(path, overrides, registry),
            Self::Toml { toml } => Sweep::parse(NAME, toml, overrides, registry),
            Self::Json { json } => {
                let tables: Value = serde_json::from_str(json).map_err(invalid)?;
                Sweep::parse(NAME, &toml::to_string(&tables).map_err(invalid)?, overrides, registry)
            }
        };
        sweep.map_err(|error| match &error {
            regpat_harness::Error::Io { cause, .. } => of_system(cause, &error),
            _ => invalid(error),
        })
    }
}

/// A function that `_sweep.py` has wrapped, with one choice of its parameters in JSON.
struct InPython {
    function: Arc<Py<PyAny>>,
    parameters: String,
    failure: Failure,
}

/// The exception that a learner raised.
type Failure = Arc<Mutex<Option<PyErr>>>;

impl Learner for InPython {
    fn learn(&self, told: &Told, source: &mut dyn Source) -> Outcome {
        let call = |py: Python| -> PyResult<(Option<Py<Pattern>>, Option<f64>)> {
            let alphabet = str_of(py, told.alphabet.symbols())?;
            let arguments = (alphabet, told.block_length, told.seed, &self.parameters);
            self.function.call1(py, arguments)?.extract(py)
        };
        let (pattern, confidence) =
            SOURCE.set(source, || Python::attach(call)).unwrap_or_else(|error| {
                *self.failure.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
                (None, None)
            });
        let pattern = pattern.map(|pattern| pattern.get().pattern.clone());
        Outcome {
            hypothesis: pattern.ok_or(GaveUp::Limit("it gave None")),
            repetitions: 0,
            confidence,
        }
    }
}
