//! `regpat match`: labels and values, for one line or as a table.

use std::collections::BTreeMap;
use std::sync::Arc;

use pyo3::prelude::*;
use regpat::io::LineList;
use regpat::prose::{listed, quoted};
use regpat::{Column, Input, Kind, Logs, MatchOptions, Row, TableError, TemplateId, ValueType};

use crate::convert::{bytes_of, choice, like, thread_count};
use crate::error::{guarded, invalid, raised};
use crate::job::Job;
use crate::pattern::Pattern;
use crate::source::{Source, inputs};
use crate::table::Table;
use crate::templates::Templates;

#[pyclass(frozen, module = "regpat._native")]
pub(crate) struct Scanner {
    scanner: Arc<regpat::Scanner<'static>>,
    columns: Vec<(String, Column)>,
    /// Whether lines that do not fit get rows too.
    lists_all: bool,
}

#[pymethods]
impl Scanner {
    #[staticmethod]
    fn of_pattern(
        pattern: &Pattern,
        ignore_case: bool,
        errors: i64,
        both_strands: bool,
        naming: Naming,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let errors = u8::try_from(errors).ok().filter(|&errors| errors < u8::MAX);
        let errors = errors.ok_or_else(|| invalid("errors must be from 0 to 254"))?;
        let threads = thread_count(threads)?;
        let options =
            MatchOptions { ignore_case, errors, both_strands, threads, ..Default::default() };
        Self::new(regpat::Scanner::of_pattern(pattern.pattern.clone(), &options), naming)
    }

    /// With an `id`, its columns are that template's slots.
    #[staticmethod]
    fn of_templates(
        py: Python,
        templates: &Templates,
        id: Option<&str>,
        format: &str,
        ignore_case: bool,
        naming: Naming,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let id: Option<TemplateId> = id.map(str::parse).transpose().map_err(invalid)?;
        let options = MatchOptions {
            ignore_case,
            reading: templates.reading.clone(),
            ids: Vec::from_iter(id),
            format: choice("format", format)?,
            threads: thread_count(threads)?,
            ..Default::default()
        };
        let scanner =
            || Self::new(regpat::Scanner::of_templates(templates.set(), &options), naming);
        py.detach(|| guarded(scanner))
    }

    /// The index of the template of `line`, and its values.
    fn find(&self, line: &Bound<PyAny>) -> PyResult<Option<(usize, Vec<Py<PyAny>>)>> {
        let lines = Arc::new(vec![bytes_of(line)?.into_owned()]);
        let (input, mut found) = (Input::of_lines("<line>", lines).with_kind(Kind::Lines), None);
        let keep = |row: &Row| {
            if let (1, Some(template)) = (row.record.line, row.template()) {
                found = Some(like(line, &row.values()).map(|values| (template, values)));
            }
        };
        guarded(|| self.scanner.for_each(&input, keep).map_err(raised))?;
        found.transpose()
    }

    /// A row for each item of a column. Of files and sequences, the rows that the command prints.
    /// With it come the names of a folder's files that were skipped.
    fn table(
        &self,
        py: Python,
        sources: Vec<Source>,
        input: Option<&str>,
        values: bool,
    ) -> PyResult<(Table, Vec<String>)> {
        let items = match &sources[..] {
            [Source::Column(_, column, _)] => Some(column.get().0.clone()),
            _ => None,
        };
        let (job, scanner, lists_all) = (Job::new(), self.scanner.clone(), self.lists_all);
        let own =
            [self.columns.clone(), if values { named(vec![Column::Values]) } else { Vec::new() }];
        let inputs = inputs(sources, input, &job)?;
        job.run(py, move || {
            let Logs { inputs, skipped, .. } = Logs::of(inputs).map_err(raised)?;
            let of_records = Column::of_records(&inputs);
            // A sequence takes several items, so its row is no item's.
            let items = items.filter(|_| !of_records.contains(&Column::Header));
            let mut columns = if items.is_some() { Vec::new() } else { named(of_records) };
            for (mut name, column) in own.concat() {
                while columns.iter().any(|(taken, _)| *taken == name) {
                    name.push('_');
                }
                columns.push((name, column));
            }
            let (names, columns): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
            let table = regpat::Table::of(&scanner, &inputs, &columns);
            let regpat::Table { lines, mut columns, .. } = table.map_err(|error| match error {
                TableError::Input(error) => raised(error),
                TableError::Unfit { variable, .. } => {
                    let name = &own[0][variable].0;
                    invalid(format_args!("{error}; types={{{name:?}: \"text\"}} keeps it as it is"))
                }
                error => invalid(error),
            })?;
            let (mut rows, is_by_item) = (lines.len(), items.is_some());
            if let Some(items) = items.filter(|items| !lists_all || items.count() != rows) {
                let places = items.places(&lines);
                columns = columns.into_iter().map(|cells| cells.at(&places)).collect();
                rows = places.len();
            }
            Ok((Table { names, columns, rows, is_by_item }, skipped))
        })
    }
}

impl Scanner {
    fn new(scanner: regpat::Scanner<'static>, naming: Naming) -> PyResult<Self> {
        let (values, labels) = (scanner.value_columns().map_err(raised)?, scanner.label_columns());
        // Rows of several templates share no variables.
        let lists_all = labels.contains(&Column::Id);
        let mut columns = if lists_all { Vec::new() } else { naming.columns(values)? };
        columns.extend(named(labels));
        Ok(Self { scanner: scanner.into(), columns, lists_all })
    }
}

/// The keywords `typed`, `names` and `types`.
#[derive(FromPyObject)]
struct Naming(bool, Option<Vec<String>>, BTreeMap<String, String>);

impl Naming {
    /// The columns of variables that have these names and types by default.
    fn columns(self, usual: Vec<(String, ValueType)>) -> PyResult<Vec<(String, Column)>> {
        let Self(typed, given, mut types) = self;
        let (usual_names, usual_types): (Vec<_>, Vec<_>) = usual.into_iter().unzip();
        let names = given.unwrap_or(usual_names);
        if names.len() != usual_types.len() {
            let (given, due) = (names.len(), usual_types.len());
            return Err(invalid(format_args!(
                "names needs one for each variable: {due}, not {given}"
            )));
        }
        let mut columns = Vec::new();
        for (at, (name, usual)) in names.iter().zip(usual_types).enumerate() {
            let asked = types.remove(name).map(|name| choice("type", &name)).transpose()?;
            let own = asked.unwrap_or(if typed { usual } else { ValueType::Text });
            columns.push((name.clone(), Column::Typed(at, own)));
        }
        types.into_keys().next().map_or(Ok(columns), |unknown| {
            let names = listed(&names.iter().map(quoted).collect::<Vec<_>>());
            Err(invalid(format_args!("there is no column {}, only {names}", quoted(unknown))))
        })
    }
}

/// The columns, each with its name.
fn named(columns: Vec<Column>) -> Vec<(String, Column)> {
    columns.into_iter().map(|column| (column.name().into(), column)).collect()
}
