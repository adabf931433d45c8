//! Rows for the records of a file: those that match a pattern, or each with its template.

mod case;
mod engine;
mod json;
mod labelled;
mod options;
mod row;
mod search;
mod text;
mod tolerant;

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::time::Duration;

use regpat_core::{Pattern, Template};
use regpat_io::{Block, Error, Input, Kind, Reader};
use regpat_templates::TemplateSet;

use self::engine::{Engine, Rule, Worker};
pub use self::json::Text;
pub use self::options::MatchOptions;
pub use self::row::{Label, Placement, Row};
use crate::files::records::{or_one_a_core, whole_records};

/// How long the last line of a stream waits for a stack trace that may follow it. A writer that is
/// merely busy seldom pauses so long, and a person who watches hardly notices.
const PATIENCE: Duration = Duration::from_millis(250);

/// Applies a pattern or templates to files: what `regpat match` does.
///
/// A record is *found* if it matches or has a template; with [`MatchOptions::invert`], if it does
/// not match or is new. A blank line has no template, and is not new. Sequences match in any case, and colour
/// codes are no part of a line. With templates, a line and its stack trace are one record, with a
/// row for each line.
///
/// ```
/// use regpat_io::Input;
/// use regpat_jobs::{MatchOptions, Scanner};
///
/// let options = MatchOptions { ignore_case: true, ..Default::default() };
/// let scanner = Scanner::of_pattern("job * failed".parse()?, &options);
/// let log = Input::stream("log", &b"job 1 started\nJob 1a FAILED\n"[..]);
/// let mut failures = Vec::new();
/// scanner.for_each(&log, |row| failures.push((row.record.line, row.values().concat())))?;
/// assert_eq!(failures, [(2, b"1a".to_vec())]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Scanner<'m> {
    rule: Rule<'m>,
    options: MatchOptions,
    threads: NonZeroUsize,
    /// The engines for plain lines and for sequences, each made when it is first needed.
    engines: [OnceLock<Engine>; 2],
}

impl<'m> Scanner<'m> {
    /// Gives a row to each record that matches `pattern`.
    pub fn of_pattern(pattern: Pattern, options: &MatchOptions) -> Self {
        Self::new(Rule::Pattern(pattern), options)
    }

    /// Gives a row to every record, with the most specific of `templates` that it fits. A read gets
    /// the one that explains it best, at the tolerance that each states.
    pub fn of_templates(templates: TemplateSet, options: &MatchOptions) -> Self {
        Self::new(
            Rule::of_reads(&templates).unwrap_or_else(|| Rule::Text(templates.into())),
            options,
        )
    }

    pub(crate) fn of_reads(templates: Vec<Template>, options: &MatchOptions) -> Self {
        Self::new(Rule::Reads(templates), options)
    }

    /// For the very records that gave `set`, so each fits one of its templates.
    pub(crate) fn of_mined(set: &'m TemplateSet, options: &MatchOptions) -> Self {
        Self::new(Rule::of_reads(set).unwrap_or(Rule::Mined(set)), options)
    }

    fn new(rule: Rule<'m>, options: &MatchOptions) -> Self {
        let threads = or_one_a_core(options.threads);
        Self { rule, options: options.clone(), threads, engines: Default::default() }
    }

    /// The number of records found.
    ///
    /// # Errors
    ///
    /// Here and below, if the input cannot be read.
    pub fn count(&self, input: &Input) -> Result<u64, Error> {
        if let Rule::Pattern(_) = self.rule {
            return input.sum(self.threads, |block| self.worker(block.kind()).count(block));
        }
        let reader = self.open(input)?;
        let kind = reader.kind();
        let count = |(worker, sum): &mut (Worker, u64), block: &Block| {
            *sum += worker.count(block);
            Ok(())
        };
        let workers = reader.in_order(self.threads, || (self.worker(kind), 0), count, Ok)?;
        Ok(workers.into_iter().map(|(_, sum)| sum).sum())
    }

    /// Whether any record is found. It reads no further than to the first.
    pub fn any(&self, input: &Input) -> Result<bool, Error> {
        let (mut reader, mut block) = (self.open(input)?, Block::default());
        let mut worker = self.worker(reader.kind());
        while reader.fill(&mut block)? {
            if worker.count(&block) > 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Visits the rows in order, on this thread, and counts the records found.
    pub fn for_each(&self, input: &Input, mut visit: impl FnMut(&Row)) -> Result<u64, Error> {
        let (mut reader, mut block, mut found) = (self.open(input)?, Block::default(), 0);
        let mut worker = self.worker(reader.kind());
        while reader.fill(&mut block)? {
            let rows = worker.rows(input, &block)?;
            rows.iter().for_each(&mut visit);
            found += self.found_among(&rows);
        }
        Ok(found)
    }

    /// Calls `render` on batches of rows, on several threads, and `emit` on its results in order.
    /// Counts the records found. A live stream's rows are emitted as they arrive.
    pub fn render<T, E: From<Error> + Send>(
        &self,
        input: &Input,
        render: impl Fn(&[Row]) -> Result<T, E> + Sync,
        emit: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<u64, E> {
        let work = |found: &mut u64, rows: &[Row]| {
            *found += self.found_among(rows);
            render(rows)
        };
        Ok(self.fold(input, || 0, work, emit)?.into_iter().sum())
    }

    /// As [`render`](Self::render), where each thread has a state. The states are returned.
    pub(crate) fn fold<S: Send, T, E: From<Error> + Send>(
        &self,
        input: &Input,
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &[Row]) -> Result<T, E> + Sync,
        emit: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<Vec<S>, E> {
        let reader = self.open(input)?;
        let kind = reader.kind();
        let work = |(worker, state): &mut (Worker, S), block: &Block| {
            work(state, &worker.rows(input, block)?)
        };
        let states =
            reader.in_order(self.threads, || (self.worker(kind), new_state()), work, emit)?;
        Ok(states.into_iter().map(|(_, state)| state).collect())
    }

    pub(crate) fn options(&self) -> &MatchOptions {
        &self.options
    }

    /// Its pattern, unless it labels with templates.
    pub(crate) fn pattern(&self) -> Option<&Pattern> {
        if let Rule::Pattern(pattern) = &self.rule { Some(pattern) } else { None }
    }

    /// Its templates, unless it matches one pattern.
    pub(crate) fn templates(&self) -> Option<&[Template]> {
        match &self.rule {
            Rule::Reads(templates) => Some(templates),
            rule => rule.set().map(TemplateSet::templates),
        }
    }

    /// The labels by their [places](Label::index), once anything has been scanned.
    pub(crate) fn labels(&self) -> &[Label] {
        self.engines.iter().find_map(OnceLock::get).map_or(&[], |engine| &engine.labels)
    }

    fn found_among(&self, rows: &[Row]) -> u64 {
        let is_found = |row: &&Row| !row.continues && (self.options.invert || row.label.is_some());
        rows.iter().filter(is_found).count() as u64
    }

    /// A reader whose blocks hold whole records.
    fn open(&self, input: &Input) -> Result<Reader<'static>, Error> {
        let reading =
            self.rule.set().map(|set| set.labeler(&self.options.reading).reading().clone());
        match reading.filter(|reading| reading.joins_lines()) {
            Some(reading) => whole_records(input, reading, Some(PATIENCE)),
            None => input.open(),
        }
    }

    fn worker(&self, kind: Kind) -> Worker<'_> {
        let new = || Engine::new(&self.rule, kind, &self.options);
        self.engines[usize::from(kind.is_sequences())]
            .get_or_init(new)
            .worker(&self.rule, &self.options)
    }
}
