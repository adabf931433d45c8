//! Reading a log twice, although it may grow or be rotated in between.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Take};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use crate::error::Cause;

/// The bytes at each end that tell one log from the next.
const END_SIZE: u64 = 4096;

/// A file as it once was. It holds no handle, as a job may read more files than can be open.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Fingerprint {
    pub(crate) length: u64,
    ends: u64,
}

impl Fingerprint {
    /// The fingerprint of the first `length` bytes of `file`.
    pub(crate) fn of(mut file: &File, length: u64) -> io::Result<Self> {
        let mut ends = Xxh3::new();
        for start in [0, length.saturating_sub(END_SIZE)] {
            let mut end = Vec::with_capacity(END_SIZE as usize);
            file.seek(SeekFrom::Start(start))?;
            file.take(END_SIZE.min(length)).read_to_end(&mut end)?;
            ends.update(&end);
        }
        file.rewind()?;
        Ok(Self { length, ends: ends.digest() })
    }

    /// The bytes that the file at `path` had.
    pub(crate) fn open(self, path: &Path) -> Result<Pinned, Cause> {
        let file = File::open(path)?;
        self.check(&file)?;
        Ok(Pinned { bytes: file.take(self.length), fingerprint: self })
    }

    fn check(self, file: &File) -> Result<(), Cause> {
        if Self::of(file, self.length)? == self { Ok(()) } else { Err(Cause::Changed) }
    }
}

/// Ends in an error if the file was cut short or written over while it was read.
pub(crate) struct Pinned {
    bytes: Take<File>,
    fingerprint: Fingerprint,
}

impl Read for Pinned {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        if count == 0 && !buffer.is_empty() {
            if self.bytes.limit() > 0 {
                return Err(io::Error::other(Cause::Changed));
            }
            self.fingerprint.check(self.bytes.get_ref()).map_err(io::Error::other)?;
        }
        Ok(count)
    }
}
