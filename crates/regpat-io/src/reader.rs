//! One reading of an input, from its bytes to blocks of records.

use std::path::Path;
use std::time::Duration;
use std::{io, mem};

use crate::decode::{self, Bytes};
use crate::error::{Cause, Error, Fault};
use crate::record::{Block, Guess, Kind, Lines, Sequences, Sieve, Sifted, Whole};

/// Reads one input, a [`Block`] at a time. It never waits for more than the next whole record, so
/// it can follow a live stream.
///
/// As an iterator it makes a new block each time, and ends after an error.
pub struct Reader<'i> {
    name: String,
    kind: Kind,
    lines: Lines<Bytes<'i>>,
    sequences: Option<Sequences>,
    whole: Option<Whole>,
    sifted: Option<Sifted>,
    /// Whether the records are the lines of the stored bytes as they stand.
    pub(crate) is_verbatim: bool,
    has_failed: bool,
}

impl<'i> Reader<'i> {
    /// `file` is where `bytes` come from, if it is known. Without a `kind`, they and it decide.
    pub(crate) fn new(
        name: String,
        bytes: Bytes<'i>,
        file: Option<&Path>,
        kind: Option<Kind>,
    ) -> Result<Self, Fault> {
        let text = decode::text(bytes, file)?;
        let mut lines = Lines::new(text.bytes);
        let had_only_crs = lines.divide_at_crs()?;
        let kind = kind.map_or_else(|| find_kind(&mut lines, file), Ok)?;
        let is_verbatim = text.is_verbatim && !had_only_crs && !kind.is_sequences();
        Ok(Self { is_verbatim, ..Self::of_kind(name, lines, kind) })
    }

    /// As [`new`](Self::new), for bytes that are known to be text with LFs.
    pub(crate) fn of_text(
        name: String,
        text: Bytes<'i>,
        kind: Option<Kind>,
    ) -> Result<Self, Fault> {
        let mut lines = Lines::new(text);
        let kind = kind.map_or_else(|| find_kind(&mut lines, None), Ok)?;
        Ok(Self::of_kind(name, lines, kind))
    }

    fn of_kind(name: String, lines: Lines<Bytes<'i>>, kind: Kind) -> Self {
        Self {
            name,
            kind,
            lines,
            sequences: kind.is_sequences().then(|| Sequences::new(kind)),
            whole: None,
            sifted: None,
            is_verbatim: false,
            has_failed: false,
        }
    }

    /// This reader, giving only the lines that all `sieves` keep.
    pub(crate) fn sifting(self, sieves: Vec<Sieve>) -> Self {
        let is_verbatim = self.is_verbatim && sieves.is_empty();
        Self { sifted: Sifted::new(sieves), is_verbatim, ..self }
    }

    /// What the input holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether the input has turned out to end without a line end, as one does that is still written to.
    pub fn lacks_last_line_end(&self) -> bool {
        self.lines.lacks_last_end
    }

    /// Puts the next records into `block`, whose memory it uses again, and says whether there were
    /// any.
    ///
    /// # Errors
    ///
    /// The input's first fault. After it, there are no more records.
    pub fn fill(&mut self, block: &mut Block) -> Result<bool, Error> {
        let mut read = |block: &mut Block| match &mut self.whole {
            Some(whole) => whole.fill(&mut self.lines, block),
            None => self.lines.fill(block),
        };
        let filled = match (&mut self.sequences, &mut self.sifted) {
            _ if self.has_failed => return Ok(false),
            (Some(sequences), _) => sequences.fill(&mut self.lines, block),
            (None, Some(sifted)) => sifted.fill(block, read),
            (None, None) => read(block),
        };
        self.has_failed = filled.is_err();
        filled.map_err(|fault| fault.of(&self.name))
    }
}

impl Reader<'static> {
    /// This reader, ending its blocks of lines only where `cut` allows, as after a stack trace.
    ///
    /// `cut` is given whole lines, and says how many of their first bytes no later line belongs to.
    /// The rest wait for the next lines, but no longer than `patience` if that is given. Give it for
    /// a live stream, whose next line may never come. Sequences are not affected.
    ///
    /// ```
    /// let input = regpat_io::Input::stream("log", &b"one\ntwo\n"[..]);
    /// let reader = input.open()?.keeping_whole(|lines| lines.len() - 4, None)?;
    /// let blocks: Vec<_> = reader.collect::<Result<_, _>>()?;
    /// assert!(blocks.iter().map(|block| block.text()).eq([b"one\n", b"two\n"]));
    /// assert_eq!(blocks[1].records().next().unwrap().line, 2);
    /// # Ok::<(), regpat_io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the system refuses the thread that patience needs.
    pub fn keeping_whole(
        mut self,
        cut: impl Fn(&[u8]) -> usize + Send + 'static,
        patience: Option<Duration>,
    ) -> Result<Self, Error> {
        let whole = self.whole.insert(Whole::new(Box::new(cut)));
        if let Some(patience) = patience.filter(|_| self.sequences.is_none()) {
            let lines = mem::replace(&mut self.lines, Lines::new(Box::new(io::empty())));
            whole.follow(lines, patience).map_err(|fault| fault.of(&self.name))?;
        }
        Ok(self)
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Block, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut block = Block::default();
        self.fill(&mut block).map(|filled| filled.then_some(block)).transpose()
    }
}

/// The content decides if it is plainly FASTA or FASTQ, and otherwise the name.
fn find_kind(lines: &mut Lines<Bytes>, file: Option<&Path>) -> Result<Kind, Fault> {
    match (lines.look_ahead(Kind::guess)?, file.and_then(Kind::named)) {
        (Some(Guess::Sure(kind @ (Kind::Fasta | Kind::Fastq))), _) | (_, Some(kind)) => Ok(kind),
        (Some(Guess::Ambiguous), None) => Err(Cause::Ambiguous.into()),
        _ => Ok(Kind::Lines),
    }
}
