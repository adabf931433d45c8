//! The templates of some files.

mod mates;
mod reads;
pub(crate) mod recipe;
mod text;

use std::num::NonZeroUsize;

use regpat_core::{NonExhaustive, Template};
use regpat_io::Input;
use regpat_templates::{Mined, Reading};

pub use self::mates::MateError;
pub use self::reads::mine_reads;
pub use self::text::{WithoutField, mine_text};
use crate::error::Error;
use crate::files::records::or_one_a_core;
use crate::format::Format;
use crate::profile::Profile;
use crate::scan::{MatchOptions, Scanner};

/// In any log, so few lines may each have a template of their own.
const FEW_LINES: u64 = 20;

/// The templates of some files: what `regpat mine` finds.
///
/// ```
/// use regpat_io::Input;
/// use regpat_jobs::{Format, MineOptions, Mining};
///
/// let inputs = [Input::stream("log", &b"job 4 started\njob 17 started\n"[..])];
/// let mining = Mining::of(&inputs, &MineOptions { per_line: true, ..Default::default() })?;
/// assert_eq!(mining.templates()[0].pattern.to_string(), "job * started");
///
/// let mut jobs = Vec::new();
/// mining.scanner(Format::Pattern).for_each(&inputs[0], |row| jobs.push(row.values().concat()))?;
/// assert_eq!(jobs, [&b"4"[..], b"17"]);
/// # Ok::<(), regpat_jobs::Error>(())
/// ```
#[derive(Debug)]
pub struct Mining {
    found: Found,
    reading: Reading,
    without_field: Option<WithoutField>,
    threads: Option<NonZeroUsize>,
}

#[derive(Debug)]
enum Found {
    Text(Box<Mined>),
    Reads(reads::Library),
}

/// How to find [`Mining::of`] some files.
#[derive(Clone, Debug, Default)]
pub struct MineOptions {
    /// Prepare for a second reading by [`scanner`](Mining::scanner) or
    /// [`profiles`](Mining::profiles): [pin](Input::pin) the inputs.
    pub per_line: bool,
    /// How text is read: one field alone, or each line as a record of its own.
    pub reading: Reading,
    /// Templates to [start from](regpat_templates::Miner::starting_from), such as those of a saved file.
    pub known: Vec<Template>,
    /// The most threads, or `None` for one a core. The result does not depend on it.
    pub threads: Option<NonZeroUsize>,
    #[doc(hidden)]
    pub _non_exhaustive: NonExhaustive,
}

impl Mining {
    /// Mines all of `inputs` together.
    ///
    /// FASTA, FASTQ and plain runs of symbols are read twice, so a stream of them is
    /// [pinned](Input::pin). Files whose reads pair up by name are mates, and each is mined by itself.
    ///
    /// # Errors
    ///
    /// If one cannot be read, all are blank or lack the field, some are sequences and some text, or
    /// mates are out of step.
    pub fn of(inputs: &[Input], options: &MineOptions) -> Result<Self, Error> {
        if options.per_line {
            inputs.iter().try_for_each(Input::pin)?;
        }
        let threads = or_one_a_core(options.threads);
        let MineOptions { reading, known, .. } = options;
        let knows_text = !known.is_empty() && known.iter().all(|template| template.reads.is_none());
        let is_text = reading.field.is_some() || knows_text;
        let (found, without_field) =
            match if is_text { None } else { reads::mine(inputs, known, threads)? } {
                Some(library) => (Found::Reads(library), None),
                None => {
                    let (mined, without_field) = mine_text(inputs, reading, known, threads)?;
                    (Found::Text(mined.into()), without_field)
                }
            };
        let mining =
            Self { found, reading: reading.clone(), without_field, threads: Some(threads) };
        if mining.templates().is_empty() { Err(Error::empty(inputs)) } else { Ok(mining) }
    }

    /// The templates, most frequent first. Of mates, those of each stand together.
    pub fn templates(&self) -> &[Template] {
        match &self.found {
            Found::Text(mined) => mined.templates(),
            Found::Reads(library) => &library.templates,
        }
    }

    /// Whether the inputs are runs of symbols, whose templates have [`reads`](Template::reads).
    pub fn is_of_reads(&self) -> bool {
        matches!(self.found, Found::Reads(_))
    }

    /// The lines that lack the field, if there are any.
    pub fn without_field(&self) -> Option<&WithoutField> {
        self.without_field.as_ref()
    }

    /// How many records had rare words taken for values, only because they were too many to keep.
    pub fn given_up(&self) -> u64 {
        if let Found::Text(mined) = &self.found { mined.given_up() } else { 0 }
    }

    /// Why the templates of text say little of later lines, if they do.
    pub fn doubt(&self) -> Option<&'static str> {
        let Found::Text(mined) = &self.found else { return None };
        let (all, total) =
            (mined.templates(), mined.templates().iter().map(|one| one.count).sum::<u64>());
        let alone = all.iter().filter(|template| template.count == 1).count() as u64;
        match all {
            [only] if only.pattern.terminal_count() == 0 && !only.is_format() => {
                Some("the lines show no format: they are one value, or have nothing in common")
            }
            _ if alone > (total / 2).max(FEW_LINES) => Some(
                "most lines have a template of their own, as in free text, so most later ones will be new",
            ),
            _ => None,
        }
    }

    /// What the records of each template hold. `inputs` are the mined ones, which it reads again, so
    /// they must have been mined with [`per_line`](MineOptions::per_line).
    ///
    /// # Errors
    ///
    /// If an input cannot be read.
    pub fn profiles(&self, inputs: &[Input]) -> Result<Vec<Profile>, Error> {
        if let Found::Reads(library) = &self.found {
            return library.profiles(inputs, &self.match_options(Format::Pattern));
        }
        Ok(Profile::all(self.templates(), &self.scanner(Format::Pattern), inputs)?)
    }

    /// Gives each line of the mined inputs a row, with the template that counted it. Of mates, it is
    /// for the first: the others need [`scanner_of`](Self::scanner_of).
    pub fn scanner(&self, format: Format) -> Scanner<'_> {
        self.scanner_of(0, format)
    }

    /// The [`scanner`](Self::scanner) for the input at this `place` among the mined ones.
    pub fn scanner_of(&self, place: usize, format: Format) -> Scanner<'_> {
        let options = self.match_options(format);
        match &self.found {
            Found::Text(mined) => Scanner::of_mined(mined.set(), &options),
            Found::Reads(library) => Scanner::of_reads(library.templates_of(place), &options),
        }
    }

    fn match_options(&self, format: Format) -> MatchOptions {
        MatchOptions {
            format,
            reading: self.reading.clone(),
            threads: self.threads,
            ..Default::default()
        }
    }
}
