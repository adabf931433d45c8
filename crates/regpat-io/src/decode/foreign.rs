//! Formats that would be misread as text.

use std::path::Path;

use super::archive::Archive;
use crate::error::Cause;

/// The most memory that zstd's decoder gives to an archive unless it is told otherwise.
const MAX_ZSTD_WINDOW: u64 = 1 << 27;

/// Refuses text that starts like this, if it is none. It came out of `archives`, outermost first.
pub(super) fn refuse(start: &[u8], file: Option<&Path>, archives: &[Archive]) -> Result<(), Cause> {
    let Some((format, command)) = format(start) else { return Ok(()) };
    // A BAM file is a gzip file too, and its own program unpacks it.
    let archives = if start.starts_with(b"BAM") { &[] } else { archives };
    let unpacking = archives.iter().map(|archive| format!("{} -dc", archive.name()));
    let commands: Vec<_> = unpacking.chain([command.into()]).collect();
    let mut pipe = format!("{} {}", commands[0], file.map_or("FILE".into(), shell_word));
    commands[1..].iter().for_each(|command| pipe += &format!(" | {command} -"));
    Err(Cause::Foreign { format, pipe })
}

/// What a file that starts like this is, and a command that makes it text.
fn format(start: &[u8]) -> Option<(&'static str, &'static str)> {
    let is_utf16 = |zero: usize| {
        let units = start.as_chunks::<2>().0.iter().take(16);
        units.len() >= 3 && units.into_iter().all(|unit| unit[zero] == 0 && unit[1 - zero] != 0)
    };
    Some(match start {
        [b'P', b'K', 3, 4, ..] => ("a zip archive", "unzip -p"),
        [0x04, 0x22, 0x4D, 0x18, ..] => ("an lz4 archive", "lz4 -dc"),
        // The format has no mark, but every program writes these settings first.
        [0x5D, 0, 0, ..] => ("an lzma archive", "xz --format=lzma -dc"),
        _ if zstd_window(start).is_some_and(|bytes| bytes > MAX_ZSTD_WINDOW) => {
            ("a zstd archive with a long window", "zstd --long=31 -dc")
        }
        [0x1F, 0x9D, ..] => ("a Unix compress archive", "gzip -dc"),
        [b'L', b'Z', b'I', b'P', 1, ..] => ("an lzip archive", "lzip -dc"),
        [b'7', b'z', 0xBC, 0xAF, ..] => ("a 7z archive", "7z x -so"),
        [b'R', b'a', b'r', b'!', 0x1A, ..] => ("a rar archive", "unrar p -inul"),
        [b'B', b'A', b'M', 1, ..] => ("a BAM file", "samtools fastq"),
        [b'C', b'R', b'A', b'M', 1..=4, ..] => ("a CRAM file", "samtools fastq"),
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => ("UTF-32", "iconv -f UTF-32 -t UTF-8"),
        _ if start.starts_with(b"LPKSHHRH") => ("a systemd journal", "journalctl --file"),
        _ if matches!(start.get(257..265), Some(b"ustar\x0000" | b"ustar  \0")) => {
            ("a tar archive", "tar -xOf")
        }
        _ if is_utf16(1) => ("UTF-16 without a byte order mark", "iconv -f UTF-16LE -t UTF-8"),
        _ if is_utf16(0) => ("UTF-16 without a byte order mark", "iconv -f UTF-16BE -t UTF-8"),
        _ => return None,
    })
}

/// The size of the window of the zstd frame that starts like this (RFC 8878, section 3.1.1.1).
fn zstd_window(start: &[u8]) -> Option<u64> {
    let [0x28, 0xB5, 0x2F, 0xFD, flags, rest @ ..] = start else { return None };
    if flags & 0x20 == 0 {
        let descriptor = rest.first()?;
        return Some((8 + u64::from(descriptor & 7)) << (7 + (descriptor >> 3)));
    }
    // A single segment is its own window. Its size follows the id of a dictionary.
    let size = rest.get([0, 1, 2, 4][usize::from(flags & 3)]..)?.get(..1 << (flags >> 6))?;
    Some(size.iter().rfold(0, |size, &byte| size << 8 | u64::from(byte)))
}

/// `path` as one word of a command that someone may paste.
fn shell_word(path: &Path) -> String {
    let name = path.to_string_lossy();
    let is_bare = name.chars().all(|c| c.is_alphanumeric() || "_-./+".contains(c));
    if is_bare { name.into() } else { format!("'{}'", name.replace('\'', r"'\''")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn archives_that_cannot_be_read_are_named_with_their_pipes() {
        let pipe = |start: &[u8]| match crate::decode::text(Box::new(start), Some("a".as_ref())) {
            Err(_) => refuse(start, Some("a".as_ref()), &[]).unwrap_err().to_string(),
            Ok(_) => "read".into(),
        };
        assert!(pipe(b"\x5D\0\0\x80\0\xFF\xFF\xFF").contains("xz --format=lzma -dc a |"));
        // A window of 256 MiB, and a single segment of that size.
        for start in [&b"\x28\xB5\x2F\xFD\x04\x90"[..], b"\x28\xB5\x2F\xFD\xA4\0\0\0\x10"] {
            assert!(pipe(start).contains("zstd --long=31 -dc a |"));
        }
        assert_eq!(zstd_window(b"\x28\xB5\x2F\xFD\x04\x88"), Some(MAX_ZSTD_WINDOW));
        assert_eq!(pipe(b"] done\n"), "read");
    }
}
