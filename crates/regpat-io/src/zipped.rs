//! The files of a zip archive, read where they lie.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use zip::{CompressionMethod, ZipArchive};

use crate::decode::Bytes;
use crate::error::{Cause, Fault};

/// The most bytes that an archive may unpack to.
const MAX_UNPACKED: u64 = 32 << 30;
/// The shortest header of a gzip file (RFC 1952).
const GZIP_HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF];

/// A file in an archive.
pub(crate) struct Member {
    pub(crate) archive: PathBuf,
    /// Its bytes when it is unpacked.
    pub(crate) size: u64,
    start: u64,
    packed_size: u64,
    crc: u32,
    /// None if it is encrypted.
    method: Option<CompressionMethod>,
}

pub(crate) fn is_zip(path: &Path) -> bool {
    let mut mark = [0; 4];
    let read = |mut file: File| file.read_exact(&mut mark);
    path.is_file() && File::open(path).and_then(read).is_ok() && mark == *b"PK\x03\x04"
}

/// The files in the archive at `path`, with their names.
pub(crate) fn members(path: &Path) -> Result<Vec<(String, Member)>, Fault> {
    let mut archive =
        ZipArchive::new(BufReader::new(File::open(path)?)).map_err(io::Error::from)?;
    let (mut all, mut unpacked) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(io::Error::from)?;
        unpacked = unpacked.saturating_add(file.size());
        if let Some(start) = file.data_start().filter(|_| file.is_file()) {
            let member = Member {
                archive: path.into(),
                size: file.size(),
                start,
                packed_size: file.compressed_size(),
                crc: file.crc32(),
                method: (!file.encrypted()).then(|| file.compression()),
            };
            all.push((String::from_utf8_lossy(file.name_raw()).into(), member));
        }
    }
    if unpacked > MAX_UNPACKED { Err(Cause::ZipTooLarge(MAX_UNPACKED).into()) } else { Ok(all) }
}

impl Member {
    pub(crate) fn open(&self) -> Result<Bytes<'static>, Fault> {
        let mut file = File::open(&self.archive)?;
        file.seek(SeekFrom::Start(self.start))?;
        let packed = file.take(self.packed_size);
        match self.method {
            Some(CompressionMethod::STORE) => Ok(Box::new(packed)),
            // Gzip wraps the same stream, and its decoder checks the sum and the size.
            Some(CompressionMethod::DEFLATE) => {
                let trailer = [self.crc, self.size as u32].map(u32::to_le_bytes).concat();
                let gzip = GZIP_HEADER.chain(packed).chain(io::Cursor::new(trailer));
                Ok(Box::new(Declared(GzDecoder::new(gzip), self.size)))
            }
            _ => Err(Cause::ZipMethod.into()),
        }
    }
}

/// Fails past the size that the archive has declared, so that the limit holds.
struct Declared<R>(R, u64);

impl<R: Read> Read for Declared<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        let too_large = || io::Error::other("it is larger than its zip archive says");
        self.1 = self.1.checked_sub(count as u64).ok_or_else(too_large)?;
        Ok(count)
    }
}
