//! Turns bytes into records: the lines of a text, or the sequences of FASTA and FASTQ.
//!
//! An [`Input`] names a file or a stream. Its [`Reader`] unpacks it, decodes it, finds what
//! [`Kind`] of records it holds, and hands them over a [`Block`] at a time. Whatever cannot be read
//! rightly is an [`Error`] that names the file, the line and the cause.
//!
//! ```
//! use regpat_io::{Input, Kind};
//!
//! let input = Input::stream("reads", &b"@first\r\ngattaca\r\n+\r\nIIIIIII\r\n"[..]);
//! for block in input.open()? {
//!     let block = block?;
//!     assert_eq!(block.kind(), Kind::Fastq);
//!     let read = block.records().next().unwrap();
//!     assert_eq!((read.line, read.header(), read.text), (1, Some(&b"first"[..]), &b"GATTACA"[..]));
//! }
//! # Ok::<(), regpat_io::Error>(())
//! ```

mod decode;
mod error;
mod folder;
mod input;
mod listed;
mod parallel;
mod pinned;
mod reader;
mod record;
mod zipped;

pub use error::{Cause, Error};
pub use input::Input;
pub use listed::{LineList, bare_line};
pub use reader::Reader;
pub use record::{Block, Kind, Record, Sieve};
