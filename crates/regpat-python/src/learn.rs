//! `regpat.learn`

use pyo3::prelude::*;
use regpat::{Corpus, Format, LearnError, LearnOptions, Logs, json};

use crate::convert::{choice, up_to};
use crate::error::{invalid, raised};
use crate::job::Job;
use crate::source::{Source, inputs};

/// The JSON of `regpat learn`, also where it finds no pattern, and the files that were skipped.
#[pyfunction]
pub(crate) fn learn(
    py: Python,
    sources: Vec<Source>,
    negatives: Vec<Source>,
    input: Option<&str>,
    learner: Option<&str>,
    tolerate: f64,
    literal: bool,
    block_length: Option<i64>,
    format: &str,
) -> PyResult<(String, Vec<String>)> {
    let job = Job::new();
    let (sources, negatives) = (inputs(sources, input, &job)?, inputs(negatives, input, &job)?);
    let method = learner.map(|name| choice("learner", name)).transpose()?;
    let format = choice::<Format>("format", format)?.for_learning().map_err(invalid)?;
    let block_length = up_to(u16::MAX.into(), "block_length", block_length)?.map(usize::from);
    job.run(py, move || {
        let Logs { inputs: sources, skipped, .. } = Logs::of(sources).map_err(raised)?;
        let examples = Corpus::read(&sources).map_err(raised)?;
        let negatives = Corpus::read(&negatives).map_err(raised)?;
        let options = LearnOptions {
            method,
            negatives: &negatives.examples(),
            format,
            tolerate,
            literal,
            block_length,
            ..Default::default()
        };
        let found = match examples.learn(&options) {
            Ok(learned) => {
                let mut found = json::learned(&learned, &examples, Format::Pattern);
                found["text"] = serde_json::json!(json::Text(&learned.text(format)));
                found
            }
            Err(error) if error.is_no_pattern() => {
                json::not_learned(&error, &negatives, Format::Pattern)
            }
            Err(LearnError::NoExamples) => return Err(raised(regpat::Error::empty(&sources))),
            Err(error) => return Err(invalid(error)),
        };
        Ok((found.to_string(), skipped))
    })
}
