//! From stored bytes to text: gzip, byte order marks and UTF-16.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::Source;

const GZIP: &[u8] = b"\x1F\x8B";

/// Unpacks `bytes` if they are gzipped, and turns UTF-16 with a byte order mark into UTF-8.
pub(super) fn text<'s>(
    bytes: impl Read + Send + 's,
    source: &Source,
) -> Result<Box<dyn Read + Send + 's>> {
    let mut bytes: Box<dyn BufRead + Send> = Box::new(BufReader::new(bytes));
    let is_gzip = bytes.fill_buf()?.starts_with(GZIP);
    ensure!(is_gzip || !source.is_named_gz(), "broken gzip archive: it does not start like one");
    if is_gzip {
        bytes = Box::new(BufReader::new(Gzip(MultiGzDecoder::new(bytes))));
    }
    let start = bytes.fill_buf().context("line 1")?;
    if let Some((what, command)) = unreadable(start) {
        let name = if source.is_stdin() { "FILE".into() } else { source.to_string() };
        let pipe = if is_gzip {
            format!("gzip -dc {name} | {command} -")
        } else {
            format!("{command} {name}")
        };
        bail!("this is {what}, which regpat reads only through a pipe: {pipe} | regpat ...");
    }
    // The decoder waits for three bytes, which would hold back a short first line of a live stream.
    if is_plain(start) {
        return Ok(bytes);
    }
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)))
}

/// Whether a file that starts like this is text as it stands.
pub(super) fn is_plain(start: &[u8]) -> bool {
    start.first().is_none_or(u8::is_ascii)
        && !start.starts_with(GZIP)
        && unreadable(start).is_none()
}

/// What a file that starts like this is, if it would be misread, and a command that makes it text.
fn unreadable(start: &[u8]) -> Option<(&'static str, &'static str)> {
    let is_utf16 = |zero: usize| {
        let units = start.as_chunks::<2>().0.iter().take(16);
        units.len() >= 3 && units.into_iter().all(|unit| unit[zero] == 0 && unit[1 - zero] != 0)
    };
    Some(match start {
        [b'P', b'K', 3, 4, ..] => ("a zip archive", "unzip -p"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', ..] => ("a bzip2 archive", "bzip2 -dc"),
        [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => ("an xz archive", "xz -dc"),
        [0x28, 0xB5, 0x2F, 0xFD, ..] => ("a zstd archive", "zstd -dc"),
        [0x04, 0x22, 0x4D, 0x18, ..] => ("an lz4 archive", "lz4 -dc"),
        [b'7', b'z', 0xBC, 0xAF, ..] => ("a 7z archive", "7z x -so"),
        [b'R', b'a', b'r', b'!', 0x1A, ..] => ("a rar archive", "unrar p -inul"),
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => ("UTF-32", "iconv -f UTF-32 -t UTF-8"),
        _ if matches!(start.get(257..265), Some(b"ustar\x0000" | b"ustar  \0")) => {
            ("a tar archive", "tar -xOf")
        }
        _ if is_utf16(1) => ("UTF-16 without a byte order mark", "iconv -f UTF-16LE -t UTF-8"),
        _ if is_utf16(0) => ("UTF-16 without a byte order mark", "iconv -f UTF-16BE -t UTF-8"),
        _ => return None,
    })
}

/// Says in its errors that the archive is at fault.
struct Gzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let blame = |error: io::Error| io::Error::other(format!("broken gzip archive: {error}"));
        self.0.read(buffer).map_err(blame)
    }
}
