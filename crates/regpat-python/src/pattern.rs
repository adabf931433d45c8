//! `regpat.Pattern`

use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use pyo3::prelude::*;
use pyo3::types::PyString;
use regpat::prose::quoted;
use regpat::sampling::Lengths;
use regpat::{Alphabet, Format, Matcher, Relation, SampleOptions, Sampling};
use regpat_core::{without_colour, without_line_end};

use crate::convert::{self, bytes_of, choice, like, str_of};
use crate::error::{guarded, invalid};
use crate::job::Job;

#[pyclass(frozen, module = "regpat._native")]
pub(crate) struct Pattern {
    pub(crate) pattern: regpat::Pattern,
    matcher: OnceLock<Matcher>,
}

/// The lengths of gaps: a range, or the mean of a geometric law.
#[derive(FromPyObject)]
enum Gaps {
    Uniform(usize, usize),
    Geometric(f64),
}

type Text<'py> = Bound<'py, PyString>;

#[pymethods]
impl Pattern {
    #[new]
    fn new(text: &Bound<PyAny>) -> PyResult<Self> {
        let text = bytes_of(text)?;
        let malformed =
            |error| invalid(format_args!("malformed pattern {}: {error}", quoted(&text)));
        Ok(regpat::Pattern::parse(&text).map_err(malformed)?.into())
    }

    #[staticmethod]
    fn from_constants(constants: Vec<Bound<PyAny>>) -> PyResult<Self> {
        let constants: Vec<_> = constants.iter().map(bytes_of).collect::<PyResult<_>>()?;
        Ok(regpat::Pattern::from_constants(constants).into())
    }

    fn constants<'py>(&self, py: Python<'py>) -> PyResult<Vec<Text<'py>>> {
        self.pattern.constants().iter().map(|constant| str_of(py, constant)).collect()
    }

    fn format<'py>(&self, py: Python<'py>, format: &str) -> PyResult<Text<'py>> {
        let format: Format = choice("format", format)?;
        str_of(py, &guarded(|| format.try_of(&self.pattern).map_err(invalid))?)
    }

    fn values(&self, line: &Bound<PyAny>) -> PyResult<Option<Vec<Py<PyAny>>>> {
        let text = bytes_of(line)?;
        guarded(|| {
            let text = without_colour(without_line_end(&text));
            let values = self.matcher.get_or_init(|| self.pattern.matcher()).values(&text);
            values.map(|values| like(line, &values)).transpose()
        })
    }

    fn compare<'py>(
        &self,
        py: Python<'py>,
        other: &Self,
        alphabet: Option<Bound<PyAny>>,
    ) -> PyResult<(String, Option<Text<'py>>, Option<Text<'py>>)> {
        let alphabet = convert::alphabet(alphabet)?.unwrap_or_else(Alphabet::all_bytes);
        let (a, b) = (self.pattern.clone(), other.pattern.clone());
        let found = Job::new().run(py, move || Relation::of(&a, &b, &alphabet).map_err(invalid))?;
        let witness = |text: Option<Vec<u8>>| text.map(|text| str_of(py, &text)).transpose();
        Ok((found.verdict.to_string(), witness(found.only_a)?, witness(found.only_b)?))
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        seed: u64,
        alphabet: Option<Bound<PyAny>>,
        frequencies: Option<Vec<f64>>,
        markov: Option<Vec<Vec<f64>>>,
        length: Option<(usize, usize)>,
        max_length: Option<usize>,
        gaps: Option<Gaps>,
        errors: f64,
        junk: f64,
    ) -> PyResult<Vec<Text<'py>>> {
        let gaps = gaps.map(|gaps| match gaps {
            Gaps::Uniform(least, most) => Lengths::uniform(least, most),
            Gaps::Geometric(mean) => Lengths::geometric(mean),
        });
        let options = SampleOptions {
            alphabet: convert::alphabet(alphabet)?,
            frequencies,
            markov,
            length: length.map(|(least, most)| least..=most),
            max_length,
            gaps: gaps.transpose().map_err(invalid)?,
            errors,
            junk,
            seed,
            ..Default::default()
        };
        let (job, pattern) = (Job::new(), self.pattern.clone());
        let stop = job.stop.clone();
        let drawn: Vec<_> = job.run(py, move || {
            let mut sampling = Sampling::new(&pattern, &options).map_err(invalid)?;
            let turns = (0..count).take_while(|_| !stop.load(Ordering::Relaxed));
            Ok(turns.map(|_| sampling.draw().to_vec()).collect())
        })?;
        drawn.iter().map(|text| str_of(py, text)).collect()
    }
}

impl From<regpat::Pattern> for Pattern {
    fn from(pattern: regpat::Pattern) -> Self {
        Self { pattern, matcher: OnceLock::new() }
    }
}
