//! Why an input cannot be read.

use std::collections::TryReserveError;
use std::path::PathBuf;
use std::{fmt, io};

/// Why an input cannot be read. It prints as `reads.fq: line 7: the cause`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// The input's name.
    pub input: String,
    /// The line at fault, from 1.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: Cause,
}

/// What is wrong with an input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system cannot open or read it, or it is a broken archive.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is a folder.
    #[error("this is a folder: name the files in it")]
    Folder,
    /// It is a zip archive that unpacks to more than the limit, which is given in bytes.
    #[error("this zip archive unpacks to more than the limit of {} GiB", .0 >> 30)]
    ZipTooLarge(u64),
    /// It is a file in a zip archive, and is encrypted or packed by a rare method.
    #[error("it is encrypted, or is packed by another method than deflate: unzip it first")]
    ZipMethod,
    /// It is in a format that would be misread as text.
    #[error("this is {format}, which regpat reads only through a pipe: {pipe} | regpat ...")]
    Foreign {
        /// Such as `a zip archive`.
        format: &'static str,
        /// The shell command that makes it text.
        pipe: String,
    },
    /// Its start would do for FASTA and for plain lines alike.
    #[error("this may be FASTA or plain lines: say which it is")]
    Ambiguous,
    /// A line or a sequence is longer than the limit, which is given in bytes.
    #[error("longer than the limit of {} MiB", .0 >> 20)]
    TooLong(usize),
    /// A line passes the limit, in bytes, since only CRs divide the text.
    #[error(
        r"only CRs divide this text, which may then have {} MiB; `tr '\r' '\n'` mends it",
        .0 >> 20
    )]
    OnlyCrs(usize),
    /// A record does not fit in memory.
    #[error("out of memory")]
    OutOfMemory,
    /// The line should start a FASTA record.
    #[error("a FASTA record must start with `>`: if these are plain lines, say so")]
    NoFastaHeader,
    /// The line should start a FASTQ record.
    #[error("a FASTQ record must start with `@`: if these are plain lines, say so")]
    NoFastqHeader,
    /// A FASTQ record starts before the last has had its `+` line.
    #[error("the record above lacks its `+` line")]
    NoPlusLine,
    /// The `+` line of the FASTQ record that starts at this line names another read.
    #[error("the `+` line names another read than the header at line {0}")]
    IdsDiffer(u64),
    /// The FASTQ record that starts at this line has more scores than symbols.
    #[error("the record at line {0} needs one quality score a symbol")]
    ScoreCount(u64),
    /// This byte stands among the quality scores.
    #[error("a quality score must be from `!` to `~`, not `{}`", .0.escape_ascii())]
    Score(u8),
    /// The FASTQ record is cut short.
    #[error("the file ends inside this FASTQ record")]
    Unfinished,
    /// A [pinned](crate::Input::pin) file was rotated, truncated or rewritten.
    #[error("it was replaced or cut short while it was read")]
    Changed,
    /// A stream that is not [pinned](crate::Input::pin) has been read before.
    #[error("it is a stream, and cannot be read twice")]
    UsedUp,
    /// A stream cannot be copied into this folder for temporary files.
    #[error("cannot keep a copy in {}: {}", .0.display(), .1)]
    NoCopy(PathBuf, io::Error),
}

/// An [`Error`] that does not yet know its input.
pub(crate) struct Fault {
    line: Option<u64>,
    cause: Cause,
}

impl Cause {
    pub(crate) fn at(self, line: u64) -> Fault {
        Fault { line: Some(line), cause: self }
    }
}

impl Fault {
    pub(crate) fn of(self, input: impl fmt::Display) -> Error {
        // A reader can give a cause only inside an `io::Error`.
        let cause = match self.cause {
            Cause::Io(error) => error.downcast().unwrap_or_else(Cause::Io),
            cause => cause,
        };
        Error { input: input.to_string(), line: self.line, cause }
    }
}

impl<C: Into<Cause>> From<C> for Fault {
    fn from(cause: C) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

impl From<TryReserveError> for Cause {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}: line {line}: {}", self.input, self.cause),
            None => write!(f, "{}: {}", self.input, self.cause),
        }
    }
}
