//! Rows for the records of a file: those that match a pattern, or each with its template.

mod case;
mod engine;
mod entries;
mod options;
mod placement;
mod row;
mod search;

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::time::Duration;

use regpat_core::{Pattern, Template};
use regpat_io::{Block, Error, Input, Kind, Reader};
use regpat_templates::{Mined, TemplateSet};

use self::engine::{Engine, Rule, Worker};
pub use self::options::MatchOptions;
pub use self::placement::Placement;
pub use self::row::{Label, Row};
use crate::threads;

/// How long the last line of a stream waits for a stack trace that may follow it. A writer that is
/// merely busy seldom pauses so long, and a person who watches hardly notices.
const PATIENCE: Duration = Duration::from_millis(250);

/// Applies a pattern or templates to files: what `regpat match` does.
///
/// A record is *found* if it matches or has a template; with [`MatchOptions::invert`], if it does
/// not. A blank line has no template, and is not new. Sequences match in any case, and colour
/// codes are no part of a line. With templates, a line and its stack trace are one record, with a
/// row for each line.
///
/// ```
/// use regpat::{Input, MatchOptions, Scanner};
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

    /// Gives a row to every record, with the most specific of `templates` that it fits.
    /// Templates of reads are applied as by [`of_reads`](Self::of_reads).
    pub fn of_templates(templates: TemplateSet, options: &MatchOptions) -> Self {
        if templates.templates().iter().any(|template| template.reads.is_some()) {
            return Self::of_reads(templates.templates().to_vec(), options);
        }
        Self::new(Rule::Templates(templates.into()), options)
    }

    /// Gives a row to every record, with the template of [`reads`](Template::reads) that explains it
    /// best, at the tolerance that the template states.
    pub fn of_reads(templates: Vec<Template>, options: &MatchOptions) -> Self {
        Self::new(Rule::Reads(templates), options)
    }

    pub(crate) fn of_mined(mined: &'m Mined, options: &MatchOptions) -> Self {
        Self::new(Rule::Mined(mined), options)
    }

    fn new(rule: Rule<'m>, options: &MatchOptions) -> Self {
        let threads = threads::or_one_a_core(options.threads);
        Self { rule, options: options.clone(), threads, engines: Default::default() }
    }

    /// The number of records found.
    ///
    /// # Errors
    ///
    /// Here and below, those of reading.
    pub fn count(&self, input: &Input) -> Result<u64, Error> {
        if self.rule.set().is_none() {
            return input.sum(self.threads, |block| self.worker(block.kind()).count(block));
        }
        let (reader, mut sum) = (self.open(input, None)?, 0);
        let (kind, add) = (reader.kind(), |count| {
            sum += count;
            Ok(())
        });
        let count = |worker: &mut Worker, block: &Block| Ok(worker.count(block));
        reader.in_order(self.threads, || self.worker(kind), count, add).map(|_| sum)
    }

    /// Whether any record is found. It reads no further than to the first.
    pub fn any(&self, input: &Input) -> Result<bool, Error> {
        let (mut reader, mut block) = (self.open(input, Some(PATIENCE))?, Block::default());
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
        let (mut reader, mut block, mut found) =
            (self.open(input, Some(PATIENCE))?, Block::default(), 0);
        let mut worker = self.worker(reader.kind());
        while reader.fill(&mut block)? {
            let (rows, count) = worker.rows(input, &block)?;
            rows.iter().for_each(&mut visit);
            found += count;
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
        let work = |(worker, found): &mut (Worker, u64), block: &Block| {
            let (rows, count) = worker.rows(input, block)?;
            *found += count;
            render(&rows)
        };
        let reader = self.open(input, Some(PATIENCE))?;
        let kind = reader.kind();
        let states = reader.in_order(self.threads, || (self.worker(kind), 0), work, emit)?;
        Ok(states.into_iter().map(|(_, found)| found).sum())
    }

    /// A reader whose blocks hold whole records. Only a stream needs `patience`.
    fn open(&self, input: &Input, patience: Option<Duration>) -> Result<Reader<'static>, Error> {
        let patience = patience.filter(|_| input.size().is_none());
        match self.rule.reading(&self.options).filter(|reading| reading.joins_lines()) {
            Some(reading) => {
                input.open()?.keeping_whole(move |lines| reading.whole_entries(lines), patience)
            }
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
