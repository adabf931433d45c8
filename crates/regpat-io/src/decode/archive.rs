//! Compressed streams.
//!
//! niffler 3.0 would choose the decoder too, but it refuses an input of under five bytes, takes a
//! text that starts with `BZ` for bzip2, and fails on gzip that is padded with zeros.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::GzDecoder;

/// The packed bytes that are read at once.
const READ_SIZE: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Archive {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Archive {
    pub(super) fn starting(start: &[u8]) -> Option<Self> {
        match start {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            // A first block follows, or the end of an empty archive.
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', ..]
            | [b'B', b'Z', b'h', _, 0x17, b'r', b'E', b'8', ..] => Some(Self::Bzip2),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // pzstd starts with a frame to skip.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub(crate) fn named(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" | "bgz" => Some(Self::Gzip),
            "bz2" => Some(Self::Bzip2),
            "xz" => Some(Self::Xz),
            "zst" | "zstd" => Some(Self::Zstd),
            _ => None,
        }
    }

    /// The format's name, which is also its program's.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Bzip2 => "bzip2",
            Self::Xz => "xz",
            Self::Zstd => "zstd",
        }
    }

    /// Reads every member, so that archives can be joined with `cat`.
    pub(super) fn unpack<'a>(
        self,
        packed: impl Read + Send + 'a,
    ) -> io::Result<Box<dyn Read + Send + 'a>> {
        let packed = BufReader::with_capacity(READ_SIZE, packed);
        let decoder: Box<dyn Read + Send> = match self {
            Self::Gzip => Box::new(PaddedGzip(Some(GzDecoder::new(packed)))),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
            Self::Xz => Box::new(lzma_rust2::XzReader::new(packed, true)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(packed)?),
        };
        Ok(Box::new(Unpacked(self, decoder)))
    }

    pub(super) fn broken(self, cause: impl Display) -> io::Error {
        io::Error::other(format!("broken {} archive: {cause}", self.name()))
    }
}

/// A decoder whose errors say that the archive is broken.
struct Unpacked<R>(Archive, R);

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|error| self.0.broken(error))
    }
}

/// The members of a gzip file, and the zeros that tapes and `dd` put after them.
struct PaddedGzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for PaddedGzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = skip_zeros(member.get_mut())?;
            self.0 = self.0.take().filter(|_| has_more).map(|old| GzDecoder::new(old.into_inner()));
        }
        Ok(0)
    }
}

/// Says whether anything follows them.
fn skip_zeros(bytes: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let buffer = bytes.fill_buf()?;
        match buffer.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!buffer.is_empty()),
            zeros => bytes.consume(zeros),
        }
    }
}
