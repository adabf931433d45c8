//! The one reader: files and standard input, as blocks of lines.
//!
//! A FASTA or FASTQ record becomes one line, its sequence in upper case, so that the commands need
//! not know what kind of file they read.

mod block;
mod decode;
mod lines;
mod parts;
mod sequences;
mod source;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum, ValueHint};
use indicatif::ProgressBar;

pub(crate) use self::block::{Block, Line};
use self::lines::Lines;
pub(crate) use self::parts::sum_in_parts;
use self::sequences::Sequences;
pub(crate) use self::source::Source;
use crate::terminal::note;

/// The most bytes in a line or a sequence. The longest human chromosome fits.
const MAX_LENGTH: usize = 256 << 20;

/// The arguments that say what to read.
#[derive(Args)]
pub(crate) struct Input {
    /// The files to read, plain or gzipped; none, or `-`, is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) files: Vec<PathBuf>,
    /// What the files hold [default: by extension, or else lines]
    #[arg(long = "input", value_name = "KIND", ignore_case = true)]
    pub(crate) kind: Option<Kind>,
}

impl Input {
    pub(crate) fn sources(&self) -> Vec<Source> {
        match &self.files[..] {
            [] => vec![Source::new(Path::new("-"), self.kind)],
            files => files.iter().map(|path| Source::new(path, self.kind)).collect(),
        }
    }

    pub(crate) fn nothing_to_learn(&self) -> anyhow::Error {
        let error = anyhow::Error::new(regpat::LearnError::NoExamples);
        match &self.sources()[..] {
            [only] => error.context(only.to_string()),
            _ => error,
        }
    }
}

/// What a file holds.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Kind {
    Lines,
    Fasta,
    Fastq,
}

/// Reads one source, a block at a time. It never waits for more than the next whole line or record.
pub(crate) struct Reader<'s> {
    source: &'s Source,
    lines: Lines<Box<dyn Read + Send + 's>>,
    sequences: Option<Sequences>,
}

impl<'s> Reader<'s> {
    pub(crate) fn open(source: &'s Source) -> Result<Self> {
        Self::with_progress(source, &ProgressBar::hidden())
    }

    /// `progress` counts bytes as they are stored, before any unpacking.
    pub(crate) fn with_progress(source: &'s Source, progress: &ProgressBar) -> Result<Self> {
        let text = source.open().and_then(|bytes| decode::text(progress.wrap_read(bytes), source));
        Ok(Self {
            source,
            lines: Lines::new(text.with_context(|| source.to_string())?),
            sequences: (source.kind != Kind::Lines).then(|| Sequences::new(source.kind)),
        })
    }

    /// The sum of `count` over all blocks. They share one buffer, which iterating cannot do.
    pub(crate) fn sum_over(mut self, count: impl Fn(&Block) -> Result<u64>) -> Result<u64> {
        let (mut block, mut sum) = (Block::default(), 0);
        while self.fill(&mut block)? {
            sum += count(&block)?;
        }
        Ok(sum)
    }

    /// Puts the next lines into `block`, and says whether there were any.
    fn fill(&mut self, block: &mut Block) -> Result<bool> {
        let filled = match &mut self.sequences {
            Some(sequences) => sequences.fill(&mut self.lines, block),
            None => self.lines.fill(block),
        };
        if std::mem::take(&mut self.lines.has_only_crs) {
            let advice =
                r"only LF ends a line, so this is one line; `tr '\r' '\n'` splits it at its CRs";
            note(format_args!("{}: {advice}", self.source));
        }
        filled.with_context(|| self.source.to_string())
    }
}

/// Makes room for `more` items, so that a lack of memory is an error and not a crash.
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    items.try_reserve(more).ok().context("out of memory")
}

impl Iterator for Reader<'_> {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Result<Block>> {
        let mut block = Block::default();
        self.fill(&mut block).map(|filled| filled.then_some(block)).transpose()
    }
}
