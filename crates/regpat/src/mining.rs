//! The templates of some files.

mod reads;

use std::num::NonZeroUsize;

use regpat_core::{NonExhaustive, Template};
use regpat_io::Input;
use regpat_templates::{Mined, Miner};

use crate::error::Error;
use crate::format::Format;
use crate::scan::{MatchOptions, Scanner};
use crate::threads;

/// The templates of some files: what `regpat mine` finds.
///
/// ```
/// use regpat::{Format, Input, MineOptions, Mining};
///
/// let inputs = [Input::stream("log", &b"job 4 started\njob 17 started\n"[..])];
/// let mining = Mining::of(&inputs, &MineOptions { per_line: true, ..Default::default() })?;
/// assert_eq!(mining.templates()[0].pattern.to_string(), "job * started");
///
/// let mut jobs = Vec::new();
/// mining.scanner(Format::Pattern).for_each(&inputs[0], |row| jobs.push(row.values().concat()))?;
/// assert_eq!(jobs, [&b"4"[..], b"17"]);
/// # Ok::<(), regpat::Error>(())
/// ```
#[derive(Debug)]
pub struct Mining {
    found: Found,
    threads: Option<NonZeroUsize>,
}

#[derive(Debug)]
enum Found {
    Text(Mined),
    Reads(Vec<Template>),
}

/// How to find [`Mining::of`] some files.
#[derive(Clone, Copy, Debug, Default)]
pub struct MineOptions {
    /// Prepare for a second reading by the [`scanner`](Mining::scanner): [pin](Input::pin) the
    /// inputs.
    pub per_line: bool,
    /// The most threads, or `None` for one a core. The result does not depend on it.
    pub threads: Option<NonZeroUsize>,
    #[doc(hidden)]
    pub _more: NonExhaustive,
}

impl Mining {
    /// Mines all of `inputs` together.
    ///
    /// FASTA, FASTQ and plain runs of symbols are read twice, so a stream of them is
    /// [pinned](Input::pin).
    ///
    /// # Errors
    ///
    /// If one cannot be read, or all are blank.
    pub fn of(inputs: &[Input], options: &MineOptions) -> Result<Self, Error> {
        if options.per_line {
            inputs.iter().try_for_each(Input::pin)?;
        }
        let threads = threads::or_one_a_core(options.threads);
        let found = match reads::mine(inputs, threads)? {
            Some(templates) => Found::Reads(templates),
            None => {
                let mut miner = Miner::new();
                for input in inputs {
                    miner.add_blocks(input.open()?, threads)?;
                }
                Found::Text(miner.finish())
            }
        };
        let mining = Self { found, threads: Some(threads) };
        if mining.templates().is_empty() { Err(Error::empty(inputs)) } else { Ok(mining) }
    }

    /// The templates, most frequent first.
    pub fn templates(&self) -> &[Template] {
        match &self.found {
            Found::Text(mined) => mined.templates(),
            Found::Reads(templates) => templates,
        }
    }

    /// Whether the inputs are runs of symbols, whose templates have [`reads`](Template::reads).
    pub fn is_of_reads(&self) -> bool {
        matches!(self.found, Found::Reads(_))
    }

    /// How many lines got the template `*` because they varied too much to be told apart.
    pub fn given_up(&self) -> u64 {
        if let Found::Text(mined) = &self.found { mined.given_up() } else { 0 }
    }

    /// Gives each line of the mined inputs a row, with the template that counted it.
    pub fn scanner(&self, format: Format) -> Scanner<'_> {
        let options = MatchOptions { format, threads: self.threads, ..Default::default() };
        match &self.found {
            Found::Text(mined) => Scanner::of_mined(mined, &options),
            Found::Reads(templates) => Scanner::of_reads(templates.clone(), &options),
        }
    }
}
