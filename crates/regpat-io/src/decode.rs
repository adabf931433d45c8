//! From stored bytes to text: archives, byte order marks and UTF-16.

mod archive;
mod foreign;

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

pub(crate) use self::archive::Archive;
use crate::error::{Cause, Fault};

/// The bytes that tell a format. Tar's mark comes last, and ends at 265.
const START: u64 = 512;
/// Files do get gzipped twice by mistake, but an archive can also be made to hold itself.
const MAX_NESTING: usize = 4;

pub(crate) type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// What [`text`] makes of some bytes.
pub(crate) struct Text<'a> {
    pub(crate) bytes: Bytes<'a>,
    /// Whether they are the stored bytes, unchanged.
    pub(crate) is_verbatim: bool,
}

/// Unpacks `bytes`, and turns UTF-16 with a byte order mark into UTF-8.
///
/// `file` is their file, if they have one.
pub(crate) fn text<'a>(bytes: Bytes<'a>, file: Option<&Path>) -> Result<Text<'a>, Fault> {
    let (mut start, mut bytes) = peek(bytes)?;
    let mut archives = Vec::new();
    loop {
        foreign::refuse(&start, file, &archives)?;
        let Some(archive) = Archive::starting(&start) else { break };
        if archives.len() == MAX_NESTING {
            return Err(archive
                .broken("it holds one archive inside another, again and again")
                .into());
        }
        archives.push(archive);
        (start, bytes) = peek(archive.unpack(bytes)?).map_err(|error| Cause::Io(error).at(1))?;
    }
    if let Some(named) = file.and_then(Archive::named).filter(|_| archives.is_empty()) {
        return Err(named.broken("it does not start like one").into());
    }
    // The decoder waits for three bytes, which would hold back a short first line of a live stream.
    if start.first().is_none_or(u8::is_ascii) {
        return Ok(Text { bytes, is_verbatim: archives.is_empty() });
    }
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(Text { bytes: Box::new(decoder), is_verbatim: false })
}

/// The first bytes, and all of them. It waits for no more than a line, and no format's mark holds
/// an LF.
fn peek(bytes: Bytes) -> io::Result<(Vec<u8>, Bytes)> {
    let (mut bytes, mut start) = (BufReader::new(bytes), Vec::new());
    bytes.by_ref().take(START).read_until(b'\n', &mut start)?;
    start.extend(bytes.buffer());
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes.into_inner()))))
}
