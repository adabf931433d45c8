//! Rows for the records of a file: those that match a pattern, or each with its template.

mod case;
mod engine;
mod options;
mod placement;
mod row;

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use regpat_core::{Pattern, Template};
use regpat_io::{Block, Error, Input, Kind};
use regpat_templates::Mined;

use self::engine::{Engine, Rule};
pub use self::options::MatchOptions;
pub use self::placement::Placement;
use self::placement::Placements;
pub use self::row::{Label, Row};
use crate::threads;

/// Applies a pattern or templates to files: what `regpat match` does.
///
/// A record is *found* if it matches or has a template; with [`MatchOptions::invert`], if it does
/// not. A blank line has no template, and is not new. Sequences match in any case.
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
    engines: [OnceLock<Engine<'m>>; 2],
}

impl<'m> Scanner<'m> {
    /// Gives a row to each record that matches `pattern`.
    pub fn of_pattern(pattern: Pattern, options: &MatchOptions) -> Self {
        Self::new(Rule::Pattern(pattern), options)
    }

    /// Gives a row to every record, with the most specific of `templates` that it matches.
    pub fn of_templates(templates: Vec<Pattern>, options: &MatchOptions) -> Self {
        Self::new(Rule::Templates(templates), options)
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
        Self { rule, options: *options, threads, engines: Default::default() }
    }

    /// The number of records found.
    ///
    /// # Errors
    ///
    /// Here and below, those of reading.
    pub fn count(&self, input: &Input) -> Result<u64, Error> {
        input.sum(self.threads, |block| self.engine(block.kind()).count(block))
    }

    /// Whether any record is found. It reads no further than to the first.
    pub fn any(&self, input: &Input) -> Result<bool, Error> {
        let (mut reader, mut block) = (input.open()?, Block::default());
        while reader.fill(&mut block)? {
            if self.engine(block.kind()).count(&block) > 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Visits the rows in order, on this thread, and counts the records found.
    pub fn for_each(&self, input: &Input, mut visit: impl FnMut(&Row)) -> Result<u64, Error> {
        let (mut reader, mut block, mut found) = (input.open()?, Block::default(), 0);
        let mut placements = Placements::default();
        while reader.fill(&mut block)? {
            let (rows, count) = self.engine(block.kind()).rows(input, &block, &mut placements)?;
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
        let work = |(found, placements): &mut (u64, Placements), block: &Block| {
            let (rows, count) = self.engine(block.kind()).rows(input, block, placements)?;
            *found += count;
            render(&rows)
        };
        let states = input.open()?.in_order(self.threads, Default::default, work, emit)?;
        Ok(states.into_iter().map(|(found, _)| found).sum())
    }

    fn engine(&self, kind: Kind) -> &Engine<'m> {
        let new = || Engine::new(&self.rule, kind, &self.options);
        self.engines[usize::from(kind.is_sequences())].get_or_init(new)
    }
}
