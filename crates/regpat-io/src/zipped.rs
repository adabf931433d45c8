//! The files of a zip archive, read where they lie.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Take};
use std::path::{Path, PathBuf};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use crate::decode::Bytes;
use crate::error::{Cause, Fault};

/// The most bytes that an archive may unpack to.
const MAX_UNPACKED: u64 = 32 << 30;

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
        let bytes: Bytes = match self.method {
            Some(CompressionMethod::STORE) => Box::new(packed),
            Some(CompressionMethod::DEFLATE) => Box::new(DeflateDecoder::new(packed)),
            _ => return Err(Cause::ZipMethod.into()),
        };
        Ok(Box::new(Checked { bytes: CrcReader::new(bytes.take(self.size)), crc: self.crc }))
    }
}

/// Reads no more than the archive has declared, so that the limit holds, and then checks the sum.
struct Checked {
    bytes: CrcReader<Take<Bytes<'static>>>,
    crc: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.bytes.read(buffer)? {
            0 if !buffer.is_empty() && self.bytes.crc().sum() != self.crc => {
                Err(io::Error::other("broken zip archive: this file does not match its checksum"))
            }
            count => Ok(count),
        }
    }
}
