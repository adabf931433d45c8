//! `regpat match`: labels and values, for one line or as a table.

use std::sync::Arc;

use pyo3::prelude::*;
use regpat::io::LineList;
use regpat::{Column, Input, Kind, MatchOptions, Row, Slot, TemplateId};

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
        typed: bool,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let errors = u8::try_from(errors).ok().filter(|&errors| errors < u8::MAX);
        let errors = errors.ok_or_else(|| invalid("errors must be from 0 to 254"))?;
        let threads = thread_count(threads)?;
        let options =
            MatchOptions { ignore_case, errors, both_strands, threads, ..Default::default() };
        let column = |at| (format!("x{at}"), value_column(at, &Slot::default(), typed));
        let mut columns: Vec<_> = (0..pattern.pattern.variable_count()).map(column).collect();
        if errors > 0 || both_strands {
            columns.extend(named([Column::Errors, Column::Reversed]));
        }
        let scanner = regpat::Scanner::of_pattern(pattern.pattern.clone(), &options).into();
        Ok(Self { scanner, columns, lists_all: false })
    }

    /// With an `id`, its columns are that template's slots.
    #[staticmethod]
    fn of_templates(
        py: Python,
        templates: &Templates,
        id: Option<&str>,
        format: &str,
        ignore_case: bool,
        typed: bool,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let id: Option<TemplateId> = id.map(str::parse).transpose().map_err(invalid)?;
        let columns = match id {
            None => named([Column::Id, Column::Template, Column::Continues]),
            Some(id) => {
                let template = templates.all.iter().find(|template| template.has_id(id));
                let template =
                    template.ok_or_else(|| invalid(format!("no template has the id {id}")))?;
                let slots = template.slots.iter().enumerate();
                let columns = slots.map(|(at, slot)| value_column(at, slot, typed));
                template.column_names().into_iter().zip(columns).collect()
            }
        };
        let options = MatchOptions {
            ignore_case,
            reading: templates.reading.clone(),
            ids: Vec::from_iter(id),
            format: choice("format", format)?,
            threads: thread_count(threads)?,
            ..Default::default()
        };
        let scanner = || Ok(regpat::Scanner::of_templates(templates.set(), &options).into());
        Ok(Self { scanner: py.detach(|| guarded(scanner))?, columns, lists_all: id.is_none() })
    }

    /// The place of the template of `line`, and its values.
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
    fn table(
        &self,
        py: Python,
        sources: Vec<Source>,
        input: Option<&str>,
        values: bool,
    ) -> PyResult<Table> {
        let items = match &sources[..] {
            [Source::Column(_, column)] => Some(column.get().0.clone()),
            _ => None,
        };
        let (job, scanner, lists_all) = (Job::new(), self.scanner.clone(), self.lists_all);
        let own = [self.columns.clone(), if values { named([Column::Values]) } else { Vec::new() }];
        let inputs = inputs(sources, input, &job)?;
        job.run(py, move || {
            let mut first_blocks = inputs.iter().filter_map(|input| input.peek().ok()?);
            let are_reads = first_blocks.any(|block| block.kind().is_sequences());
            let items = items.filter(|_| !are_reads);
            let mut columns = match (&items, are_reads) {
                (Some(_), _) => Vec::new(),
                (None, false) => named([Column::File, Column::Line, Column::Text]),
                (None, true) => named([Column::File, Column::Line, Column::Header, Column::Text]),
            };
            for (mut name, column) in own.concat() {
                while columns.iter().any(|(taken, _)| *taken == name) {
                    name.push('_');
                }
                columns.push((name, column));
            }
            let (names, columns): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
            let table = regpat::Table::of(&scanner, &inputs, &columns).map_err(raised)?;
            let is_aligned = |count| lists_all && count == table.lines.len();
            let places = items
                .filter(|items| !is_aligned(items.count()))
                .map(|items| items.places(&table.lines));
            Table::new(names, table, places).map_err(invalid)
        })
    }
}

fn value_column(variable: usize, slot: &Slot, typed: bool) -> Column {
    if typed { Column::of_slot(variable, slot) } else { Column::Value(variable) }
}

/// The columns, with the names that they have in the command's JSON.
fn named<const N: usize>(columns: [Column; N]) -> Vec<(String, Column)> {
    columns.map(|column| (format!("{column:?}").to_lowercase(), column)).into()
}
