//! Where bytes come from.

use std::ffi::OsStr;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Kind;

/// A file, or standard input.
pub(crate) struct Source {
    pub(crate) path: PathBuf,
    pub(crate) kind: Kind,
    snapshot: Option<Snapshot>,
}

/// What makes a second reading give the same bytes as the first.
enum Snapshot {
    /// A log may grow in between, so both readings stop at this length.
    Length(u64),
    /// A pipe can be read only once. The system deletes this copy when the command ends.
    Copy(File),
}

impl Source {
    /// Without a `kind`, the extension decides.
    pub(crate) fn new(path: &Path, kind: Option<Kind>) -> Self {
        let unpacked = if extension(path) == "gz" { &path.with_extension("") } else { path };
        let kind = kind.unwrap_or(match &extension(unpacked)[..] {
            "fasta" | "fa" | "fas" | "fna" | "faa" | "ffn" | "frn" => Kind::Fasta,
            "fastq" | "fq" => Kind::Fastq,
            _ => Kind::Lines,
        });
        Self { path: path.into(), kind, snapshot: None }
    }

    pub(crate) fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Standard input can serve only one purpose.
    pub(crate) fn ensure_apart_from(&self, others: &[Self]) -> Result<()> {
        let is_shared = self.is_stdin() && others.iter().any(Self::is_stdin);
        ensure!(!is_shared, "standard input cannot be read twice: name a file for one of them");
        Ok(())
    }

    pub(super) fn is_named_gz(&self) -> bool {
        extension(&self.path) == "gz"
    }

    /// The size in bytes, if it is known.
    pub(crate) fn size(&self) -> Option<u64> {
        let metadata = match &self.snapshot {
            Some(Snapshot::Copy(copy)) => copy.metadata(),
            _ if self.is_stdin() => return None,
            _ => fs::metadata(&self.path),
        };
        // Files under /proc have contents, but claim a size of 0.
        metadata.ok().filter(fs::Metadata::is_file).map(|file| file.len()).filter(|&size| size > 0)
    }

    /// Makes every later reading give the bytes that are there now.
    pub(crate) fn freeze(&mut self) -> Result<()> {
        let copy = || {
            let mut bytes = self.open()?;
            let copy = tempfile::tempfile()
                .and_then(|mut copy| io::copy(&mut bytes, &mut copy).map(|_| copy));
            copy.with_context(|| format!("cannot keep a copy in {:?}", std::env::temp_dir()))
        };
        self.snapshot = Some(match self.size() {
            Some(size) => Snapshot::Length(size),
            None => Snapshot::Copy(copy().with_context(|| self.to_string())?),
        });
        Ok(())
    }

    pub(super) fn open(&self) -> Result<Box<dyn Read + Send + '_>> {
        let length = match self.snapshot.as_ref() {
            Some(Snapshot::Copy(copy)) => {
                let mut copy = copy;
                copy.rewind()?;
                return Ok(Box::new(copy));
            }
            _ if self.is_stdin() => return Ok(Box::new(io::stdin())),
            Some(&Snapshot::Length(length)) => length,
            None => u64::MAX,
        };
        ensure!(!self.path.is_dir(), "this is a folder: name the files in it");
        Ok(Box::new(File::open(&self.path)?.take(length)))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_stdin() { f.pad("standard input") } else { self.path.display().fmt(f) }
    }
}

fn extension(path: &Path) -> String {
    path.extension().and_then(OsStr::to_str).unwrap_or_default().to_ascii_lowercase()
}
